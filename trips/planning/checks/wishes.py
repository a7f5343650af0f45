"""requirement: what the traveller asked for."""

from collections import defaultdict
from collections.abc import Iterator

from providers.places import Place, PlaceKind
from trips.planning import words
from trips.planning.checks.common import ids, is_open_meal, move, remove, search_again, shelve, titles
from trips.planning.checks.course import TOWN_KM, Course
from trips.planning.checks.hops import km_apart
from trips.planning.findings import Finding, Level, Remedy, Repair, Rule
from trips.planning.matching import is_named
from trips.planning.plan import Item, Kind, Plan, Stop
from trips.planning.prices import as_found
from trips.planning.provenance import claimed_source
from trips.planning.requirements import Doubt, assess, describe


def unmet(course: Course) -> Iterator[Finding]:
    plan = course.plan
    unconfirmed: dict[str, list[tuple[Item, Doubt]]] = defaultdict(list)
    miscounted = set()
    for item in course.items:
        for doubt in assess(item, plan):
            if not doubt.broken:
                if not is_open_meal(item):
                    unconfirmed[doubt.requirement].append((item, doubt))
                continue
            if doubt.requirement == "party" and item.offer:
                if item.offer.id in miscounted:
                    continue  # the other half of a round trip
                miscounted.add(item.offer.id)
            yield Finding(
                Rule.REQUIREMENT, _level(item, doubt, plan), doubt.message, (item.id,), _repair(item, doubt)
            )
    for requirement, doubts in unconfirmed.items():
        items, message = [item for item, _ in doubts], doubts[0][1].message
        if len(items) > 1:
            message = f"“{_label(requirement, plan)}” isn't confirmed for {titles(items)}."
        yield Finding(Rule.REQUIREMENT, Level.UNCHECKED, message, ids(items))
    if plan.stops:
        yield from _must_see(plan)
        yield from _present_on(course)


def open_meals(course: Course) -> Iterator[Finding]:
    """One finding for all the meals with no venue, whatever is unknown about them."""
    plan, meals = course.plan, [item for item in course.items if is_open_meal(item)]
    if not meals:
        return
    needs = {doubt.requirement: None for meal in meals for doubt in assess(meal, plan) if not doubt.broken}
    rule, message = Rule.CLOSED, f"No restaurant is chosen yet for {words.count(len(meals), 'meal')}"
    if any(meal.price is None for meal in meals):
        rule, message = (
            Rule.OVER_BUDGET,
            f"{message}, and the total leaves {'them' if meals[1:] else 'it'} out",
        )
    if needs:
        rule = Rule.REQUIREMENT
        message += f". When you choose, confirm: {'; '.join(_label(need, plan).lower() for need in needs)}"
    yield Finding(rule, Level.UNCHECKED, f"{message}.", ids(meals))


def _label(requirement: str, plan: Plan) -> str:
    implied = {"children": "Children welcome", "mode": "The way you asked to travel"}
    return (implied | describe(plan.brief.requirements))[requirement]


def _level(item: Item, doubt: Doubt, plan: Plan) -> Level:
    """The traveller may overrule their own preference; they can't overrule a flight of stairs."""
    own_choice = item.is_fixed or item.chosen
    own_journey = item.booked or claimed_source(as_found(item, plan).receipt.source) == "traveller"
    overruled = {
        "mode": own_journey,
        "no_flying": own_journey,
        "avoid": own_choice,
        "day_start": item.is_fixed,
        "day_end": item.is_fixed,
        "cuisines": True,  # a taste, which not every meal need meet
    }
    return Level.WARNING if overruled.get(doubt.requirement) else Level.ERROR


def _repair(item: Item, doubt: Doubt) -> Repair | None:
    if not item.is_activity:
        return search_again(item, "Find one that suits")
    if doubt.requirement in ("day_start", "day_end"):
        return move(item)
    return remove(item) if doubt.requirement == "avoid" else shelve(item)


def _must_see(plan: Plan) -> Iterator[Finding]:
    planned = plan.of_kind(Kind.VISIT, Kind.MEAL, Kind.OTHER)
    for name in plan.brief.requirements.must_see:
        if any(is_named(item, name) for item in planned):
            continue
        idea = next((idea for idea in plan.ideas if is_named(idea, name)), None)
        message = f"You want to see {name}, but it isn't on any day."
        repair = Repair(Remedy.MOVE, f"Find a time for {idea.title}", idea.id) if idea else None
        yield Finding(Rule.REQUIREMENT, Level.WARNING, message, (idea.id,) if idea else (), repair)


def _present_on(course: Course) -> Iterator[Finding]:
    for destination in course.plan.brief.destinations:
        there = [s for s in course.at_stops if s.stop and _lies_in(s.stop, destination.place)]
        for day in destination.present_on:
            if not any(sojourn.first_day <= day <= sojourn.last_day for sojourn in there):
                message = f"You must be in {destination.place.name} on {words.day(day)}, but you aren't."
                yield Finding(Rule.REQUIREMENT, Level.ERROR, message)


def _lies_in(stop: Stop, place: Place) -> bool:
    if place.kind is PlaceKind.COUNTRY:
        return stop.place.country == place.country
    km = km_apart(stop.place, place)
    return place.name in (stop.place.name, stop.place.region) or (km is not None and km <= TOWN_KM)
