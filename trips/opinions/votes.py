"""Casting and counting votes."""

from dataclasses import dataclass

from django.db.models import Q

from providers.offers import FlightOffer, Offer
from providers.queries import ExperienceQuery, Query, StayQuery
from trips import events
from trips.access import Access
from trips.accounts import limits
from trips.accounts.models import User
from trips.locking import locked
from trips.models import Trip
from trips.opinions.models import LONGEST_TITLE, Vote
from trips.opinions.subjects import option_key
from trips.planning.items import items_for
from trips.planning.legs import leg_number, legs_of
from trips.planning.plan import Plan, PlanError
from trips.planning.search_words import name_of
from trips.searches import find_offer

MOST_EACH = 200
MOST_A_MINUTE = 60


@dataclass(frozen=True)
class Option:
    latest: Vote
    voters: list[User]

    @property
    def names(self) -> list[str]:
        return [voter.display_name for voter in self.voters]


@dataclass(frozen=True)
class Contest:
    """The options of one kind for one stop or leg, the most voted first."""

    kind: str
    place: str
    options: list[Option]

    @property
    def leaders(self) -> list[Option]:
        return [each for each in self.options if len(each.voters) == len(self.options[0].voters)]

    @property
    def winner(self) -> Option | None:
        return self.options[0] if len(self.leaders) == 1 else None


def cast(access: Access, offer_id: str) -> None:
    trip = access.trip
    _pace(access)
    offer, query = find_offer(trip, offer_id)
    if not (key := option_key(offer)):
        raise PlanError("You can vote on flights, stays and things to do.")
    about = {
        "kind": offer.kind,
        "title": name_of(offer)[:LONGEST_TITLE],
        "place": _place(offer, query, trip.stored_plan)[:LONGEST_TITLE],
        "offer_id": offer.id,
    }
    with locked(trip.pk):
        if trip.votes.filter(voter=access.user).exclude(option=key).count() >= MOST_EACH:
            raise PlanError(f"You can have {MOST_EACH} votes on a trip. Take some back first.")
        trip.votes.update_or_create(voter=access.user, option=key, defaults=about)
        events.publish(trip.pk, events.TRIP_CHANGED)


def withdraw(access: Access, key: str) -> None:
    _pace(access)
    with locked(access.trip.pk):
        access.trip.votes.filter(voter=access.user, option=key).delete()
        events.publish(access.trip.pk, events.TRIP_CHANGED)


def options(trip: Trip) -> dict[str, Option]:
    """By key, with the votes of those who are on the trip now."""
    is_member = Q(voter=trip.owner_id) | Q(voter__in=trip.memberships.values("user"))
    cast_for: dict[str, list[Vote]] = {}
    for vote in trip.votes.filter(is_member, voter__is_active=True).select_related("voter"):
        cast_for.setdefault(vote.option, []).append(vote)
    return {key: Option(votes[-1], [vote.voter for vote in votes]) for key, votes in cast_for.items()}


def contests(trip: Trip, kind: str | None = None) -> list[Contest]:
    """In the order of travel. Votes for a place that the trip no longer goes to are left out."""
    plan = trip.stored_plan
    places = [*map(str, legs_of(plan)), *(stop.place.name for stop in plan.stops)]
    grouped: dict[tuple[str, str], list[Option]] = {}
    for option in sorted(options(trip).values(), key=lambda option: -len(option.voters)):
        vote = option.latest
        if kind in (None, vote.kind) and (vote.place in places or not places):
            grouped.setdefault((vote.kind, vote.place), []).append(option)
    found = [Contest(*about, ranked) for about, ranked in grouped.items()]
    return sorted(found, key=lambda contest: places.index(contest.place)) if places else found


def _pace(access: Access) -> None:
    if not limits.allow("vote", str(access.user.pk), limit=MOST_A_MINUTE, seconds=60):
        raise PlanError(f"You can vote {MOST_A_MINUTE} times a minute. Wait a moment, then try again.")


def _place(offer: Offer, query: Query, plan: Plan) -> str:
    """A ticket competes for its first leg, whichever of a town's airports it uses."""
    if isinstance(query, StayQuery | ExperienceQuery):
        return query.place.name
    assert isinstance(offer, FlightOffer)
    number = leg_number(items_for(offer, plan.brief.party)[0], plan) if plan.stops else None
    if leg := next((leg for leg in legs_of(plan) if leg.number == number), None):
        return str(leg)
    wanted = plan.brief.destinations
    if not plan.stops and plan.brief.origin and wanted:
        return f"{plan.brief.origin.name} to {wanted[0].place.name}"
    return f"{offer.journeys[0].origin.code} to {offer.journeys[0].destination.code}"
