"""How long `schedule` takes, on made-up towns: the median CPU time of a few runs, each on other sights."""

import argparse
import random
import statistics
import time
from collections.abc import Callable
from dataclasses import replace
from datetime import date, timedelta
from functools import partial

from providers.geo import Position
from providers.money import Money
from providers.offers import Experience, Receipt
from providers.places import Place
from providers.queries import Interest, Party
from trips.planning.brief import Brief
from trips.planning.items import activity
from trips.planning.plan import Kind, Plan, Stop
from trips.planning.schedule import schedule

HOURS = (
    "24/7",
    "09:00-18:00",
    "Tu-Su 10:00-19:00; PH off",
    "Mo-Sa 09:30-13:00,15:00-19:00",
    "We-Mo 10:00-17:30",
    None,
)
CATEGORIES = ("museum", "church", "park", "market", "landmark", "viewpoint", "neighbourhood")


def made_up_sight(place: Place, number: int, chance: random.Random) -> Experience:
    return Experience(
        id=f"{place.id}-{number}",
        receipt=Receipt(source="benchmark", synthetic=True),
        name=f"Sight {number}",
        category=chance.choice(CATEGORIES),
        place_id=place.id,
        position=Position(chance.gauss(place.position.lat, 0.015), chance.gauss(place.position.lon, 0.02)),
        interests=tuple(chance.sample(list(Interest), 2)),
        prominence=chance.choices(range(1, 6), (3, 5, 6, 3, 1))[0],
        minutes=chance.choice((30, 45, 60, 90, 90, 120, 180)),
        price=Money.of(chance.choice((0, 0, 8, 15, 30)), "EUR"),
        opening_hours=chance.choice(HOURS),
    )


def made_up_trip(days: int, sights: int, stops: int, seed: int) -> tuple[Plan, list[Experience]]:
    """`days` nights in all, and `sights` at each stop."""
    chance, first = random.Random(seed), date(2027, 5, 1) + timedelta(days=seed)
    places = [
        Place(
            id=f"t{n}", name=f"Town {n}", country="FR", position=Position(44 + n / 4, 2), zone="Europe/Paris"
        )
        for n in range(stops)
    ]
    dates = [first + timedelta(days=days * n // stops) for n in range(stops + 1)]
    plan = Plan(
        brief=Brief(
            party=Party(2), budget=Money.of(90 * days, "EUR"), interests=(Interest.ART, Interest.FOOD)
        ),
        stops=tuple(
            Stop(place=place, arrive=dates[n], depart=dates[n + 1]) for n, place in enumerate(places)
        ),
    )
    return plan, [made_up_sight(place, number, chance) for place in places for number in range(sights)]


def planning(days: int, sights: int, stops: int, seed: int) -> Callable[[], Plan]:
    return partial(schedule, *made_up_trip(days, sights, stops, seed))


def touching_up(seed: int) -> Callable[[], Plan]:
    plan, sights = made_up_trip(7, 25, 1, seed)
    wanted = replace(activity(sights.pop(), plan.brief.party), chosen=True)
    return partial(schedule, schedule(plan, sights).with_items(wanted), (), fill=False)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=5)
    runs = max(1, parser.parse_args().runs)
    planning(1, 5, 1, 0)()  # loads the calendars
    cases: list[tuple[str, float, Callable[[int], Callable[[], Plan]]]] = [
        ("adding a visit to a planned week", 0.05, touching_up),
        ("7 days over 25 places", 0.15, partial(planning, 7, 25, 1)),
        ("7 days over 60 places", 0.5, partial(planning, 7, 60, 1)),
        ("30 days over 600 places", 5, partial(planning, 30, 600, 1)),
        ("90 days at 20 stops of 25 places", 5, partial(planning, 90, 25, 20)),
    ]
    for name, target, prepare in cases:
        seconds, visits = [], []
        for seed in range(runs):
            run = prepare(seed)
            began = time.process_time()
            plan = run()
            seconds.append(time.process_time() - began)
            visits.append(len(plan.of_kind(Kind.VISIT)))
        print(
            f"{name:34} median {statistics.median(seconds):.3f} s, worst {max(seconds):.3f} s "
            f"(target {target:g} s), {statistics.mean(visits):.0f} visits"
        )


if __name__ == "__main__":
    main()
