from dataclasses import replace
from datetime import timedelta

import pytest
from django.core.exceptions import PermissionDenied
from django.utils import timezone

from providers.money import Money
from tests.page_kit import START, planned
from tests.trips.bookings.kit import (
    booked,
    first,
    is_changeable,
    staged,
    steps,
    trip_with,
    with_offer_changed,
)
from trips import changes
from trips.access import Access, Role
from trips.bookings import commit, proposals, rules
from trips.bookings.models import Booking, Proposal, Seller
from trips.escalations.models import Escalation
from trips.planning.plan import Change, Kind, PlanError
from trips.searches import Searches

pytestmark = pytest.mark.django_db
Status, DAY = Proposal.Status, timedelta(days=1)


def undo(access, number=None):
    return changes.apply(access, lambda plan: changes.undoing(access.refreshed(), plan, number))


def change(access, booking, **days):
    access = access.refreshed()
    return proposals.change(access, booking.pk, searches=Searches(access.trip), **days)


def test_staging_books_nothing_and_approval_books_once(user):
    access = planned(user)
    proposal, price = staged(access, Kind.FLIGHT), first(access, Kind.FLIGHT).price
    assert staged(access, Kind.FLIGHT) == proposal
    assert (proposal.seller, proposal.money, Booking.objects.count()) == (Seller.PRACTICE, price, 0)

    for _ in range(2):
        assert commit.approve(access, proposal.pk, amount=Money.of(1, "USD")).status == Status.DONE
    (booking,) = Booking.objects.all()
    flights = access.refreshed().trip.plan.of_kind(Kind.FLIGHT)
    assert booking.money == price == flights[0].price + flights[1].price
    assert all(each.booked and each.reference.startswith("PRACTICE-") for each in flights)
    assert steps(proposal) == ["staged", "confirming", "done"]
    with pytest.raises(PlanError, match="already booked"):
        staged(access, Kind.FLIGHT)


def test_only_its_own_traveller_decides_and_only_as_an_editor(user, stranger):
    access = planned(user)
    proposal = staged(access, Kind.STAY)
    for other in (Access(access.trip, stranger, Role.EDITOR), replace(access, role=Role.VIEWER)):
        for decide in (commit.approve, proposals.decline):
            with pytest.raises(PermissionDenied):
                decide(other, proposal.pk)
    with pytest.raises(PlanError, match="no such proposal"):
        commit.approve(changes.create(user), proposal.pk)
    assert proposals.decline(access, proposal.pk).status == Status.DECLINED
    assert commit.approve(access, proposal.pk).status == Status.DECLINED
    assert steps(proposal) == ["staged", *["denied"] * 4, "declined"]
    assert not Booking.objects.exists()


def test_approval_checks_the_expiry_and_the_trip_again(user):
    access = planned(user)
    late, removed = staged(access, Kind.FLIGHT), staged(access, Kind.STAY)
    Proposal.objects.filter(pk=late.pk).update(expires_at=timezone.now())
    changes.apply(access, lambda plan: Change(plan.without(plan.of_kind(Kind.STAY)), "Removed"))
    assert commit.approve(access, late.pk).status == Status.EXPIRED
    assert commit.approve(access, removed.pk).status == Status.FAILED
    assert not Booking.objects.exists()


def test_a_changed_price_is_a_new_proposal(user):
    access = planned(user)
    price = first(access, Kind.STAY).price
    old = staged(with_offer_changed(access, Kind.STAY, price=price / 2), Kind.STAY)
    new = commit.approve(access, old.pk)
    assert (new.status, new.money, new.replaces) == (Status.OPEN, price, old)
    assert f"from {price / 2} to {price}" in new.replaces.outcome
    assert commit.approve(access, old.pk) == new
    assert not Booking.objects.exists()
    assert commit.approve(access, new.pk).booking.money == price == first(access, Kind.STAY).price


def test_a_changed_ticket_keeps_the_other_flight_and_the_trip_follows(user):
    access = trip_with(user, Kind.FLIGHT, is_changeable)
    booking = booked(access, Kind.FLIGHT)
    there, back = booking.items
    proposal = commit.approve(access, change(access, booking, end=back.first_day + DAY).pk)
    plan = access.refreshed().trip.plan
    flights = plan.of_kind(Kind.FLIGHT)
    assert (flights[0].start, flights[1].first_day) == (there.start, back.first_day + DAY)
    assert all(flight.booked and flight.reference == booking.reference for flight in flights)
    assert flights[0].price == proposal.booking.money == booking.money + proposal.money
    assert plan.stops[-1].depart == plan.of_kind(Kind.STAY)[-1].last_day == back.first_day + DAY
    for days, why in [({"end": START - DAY}, "before the departure"), ({"start": START}, "already has")]:
        with pytest.raises(PlanError, match=why):
            change(access, booking, **days)


def test_a_fare_that_forbids_changes_is_stopped_before_staging(user):
    access = trip_with(user, Kind.FLIGHT, lambda offer: offer.fare == "Basic Economy")
    booking = booked(access, Kind.FLIGHT)
    with pytest.raises(proposals.FareForbids, match=r"Basic Economy.*no changes"):
        change(access, booking, start=START + DAY)
    assert Proposal.objects.count() == 1
    assert proposals.cancel(access, booking.pk).money.amount == 0


def test_undo_never_books_or_cancels(user):
    access = trip_with(user, Kind.STAY, lambda offer: offer.free_cancellation_until)
    booking = booked(access, Kind.STAY)
    with pytest.raises(PlanError, match="can't reverse a booking"):
        undo(access)
    changes.apply(access, lambda plan: Change(replace(plan, notes="While booked"), "Noted"))
    noted = access.refreshed().trip.revision
    longer = commit.approve(access, change(access, booking, end=booking.items[0].last_day + DAY).pk)
    assert longer.money.amount > 0

    cancelled = commit.approve(access, proposals.cancel(access, booking.pk).pk)
    assert (cancelled.refund, cancelled.booking.amount) == (longer.booking.money, 0)
    assert not access.refreshed().trip.plan.of_kind(Kind.STAY)
    undo(access, noted)
    stay = first(access, Kind.STAY)
    assert (stay.booked, stay.reference) == (False, "")
    with pytest.raises(PlanError, match="already cancelled"):
        proposals.cancel(access, booking.pk)


def test_anything_else_is_recorded_as_the_traveller_tells_it(user):
    access = planned(user, "Prague", origin="Berlin")
    proposal, paid = staged(access, Kind.GROUND), Money.of("61.80", "EUR")
    assert proposal.seller == Seller.ELSEWHERE
    with pytest.raises(PlanError, match="reference"):
        commit.approve(access, proposal.pk, amount=paid)
    booking = commit.approve(access, proposal.pk, reference=" K7Q2 ", amount=paid).booking
    train = first(access, Kind.GROUND)
    assert (train.booked, train.reference, train.price, train.receipt.estimated) == (
        True,
        "K7Q2",
        paid,
        False,
    )
    with pytest.raises(PlanError, match="Only the seller"):
        change(access, booking, start=START + DAY)
    refunded = commit.approve(access, proposals.cancel(access, booking.pk).pk, amount=Money.of(50, "EUR"))
    assert refunded.booking.money == Money.of("11.80", "EUR")


def test_the_cap_counts_what_was_booked_since_staging(user, settings):
    access = planned(user)
    flight, stay = staged(access, Kind.FLIGHT), staged(access, Kind.STAY)
    settings.VOYAGER_SPENDING_CAP = max(flight.money, stay.money)
    assert commit.approve(access, flight.pk).status == Status.DONE
    with pytest.raises(PlanError, match=r"spending cap.*no other staff"):
        commit.approve(access, stay.pk)
    (escalation,) = Escalation.objects.all()
    assert (escalation.proposal, escalation.total) == (stay, flight.money + stay.money)

    Escalation.objects.update(status=Escalation.Status.APPROVED)
    assert (rules.obstacle(stay), Booking.objects.count()) == ("", 1)
    assert commit.approve(access, stay.pk).status == Status.DONE
