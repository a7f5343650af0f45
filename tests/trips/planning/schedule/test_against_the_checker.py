"""Random trips, planned and then changed. The checker shares no logic with the scheduler."""

import random
from dataclasses import replace
from datetime import date, time, timedelta

import pytest

from providers import atlas
from providers.geo import Position, in_zone, local_time
from providers.queries import Interest
from tests.trips.planning.builders import (
    BANGKOK,
    BARCELONA,
    BERLIN,
    LOS_ANGELES,
    SYDNEY,
    TOKYO,
    flight,
    near,
    sight,
    stay,
    trip,
    usd,
)
from tests.trips.planning.schedule.reading import faults
from trips.planning.brief import Pace, Requirements
from trips.planning.budget import budget_of
from trips.planning.items import activity
from trips.planning.plan import Kind, Stop
from trips.planning.schedule import schedule

AIRPORTS = {BARCELONA: "BCN", BERLIN: "BER", TOKYO: "NRT", SYDNEY: "SYD", BANGKOK: "BKK", LOS_ANGELES: "LAX"}
HOURS = [
    None, "24/7", "Tu-Su 10:00-18:00; PH off", "10:00-13:00,15:00-19:00", "18:00-02:00", "sunrise-sunset",
    "Mo-Fr 09:07-16:52", "12:00-15:00,19:00-23:00", "ask at the door",
]  # fmt: skip
CATEGORIES = ["museum", "park", "church", "evening", "restaurant", "class"]


def random_sight(chance, place, number):
    spot = Position(chance.gauss(place.position.lat, 0.03), chance.gauss(place.position.lon, 0.03))
    return sight(
        f"{place.name} {number}",
        place,
        position=chance.choices([spot, None], [9, 1])[0],
        category=chance.choice(CATEGORIES),
        interests=(chance.choice([Interest.FOOD, Interest.ART]),),
        prominence=chance.randint(1, 5),
        minutes=chance.choice([20, 47, 60, 90, 120, 180, 300]),
        price=chance.choice([None, usd(0), usd(15), usd(60)]),
        opening_hours=chance.choice(HOURS),
        step_free=chance.choice([None, True, False]),
    )


def random_flight(chance, origin, destination, day):
    one, other = atlas.airport(origin), atlas.airport(destination)
    leaves = local_time(day, time(chance.randrange(24), chance.randrange(60)), one.zone)
    lands = in_zone(leaves + timedelta(hours=1 + one.position.km_to(other.position) // 800), other.zone)
    return flight(origin, destination, "01-01", "01-01", start=leaves, end=lands)


def random_trip(chance):
    day = date(2027, 1, 1) + timedelta(days=chance.choice([chance.randrange(365), 83, 90, 300, 356]))
    stops, items, candidates, airport = [], [], [], "SFO"
    for place in chance.sample(list(AIRPORTS), chance.randint(1, 2)):
        leg = random_flight(chance, airport, AIRPORTS[place], day)
        day, airport = leg.last_day + timedelta(days=chance.randint(2, 3)), AIRPORTS[place]
        stops.append(Stop(place=place, arrive=leg.last_day, depart=day))
        items += [leg, stay(place, str(leg.last_day), str(day), position=near(place, chance.uniform(-5, 5)))]
        candidates += [random_sight(chance, place, number) for number in range(chance.randint(0, 14))]
    plan = trip(
        stops,
        *items,
        random_flight(chance, airport, "SFO", day),
        pace=chance.choice(list(Pace)),
        requirements=Requirements(
            step_free=chance.random() < 0.2,
            children=chance.random() < 0.3,
            day_start=chance.choice([None, None, time(7), time(11, 2)]),
            day_end=chance.choice([None, None, time(17), time(21), time(1)]),
        ),
    )
    budget = chance.choice([None, budget_of(plan).total + usd(chance.randrange(300))])
    return replace(plan, brief=replace(plan.brief, budget=budget)), candidates


def changed(chance, plan):
    """With some items pinned, and something new asked for."""
    items = (replace(item, pinned=item.is_activity and chance.random() < 0.2) for item in plan.items)
    stop = chance.choice(plan.stops)
    wanted = activity(replace(random_sight(chance, stop.place, 99), step_free=True), plan.brief.party)
    start = chance.choice([None, stop.arrive + timedelta(days=1)])
    return replace(plan, items=(*items, replace(wanted, chosen=True, start=start, end=start)))


@pytest.mark.parametrize("seed", range(40))
def test_the_checker_finds_no_fault(seed):
    chance = random.Random(seed)
    bare, candidates = random_trip(chance)
    plan = schedule(bare, candidates)
    assert not faults(plan)
    assert not budget_of(plan).is_over
    assert schedule(plan, candidates) == plan

    edited = changed(chance, plan)
    after = schedule(edited, [], fill=False)
    assert not faults(after)
    assert all(after.item(item.id) == item for item in edited.items if item.pinned)
    assert {item.id for item in (*after.items, *after.ideas)} >= {
        item.id for item in edited.of_kind(Kind.VISIT)
    }
    assert schedule(after, [], fill=False) == after
