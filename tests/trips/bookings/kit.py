"""Trips with something to book, and placeholder people to book it for."""

from dataclasses import replace
from datetime import date

from django.utils import timezone

from providers.orders import PassengerDetails
from tests.page_kit import planned
from trips import changes
from trips.bookings import commit, proposals
from trips.passengers import roster
from trips.planning.items import items_for
from trips.planning.plan import Change, Kind
from trips.planning.selection import select
from trips.searches import Searches, result_of

DETAILS = PassengerDetails(
    title="ms",
    gender="f",
    given_name="Specimen",
    family_name="Passenger",
    born_on=date(1990, 4, 2),
    email="specimen@example.com",
    phone="+447700900123",
)


def trip_with(user, kind, wanted=lambda offer: True, **brief):
    """For one adult, with the first offer of that kind that is `wanted`."""
    access = planned(user, **{"adults": 1, "requirements": {"nonstop": True}} | brief)
    listings = access.trip.listings.filter(search__kind=f"{kind}s")
    offers = (offer for listing in listings for offer in result_of(listing).offers)
    journeys = 2 if kind == Kind.FLIGHT else 1
    offer = next(o for o in offers if len(items_for(o, o.party)) == journeys and o.price and wanted(o))
    changes.apply(access, lambda plan: select(plan, offer, Searches(access.trip), timezone.now()))
    return access.refreshed()


def is_changeable(offer):
    return bool(offer.changes and offer.changes.allowed)


def first(access, kind):
    return access.refreshed().trip.plan.of_kind(kind)[0]


def staged(access, kind):
    return proposals.book(access.refreshed(), first(access, kind).id)


def booked(access, kind):
    passengers = [passenger_of(access.user)] if kind == Kind.FLIGHT else []
    return commit.approve(access.refreshed(), staged(access, kind).pk, passengers=passengers).booking


def passenger_of(user):
    return user.passengers.first() or roster.add(user, DETAILS)


def with_offer_changed(access, kind, **fields):
    """As if the trip had chosen it when it was like that."""

    def altered(plan):
        items = [replace(item, offer=replace(item.offer, **fields)) for item in plan.of_kind(kind)]
        return Change(plan.with_items(*(replace(i, receipt=i.offer.receipt) for i in items)), "Altered")

    changes.apply(access, altered)
    return access.refreshed()


def steps(proposal):
    return [entry.step for entry in proposal.steps.all()]
