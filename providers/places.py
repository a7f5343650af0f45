"""Places and airports, as the atlas hands them out."""

from dataclasses import dataclass
from enum import StrEnum

from babel import Locale

from providers.geo import Position


class PlaceKind(StrEnum):
    TOWN = "town"
    ISLAND = "island"
    REGION = "region"
    COUNTRY = "country"


def country_name(code: str) -> str:
    return str(Locale("en").territories.get(code, code))


@dataclass(frozen=True, kw_only=True)
class Place:
    id: str
    name: str
    kind: PlaceKind = PlaceKind.TOWN
    region: str = ""
    country: str  # ISO 3166-1 alpha-2
    position: Position
    zone: str  # IANA name
    population: int = 0

    @property
    def full_name(self) -> str:
        """Such as "Portland, Oregon, United States": enough for a person, or the atlas, to tell it apart."""
        if self.kind is PlaceKind.COUNTRY:
            return self.name
        region = self.region if self.region != self.name else ""
        return ", ".join(part for part in (self.name, region, country_name(self.country)) if part)

    @property
    def is_base(self) -> bool:
        """Whether one can stay here, as opposed to an area in which stops must still be chosen."""
        return self.kind in (PlaceKind.TOWN, PlaceKind.ISLAND)


@dataclass(frozen=True, kw_only=True)
class Airport:
    code: str  # IATA
    name: str
    city: str
    country: str
    position: Position
    zone: str
