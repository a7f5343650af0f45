"""Taking an update into the brief. Code, not the engine, decides what a place name or a date means."""

from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass, replace
from datetime import date
from typing import Any

from providers import atlas
from providers.money import Money
from providers.places import Place, PlaceKind
from providers.queries import Party
from trips.planning import words
from trips.planning.brief import MAX_STOPS, MAX_TRAVELLERS, Brief, Destination, Need, Requirements
from trips.planning.commitments import refuse_to_strand
from trips.planning.dating import dated, with_dates
from trips.planning.plan import Plan, PlanError, Question
from trips.planning.stops import TOO_MANY_STOPS
from trips.planning.updates import Amount, Arguments, BriefUpdate

_TOPIC_FIELDS = {
    "origin": {"origin"},
    "destinations": {"destinations"},
    "dates": {"start", "arrive", "month"},
    "length": {"nights", "end"},
    "party": {"adults", "children"},
    "budget": {"budget"},
}
_PLAIN_FIELDS = ("keep_order", "one_way", "rooms", "interests", "pace", "comfort", "transport", "lodging")
_AMOUNT_FIELDS = ("budget", "food_per_day", "local_transport_per_day")


@dataclass(frozen=True)
class Briefed:
    plan: Plan
    problem: str = ""  # why a part of the update was left out; the rest of it is in the plan


def first_plan(home_city: str, currency: str) -> Plan:
    """A trip of which nothing has been said yet."""
    brief = Brief().assuming("party", "One adult.")
    if home_city and (home := atlas.find(home_city)):
        brief = replace(brief, origin=home.place).assuming("origin", f"Leaving from {home.place.name}.")
    return Plan(brief=brief, home_currency=currency)


def update_brief(plan: Plan, update: BriefUpdate, today: date) -> Briefed:
    plan = replace(plan, home_currency=update.currency or plan.home_currency)
    steps: dict[tuple[str, ...], Callable[[Brief], Brief]] = {
        ("party",): lambda brief: _with_party(brief, update),
        ("budget",): lambda brief: _with_preferences(brief, update, plan.currency),
        ("origin",): lambda brief: _with_origin(brief, update),
        ("destinations",): lambda brief: _with_destinations(brief, update),
        ("dates", "length"): lambda brief: with_dates(brief, update, today),
    }
    brief, problems = plan.brief, []
    for topics, step in steps.items():
        try:
            brief = _marked(step, brief, update, topics)
        except PlanError as error:
            problems.append(str(error))
    if brief == plan.brief:
        return Briefed(plan, *problems[:1])
    updated = replace(plan, brief=brief)
    if _route_of(brief) != _route_of(plan.brief):
        try:
            laid_out = dated(updated, today)
            refuse_to_strand(plan, laid_out)
            updated = laid_out
        except PlanError as error:
            problems.append(str(error))
            # A planned trip keeps its route. A new one keeps what was said, for the answer to build on.
            updated = replace(plan, brief=replace(brief, **_route_of(plan.brief))) if plan.stops else updated
    if plan.title == title_for(plan.brief):
        updated = replace(updated, title=title_for(updated.brief))
    return Briefed(updated, *problems[:1])


def open_question(plan: Plan) -> str:
    """What must be known before a trip can be drafted, as one question; empty when nothing is."""
    brief = plan.brief
    lacks_origin = brief.origin is None and brief.transport is Need.SEARCH
    if not (brief.destinations or plan.stops):
        return "Where would you like to go?"
    if not plan.stops:
        return (
            "Where will you leave from, and roughly when?" if lacks_origin else "When would you like to go?"
        )
    return "Where will you be travelling from?" if lacks_origin else ""


def title_for(brief: Brief) -> str:
    places = [wanted.place for wanted in brief.destinations]
    countries = {place.country: place for place in places if place.kind is PlaceKind.COUNTRY}
    names = list(dict.fromkeys(countries.get(place.country, place).name for place in places))
    return words.listing(names if len(names) <= 3 else [*names[:2], f"{len(names) - 2} more"])


def find_place(
    text: str, near: Sequence[Place] = (), currency: str = "", *, area: bool = False
) -> atlas.Match:
    kinds = (PlaceKind.REGION, PlaceKind.COUNTRY)
    match = (area and atlas.find(text, near=near, kinds=kinds)) or atlas.find(
        text, near=near, currency=currency
    )
    if match:
        return match
    if suggestions := [place.full_name for place in atlas.suggest(text)]:
        raise Question(f"I don't know a place called “{text}”. Did you mean {'; or '.join(suggestions)}?")
    raise Question(f"I don't know a place called “{text}”. Is there a larger town nearby?")


def _marked(
    step: Callable[[Brief], Brief], brief: Brief, update: BriefUpdate, topics: Sequence[str]
) -> Brief:
    """What is said replaces what was assumed, and the update's own guesses are marked in turn."""
    said = update.model_fields_set
    brief = step(brief.confirming(*(topic for topic in topics if said & _TOPIC_FIELDS[topic])))
    for topic, sentence in update.assumptions.items():
        if topic in topics and sentence:
            brief = brief.assuming(topic, sentence)
    return brief


def _route_of(brief: Brief) -> dict[str, Any]:
    fields = (
        "origin",
        "origin_airport",
        "destinations",
        "keep_order",
        "start",
        "arrive",
        "end",
        "nights",
        "one_way",
        "transport",
    )
    return {name: getattr(brief, name) for name in fields}


def _with_party(brief: Brief, update: BriefUpdate) -> Brief:
    children = tuple(update.children or ()) if "children" in update.model_fields_set else brief.party.children
    party = Party(update.adults or brief.party.adults, children)
    if party.size > MAX_TRAVELLERS:
        raise PlanError(f"Voyager plans for up to {MAX_TRAVELLERS} travellers. Split a larger group in two.")
    if brief.budget and brief.budget_per_person:
        brief = replace(brief, budget=brief.budget / brief.party.size * party.size)
    return replace(brief, party=party)


def _with_preferences(brief: Brief, update: BriefUpdate, currency: str) -> Brief:
    if update.budget and update.budget.currency:
        currency = update.budget.currency
    changes = _stated(update, (*_PLAIN_FIELDS, *_AMOUNT_FIELDS), Brief())
    for name in _AMOUNT_FIELDS:
        if amount := changes.get(name):
            changes[name] = money_of(amount, currency, brief.party.size if name == "budget" else 1)
    if "budget" in changes:
        if update.budget and not update.budget.amount:
            raise PlanError("A budget has to be more than nothing. Clear it to plan without one.")
        changes["budget_per_person"] = bool(update.budget and update.budget.per_person)
    if wanted := update.requirements:
        stated = _stated(wanted, tuple(type(wanted).model_fields), Requirements())
        if wanted.nightly_ceiling:
            stated["nightly_ceiling"] = money_of(wanted.nightly_ceiling, currency, brief.party.size)
        changes["requirements"] = replace(brief.requirements, **stated)
    elif "requirements" in update.model_fields_set:
        changes["requirements"] = Requirements()
    # A default that a trip began with is marked under its field's name, until that field is stated.
    needs = wanted.model_fields_set if wanted else asdict(Requirements()) if "requirements" in changes else ()
    return replace(brief, **changes).confirming(*changes, *needs)


def money_of(amount: Amount, currency: str, people: int) -> Money:
    return Money(amount.amount * (people if amount.per_person else 1), amount.currency or currency)


def _stated(update: Arguments, names: Sequence[str], blank: object) -> dict[str, Any]:
    """The fields that were given, with null as the default and lists as tuples."""
    values = {name: getattr(update, name) for name in names if name in update.model_fields_set}
    return {
        name: getattr(blank, name)
        if value is None
        else tuple(dict.fromkeys(value))
        if isinstance(value, list)
        else value
        for name, value in values.items()
    }


def _with_origin(brief: Brief, update: BriefUpdate) -> Brief:
    if "origin" not in update.model_fields_set:
        return brief
    brief = replace(brief, origin=None, origin_airport="")
    if not update.origin:
        return brief
    near = [wanted.place for wanted in brief.destinations]
    origin, guess = _read(update.origin, _first_readings(update, brief) or near, brief)
    if not origin.is_base:
        origin = next(iter(atlas.towns_in(origin, 1)), origin)
        guess = f"Leaving from {origin.name}."
    brief = replace(brief, origin=origin)
    return brief.assuming("origin", guess) if guess else brief


def _with_destinations(brief: Brief, update: BriefUpdate) -> Brief:
    if "destinations" not in update.model_fields_set:
        return brief
    if len(update.destinations or ()) > MAX_STOPS:
        raise PlanError(TOO_MANY_STOPS)
    home = [brief.origin] if isinstance(brief.origin, Place) else []
    destinations, guesses = [], []
    for wanted in update.destinations or ():
        near = [*home, *_first_readings(update, brief, but=wanted.place)]
        place, guess = _read(wanted.place, near, brief, area=(wanted.stop_count or 0) > 1)
        days = tuple(sorted(set(wanted.present_on)))
        destinations.append(
            Destination(place=place, present_on=days, **wanted.model_dump(exclude={"place", "present_on"}))
        )
        guesses += [guess] if guess else []
    # Coming back to a town means something only in a stated order.
    if not brief.keep_order:
        destinations = list({wanted.place.id: wanted for wanted in destinations}.values())
    brief = replace(brief, destinations=tuple(destinations))
    return brief.assuming("destinations", " ".join(guesses)) if guesses else brief


def _first_readings(update: BriefUpdate, brief: Brief, but: str = "") -> list[Place]:
    """What the destinations mean each on its own, as context for reading the other names."""
    currency = brief.budget.currency if brief.budget else ""
    matches = (
        atlas.find(wanted.place, currency=currency)
        for wanted in update.destinations or ()
        if wanted.place != but
    )
    return [match.place for match in matches if match]


def _read(name: str, near: Sequence[Place], brief: Brief, *, area: bool = False) -> tuple[Place, str]:
    """The place, and a sentence if choosing it was a guess."""
    match = find_place(name, near, brief.budget.currency if brief.budget else "", area=area)
    others = [rival.full_name for rival in match.rivals if rival.full_name != match.place.full_name]
    rival = f", not {others[0]}" if others else ""
    return match.place, f"“{name}” means {match.place.full_name}{rival}." if rival or match.corrected else ""
