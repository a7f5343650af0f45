"""Simulated travellers of hidden tastes: how often the first card is their choice on a sixth trip.

Each takes five trips, on sample flights and stays and the starter sights, ranked by the product with what it
has learned so far. As in the product, keeping the first flight or stay takes no click and teaches nothing.
Half the time they see five cards only, and one click in ten is at random. They add one sight to each trip,
and on half of them remove one. On a sixth trip they choose among every suitable offer, with noise, and the
figure is the chance that this is the first card. The tastes are model-written.

The learner's traits and constants were set on seed 1. Run: python -m benchmarks.tastes
"""

import argparse
import math
import os
import random
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from datetime import date, timedelta
from functools import cached_property
from statistics import fmean, median, stdev
from time import process_time
from typing import Any

import django

from benchmarks.random_trips import NOW, sample_search
from providers.offers import Offer, RoomType
from providers.queries import Amenity, Interest
from providers.results import Result
from trips import ranking
from trips.planning.briefing import first_plan, update_brief
from trips.planning.items import items_for
from trips.planning.legs import flight_query, legs_of
from trips.planning.needs import sight_queries, stay_query
from trips.planning.plan import Plan
from trips.planning.taste import NO_TASTE, Taste
from trips.planning.updates import BriefUpdate
from trips.planning.worth import amount_of, km_from_sights, planned_sights, worths
from trips.tastes import logit

HOMES = ["London", "New York", "Berlin", "Chicago", "Madrid", "Toronto", "Singapore", "Manchester", "Denver"]
TOWNS = ["Barcelona", "Paris", "Rome", "Lisbon", "Tokyo", "Prague", "Istanbul", "Bangkok", "San Francisco"]
KINDS = ("flight", "stay", "experience")
GROUPS = ("expressible", "mixed", "inexpressible", "none")
TRIPS, PLANNED, SIXTH_TRIPS = 40, 8, 3


def _coin(*about: object) -> bool:
    return random.Random(str(about)).random() < 0.35


# Each gives a liking for an offer, from its price against the list's median and its distance from the sights.
Liking = Callable[[Any, float, float], float]
EXPRESSIBLE: dict[str, list[Liking]] = {
    "flight": [
        lambda o, price, km: -sum(journey.stops for journey in o.journeys) / 1.5,
        lambda o, price, km: -3 * math.log(price),
        lambda o, price, km: o.journeys[0].departs.hour < 10,
        lambda o, price, km: -any(journey.departs.hour < 9 for journey in o.journeys),
        lambda o, price, km: o.journeys[-1].departs.hour >= 16,
        lambda o, price, km: bool(o.checked_bags),
    ],
    "stay": [
        lambda o, price, km: -2 * math.log(price),
        lambda o, price, km: (o.stars or 0) >= 4,
        lambda o, price, km: 2 * (o.rating or 4),
        lambda o, price, km: -math.log(km),
        lambda o, price, km: o.room_type is RoomType.ENTIRE_PLACE,
        lambda o, price, km: Amenity.BREAKFAST in o.amenities,
        lambda o, price, km: Amenity.POOL in o.amenities,
        lambda o, price, km: bool(o.refundable),
    ],
    "experience": [
        *(
            lambda o, price, km, liked=name: liked in o.interests
            for name in ("art", "history", "nature", "food", "views", "architecture", "shopping")
        ),
        lambda o, price, km: -(o.category == "museum"),
        lambda o, price, km: -min(price, 1),
    ],
}
INEXPRESSIBLE: dict[str, list[Liking]] = {
    "flight": [
        lambda o, price, km: _coin(o.airlines[0]),
        lambda o, price, km: o.journeys[0].arrives.hour % 2,
    ],
    "stay": [lambda o, price, km: _coin(o.name), lambda o, price, km: Amenity.PARKING in o.amenities],
    "experience": [lambda o, price, km: _coin(o.name), lambda o, price, km: o.minutes <= 60],
}


@dataclass(frozen=True)
class Shelf:
    """One list of one trip. `usual` is what the unlearned ranking makes of each offer."""

    plan: Plan
    result: Result
    planned: Sequence[Offer]
    usual: dict[str, float]
    typical: float

    @cached_property
    def unlearned(self) -> list[Offer]:
        return ranking.shortlist(self.result, self.plan)

    @cached_property
    def facts(self) -> dict[str, tuple[float, float]]:
        sights = planned_sights(self.plan)
        return {
            offer.id: (
                amount_of(offer, self.plan) / self.typical,
                km_from_sights(getattr(offer, "position", None), sights) or 3,
            )
            for offer in (*self.result.offers, *self.planned)
        }

    def cards(self, taste: Taste) -> list[Offer]:
        return ranking.shortlist(self.result, self.plan, taste=taste) if taste.weights else self.unlearned


@dataclass(frozen=True)
class Traveller:
    likings: Sequence[tuple[float, Liking]]
    noise: float

    def utility(self, offer: Any, shelf: Shelf) -> float:
        own = sum(strength * liking(offer, *shelf.facts[offer.id]) for strength, liking in self.likings)
        return (shelf.usual[offer.id] + own) / self.noise

    def chances(self, offers: Sequence[Offer], shelf: Shelf, sign: int = 1) -> list[float]:
        utilities = [sign * self.utility(offer, shelf) for offer in offers]
        odds = [math.exp(utility - max(utilities)) for utility in utilities]
        return [one / sum(odds) for one in odds]


def trip(dice: random.Random) -> dict[str, Shelf]:
    request = {
        "origin": dice.choice(HOMES),
        "destinations": [{"place": dice.choice(TOWNS)}],
        "start": date(2027, 2, 1) + timedelta(days=dice.randrange(280)),
        "nights": dice.randint(2, 9),
        "adults": dice.randint(1, 4),
        "comfort": dice.choice(["standard"] * 6 + ["budget", "upscale"]),
        "interests": dice.sample(list(Interest), dice.choice([0, 0, 2])),
        "requirements": dice.choice([{}] * 6 + [{"min_stars": 3}, {"no_overnight_flights": True}]),
    }
    plan = update_brief(first_plan("", "USD"), BriefUpdate.model_validate(request), NOW.date()).plan
    queries = [flight_query(plan, legs_of(plan)), stay_query(plan, plan.stops[0]), *sight_queries(plan)]
    flights, stays, sights = sample_search([query for query in queries if query])[:3]
    visits = tuple(offer for offer in sights.offers if getattr(offer, "category", "") != "restaurant")
    planned = ranking.shortlist(replace(sights, offers=visits), plan)[:PLANNED]
    plan = plan.with_items(*(item for sight in planned for item in items_for(sight, plan.brief.party)))

    def shelf(result: Result, planned: Sequence[Offer] = ()) -> Shelf:
        offers = [*(o for o in result.offers if o not in planned and ranking.suits(o, plan)), *planned]
        typical = median([cost for offer in offers if (cost := amount_of(offer, plan))] or [1])
        unit, worth = (
            12 * plan.brief.party.size if planned else 0.15 * typical,
            worths(offers, plan, planned_sights(plan)),
        )
        usual = {offer.id: (worth[offer.id] - amount_of(offer, plan)) / unit for offer in offers}
        rest = tuple(offer for offer in offers if offer not in planned)
        return Shelf(plan, replace(result, offers=rest), planned, usual, typical)

    shelves = [shelf(flights), shelf(stays), shelf(replace(sights, offers=visits), planned)]
    return dict(zip(KINDS, shelves, strict=True)) if all(s.result.offers[4:] for s in shelves) else trip(dice)


def traveller(group: str, kind: str, dice: random.Random) -> Traveller:
    likings = dice.sample(EXPRESSIBLE[kind], dice.randint(1, 2)) if group in ("expressible", "mixed") else []
    likings += [dice.choice(INEXPRESSIBLE[kind])] if group in ("mixed", "inexpressible") else []
    return Traveller([(dice.uniform(1.5, 4), liking) for liking in likings], dice.uniform(0.3, 0.9))


def travel(who: Traveller, shelves: Sequence[Shelf], dice: random.Random) -> Taste:
    from trips.tastes.observing import in_view

    taste, seen = NO_TASTE, []
    for shelf in shelves:
        plan, cards = shelf.plan, shelf.cards(taste)
        looked = cards[: dice.choice([5, 20])]
        (choice,) = dice.choices(looked, who.chances(looked, shelf) if dice.random() > 0.1 else None)
        others = [card for card in in_view(choice, cards) if card is not choice]
        if shelf.planned:
            seen.append(logit.pick(choice, others, plan))
            if dice.random() < 0.5:
                (worst,) = dice.choices(shelf.planned, who.chances(shelf.planned, shelf, -1))
                seen.append(logit.removal(worst, [one for one in shelf.planned if one is not worst], plan))
        elif choice is not cards[0]:
            seen.append(logit.pick(choice, others, plan.with_items(*items_for(cards[0], plan.brief.party))))
        taste = logit.taste_of(*logit.learn(seen))
    return taste


def hit_rate(who: Traveller, shelves: Sequence[Shelf], taste: Taste) -> float:
    def chance(shelf: Shelf) -> float:
        offers, first = shelf.result.offers, shelf.cards(taste)[0]
        return who.chances(offers, shelf)[offers.index(first)]

    return fmean(map(chance, shelves))


def row(label: str, outcomes: Sequence[tuple[float, float, bool]]) -> str:
    without, learned, told = (100 * fmean(column) for column in zip(*outcomes, strict=True))
    margin = 196 * stdev(after - before for before, after, _ in outcomes) / math.sqrt(len(outcomes))
    return f"{label:26}{without:7.1f}%{learned:7.1f}%{learned - without:+8.1f} ± {margin:3.1f}{told:10.0f}%"


def report(trips: Sequence[dict[str, Shelf]], groups: Sequence[str], travellers: int, seed: int) -> None:
    print(f"{'Hidden taste':26} without    with  points, 95%  told a habit")
    for group in groups:
        outcomes = defaultdict(list)
        for number in range(travellers):
            for kind in KINDS:
                dice = random.Random(f"{seed} {group} {number} {kind}")
                who = traveller(group, kind, dice)
                shelves = [one[kind] for one in dice.sample(trips, 5 + SIXTH_TRIPS)]
                taste = travel(who, shelves[:5], dice)
                rates = hit_rate(who, shelves[5:], NO_TASTE), hit_rate(who, shelves[5:], taste)
                outcomes[kind].append((*rates, bool(taste.evident)))
        for kind in KINDS:
            print(row(f"{group}, {kind}", outcomes[kind]))
        print(row(f"{group}, all", [one for kind in KINDS for one in outcomes[kind]]), flush=True)


def timings(trips: Sequence[dict[str, Shelf]]) -> None:
    from trips.tastes.store import DECISIONS_KEPT

    shelves = [one["stay"] for one in trips]
    lists = [(shelf.plan, shelf.result.offers[:20]) for shelf in (shelves * 2)[:DECISIONS_KEPT]]
    seen = [logit.pick(offers[0], offers[1:], plan) for plan, offers in lists]
    began = process_time()
    learned = logit.taste_of(*logit.learn(seen))
    print(f"Fitting {len(seen)} choices: {1000 * (process_time() - began):.0f} ms")
    for label, taste in (("without", NO_TASTE), ("with", learned)):
        began = process_time()
        for shelf in shelves:
            ranking.shortlist(shelf.result, shelf.plan, taste=taste)
        print(f"Ranking stays {label} a taste: {1000 * (process_time() - began) / len(shelves):.1f} ms")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--travellers", type=int, default=50, help="in each group")
    parser.add_argument("--groups", nargs="+", choices=GROUPS, default=GROUPS)
    parser.add_argument("--seed", type=int, default=2)
    arguments = parser.parse_args()
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "voyager.settings")
    django.setup()
    dice = random.Random(arguments.seed)
    trips = [trip(dice) for _ in range(TRIPS)]
    report(trips, arguments.groups, arguments.travellers, arguments.seed)
    timings(trips)


if __name__ == "__main__":
    main()
