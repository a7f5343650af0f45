"""Adding, moving, pinning and removing items. The rest of the days move as little as they can."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import date, time, timedelta

from providers.geo import in_zone, local_time
from providers.offers import Experience, Receipt
from providers.places import Place
from providers.queries import ExperienceQuery
from providers.sources.base import offer_id
from trips.planning import day_trips, words
from trips.planning.briefing import open_question
from trips.planning.budget import budget_of
from trips.planning.compare import activity_moves, describe_item, when_of
from trips.planning.conditions import forecast_queries, wet_days
from trips.planning.items import activity
from trips.planning.landmarks import keeping_landmarks
from trips.planning.matching import is_named, name_key
from trips.planning.needs import Search, sight_queries
from trips.planning.plan import Change, Item, Kind, Plan, PlanError, Question, Stop
from trips.planning.savings import savings
from trips.planning.schedule import schedule
from trips.planning.search_words import caveats_of
from trips.planning.settle import settle
from trips.planning.taste import taste_behind
from trips.planning.transfers import with_transfers

MAX_ITEMS = 1000
MAX_TITLE = 120
USUAL_MINUTES = 90
PINNED = "It is pinned to that time."
MOST_GIVEN_UP = 3  # minor sights, to pay for something that the traveller asks for


def rename(plan: Plan, title: str) -> Change:
    title = " ".join("".join(letter for letter in title if letter.isprintable()).split())
    if not 0 < len(title) <= MAX_TITLE:
        raise PlanError(f"A trip's name needs 1 to {MAX_TITLE} characters.")
    return Change(replace(plan, title=title), f"Renamed the trip “{title}”")


def look_up(plan: Plan, title: str, stops: Sequence[Stop], search: Search, *, meal: bool = False) -> Item:
    """The best match from a source, or else an item that is marked unverified."""
    places = dict.fromkeys(stop.place for stop in stops if isinstance(stop.place, Place))
    outing = day_trips.place_named(title)
    name = outing or title
    results = search([ExperienceQuery(place=place, text=name) for place in places], listed=False)
    found = [offer for result in results for offer in result.offers if isinstance(offer, Experience)]
    planned = {item.id for item in plan.items}
    # For "a museum", one that isn't in the trip yet.
    best = min(found, key=lambda offer: (not is_named(offer, name), offer.id in planned), default=None)
    if outing and not (best and is_named(best, name)) and (day_out := day_trips.to_town(name, list(places))):
        return day_out
    if best:
        item = activity(best, plan.brief.party)
        if name_key(name) <= name_key(item.title) or is_named(item, name):
            return item
        return replace(item, note=f"{item.title} is the closest that I found to “{title}”.")
    failed = any(not result.answered for result in results)
    return Item(
        id=offer_id("own", title.casefold()),
        kind=Kind.MEAL if meal else Kind.VISIT,
        title=title[0].upper() + title[1:],
        receipt=Receipt(source="unverified"),
        minutes=USUAL_MINUTES,
        note="Unverified: " + ("the search for it failed." if failed else "no source here knows this place."),
    )


def add(plan: Plan, item: Item, day: date | None = None, clock: time | None = None) -> Change:
    """Put an activity in the trip, or among its ideas if no day has room for it."""
    _require_room(plan)
    if already := next((other for other in plan.items if other.id == item.id), None):
        if day in (None, already.first_day) and clock is None:
            return Change(plan, f"Already in the trip: {describe_item(already)}")
        return move(plan.with_items(replace(already, note=item.note or already.note)), item.id, day, clock)
    wanted = replace(plan, declined=tuple(key for key in plan.declined if key != item.id))
    placed = _placed(wanted, item, day, clock) if plan.stops else wanted.shelved(replace(item, chosen=True))
    added = placed.item(item.id)
    if added.first_day is None:
        when = f"on {words.day(day)}" if day else "in the trip"
        why = (
            f"There is no free time {when} while it is open." if plan.stops else "The trip has no dates yet."
        )
        return Change(wanted.shelved(added), f"Kept {item.title} as an idea", (why,))
    placed = keeping_landmarks(plan, placed)
    added = placed.item(item.id)
    notes = [PINNED] * added.pinned + list(activity_moves(plan, placed, but=item.id))
    if not budget_of(plan).is_over and (minor := savings(settle(placed), most_prominent=3)):
        thriftier = placed.shelved(*minor)
        if len(minor) <= MOST_GIVEN_UP and not budget_of(settle(thriftier)).is_over:
            placed = thriftier
            titles = words.listing(sight.title for sight in minor)
            notes.append(f"To stay within the budget, I moved {titles} to your ideas.")
    return Change(placed, f"Added {describe_item(added)}", tuple(notes))


def add_idea(plan: Plan, item: Item) -> Change:
    _require_room(plan)
    if already := next((other for other in (*plan.items, *plan.ideas) if other.id == item.id), None):
        return Change(plan, f"Already in the trip: {describe_item(already)}")
    return Change(plan.shelved(replace(item, chosen=True)), f"Kept {item.title} as an idea")


def move(plan: Plan, item_id: str, day: date | None = None, clock: time | None = None) -> Change:
    """To that day and time, or to wherever it fits."""
    item = plan.item(item_id)
    if not item.is_activity:
        raise PlanError(f"{item.title} follows the trip's dates. Change those, or choose another offer.")
    _refuse_if_booked(item)
    placed = _placed(plan, item, day or (item.first_day if clock else None), clock)
    moved = placed.item(item_id) if any(other.id == item_id for other in placed.items) else None
    if moved is None or (day and moved.first_day != day):
        when = f"on {words.day(day)}" if day else "in the trip"
        hours = f" Its hours are {item.opening_hours}." if item.opening_hours else ""
        raise PlanError(
            f"There is no time {when} when {item.title} is open and you are free and nearby.{hours}"
        )
    summary = f"Moved {item.title} to {when_of(moved)}"
    return Change(placed, summary, (*[PINNED] * moved.pinned, *activity_moves(plan, placed, but=item_id)))


def swap_days(plan: Plan, one: date, other: date) -> Change:
    """Each day takes the other's visits, at the same times where they are open and there is room."""
    towns = [stop_on(plan, day).place.name for day in (one, other)]
    both = f"{words.day(one)} and {words.day(other)}"
    stop = next((s for s in plan.stops if s.arrive <= min(one, other) and max(one, other) <= s.depart), None)
    if stop is None:
        raise PlanError(f"{both} are in {words.listing(towns)}. Only days at one stop can be swapped.")
    shifts = {one: other - one, other: one - other}
    here = [item for item in plan.items if item.first_day in shifts and _is_visit_at(item, stop)]
    moving = [item for item in here if not item.is_fixed]
    if one == other or not moving:
        return Change(plan, f"There is nothing to swap between {both}")
    shifted = [_shifted(item, shifts[item.first_day or one]) for item in moving]
    swapped = schedule(plan.with_items(*shifted), (), days=shifts.keys(), fill=False)
    days_now = {item.id: item.first_day for item in swapped.items}
    groups = {
        "Pinned or booked, so not moved": [item for item in here if item.is_fixed],
        "Not moved, being closed or out of time on the other day": [
            item for item in moving if days_now.get(item.id) == item.first_day
        ],
        "Kept as ideas, since they no longer fit": [item for item in moving if item.id not in days_now],
    }
    notes = (f"{why}: {words.listing(i.title for i in items)}." for why, items in groups.items() if items)
    return Change(swapped, f"Swapped {both}", tuple(notes))


def _is_visit_at(item: Item, stop: Stop) -> bool:
    """A day of travel can hold visits in two towns, and every day has its own plain meals."""
    if isinstance(item.offer, Experience) and isinstance(stop.place, Place):
        return item.offer.place_id == stop.place.id
    return item.is_activity and (item.chosen or not item.placeholder)


def _shifted(item: Item, shift: timedelta) -> Item:
    return replace(item, start=item.start and item.start + shift, end=item.end and item.end + shift)


def pin(plan: Plan, item_id: str, *, pinned: bool = True) -> Change:
    item = plan.item(item_id)
    if item.first_day is None:
        raise PlanError(f"{item.title} isn't on a day, so there is nothing to pin it to.")
    ticket = [replace(part, pinned=pinned) for part in plan.ticket_of(item)]
    return Change(plan.with_items(*ticket), f"{'Pinned' if pinned else 'Unpinned'} {item.title}")


def shelve(plan: Plan, item_id: str) -> Change:
    item = plan.item(item_id)
    _refuse_if_booked(item)
    if not item.is_activity:
        raise PlanError("Only visits and meals can be kept as ideas.")
    return Change(plan.shelved(item), f"Kept {item.title} as an idea")


def remove(plan: Plan, item_id: str, search: Search) -> Change:
    """`item_id` may also be an offer's. Removing what has already gone changes nothing."""
    everything = (*plan.items, *plan.ideas)
    item = next((i for i in everything if item_id in (i.id, i.offer and i.offer.id)), None)
    if item is None:
        return Change(plan, "That is not in the trip")
    _refuse_if_booked(item)
    if item.allowance:
        raise PlanError("An allowance can't be removed, but you can set it to zero in the brief.")
    parts = plan.ticket_of(item)
    rest = plan.without(parts)
    if item.kind is Kind.FLIGHT:
        rest = with_transfers(rest, search)
    if item.is_activity:
        wanted = plan.brief.requirements
        must_see = tuple(name for name in wanted.must_see if not is_named(item, name))
        brief = replace(plan.brief, requirements=replace(wanted, must_see=must_see))
        rest = replace(rest, brief=brief, declined=(*plan.declined, item.id))
    return Change(rest, f"Removed {words.listing(part.title for part in parts)}")


def replan_days(
    plan: Plan, search: Search, today: date, days: Sequence[date] | None = None, *, afresh: bool = False
) -> Change:
    require_stops(plan)
    for day in days or ():
        stop_on(plan, day)
    results = search([*sight_queries(plan), *forecast_queries(plan, today)], listed=False)
    sights = [offer for result in results for offer in result.offers if isinstance(offer, Experience)]
    planned = schedule(
        plan, sights, days=days, afresh=afresh, wet=wet_days(results), taste=taste_behind(search)
    )
    notes = [*caveats_of(results), *activity_moves(plan, planned)] or ["I found no better set of visits."]
    return Change(
        planned, f"Planned {words.listing(map(words.day, days)) if days else 'the days'}", tuple(notes)
    )


def require_stops(plan: Plan) -> None:
    if not plan.stops:
        raise Question(open_question(plan))


def stop_numbered(plan: Plan, number: int) -> Stop:
    require_stops(plan)
    if number > len(plan.stops):
        raise PlanError(f"The trip has only {words.count(len(plan.stops), 'stop')}.")
    return plan.stops[number - 1]


def stop_on(plan: Plan, day: date) -> Stop:
    require_stops(plan)
    if stop := plan.stop_on(day):
        return stop
    there = words.span(plan.stops[0].arrive, plan.stops[-1].depart, year=True)
    raise PlanError(f"{words.day(day)} {day.year} isn't a day at any stop. You are there from {there}.")


def _require_room(plan: Plan) -> None:
    if len(plan.items) + len(plan.ideas) >= MAX_ITEMS:
        raise PlanError(f"A trip holds up to {MAX_ITEMS} items. Remove some first.")


def _placed(plan: Plan, item: Item, day: date | None, clock: time | None) -> Plan:
    if clock and not day:
        raise PlanError("Say on which day as well as at what time.")
    item = replace(item, chosen=True, pinned=False, minutes=_length(item), start=day, end=day)
    if day and (zone := stop_on(plan, day).place.zone) and clock:
        start = local_time(day, clock, zone)
        item = replace(
            item, start=start, end=in_zone(start + timedelta(minutes=_length(item)), zone), pinned=True
        )
    return schedule(plan.with_items(item), (), fill=False)


def _length(item: Item) -> int:
    if item.starts_at and item.ends_at:
        return (item.ends_at - item.starts_at) // timedelta(minutes=1)
    return item.minutes or USUAL_MINUTES


def _refuse_if_booked(item: Item) -> None:
    if item.booked:
        raise PlanError(f"{item.title} is booked, so it stays as it is.")
