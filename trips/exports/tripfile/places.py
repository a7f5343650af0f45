"""The places that a file names, and the clocks that its times are on."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import UTC, date, datetime

from providers import atlas
from providers.geo import Position, in_zone, local_time
from providers.places import Place
from trips.exports.tripfile.schema import EndEntry, PlaceEntry
from trips.planning.brief import UnlistedPlace
from trips.planning.items import endpoint
from trips.planning.matching import name_key
from trips.planning.plan import Endpoint, Item, Kind, Stop

SAME_TOWN_KM = 40
NEARBY_KM = 300
OVERLAND_KM = 2000
WELL_KNOWN_POPULATION = 100_000
_AIRPORT_CODE = re.compile(r"[A-Z]{3}|.*\(([A-Z]{3})\)")


def place_of(entry: PlaceEntry, near: Sequence[Place] = ()) -> Place | UnlistedPlace:
    position, zone = entry.position, entry.zone
    saved = atlas.get(entry.id) if entry.id else None
    if saved and saved.name != entry.name and saved.position == position:
        # The name was edited, so the details beside it are another place's.
        same_country = _listed(entry.name, "", entry.country, near)
        found = same_country or (
            _listed(entry.name, "", "", near) if entry.country == saved.country else None
        )
        return found or UnlistedPlace(name=entry.name, country=entry.country)
    if not (entry.id and position and zone):
        listed = _listed(entry.name, entry.region, entry.country, near)
        if listed and not (position and position.km_to(listed.position) > SAME_TOWN_KM):
            return replace(listed, zone=zone or listed.zone)
    if position is None:
        return UnlistedPlace(name=entry.name, country=entry.country, region=entry.region)
    is_code = re.fullmatch("[A-Z]{2}", entry.country)
    return Place(
        id=entry.id or f"file-{position.lat:.3f},{position.lon:.3f}",
        name=entry.name,
        kind=entry.place_kind,
        region=entry.region,
        country=entry.country if is_code else atlas.nearest_town(position).country,
        position=position,
        zone=zone or atlas.nearest_town(position).zone,
        population=entry.population,
    )


def _listed(name: str, region: str, country: str, near: Sequence[Place]) -> Place | None:
    """Spelt as in the atlas. A region that the atlas knows, but without this town, is not overruled."""
    if region and not atlas.find(region, typos=False) and len(region) > 3:
        region = ""
    country = country.upper() if len(country) == 2 else country
    texts = [", ".join(filter(None, (name, region, country)))]
    if re.fullmatch("[A-Z]{2}", country):
        # By name first, since "CA" and "DE" are states as well as countries.
        texts.insert(0, UnlistedPlace(name=name, region=region, country=country).full_name)
        texts += [] if region else [name]
    for text in texts:
        match = atlas.find(text, near=near, typos=False)
        if match and (text != name or not country or match.place.country == country):
            return match.place
    return None


@dataclass(frozen=True)
class Map:
    """A trip's places, against which its items are read."""

    home: Place | UnlistedPlace | None
    stops: tuple[Stop, ...]

    def end(self, name: str | None, saved: EndEntry | None, kind: Kind) -> Endpoint | None:
        """Where a leg starts or ends: an airport's code, a town, or a station that has its town's name."""
        if name is None:
            return None
        if saved and saved.name == name:
            return Endpoint(name=name, position=saved.position, zone=saved.zone)
        code = _AIRPORT_CODE.fullmatch(name.upper() if kind is Kind.FLIGHT else name)
        if code and (airport := atlas.airport(code[1] or code[0])):
            return endpoint(airport)
        places = [p for p in (self.home, *(stop.place for stop in self.stops)) if isinstance(p, Place)]
        words = name_key(name)
        is_airport = kind is Kind.GROUND and "airport" in words  # far from the middle of its town
        town = next((place for place in places if name_key(place.name) <= words and not is_airport), None)
        if town is None and (match := atlas.find(name, near=places, typos=False)):
            nearby = any(place.position.km_to(match.place.position) <= NEARBY_KM for place in places)
            town = match.place if nearby or match.place.population >= WELL_KNOWN_POPULATION else None
        return Endpoint(name=name, position=town.position, zone=town.zone) if town else Endpoint(name=name)

    def zones_of_leg(self, leg: Item, day: date, legs: Sequence[Item], *, leaving: bool) -> list[str]:
        """With no known end, a leg leaves the stop that ends that day, and reaches the one that starts."""
        end = leg.origin if leaving else leg.destination
        if end and end.zone:
            return [end.zone]
        if leg.kind is Kind.GROUND and (zone := _zone_beside_flight(leg, legs)):
            return [zone]
        here = [stop for stop in self.stops if stop.arrive <= day <= stop.depart]
        places = [stop.place for stop in here if (stop.arrive < day if leaving else day < stop.depart)]
        if not places and self.home and (leg.kind is Kind.FLIGHT or self._is_overland_from_home(here)):
            places = [self.home]
        return [place.zone for place in (*places, *(stop.place for stop in here)) if place.zone]

    def _is_overland_from_home(self, stops: Sequence[Stop]) -> bool:
        home = self.home.position if self.home else None
        positions = (stop.place.position for stop in stops)
        return not (home and any(there and home.km_to(there) > OVERLAND_KM for there in positions))

    def zones_at(self, position: Position | None, moment: datetime, legs: Sequence[Item]) -> list[str]:
        """The zones that a visit or a stay might be in, the likeliest first."""
        day = moment.date()
        away = [max(0, (stop.arrive - day).days, (day - stop.depart).days) for stop in self.stops]
        stops = [stop for stop, days in zip(self.stops, away, strict=True) if days == min(away)]
        places = [stop.place for stop in reversed(stops) if isinstance(stop.place, Place)]
        if position:
            places.sort(key=lambda place: position.km_to(place.position))
            if not places or position.km_to(places[0].position) > SAME_TOWN_KM:
                places.insert(0, atlas.nearest_town(position))
            return [place.zone for place in places]
        clock = moment.time()
        if any(leg.starts_at and leg.first_day == day and clock < leg.starts_at.time() for leg in legs):
            places.reverse()  # still in the town that is left that day
        landed = (leg.destination for leg in reversed(legs) if leg.first_day and leg.first_day <= day)
        return [place.zone for place in places] or [end.zone for end in landed if end and end.zone]


def _zone_beside_flight(leg: Item, legs: Sequence[Item]) -> str | None:
    """On the day of a flight, a taxi or a train is on its way from one airport, or to the other."""
    if not leg.starts_at:
        return None
    flights = [other for other in legs if other.kind is Kind.FLIGHT]
    clock = leg.starts_at.time()
    ends = [
        flight.destination
        for flight in reversed(flights)
        if flight.ends_at and flight.last_day == leg.first_day and flight.ends_at.time() <= clock
    ]
    ends += [flight.origin for flight in flights if flight.first_day == leg.first_day]
    return next((end.zone for end in ends if end), None)


def on_local_clock(moment: datetime, zones: Sequence[str]) -> datetime:
    """A time with no offset is local. One with an offset keeps its instant, and is shown as local."""
    if moment.tzinfo is None:
        return local_time(moment.date(), moment.time(), zones[0]) if zones else moment.replace(tzinfo=UTC)
    if not zones or any(in_zone(moment, zone).utcoffset() == moment.utcoffset() for zone in zones):
        return moment
    return in_zone(moment, zones[0])
