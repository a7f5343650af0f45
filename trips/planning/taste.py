"""One traveller's learned taste, and what it adds to the worth of offers. It is never part of a plan."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from providers.geo import Position
from providers.offers import Experience, Offer
from trips.planning.items import items_for
from trips.planning.needs import Search
from trips.planning.plan import Plan
from trips.planning.requirements import assess
from trips.planning.traits import traits_of, typical_cost
from trips.planning.worth import amount_of, point_of_prominence

_POINT = 0.15  # of the typical price of a list's flights or stays
_LIKING_A_POINT = 0.25
_MOST_LIKING = 1.5  # too little to put a minor sight in a landmark's place


@dataclass(frozen=True)
class Taste:
    weights: Mapping[str, float] = field(default_factory=dict)  # points for one step of each trait
    evident: frozenset[str] = frozenset()  # the traits that the traveller's choices plainly bear out

    def covers(self, kind: str) -> bool:
        return any(trait.startswith(f"{kind}.") for trait in self.weights)

    def points(self, offers: Sequence[Offer], plan: Plan, sights: Sequence[Position]) -> dict[str, float]:
        """By id, for offers of one kind. None gains on another that answers the brief better."""
        traits = traits_of(offers, plan, sights)
        points = {
            id_: sum(self.weights.get(name, 0) * value for name, value in own.items())
            for id_, own in traits.items()
        }
        for offer in offers:
            if isinstance(offer, Experience) and plan.brief.interests:
                bound = max if set(offer.interests) & set(plan.brief.interests) else min
                points[offer.id] = bound(0.0, points[offer.id])
        least = min(points.values(), default=0.0)
        return points | {offer.id: least for offer in offers if _is_in_doubt(offer, plan)}

    def added_to(
        self, worth: Mapping[str, float], offers: Sequence[Offer], plan: Plan, sights: Sequence[Position]
    ) -> dict[str, float]:
        """The best of a kind stays as good as it was, so a taste in flights can't rule out the train."""
        tasted = dict(worth)
        for kind in filter(self.covers, {offer.kind for offer in offers}):
            alike = [offer for offer in offers if offer.kind == kind]
            points, point = self.points(alike, plan, sights), point_in_money(alike, plan)
            net = {offer.id: worth[offer.id] - amount_of(offer, plan) for offer in alike}
            gain = max(net[id_] + point * points[id_] for id_ in net) - max(net.values())
            tasted |= {id_: worth[id_] + point * points[id_] - gain for id_ in net}
        return tasted

    def likings(self, sights: Sequence[Experience], plan: Plan) -> dict[str, float]:
        """By id, the factor on each sight's worth to the scheduler."""
        points = self.points(sights, plan, ()) if self.covers("experience") else {}
        most = math.log(_MOST_LIKING)
        return {id_: math.exp(max(-most, min(most, _LIKING_A_POINT * own))) for id_, own in points.items()}


NO_TASTE = Taste()


def taste_behind(search: Search) -> Taste:
    """That of whoever is searching. A search on nobody's behalf, such as warming the cache, has none."""
    return getattr(search, "taste", NO_TASTE)


def point_in_money(offers: Sequence[Offer], plan: Plan) -> float:
    """Relative to the list, so that a taste carries from a weekend to a long haul, in any currency."""
    if isinstance(offers[0], Experience):
        return point_of_prominence(plan)
    return _POINT * typical_cost(offers, plan)


def _is_in_doubt(offer: Offer, plan: Plan) -> bool:
    return any(any(assess(item, plan)) for item in items_for(offer, plan.brief.party))
