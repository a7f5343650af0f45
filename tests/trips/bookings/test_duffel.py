from dataclasses import replace
from datetime import timedelta

import pytest
from django.contrib.auth.models import Permission
from django.db.models import ProtectedError
from django.urls import reverse
from django.utils import timezone

from providers.money import Money
from tests.standins.duffel import LIVE_TOKEN
from tests.standins.duffel_orders import CANCEL, CHANGE, DROP
from tests.trips.bookings.kit import (
    DETAILS,
    booked,
    first,
    passenger_of,
    staged,
    steps,
    trip_with,
    with_offer_changed,
)
from trips import changes
from trips.access import access_trip
from trips.bookings import commit, proposals, reconciling
from trips.bookings.models import AuditEntry, Booking, Proposal, Seller
from trips.escalations.models import Escalation
from trips.passengers import roster
from trips.planning.plan import Kind, PlanError
from trips.searches import Searches

pytestmark = pytest.mark.django_db
Status = Proposal.Status


def approve(access, proposal):
    return commit.approve(access.refreshed(), proposal.pk, passengers=[passenger_of(access.user)])


def later_home(access, booking):
    end = booking.items[-1].first_day + timedelta(days=1)
    return proposals.change(access.refreshed(), booking.pk, end=end, searches=Searches(access.trip))


def wait_out(proposal):
    Proposal.objects.filter(pk=proposal.pk).update(approved_at=timezone.now() - reconciling.PATIENCE)


def test_an_order_is_placed_changed_and_cancelled(flying, duffel):
    duffel.set_conditions(first(flying, Kind.FLIGHT).offer.reference, refund="40.00")
    restated = approve(flying, staged(flying, Kind.FLIGHT))
    assert "conditions changed" in restated.replaces.outcome
    booking = approve(flying, restated).booking
    (order,) = duffel.orders.values()
    assert (booking.seller, booking.reference) == (Seller.DUFFEL_TEST, order["booking_reference"])

    change = later_home(flying, booking)
    assert commit.approve(flying, change.pk).status == Status.QUOTING
    extra = commit.fetch_terms(flying, change.pk).money
    assert [extra] == [Money.of(quote["change_total_amount"], "GBP") for quote in duffel.changes.values()]
    assert commit.approve(flying, change.pk).booking.money == booking.money + extra
    home = flying.refreshed().trip.plan.of_kind(Kind.FLIGHT)[-1]
    assert f"{home.start:%Y-%m-%dT%H:%M:%S}" == order["slices"][-1]["segments"][0]["departing_at"]

    cancellation = commit.fetch_terms(flying, proposals.cancel(flying, booking.pk).pk)
    assert not order["cancelled_at"]
    assert commit.approve(flying, cancellation.pk).booking.money == Money.of(100, "GBP")
    assert order["cancelled_at"]
    assert not flying.refreshed().trip.plan.of_kind(Kind.FLIGHT)
    assert DETAILS.given_name not in str([*AuditEntry.objects.values(), *Proposal.objects.values()])


def test_live_orders_need_the_setting_and_the_permission(user, duffel, settings):
    settings.DUFFEL_API_TOKEN = LIVE_TOKEN
    trip_id = trip_with(user, Kind.FLIGHT).trip.pk

    def access():
        return access_trip(type(user).objects.get(pk=user.pk), trip_id)

    settings.VOYAGER_LIVE_ORDERS = True
    assert staged(access(), Kind.FLIGHT).seller == Seller.ELSEWHERE
    user.user_permissions.add(Permission.objects.get(codename="place_live_orders"))
    proposal = staged(access(), Kind.FLIGHT)
    assert proposal.seller == Seller.DUFFEL_LIVE
    settings.VOYAGER_LIVE_ORDERS = False
    with pytest.raises(PlanError, match="switched off"):
        approve(access(), proposal)
    assert duffel.order_posts == 0
    settings.VOYAGER_LIVE_ORDERS = True
    assert approve(access(), proposal).status == Status.DONE


def test_what_can_be_put_right_leaves_the_proposal_open(flying, duffel, stranger):
    proposal = staged(flying, Kind.FLIGHT)
    child = roster.add(flying.user, replace(DETAILS, born_on=timezone.now().date()))
    for passengers in ([], [child], [passenger_of(stranger)]):
        with pytest.raises(PlanError):
            commit.approve(flying, proposal.pk, passengers=passengers)
    adult, duffel.balance = roster.add(flying.user, DETAILS), 1
    assert duffel.order_posts == 0
    assert commit.approve(flying, proposal.pk, passengers=[adult]).status == Status.FAILED
    assert not first(flying, Kind.FLIGHT).booked


def test_a_lapsed_offer_is_searched_for_again(flying, duffel):
    old = first(flying, Kind.FLIGHT).offer
    with_offer_changed(flying, Kind.FLIGHT, receipt=replace(old.receipt, expires_at=timezone.now()))
    proposal = staged(flying, Kind.FLIGHT)
    assert proposal.is_undecided
    assert first(flying, Kind.FLIGHT).receipt.expires_at == proposal.expires_at
    duffel.withdraw(proposal.items[0].offer.reference)
    assert (approve(flying, proposal).status, duffel.order_posts) == (Status.EXPIRED, 0)


@pytest.mark.parametrize("answer", [202, 504, DROP])
def test_an_unknown_outcome_is_looked_up_and_never_sent_again(flying, duffel, answer):
    proposal, duffel.hide_orders = staged(flying, Kind.FLIGHT), True
    duffel.next_write(answer, acted=True)
    for _ in range(2):
        assert approve(flying, proposal).status == Status.CONFIRMING
        reconciling.reconcile()
    for refused in (lambda: staged(flying, Kind.FLIGHT), lambda: changes.delete(flying)):
        with pytest.raises(PlanError, match="still being confirmed"):
            refused()
    with pytest.raises(ProtectedError):
        flying.user.delete()

    duffel.reveal()
    reconciling.reconcile()
    assert (duffel.order_posts, Booking.objects.get().order_id) == (1, *duffel.orders)
    assert first(flying, Kind.FLIGHT).booked
    assert flying.trip.notices.get().text.startswith("Booked")
    assert steps(proposal) == ["staged", "confirming", "outcome unknown", "done"]
    changes.delete(flying)
    assert Booking.objects.get().trip is None


def test_lost_answers_to_a_change_and_a_cancellation_are_looked_up_too(flying, duffel):
    booking = booked(flying, Kind.FLIGHT)
    for stage, path in ((later_home, CHANGE), (lambda *given: proposals.cancel(flying, booking.pk), CANCEL)):
        proposal = commit.fetch_terms(flying, stage(flying, booking).pk)
        duffel.next_write(500, acted=True)
        assert commit.approve(flying, proposal.pk).status == Status.CONFIRMING
        reconciling.reconcile()
        assert (commit.approve(flying, proposal.pk).status, duffel.posts(path)) == (Status.DONE, 1)


@pytest.mark.parametrize("went_through", [True, False])
def test_an_order_with_no_trace_goes_to_staff(flying, duffel, client, django_user_model, went_through):
    client.force_login(django_user_model.objects.create_superuser("staff@example.com"))
    proposal = staged(flying, Kind.FLIGHT)
    page = reverse("admin:bookings_proposal_change", args=[proposal.pk])
    duffel.next_write(502)
    approve(flying, proposal)
    assert client.post(page, {"went_through": "no"}).status_code == 403

    wait_out(proposal)
    for _ in range(2):
        reconciling.reconcile()
    assert Escalation.objects.get().status == Escalation.Status.OPEN
    assert "Don't book it again" in flying.trip.notices.get().text
    assert "Give the order" in client.post(page, {"went_through": "yes"}).text
    found = {"went_through": "yes", "order_id": "ord_1", "airline_reference": "QX12AB"}
    answer = (found if went_through else {"went_through": "no"}) | {
        "steps-TOTAL_FORMS": 0,
        "steps-INITIAL_FORMS": 0,
    }
    assert client.post(page, answer).status_code == 302
    assert first(flying, Kind.FLIGHT).reference == ("QX12AB" if went_through else "")
    assert Proposal.objects.get().status == (Status.DONE if went_through else Status.FAILED)
    assert (Escalation.objects.get().status, duffel.order_posts) == (Escalation.Status.CLOSED, 1)
    for model in ("booking", "proposal", "auditentry"):
        assert client.get(reverse(f"admin:bookings_{model}_changelist"), {"q": "x"}).status_code == 200
    assert "to staff" in client.get(page).text


def test_a_fault_while_recording_loses_no_order(flying, duffel, monkeypatch):
    proposal = staged(flying, Kind.FLIGHT)
    with monkeypatch.context() as patch:
        patch.setattr(changes, "save", lambda *given, **named: 1 / 0)
        with pytest.raises(ZeroDivisionError):
            approve(flying, proposal)
    assert not Booking.objects.exists()
    reconciling.reconcile()
    assert (Booking.objects.get().order_id, duffel.order_posts) == (*duffel.orders, 1)
