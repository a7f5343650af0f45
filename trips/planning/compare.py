"""The difference between two plans, in sentences: what moves, what breaks, and what it costs."""

from collections.abc import Iterator
from datetime import datetime

from providers.offers import FlightOffer
from providers.queries import Cabin
from trips.planning import words
from trips.planning.brief import Need
from trips.planning.budget import Budget, budget_of
from trips.planning.checks import check
from trips.planning.findings import Level
from trips.planning.plan import Item, Kind, Plan
from trips.planning.search_words import name_of

NAMED_AT_MOST = 3


def effects(before: Plan, after: Plan, now: datetime) -> list[str]:
    known = {finding.message for finding in check(before, now=now)}
    broken = [f for f in check(after, now=now) if f.level is not Level.UNCHECKED and f.message not in known]
    problems = [f"New problem: {finding.message}" for finding in broken] or ["The checks find nothing new."]
    return [cost_difference(before, after), *moves(before, after), *problems]


def cost_difference(before: Plan, after: Plan) -> str:
    old, new = budget_of(before), budget_of(after)
    old_total = after.convert(old.total)
    if old.is_unknown or new.is_unknown or old_total is None:
        return new.verdict
    difference = new.total - old_total
    if not difference.amount:
        return (
            new.verdict
            if _gained_unknowns(old, new) or old.ceiling != new.ceiling
            else f"The cost stays the same. {new.verdict}"
        )
    rough = (
        f"about {abs(difference).rounded(3)}" if new.synthetic or new.estimated.amount else abs(difference)
    )
    known = " in known costs" if _gained_unknowns(old, new) else ""
    return f"That is {rough} {'more' if difference.amount > 0 else 'less'}{known}. {new.verdict}"


def _gained_unknowns(old: Budget, new: Budget) -> bool:
    return bool({item.id for item in new.unpriced} - {item.id for item in old.unpriced})


def moves(before: Plan, after: Plan) -> list[str]:
    sentences = []
    if before.stops != after.stops and after.stops:
        sentences.append(f"Stops: {stops_of(after)}.")
    if (before.brief.party, before.brief.room_count) != (after.brief.party, after.brief.room_count):
        rooms = words.count(after.brief.room_count, "room")
        sentences.append(f"Priced again for {words.party(after.brief.party)}, in {rooms}.")
    old_ids = {item.id for item in before.items}
    sentences += [
        f"{'Stay' if item.kind is Kind.STAY else 'Travel'}: {describe_item(item)}."
        for item in after.of_kind(Kind.FLIGHT, Kind.GROUND, Kind.STAY)
        if not item.transfer
        and item.id not in old_ids
        and describe_item(item) not in map(describe_item, before.items)
    ]
    for kind, need in ((Kind.FLIGHT, after.brief.transport), (Kind.STAY, after.brief.lodging)):
        if need is not Need.SEARCH and before.of_kind(kind) and not after.of_kind(kind):
            sentences.append(f"Taken out: {'; '.join(map(describe_item, before.of_kind(kind)))}.")
    return [*sentences, *activity_moves(before, after)]


def activity_moves(before: Plan, after: Plan, *, but: str = "") -> Iterator[str]:
    old, new = (
        {item.id: item for item in plan.items if _is_sight(item) and item.id != but}
        for plan in (before, after)
    )
    ideas = {idea.id for idea in after.ideas}

    def has_moved(was: Item, now: Item) -> bool:
        """Not where it merely went along with the dates of its stop."""
        return was.first_day != now.first_day and _day_of_stop(was, before) != _day_of_stop(now, after)

    groups = {
        "Moved to another day": [new[key] for key in new if key in old and has_moved(old[key], new[key])],
        "Added": [new[key] for key in new if key not in old],
        "Kept as ideas, since they no longer fit": [
            old[key] for key in old if key not in new and key in ideas
        ],
        "Left out": [old[key] for key in old if key not in new and key not in ideas],
    }
    for heading, items in groups.items():
        if items:
            titles = [item.title for item in items]
            if len(titles) > NAMED_AT_MOST + 1:
                titles[NAMED_AT_MOST:] = [f"{len(titles) - NAMED_AT_MOST} more"]
            yield f"{heading}: {words.listing(titles)}."


def stops_of(plan: Plan) -> str:
    return "; ".join(
        f"{stop.place.name}, {words.span(stop.arrive, stop.depart)} ({words.count(stop.nights, 'night')})"
        for stop in plan.stops
    )


def describe_item(item: Item) -> str:
    """Its name and when it happens, with no price."""
    if item.first_day is None:
        return item.title
    if item.kind is Kind.STAY:
        name = name_of(item.offer) if item.offer else item.title
        return f"{name}, {words.span(item.first_day, item.last_day or item.first_day)}"
    text = f"{item.title} on {when_of(item)}"
    if isinstance(item.offer, FlightOffer) and (journey := item.flown):
        stops = words.count(journey.stops, "stop") if journey.stops else "nonstop"
        cabin = "" if item.offer.cabin == Cabin.ECONOMY else f", {words.label(item.offer.cabin)}"
        return f"{text} ({journey.segments[0].airline}, {stops}{cabin})"
    if item.is_transport and item.ends_at and item.last_day != item.first_day:
        return f"{text}, arriving on {words.day(item.ends_at.date())} at {item.ends_at:%H:%M}"
    return (
        f"{text} (about {words.duration(item.minutes)})"
        if item.kind is Kind.GROUND and item.minutes
        else text
    )


def when_of(item: Item) -> str:
    day = words.day(item.first_day) if item.first_day else "no day"
    return f"{day} at {item.starts_at:%H:%M}" if item.starts_at else day


def _day_of_stop(item: Item, plan: Plan) -> int | None:
    stop = plan.stop_on(item.first_day) if item.first_day else None
    return (item.first_day - stop.arrive).days if stop and item.first_day else None


def _is_sight(item: Item) -> bool:
    return item.is_activity and not (item.kind is Kind.MEAL and item.placeholder and item.offer is None)
