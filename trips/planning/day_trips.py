"""A day out in another town, which the traveller asks for by name."""

import re
from collections.abc import Sequence

from providers import atlas
from providers.offers import Receipt
from providers.places import Place
from providers.sources.base import offer_id
from trips.planning.plan import Item, Kind, PlanError
from trips.planning.schedule.planner import FURTHEST_KM

_MINUTES_THERE = 6 * 60
_OUTING = r"(?:day[ -]trip|day out|excursion)"
_NAMED = re.compile(
    rf"(?:an? )?{_OUTING} (?:to|in) (.+)|(.+?)(?: (?:as|for|on) an?)? {_OUTING}", re.IGNORECASE
)


def place_named(title: str) -> str:
    """The "Nara" of "a day trip to Nara", or nothing if the title isn't of that kind."""
    match = _NAMED.fullmatch(title)
    name = (match[1] or match[2]) if match else ""
    return "" if name.lower() in ("a", "an") else name


def to_town(name: str, bases: Sequence[Place]) -> Item | None:
    """For a town that no source lists. The atlas knows where it is, so the way there is still timed."""
    match = atlas.find(name, near=bases, typos=False)
    if not (match and match.place.is_base and bases) or match.place in bases:
        return None
    town = match.place
    nearest = min(bases, key=lambda base: base.position.km_to(town.position))
    if nearest.position.km_to(town.position) > FURTHEST_KM:
        raise PlanError(
            f"{town.name} is too far from {nearest.name} for a day trip. Add it as a stop instead."
        )
    return Item(
        id=offer_id("own", town.id),
        kind=Kind.VISIT,
        title=f"Day trip to {town.name}",
        position=town.position,
        receipt=Receipt(source="unverified"),
        minutes=_MINUTES_THERE,
        note="I know no sights or fares for it, so the day there is yours to fill.",
    )
