"""Links that open a way across town in a map app."""

from dataclasses import dataclass
from urllib.parse import urlencode

from providers.geo import Position
from trips.planning.travel import HopMode

_MODES: dict[HopMode, str] = {"walk": "walking", "transit": "transit", "train": "transit", "taxi": "driving"}


@dataclass(frozen=True)
class Spot:
    """One end of a way across town."""

    name: str
    position: Position
    restricted: bool = False  # its position is Google's, so it goes neither on our map nor into the page

    @property
    def address(self) -> str:
        return self.name if self.restricted else f"{self.position.lat:.5f},{self.position.lon:.5f}"


def directions(start: Spot, end: Spot, mode: HopMode) -> str:
    """A phone opens this in Google Maps if it has the app, and otherwise in the browser."""
    query = {"api": 1, "origin": start.address, "destination": end.address, "travelmode": _MODES[mode]}
    return f"https://www.google.com/maps/dir/?{urlencode(query)}"
