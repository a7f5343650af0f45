"""The order of options, and which of them are worth a place in a short list."""

import math
from collections.abc import Callable, Sequence
from heapq import nsmallest
from itertools import islice
from statistics import fmean
from typing import Literal

from providers.offers import FlightOffer, GroundOffer, Offer, StayOffer
from providers.queries import ExperienceQuery, FlightQuery
from providers.results import Result
from trips.planning.budget import budget_of
from trips.planning.commitments import displaced
from trips.planning.items import items_for
from trips.planning.plan import Kind, Plan
from trips.planning.requirements import assess, is_doubtful_stay
from trips.planning.taste import NO_TASTE, Taste
from trips.planning.traits import traits_of
from trips.planning.worth import amount_of, cost_of, km_from_sights, planned_sights, worths

SHORTLIST = 20

Order = Literal["best", "price", "duration", "rating", "distance"]
_Measure = Callable[[Offer], float]  # lower is better; infinite where it is unknown or doesn't apply


def suits(offer: Offer, plan: Plan) -> bool:
    """Whether it breaks no requirement."""
    return not any(d.broken for item in items_for(offer, plan.brief.party) for d in assess(item, plan))


def shortlist(result: Result, plan: Plan, order: Order = "best", taste: Taste = NO_TASTE) -> list[Offer]:
    """At most twenty, of those that suit if any do."""
    return ranked(result, plan, order, taste)[0]


def ranked(result: Result, plan: Plan, order: Order, taste: Taste) -> tuple[list[Offer], dict[str, str]]:
    """The short list and, by offer id, the evident trait for which the taste moved each one up."""
    promoted: dict[str, str] = {}
    offers = [offer for offer in result.offers if suits(offer, plan)] or list(result.offers)
    if not (order == "best" and isinstance(result.query, ExperienceQuery) and result.query.text):
        measures = _measures(offers, plan)  # a search by name stays in the source's order of match
        offers.sort(
            key=lambda offer: (_is_doubtful(offer, plan), measures[order](offer), measures["best"](offer))
        )
        if order == "best" and offers and taste.covers(offers[0].kind):
            plain, offers = offers, _to_taste(offers, plan, taste)
            promoted = _promoted(plain, offers, plan, taste)
    return trimmed(offers, result, plan), promoted


def trimmed(offers: Sequence[Offer], result: Result, plan: Plan, room: int = 0) -> list[Offer]:
    """The first ones, and the cheapest, the fastest, the fewest stops and one in the cabin asked for."""
    keep = set(badges(offers, plan))
    if isinstance(result.query, FlightQuery):
        in_cabin = (o.id for o in offers if isinstance(o, FlightOffer) and o.cabin == result.query.cabin)
        flights = [offer for offer in offers if isinstance(offer, FlightOffer)]
        keep |= {*islice(in_cabin, 1), *(offer.id for offer in nsmallest(1, flights, key=lambda o: o.stops))}
    others = [offer.id for offer in offers if offer.id not in keep][: SHORTLIST - room - len(keep)]
    return [offer for offer in offers if offer.id in keep or offer.id in others]


def badges(offers: Sequence[Offer], plan: Plan) -> dict[str, list[str]]:
    """By offer id: why it stands out from the rest."""
    measures = _measures(offers, plan)
    winners: dict[str, list[str]] = {}
    contests: dict[str, Order] = {"Cheapest": "price", "Fastest": "duration", "Top rated": "rating"}
    if offers and offers[0].kind == "stay":
        contests["Closest to your sights"] = "distance"
    for badge, order in contests.items() if len(offers) > 1 and offers[0].kind != "experience" else ():
        winner = min(offers, key=measures[order])
        if measures[order](winner) < math.inf:
            winners.setdefault(winner.id, []).append(badge)
    return winners


def _to_taste(offers: Sequence[Offer], plan: Plan, taste: Taste) -> list[Offer]:
    """What is over budget or in doubt keeps its place. The rest change places among themselves."""
    remaining = budget_of(plan).remaining
    old = displaced(plan, items_for(offers[0], plan.brief.party))
    freed = sum(float(cost.amount) for item in old if item.price and (cost := plan.convert(item.price)))
    most = float(remaining.amount) + freed if remaining else math.inf
    free = {o.id: o for o in offers if amount_of(o, plan) <= max(0, most) and not _is_doubtful(o, plan)}
    best = _measures(offers, plan, taste)["best"]
    liked = iter(sorted(free.values(), key=best))
    return [next(liked) if offer.id in free else offer for offer in offers]


def _promoted(plain: Sequence[Offer], tasted: Sequence[Offer], plan: Plan, taste: Taste) -> dict[str, str]:
    """A trait is given as the reason only if it did much of the work of passing the others."""
    traits, reasons = traits_of(plain, plan, planned_sights(plan)), {}
    before = [offer.id for offer in plain]
    for place, offer in enumerate(tasted[:SHORTLIST] if taste.evident else ()):
        if before.index(offer.id) <= place:
            continue
        passed = set(before[: before.index(offer.id)]) - {ahead.id for ahead in tasted[:place]}
        own = traits[offer.id]
        gains = {
            name: weight * (own.get(name, 0) - fmean(traits[other].get(name, 0) for other in passed))
            for name, weight in taste.weights.items()
        }
        # It must have the trait itself: being less slow than some doesn't make a flight quick.
        shown = [name for name in sorted(taste.evident) if taste.weights[name] * own.get(name, 0) >= 0]
        reason = max(shown, key=gains.__getitem__, default=None)
        if reason and gains[reason] > max(gains.values()) / 2:
            reasons[offer.id] = reason
    return reasons


def _is_doubtful(offer: Offer, plan: Plan) -> bool:
    return any(is_doubtful_stay(item, plan) for item in items_for(offer, plan.brief.party))


def _measures(offers: Sequence[Offer], plan: Plan, taste: Taste = NO_TASTE) -> dict[Order, _Measure]:
    sights = planned_sights(plan)
    worth = taste.added_to(worths(offers, plan, sights), offers, plan, sights)
    beds = [stay.position for stay in plan.of_kind(Kind.STAY) if stay.position]
    beds = beds or [stop.place.position for stop in plan.stops if stop.place.position]

    def price(offer: Offer) -> float:
        cost = cost_of(offer, plan)
        return float(cost.amount) if cost else math.inf

    def best(offer: Offer) -> float:
        if offer.kind == "experience" and price(offer) == math.inf:
            return -worth[offer.id]  # a sight with no known price is no worse a sight
        return price(offer) - worth[offer.id]

    def distance(offer: Offer) -> float:
        if isinstance(offer, FlightOffer | GroundOffer) or offer.position is None:
            return math.inf
        if isinstance(offer, StayOffer):
            return km_from_sights(offer.position, sights) or math.inf
        return min(map(offer.position.km_to, beds), default=math.inf)

    return {
        "best": best,
        "price": price,
        "duration": lambda offer: offer.minutes if isinstance(offer, FlightOffer | GroundOffer) else math.inf,
        "rating": lambda offer: -(getattr(offer, "rating", None) or -math.inf),
        "distance": distance,
    }
