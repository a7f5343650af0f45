"""Turning a pick or a removal into evidence: what was decided, and against what."""

import hashlib
from collections.abc import Callable, Sequence

from providers.offers import Experience, FlightOffer, GroundOffer, Offer, is_restricted
from providers.queries import ExperienceQuery
from trips import listings, ranking
from trips.access import Access
from trips.models import Trip
from trips.planning.commitments import displaced
from trips.planning.items import items_for
from trips.planning.legs import leg_number
from trips.planning.plan import Change, Kind, Plan, PlanError
from trips.planning.selection import is_selected
from trips.planning.worth import cost_of
from trips.searches import find_listed, offers_in, result_of
from trips.tastes import logit, store
from trips.tastes.asking import points_at, rejects


def picked(access: Access, plan: Plan, change: Change, offer_id: str, said: str | None = None) -> Change:
    """`plan` is as it was before. Through the agent, a pick counts only if what was `said` points at it."""
    offer = _held(change.plan, offer_id)
    if offer is None or is_selected(offer, plan) or not (said is None or points_at(said, offer, plan)):
        return change
    return _decided(access, plan, change, offer, logit.pick, lambda: _passed_over(access.trip, plan, offer))


def removed(access: Access, plan: Plan, change: Change, item_id: str, said: str | None = None) -> Change:
    offer = _held(plan, item_id)
    if offer is None or not (said is None or rejects(said, offer, plan)):
        return change

    def spared() -> Sequence[Offer]:
        if isinstance(offer, Experience):
            return [item.offer for item in plan.of_kind(Kind.VISIT) if item.offer][: ranking.SHORTLIST]
        return _passed_over(access.trip, plan, offer)

    return _decided(access, plan, change, offer, logit.removal, spared)


def swapped(access: Access, plan: Plan, change: Change, old_id: str, new_id: str) -> Change:
    old, new = _held(plan, old_id), _held(change.plan, new_id)
    return _decided(access, plan, change, new, logit.pick, lambda: [old]) if old and new else change


def in_view(offer: Offer, shown: Sequence[Offer]) -> Sequence[Offer]:
    """Someone who picks one of the first cards may never have opened the rest."""
    first = shown[: listings.SHOWN_AT_FIRST]
    return first if any(one.id == offer.id for one in first) else shown[: ranking.SHORTLIST]


def _decided(
    access: Access,
    plan: Plan,
    change: Change,
    offer: Offer,
    observe: Callable[[Offer, Sequence[Offer], Plan], logit.Observation],
    rivals: Callable[[], Sequence[Offer]],
) -> Change:
    if not (_can_teach(offer, plan) and store.is_learning(access.user.pk)):
        return change
    others = {
        one.id: one
        for one in rivals()
        if one.id != offer.id
        and one.kind == offer.kind
        and _can_teach(one, plan)
        and ranking.suits(one, plan)
    }
    if not others:
        return change
    return store.Decided(
        change.plan,
        change.summary,
        change.notes,
        kind=offer.kind,
        subject=hashlib.sha256(f"{access.trip.pk} {_need(offer, plan)}".encode()).hexdigest()[:32],
        observation=observe(offer, list(others.values()), plan),
    )


def _can_teach(offer: Offer, plan: Plan) -> bool:
    """Nothing drawn from Google's details may be stored, and an offer with no price can't be weighed."""
    if isinstance(offer, Experience):
        return offer.category != "restaurant" and not is_restricted(offer)
    return not isinstance(offer, GroundOffer) and cost_of(offer, plan) is not None


def _held(plan: Plan, either_id: str) -> Offer | None:
    items = (*plan.items, *plan.ideas)
    return next((item.offer for item in items if item.offer and either_id in (item.id, item.offer.id)), None)


def _need(offer: Offer, plan: Plan) -> str:
    """The same for every try at one leg or one stay, so that trying five hotels is one decision."""
    item = items_for(offer, plan.brief.party)[0]
    if isinstance(offer, Experience):
        return offer.id
    if isinstance(offer, FlightOffer):
        return f"leg {leg_number(item, plan)}"
    return f"stop {sum(stop.depart <= (item.first_day or stop.arrive) for stop in plan.stops)}"


def _passed_over(trip: Trip, plan: Plan, offer: Offer) -> Sequence[Offer]:
    if isinstance(offer, Experience):
        for listing in listings.in_force(trip, ["experiences"]):
            result = result_of(listing)
            if isinstance(result.query, ExperienceQuery) and result.query.place.id == offer.place_id:
                shown = {one.id: one for one in (*offers_in(listing, result), *result.offers)}.values()
                return in_view(offer, [one for one in shown if not is_selected(one, plan)])
        return ()
    try:
        _, listing, result = find_listed(trip, offer.id)
    except PlanError:
        return ()
    replaced = [item.offer for item in displaced(plan, items_for(offer, plan.brief.party)) if item.offer]
    asked = {one.id for one in result.offers}  # a price for other dates is no rival
    return [*in_view(offer, offers_in(listing, result)), *(one for one in replaced if one.id in asked)]
