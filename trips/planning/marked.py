"""Making an item of a place that was marked on a map."""

from collections.abc import Sequence

from providers.sources.base import offer_id
from trips.planning import edits
from trips.planning.map_links import Marked
from trips.planning.matching import is_named
from trips.planning.needs import Search
from trips.planning.plan import Item, Kind, Plan, PlanError, Stop
from trips.planning.schedule.planner import FURTHEST_KM

SAME_PLACE_KM = 1


def item_at(plan: Plan, marked: Marked, stops: Sequence[Stop], search: Search, *, meal: bool) -> Item:
    """A source's place of that name, with its hours, if it stands there; otherwise the traveller's own."""
    name, position = marked.name, marked.position
    if position is None:
        return edits.look_up(plan, name, stops, search, meal=meal)
    distances = {stop: position.km_to(stop.place.position) for stop in stops if stop.place.position}
    nearest = sorted(distances, key=distances.__getitem__)[:1]
    if nearest and len(distances) == len(stops) and (km := distances[nearest[0]]) > FURTHEST_KM:
        raise PlanError(
            f"That spot is {km:,.0f} km from {nearest[0].place.name}: too far to visit from there."
        )
    known = edits.look_up(plan, name, nearest, search, meal=meal)
    if known.position and known.position.km_to(position) <= SAME_PLACE_KM and is_named(known, name):
        return known
    return Item(
        id=offer_id("own", f"{name.casefold()} {position.lat:.4f} {position.lon:.4f}"),
        kind=Kind.MEAL if meal else Kind.VISIT,
        title=name,
        position=position,
        minutes=edits.USUAL_MINUTES,
    )
