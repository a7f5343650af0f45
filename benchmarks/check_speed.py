"""How long a check of 200 items takes: `python benchmarks/check_speed.py`. The target is 30 ms.

"First" is the first check in a process, which loads the holiday calendars. "Cold" is the median for plans
whose names and opening hours have never been seen. "Warm" is the median for a plan that was just checked.
"""

import statistics
from datetime import UTC, date, datetime, time, timedelta
from time import perf_counter

from providers import atlas
from providers.geo import Position, local_time
from providers.money import Money
from providers.places import Place
from trips.planning.brief import Brief, Requirements
from trips.planning.checks import check
from trips.planning.items import endpoint
from trips.planning.plan import Item, Kind, Plan, Stop

ITEMS, NIGHTS_AT_EACH, RUNS = 200, 7, 30
NOW = datetime(2026, 12, 25, tzinfo=UTC)
PRICE = Money.of(15, "EUR")


def town(name: str) -> Place:
    match = atlas.find(name)
    assert match
    return match.place


def flight(origin: Place, destination: Place, day: date) -> Item:
    return Item(
        id=f"to-{destination.name}",
        kind=Kind.FLIGHT,
        title=f"{origin.name} to {destination.name}",
        start=local_time(day, time(9), origin.zone),
        end=local_time(day, time(12), destination.zone),
        price=PRICE,
        origin=endpoint(atlas.airports_for(origin)[0]),
        destination=endpoint(atlas.airports_for(destination)[0]),
    )


def activity(stop: Stop, number: int, run: int) -> Item:
    """Seven to a day, each with hours of its own; some are shut."""
    days, slot = divmod(number, 7)
    place = stop.place
    assert isinstance(place, Place)
    start = local_time(stop.arrive + timedelta(days=days), time(8 + 2 * slot), place.zone)
    return Item(
        id=f"{place.name}-{number}",
        kind=Kind.MEAL if slot in (2, 6) else Kind.VISIT,
        title=f"{place.name} sight {number} of run{run}",
        start=start,
        end=start + timedelta(minutes=90),
        price=PRICE,
        position=Position(place.position.lat + number % 5 / 200, place.position.lon),
        opening_hours=f"Tu-Su 07:{number % 60:02}-22:{run % 60:02}; PH off; Dec {len(place.name)} off",
    )


def plan_for(run: int) -> Plan:
    home = here = town("London")
    day, stops, items = date(2027, 5, 1), [], []
    for place in map(town, ("Paris", "Barcelona", "Rome", "Amsterdam")):
        stop = Stop(place=place, arrive=day, depart=day + timedelta(days=NIGHTS_AT_EACH))
        stay = Item(id=place.id, kind=Kind.STAY, title=f"Hotel {place.name}", start=day, end=stop.depart)
        stops.append(stop)
        items += [flight(here, place, day), stay]
        here, day = place, stop.depart
    items.append(flight(here, home, day))
    items += [activity(stops[number % 4], number // 4, run) for number in range(ITEMS - len(items))]
    wanted = Requirements(step_free=True, avoid=("zoos",), must_see=("the Louvre",), day_end=time(22))
    brief = Brief(origin=home, budget=Money.of(4000, "USD"), requirements=wanted)
    return Plan(brief=brief, stops=tuple(stops), items=tuple(items))


def milliseconds(plan: Plan) -> float:
    started = perf_counter()
    check(plan, now=NOW)
    return (perf_counter() - started) * 1000


def main() -> None:
    first, *others = map(plan_for, range(RUNS + 1))
    print(f"first {milliseconds(first):.1f} ms")
    print(f"cold  {statistics.median(map(milliseconds, others)):.1f} ms")
    print(f"warm  {statistics.median(milliseconds(first) for _ in others):.1f} ms")
    print(f"{len(first.items)} items, {len(check(first, now=NOW))} findings")


if __name__ == "__main__":
    main()
