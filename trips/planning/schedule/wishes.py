"""What might go into a day, and how much the traveller would want it."""

from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property

from providers.offers import Experience
from providers.queries import Interest
from trips.planning.brief import Brief
from trips.planning.matching import is_avoided
from trips.planning.plan import Item, Kind
from trips.planning.schedule.clock import MINUTE, up

EFFORT_PER_VISIT = 30  # minutes' worth: finding the door, queueing, getting one's bearings
_USUAL_MINUTES = 90
_MORE_THAN_A_TASTING = 120
_BY_PROMINENCE = {1: 135, 2: 150, 3: 180, 4: 250, 5: 700}
_DAY_TRIP_WORTH = 300  # for each step of prominence: it has to make up for a day in town
_OVER_EATING_NEARBY = 0.4  # one eats anyway, so a restaurant is worth a short detour and no more
_LONG_VISIT = 180  # a longer one is worth no more
_AFTER_DARK = frozenset({"evening", "nightlife", "bar", "club", "nightclub"})


class Claim(IntEnum):
    """Why something is in the running. A stronger claim beats a weaker one, whatever their worth."""

    CANDIDATE = 0
    PLANNED = 1
    ASKED_FOR = 2
    FIXED = 3


@dataclass(frozen=True)
class Wish:
    item: Item
    claim: Claim
    liking: float = 1.0  # a factor on its worth, from the traveller's taste

    @cached_property
    def experience(self) -> Experience | None:
        return self.item.offer if isinstance(self.item.offer, Experience) else None

    @cached_property
    def minutes(self) -> int:
        item = self.item
        if item.starts_at and item.ends_at and item.ends_at > item.starts_at:
            return (item.ends_at - item.starts_at) // MINUTE
        return up(item.minutes or _USUAL_MINUTES)

    @cached_property
    def category(self) -> str:
        return self.experience.category if self.experience else ""

    @cached_property
    def is_visit(self) -> bool:
        return self.item.kind is Kind.VISIT

    @cached_property
    def is_day_trip(self) -> bool:
        return bool(self.experience and self.experience.day_trip)

    @cached_property
    def is_landmark(self) -> bool:
        return bool(self.experience and self.experience.prominence >= 5)

    @cached_property
    def after_dark(self) -> bool:
        return self.category in _AFTER_DARK

    @cached_property
    def feeds(self) -> bool:
        """A restaurant, or a cooking class or food tour, stands in for a meal."""
        about_food = bool(self.experience and Interest.FOOD in self.experience.interests)
        hands_on = self.category.endswith(("class", "tour")) and self.minutes >= _MORE_THAN_A_TASTING
        return self.item.kind is Kind.MEAL or (about_food and hands_on)

    def worth(self, brief: Brief) -> float:
        """In points, of which a minute of travel between visits costs about two."""
        experience = self.experience
        if experience is None:
            return _BY_PROMINENCE[3]
        worth: float = _BY_PROMINENCE[max(1, min(5, experience.prominence))]
        if experience.day_trip:
            worth = _DAY_TRIP_WORTH * experience.prominence
        else:
            effort = min(self.minutes, _LONG_VISIT) + EFFORT_PER_VISIT
            worth *= (effort / (_USUAL_MINUTES + EFFORT_PER_VISIT)) ** 0.6
        if self.item.kind is Kind.MEAL:
            worth *= _OVER_EATING_NEARBY
        if brief.interests:
            shared = len(set(brief.interests) & set(experience.interests))
            worth *= (0.9, 1.4, 1.6)[min(2, shared)]
        if Interest.FAMILY in experience.interests and _with_children(brief):
            worth *= 1.5
        elif experience.interests[:1] == (Interest.FAMILY,) and Interest.FAMILY not in brief.interests:
            worth *= 0.75
        if {name.casefold() for name in experience.cuisines} & set(
            map(str.casefold, brief.requirements.cuisines)
        ):
            worth *= 1.5
        return self.liking * worth * (1 + ((experience.rating or 4.3) - 4.3) / 5)


def is_ruled_out(experience: Experience, brief: Brief) -> bool:
    needs = brief.requirements
    for_adults = experience.category in _AFTER_DARK - {"evening"} or (
        Interest.NIGHTLIFE in experience.interests
        and experience.category == "evening"
        and Interest.FAMILY not in experience.interests
    )
    return (
        is_avoided(experience, needs.avoid)
        or (needs.step_free and experience.step_free is False)
        or (for_adults and _with_children(brief))
    )


def is_worth_offering(experience: Experience, brief: Brief) -> bool:
    """Whether to pick it unasked."""
    if experience.category == "restaurant" and not set(brief.requirements.diets) <= set(experience.diets):
        return False
    if experience.generic and not set(brief.interests) & set(experience.interests):
        return False
    return not is_ruled_out(experience, brief)


def _with_children(brief: Brief) -> bool:
    return bool(brief.party.children) or brief.requirements.children
