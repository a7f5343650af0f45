"""Estimates for trains, buses, cars and ferries. docs/sources/atlas.md gives the method."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal
from urllib.parse import quote, urlencode

from providers import atlas
from providers.atlas import ferries, railways, roads
from providers.atlas.costs import price_level
from providers.atlas.roads import Point
from providers.money import Money
from providers.offers import GroundOffer, Receipt
from providers.places import Place
from providers.queries import GroundQuery, Mode, Party
from providers.rates import Rates
from providers.sources.base import offer_id

MAX_HOURS = 72
SEATS_IN_A_CAR = 5
MAX_TAXI_KM = 70
MIN_TRAIN_KM = 8
MIN_TRAIN_AND_BUS_KM = 80
STATION_TOWN_POPULATION = 10_000
# US dollars where the price level is 1.
_TRAIN_PER_KM = 0.14
_BUS_PER_KM = 0.075
_BOAT_PER_KM = 0.45
_TAXI_PER_KM = 1.5
_CAR_HIRE_PER_DAY = 50
# US dollars anywhere.
_FUEL_PER_KM = 0.11
_CHANNEL_SHUTTLE = 170
_DRIVING_HOURS_A_DAY = 9


@dataclass(frozen=True)
class _Way:
    mode: Mode
    minutes: float
    dollars: float  # for the party
    service: str = ""


class Overland:
    name = "estimate"
    synthetic = False

    def search(self, query: GroundQuery) -> Sequence[GroundOffer]:
        """The plausible ways, the quickest first."""
        if query.origin.id == query.destination.id:
            return []
        ways = sorted(_Journey(query).ways(), key=lambda way: way.minutes)
        return [self._offer(query, way) for way in ways if way.minutes <= MAX_HOURS * 60]

    def _offer(self, query: GroundQuery, way: _Way) -> GroundOffer:
        dollars = Money(Decimal(f"{way.dollars:.2f}"), "USD")
        price = Rates().convert(dollars, query.currency) or dollars
        ends = (query.origin.id, query.destination.id)
        return GroundOffer(
            id=offer_id(way.mode.value, *ends, query.day, query.party, query.currency),
            receipt=Receipt(source=self.name, estimated=True),
            link=_link(way.mode, query.origin, query.destination),
            mode=way.mode,
            origin=query.origin,
            destination=query.destination,
            day=query.day,
            minutes=max(10, 5 * round(way.minutes / 5)),
            party=query.party,
            price=max(price.rounded(), Money.of(1, price.currency)),
            service=way.service,
        )


class _Journey:
    def __init__(self, query: GroundQuery) -> None:
        self.places = (query.origin, query.destination)
        self.start, self.end = Point.of(query.origin), Point.of(query.destination)
        self.level = float(price_level(query.origin) + price_level(query.destination)) / 2
        self.fares = _fares(query.party)
        self.cars = math.ceil(query.party.size / SEATS_IN_A_CAR)
        self.is_transfer = any(map(_is_airport, self.places))

    def ways(self) -> Iterator[_Way]:
        if ride := railways.train(self.start, self.end):
            yield from self._by_train(ride)
        road = roads.road(self.start, self.end)
        if road:
            yield from self._by_road(road)
        passage = ferries.ferry(self.start, self.end)
        # Where only a train goes, as to Machu Picchu, what cuts the place off isn't water.
        if passage and not (ride and passage.is_presumed):
            yield self._by_ferry(passage)
            if (
                not road
                and passage.road_minutes > passage.sea_minutes / 3
                and all(c.takes_cars for c in passage.crossings)
            ):
                yield self._by_car_ferry(passage)

    def _by_train(self, ride: railways.Ride) -> Iterator[_Way]:
        km = self.start.km_to(self.end)
        all_the_way = all(map(_has_station, self.places))
        if km >= (MIN_TRAIN_KM if all_the_way or ride.services else MIN_TRAIN_AND_BUS_KM):
            fare = ride.dollars + (2 + _tapered(ride.ordinary_km) * _TRAIN_PER_KM) * self.level
            service = _listed(ride.services if all_the_way else [*(ride.services or ["Train"]), "local bus"])
            yield _Way(Mode.TRAIN, ride.minutes + 30 * (not all_the_way), fare * self.fares, service)

    def _by_road(self, road: roads.Road) -> Iterator[_Way]:
        tunnel = {"GB", "FR"} <= road.countries
        minutes, service = road.minutes + 60 * tunnel, "Through the Channel Tunnel" * tunnel
        yield _Way(Mode.BUS, _bus_minutes(minutes), self._bus_fare(road.km) * self.fares, service)
        if self.is_transfer and road.km <= MAX_TAXI_KM:
            yield _Way(Mode.CAR, minutes, (5 + road.km * _TAXI_PER_KM) * self.level * self.cars, "Taxi")
        else:
            dollars = self._car_cost(minutes, road.km) + _CHANNEL_SHUTTLE * tunnel
            yield _Way(Mode.CAR, _with_breaks(minutes), dollars * self.cars, service)

    def _by_ferry(self, passage: ferries.Passage) -> _Way:
        fare, service = self._sea_fare(passage), _ferry_names(passage)
        if passage.road_km:
            fare += self._bus_fare(passage.road_km)
            service += ", with a bus or train on land"
        minutes = passage.sea_minutes + (_bus_minutes(passage.road_minutes) if passage.road_km else 0)
        return _Way(Mode.FERRY, minutes, fare * self.fares, service)

    def _by_car_ferry(self, passage: ferries.Passage) -> _Way:
        # A car's place on deck costs about three fares.
        fare = self._sea_fare(passage)
        dollars = (
            self._car_cost(passage.minutes, passage.road_km) + 3 * fare
        ) * self.cars + fare * self.fares
        minutes = _with_breaks(passage.road_minutes) + passage.sea_minutes
        return _Way(Mode.CAR, minutes, dollars, f"With the {_ferry_names(passage)}")

    def _sea_fare(self, passage: ferries.Passage) -> float:
        return sum(
            crossing.dollars or (6 + crossing.start.km_to(crossing.end) * _BOAT_PER_KM) * self.level
            for crossing in passage.crossings
        )

    def _bus_fare(self, km: float) -> float:
        return (3 + _tapered(km) * _BUS_PER_KM) * self.level

    def _car_cost(self, minutes: float, km: float) -> float:
        days = math.ceil(minutes / 60 / _DRIVING_HOURS_A_DAY)
        return days * _CAR_HIRE_PER_DAY * max(0.7, self.level) + km * _FUEL_PER_KM


def _fares(party: Party) -> float:
    """In adult fares: under four goes free and under twelve at half. An unknown age pays in full."""
    return party.adults + sum(1 if age is None or age >= 12 else 0.5 * (age >= 4) for age in party.children)


def _tapered(km: float) -> float:
    """Long journeys cost less by the kilometre."""
    return min(km, 300 + 0.6 * (km - 300))


def _bus_minutes(driving: float) -> float:
    return driving * 1.22 + 10


def _with_breaks(driving: float) -> float:
    return driving + 15 * (driving // 180)


def _is_airport(place: Place) -> bool:
    return len(place.id) == 3 and place.id.isalpha() and atlas.airport(place.id) is not None


def _has_station(place: Place) -> bool:
    if _is_airport(place):
        return atlas.airport_size(place.id) == 3 and railways.has_trains(place.country)
    return (
        place.population >= STATION_TOWN_POPULATION
        or place.country == "CH"
        or railways.is_station(Point.of(place))
    )


def _listed(names: Sequence[str]) -> str:
    return " and ".join(filter(None, (", ".join(names[:-1]), *names[-1:])))


def _ferry_names(passage: ferries.Passage) -> str:
    if passage.is_presumed:
        return "Local ferry, if one runs that day"
    routes = [f"{crossing.start.name}–{crossing.end.name}" for crossing in passage.crossings]
    return f"{_listed(routes)} {'ferry' if len(routes) == 1 else 'ferries'}"


def _link(mode: Mode, origin: Place, destination: Place) -> str:
    start, end = (
        f"{place.id} airport" if _is_airport(place) else place.full_name for place in (origin, destination)
    )
    if mode is Mode.FERRY:
        return f"https://www.rome2rio.com/map/{quote(start, safe='')}/{quote(end, safe='')}"
    travel = "driving" if mode is Mode.CAR else "transit"
    query = urlencode({"api": 1, "origin": start, "destination": end, "travelmode": travel})
    return f"https://www.google.com/maps/dir/?{query}"
