"""Seeded random requests, drafted on sample data and then checked.

A request passes if its plan has no error finding, or if the draft says that nothing fits and every error is
one that it owned up to. Every concession offered must itself have no error. Requests have one to four stops,
in both hemispheres and either side of the date line; half start just before a clock change, and budgets run
from generous to impossible.
"""

import argparse
import random
from collections import Counter
from collections.abc import Sequence
from datetime import UTC, date, datetime, timedelta
from typing import Any

from providers.queries import Interest, Query
from providers.results import Result, Status
from providers.sources.overland import Overland
from providers.sources.sample import SampleFlights, SampleStays
from providers.sources.starter import StarterSights
from trips.planning.briefing import first_plan, update_brief
from trips.planning.budget import budget_of
from trips.planning.checks import check
from trips.planning.concessions import concessions
from trips.planning.draft import draft
from trips.planning.findings import Level, Rule
from trips.planning.plan import Plan
from trips.planning.updates import BriefUpdate

NOW = datetime(2026, 12, 25, tzinfo=UTC)
SOURCES: dict[str, Any] = {
    "flights": SampleFlights(),
    "stays": SampleStays(),
    "ground": Overland(),
    "experiences": StarterSights(),
}
REGIONS = [
    "Barcelona;Paris;Rome;London;Lisbon;Berlin;Prague;Vienna;Athens;Istanbul;Dublin;Venice;Hallstatt;Mallorca;Reykjavik",
    "Tokyo;Kyoto;Osaka;Seoul;Bangkok;Singapore;Hong Kong;Bali;Hanoi;Dubai;Kathmandu",
    "New York;San Francisco;Los Angeles;Chicago;Vancouver;Mexico City;Honolulu;Denver;Moab;Anchorage",
    "Sydney;Auckland;Melbourne;Nadi;Apia;Papeete;Honolulu;Queenstown, New Zealand",
    "Rio de Janeiro;Buenos Aires;Santiago, Chile;Lima;Cusco;Cape Town;Marrakesh;Nairobi",
]
CLOCK_CHANGES = [
    date(2027, 3, 14),
    date(2027, 3, 28),
    date(2027, 4, 4),
    date(2027, 10, 31),
    date(2027, 11, 7),
]
REQUIREMENTS: list[dict[str, Any]] = [
    {"nonstop": True},
    {"no_overnight_flights": True},
    {"earliest_departure": "09:00"},
    {"latest_arrival": "21:00"},
    {"cabin": "business"},
    {"no_flying": True},
    {"no_driving": True},
    {"nightly_ceiling": {"amount": 90, "currency": "USD"}},
    {"min_stars": 4},
    {"room_types": ["entire_place"]},
    {"pets": True},
    {"step_free": True},
    {"diets": ["vegetarian"]},
    {"avoid": ["museums"]},
    {"day_start": "10:30", "day_end": "20:00"},
]


def sample_search(queries: Sequence[Query], *, listed: bool = True) -> list[Result]:
    """Straight to the keyless sources, with no database in between."""
    results = []
    for query in queries:
        if query.kind not in SOURCES or getattr(query, "unquoted", False):
            results.append(Result.unasked(query))
            continue
        source = SOURCES[query.kind]
        offers = tuple(source.search(query))
        results.append(
            Result(
                search_id=0,
                query=query,
                status=Status.FOUND if offers else Status.EMPTY,
                offers=offers,
                source=source.name,
                synthetic=source.synthetic,
                problem="",
                cached=False,
                fetched_at=NOW,
            )
        )
    return results


def random_request(seed: int) -> BriefUpdate:
    dice = random.Random(seed)
    everywhere = sorted({town for region in REGIONS for town in region.split(";")})
    pool = dice.choice(REGIONS).split(";") if dice.random() < 0.8 else everywhere
    towns = dice.sample(pool, dice.randint(1, 4))
    origin = dice.choice([town for town in dice.choice([pool, everywhere]) if town not in towns])
    nights = len(towns) * dice.randint(2, 4) + dice.randint(0, 3)
    start = date(2027, 1, 5) + timedelta(days=dice.randrange(355))
    if dice.random() < 0.5:
        start = dice.choice(CLOCK_CHANGES) - timedelta(days=dice.randint(0, nights))
    adults, children = dice.randint(1, 4), [dice.randint(1, 15) for _ in range(dice.choice([0, 0, 0, 1, 2]))]
    request: dict[str, Any] = {
        "origin": origin,
        "destinations": [{"place": town} for town in towns],
        "start": start,
        **dice.choice([{"nights": nights}, {"end": start + timedelta(days=nights + 2)}]),
        "adults": adults,
        "children": children,
        "interests": dice.sample(list(Interest), 2),
        "pace": dice.choice(["relaxed", "balanced", "packed"]),
        "requirements": {
            k: v for wish in dice.sample(REQUIREMENTS, dice.choice([0, 0, 1, 2])) for k, v in wish.items()
        },
    }
    if dice.random() < 0.75:
        dollars = (adults + len(children)) * (900 + 130 * nights) * dice.uniform(0.5, 1.8)
        currency, rate = dice.choice([("USD", 1), ("EUR", 0.9), ("JPY", 160)])
        request["budget"] = {"amount": round(dollars * rate), "currency": currency}
    return BriefUpdate.model_validate(request)


def outcome(request: BriefUpdate) -> tuple[str, list[str]]:
    """What came of it, and whatever is wrong with that."""
    briefed = update_brief(first_plan("", "USD"), request, NOW.date())
    if briefed.problem:
        return "asked a question", []
    drafted = draft(briefed.plan, sample_search, NOW)
    owned = {Rule.OVER_BUDGET} if drafted.shortfall else set()
    owned |= {Rule.NO_BED, Rule.NO_TRANSPORT} if drafted.gaps else set()
    faults = _errors(drafted.plan, but=owned)
    for concession in concessions(drafted, sample_search, NOW):
        faults += [f"after “{concession.summary}”: {error}" for error in _errors(concession.plan)]
    if drafted.shortfall and not drafted.gaps:
        faults += _extravagances(drafted.plan)
    return "fits" if drafted.fits else "nothing fits", faults


def _errors(plan: Plan, but: set[Rule] | None = None) -> list[str]:
    findings = check(plan, now=NOW)
    return [
        f"{f.rule}: {f.message}" for f in findings if f.level is Level.ERROR and f.rule not in (but or ())
    ]


def _extravagances(cheapest: Plan) -> list[str]:
    """A trip shown as the cheapest must buy no ticket that it could do without."""
    optional = [
        item.title for item in cheapest.items if item.is_activity and item.price and item.price.amount
    ]
    return [f"over by {budget_of(cheapest).remaining}, yet pays for {optional}"] if optional else []


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--count", type=int, default=500)
    parser.add_argument("--first-seed", type=int, default=0)
    options = parser.parse_args()
    tally: Counter[str] = Counter()
    for seed in range(options.first_seed, options.first_seed + options.count):
        request = random_request(seed)
        kind, faults = outcome(request)
        tally["faulty" if faults else kind] += 1
        if faults:
            print(f"seed {seed}: {request.model_dump_json(exclude_defaults=True)}", *faults[:3], sep="\n    ")
    print(", ".join(f"{count} {kind}" for kind, count in tally.most_common()))
    print(f"passed {options.count - tally['faulty']} of {options.count}")


if __name__ == "__main__":
    main()
