"""What else is close to a visit, and open at its time."""

from dataclasses import dataclass, replace

from providers.geo import Position
from providers.offers import Experience
from providers.queries import ExperienceQuery
from trips.planning import ordering
from trips.planning.items import activity
from trips.planning.matching import is_named
from trips.planning.needs import Search
from trips.planning.plan import Change, Item, Plan, PlanError
from trips.planning.retiming import is_open, start_of
from trips.planning.schedule.wishes import is_ruled_out

MOST = 5
NEARBY_KM = 5


@dataclass(frozen=True)
class Alternative:
    item: Item
    km: float


def nearby(plan: Plan, item_id: str, search: Search) -> list[Alternative]:
    """Nearest first, and those known to be open before those whose hours are unknown."""
    old = plan.item(item_id)
    if not (old.is_activity and old.first_day and old.starts_at) or old.booked:
        raise PlanError("Only a visit or a meal that has a time, and isn't booked, can be swapped.")
    stretch = ordering.stretch_of(old, ordering.free_on(plan, old.first_day))
    (result,) = search([ExperienceQuery(place=stretch.place)], listed=False)
    if not result.answered:
        raise PlanError(f"Couldn't search for alternatives. {result.problem}")
    here, start = _whereabouts(plan, old) or stretch.start, start_of(old, stretch) or 0
    found = [
        Alternative(activity(offer, plan.brief.party), here.km_to(offer.position))
        for offer in result.offers
        if isinstance(offer, Experience) and offer.position and _is_wanted(offer, plan)
    ]
    fitting = [
        one
        for one in found
        if one.km <= NEARBY_KM and one.item.kind is old.kind and is_open(one.item, stretch, start)
    ]
    return sorted(fitting, key=lambda one: (not one.item.opening_hours, one.km))[:MOST]


def swap(plan: Plan, item_id: str, new_id: str, search: Search) -> Change:
    new = next((one.item for one in nearby(plan, item_id, search) if one.item.id == new_id), None)
    if new is None:
        raise PlanError("That is no longer one of the alternatives. Open the list again.")
    note = next((idea.note for idea in plan.ideas if idea.id == new_id), "")
    return ordering.exchange(plan, plan.item(item_id), replace(new, note=note))


def _whereabouts(plan: Plan, item: Item) -> Position | None:
    """Its own position, or that of the last visit before it."""
    so_far = reversed(plan.items[: plan.items.index(item) + 1])
    visits = (one for one in so_far if one.is_activity and one.first_day == item.first_day)
    return next((one.position for one in visits if one.position and not one.placeholder), None)


def _is_wanted(offer: Experience, plan: Plan) -> bool:
    planned = any(
        item.id == offer.id or is_named(offer, item.title) for item in plan.items if item.is_activity
    )
    return not (planned or offer.generic or offer.id in plan.declined or is_ruled_out(offer, plan.brief))
