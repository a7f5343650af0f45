"""What a new trip starts from. Companions read the brief, so no sentence here says whose wish it is."""

from collections.abc import Sequence
from dataclasses import replace

from providers.offers import Diet
from providers.queries import Cabin
from trips.memory.facts import Kind, Trait, interest_in
from trips.planning import words
from trips.planning.brief import Pace, Requirements
from trips.planning.briefing import first_plan
from trips.planning.plan import Plan

MOST_AVOIDED = 15  # leaves the trip room for some of its own


def starting_plan(traits: Sequence[Trait], currency: str) -> Plan:
    said = {kind: [trait.value for trait in traits if trait.kind is kind] for kind in Kind}
    home = next((trait for trait in traits if trait.kind is Kind.HOME), Trait(Kind.HOME, ""))
    plan = first_plan(home.value, currency)
    needs = Requirements(
        cabin=next(map(Cabin, said[Kind.CABIN]), None),
        diets=tuple(map(Diet, said[Kind.DIET])),
        step_free=bool(said[Kind.MOBILITY]),
        avoid=tuple(said[Kind.DISLIKE][-MOST_AVOIDED:]),
    )
    brief = replace(
        plan.brief,
        origin_airport=home.airport,
        pace=next(map(Pace, said[Kind.PACE]), plan.brief.pace),
        interests=tuple(dict.fromkeys(filter(None, map(interest_in, said[Kind.LIKE])))),
        requirements=needs,
    )
    diets = words.listing(diet.replace("_", "-") for diet in needs.diets)
    for topic, applies, sentence in (
        ("origin", home.airport, f"Leaving from {home.value.partition(',')[0]}, flying from {home.airport}."),
        ("cabin", needs.cabin, f"Flights in {words.label(needs.cabin or '')} class."),
        ("diets", diets, f"Places to eat with {diets} food."),
        ("step_free", needs.step_free, "Step-free access."),
        ("pace", said[Kind.PACE], f"A {brief.pace} pace."),
        ("interests", brief.interests, f"Time for {words.listing(brief.interests)}."),
        ("avoid", needs.avoid, f"No {words.listing(needs.avoid, 'or')}."),
    ):
        if applies:
            brief = brief.assuming(topic, sentence)
    return replace(plan, brief=brief)
