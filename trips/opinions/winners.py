"""Putting the option with the most votes in the trip."""

from collections.abc import Sequence
from datetime import datetime

from providers.offers import FlightOffer, Offer
from trips import drafting, listings
from trips.opinions.models import Vote
from trips.opinions.subjects import option_key
from trips.opinions.votes import Contest
from trips.planning.legs import legs_of
from trips.planning.plan import Change, Plan, PlanError
from trips.searches import Searches, find_offer, result_of


def select(plan: Plan, contests: Sequence[Contest], searches: Searches, now: datetime) -> Change:
    """Each clear winner. The notes say why any other is left, and the summary is empty if all are."""
    done: list[str] = []
    notes: list[str] = []
    won: set[str] = set()
    for vote in (contest.winner.latest for contest in contests if contest.winner):
        if vote.option in _held(plan):
            notes.append(f"{vote.title} is already in the trip.")
            won.add(vote.option)
            continue
        try:
            change = drafting.select(plan, _offer_for(vote, plan, searches).id, searches, now)
            if not won <= _held(change.plan):
                raise PlanError("It would replace another winner.")
        except PlanError as error:
            notes.append(f"I couldn't select {vote.title}. {error}")
            continue
        plan = change.plan
        won.add(vote.option)
        done.append(change.summary)
        notes += change.notes
    return Change(plan, ". ".join(done), tuple(notes))


def _held(plan: Plan) -> set[str]:
    return {option_key(item.offer) for item in plan.items if item.offer}


def _offer_for(vote: Vote, plan: Plan, searches: Searches) -> Offer:
    """For the trip's dates as they are now: an old vote must not move them."""
    lists = listings.in_force(searches.trip, [f"{vote.kind}s"])
    same = [offer for each in lists for offer in result_of(each).offers if option_key(offer) == vote.option]
    if same:
        return min(same, key=lambda offer: offer.id != vote.offer_id)
    offer, _ = find_offer(searches.trip, vote.offer_id)
    days = {leg.day for leg in legs_of(plan)}
    if isinstance(offer, FlightOffer) and any(way.departs.date() not in days for way in offer.journeys):
        raise PlanError("It was found for other dates, and isn't in the latest search for the trip's own.")
    return offer
