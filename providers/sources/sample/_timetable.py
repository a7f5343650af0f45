"""A made-up timetable for any two airports, the same on every date."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date, time, timedelta
from functools import lru_cache
from itertools import pairwise

from providers.flight_times import clock_differences, flight_minutes, usual_days_later
from providers.geo import in_zone, local_time
from providers.offers import Journey, Segment
from providers.places import Airport
from providers.queries import Cabin
from providers.sources.sample._chance import between, draw, shuffled
from providers.sources.sample._routes import Route, routes

HOUR = 60
DAY = 24 * HOUR
# An hour inside 05:00 to midnight, for the weeks in which only one end has changed its clocks.
CIVIL_HOURS = range(6 * HOUR, 23 * HOUR)
LONG_HAUL_MINUTES = 7 * HOUR
BRISK_LAYOVER, USUAL_LAYOVER, LONG_LAYOVER = (60, 90), (70, 160), (210, 390)
# Stepping by the golden ratio spreads any number of departures evenly over the day.
GOLDEN = 0.618034


@dataclass(frozen=True)
class Airline:
    name: str
    code: str  # three letters, which no IATA airline code has
    fares: float  # against the going rate


_AIRLINES = (
    Airline("Example Air", "EXA", 1.0),
    Airline("Specimen Airways", "SPN", 1.05),
    Airline("Make-Believe Airlines", "MKB", 0.98),
    Airline("Imaginary Express", "IMG", 0.94),
    Airline("Hypothetical Air", "HYP", 1.02),
    Airline("Pretend Jet", "PRT", 0.95),
)
_PACIFIC_AIRLINE = Airline("Placeholder Pacific", "PLP", 1.03)


@dataclass(frozen=True)
class Service:
    """One way of making a journey, flown daily."""

    airline: Airline
    route: Route
    leaves: time
    layovers: tuple[int, ...]  # minutes
    numbers: tuple[str, ...]

    def lands(self, days_later: int) -> bool:
        """Whether it lands that many days later, in winter and summer alike."""
        flying = sum(flight_minutes(*hop) for hop in pairwise(self.route))
        clock = self.leaves.hour * HOUR + self.leaves.minute + flying + sum(self.layovers)
        differences = clock_differences(self.route[0], self.route[-1])
        return all((clock + difference) // DAY == days_later for difference in differences)

    def on(self, day: date, cabin: Cabin) -> Journey:
        now = local_time(day, self.leaves, self.route[0].zone)
        segments = []
        for (origin, destination), number, wait in zip(
            pairwise(self.route), self.numbers, (0, *self.layovers), strict=True
        ):
            departs = in_zone(now + timedelta(minutes=wait), origin.zone)
            now = in_zone(departs + timedelta(minutes=flight_minutes(origin, destination)), destination.zone)
            segments.append(
                Segment(
                    airline=self.airline.name,
                    number=number,
                    origin=origin,
                    destination=destination,
                    departs=departs,
                    arrives=now,
                    cabin=cabin,
                )
            )
        return Journey(tuple(segments))


@lru_cache(maxsize=512)
def timetable(origin: Airport, destination: Airport, size: int) -> tuple[Service, ...]:
    ways = routes(origin, destination)
    if not ways:
        return ()
    usual = usual_days_later(origin, destination)
    airlines = _airlines(origin, destination)
    services: dict[tuple[str, ...], Service] = {}
    for slot, (way, repeat) in enumerate(_slots(ways, size)):
        route = ways[way]
        # A hub has its airline, while several compete on a nonstop or where there is little choice.
        rivals = 3 if len(route) == 2 or len(ways) < 3 else 1
        airline = airlines[(way + repeat % rivals) % len(airlines)]
        when = (draw(origin.code, destination.code, way) + repeat * GOLDEN) % 1
        layover = LONG_LAYOVER if slot % 4 == 3 else USUAL_LAYOVER
        service = _service(airline, route, slot, when, None if slot % 8 == 5 else usual, layover)
        if slot % 2 == 0 and not service.lands(usual):
            # Too slow for the usual day, on which a good share must land: take the best route, briskly.
            service = _service(airline, ways[0], slot, when, usual, BRISK_LAYOVER)
        services.setdefault(service.numbers, service)
    return tuple(services.values())


def _slots(ways: tuple[Route, ...], size: int) -> list[tuple[int, int]]:
    """Each slot's route, and how many times that route came before."""
    shares = [1.0] * len(ways)
    if len(ways[0]) == 2:
        shares[0] = 2.5 if flight_minutes(*ways[0]) > LONG_HAUL_MINUTES else 6
    turns = sorted(
        (repeat / share, way, repeat) for way, share in enumerate(shares) for repeat in range(size)
    )
    return [(way, repeat) for _, way, repeat in turns[:size]]


def _airlines(origin: Airport, destination: Airport) -> list[Airline]:
    pacific = any(abs(airport.position.lon) > 125 for airport in (origin, destination))
    flying = (*_AIRLINES, _PACIFIC_AIRLINE) if pacific else _AIRLINES
    return shuffled(flying, *sorted((origin.code, destination.code)))


def _service(
    airline: Airline, route: Route, slot: int, when: float, days_later: int | None, layover: tuple[int, int]
) -> Service:
    codes = "-".join(airport.code for airport in route)
    layovers = tuple(5 * round(between(*layover, codes, slot, hub.code) / 5) for hub in route[1:-1])
    clocks = _departure_times(route, layovers, days_later, 5 * (slot % 3))
    leaves = clocks[int(when * len(clocks))]
    numbers = tuple(
        f"{airline.code} {int(between(100, 3000, codes, leaves, *layovers[:hop]))}"
        for hop in range(len(route) - 1)
    )
    return Service(airline, route, time(*divmod(leaves, HOUR)), layovers, numbers)


def _departure_times(route: Route, layovers: tuple[int, ...], days_later: int | None, past: int) -> list[int]:
    """Minutes after midnight at which an airline might send this off, in winter and summer alike."""
    flights = [flight_minutes(*hop) for hop in pairwise(route)]

    def clock_shifts(stop: int) -> set[int]:
        """From the clock at take-off to the clock on leaving that stop, or on landing at the last."""
        elapsed = sum(flights[:stop]) + sum(layovers[:stop])
        return {elapsed + difference for difference in clock_differences(route[0], route[stop])}

    def narrow(times: list[int], wanted: Iterable[int]) -> list[int]:
        return list(wanted) or times

    # Each wish in turn, dearest first; one that can't be met is dropped.
    times = list(range(6 * HOUR + past, 23 * HOUR + 45, 15))
    for shift in clock_shifts(len(flights)):
        times = narrow(times, (at for at in times if (at + shift) % DAY in CIVIL_HOURS))
    for shift in clock_shifts(len(flights)):
        times = narrow(times, (at for at in times if (at + shift) // DAY == days_later))
    if flights[0] > LONG_HAUL_MINUTES:
        times = narrow(times, (at for at in times if at >= 9 * HOUR))
    for stop in range(1, len(flights)):
        shift = min(clock_shifts(stop))
        times = narrow(times, (at for at in times if (at + shift) % DAY >= 6 * HOUR))
    return times
