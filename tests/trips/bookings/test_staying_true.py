"""The plan, the budget and the ledger agree, whatever is done to a trip after it is booked."""

import json
from dataclasses import replace
from datetime import timedelta

import pytest
from django.utils import timezone

from providers.money import Money
from tests.page_kit import START, Page, planned
from tests.trips.bookings.kit import booked, first, is_changeable
from tests.trips.bookings.test_gate import change, undo
from trips import changes, drafting, previews
from trips.bookings import commit, proposals
from trips.exports.tripfile import importing, reading, writing
from trips.planning import edits
from trips.planning.budget import budget_of
from trips.planning.legs import flight_query, legs_of
from trips.planning.plan import Change, Kind, PlanError
from trips.planning.selection import select
from trips.planning.updates import BriefUpdate
from trips.searches import Searches

pytestmark = pytest.mark.django_db
DAY = timedelta(days=1)
PAID = Money.of(60, "EUR")


def plan_of(access):
    return access.refreshed().trip.plan


def replan(access, **update):
    update = BriefUpdate.model_validate(update)
    return changes.apply(
        access, lambda plan: drafting.redraft(plan, update, Searches(access.trip), timezone.now())
    )


def fly(access, *numbers, later=0):
    """Select a changeable ticket for those legs, and return its first flight."""
    plan, search = plan_of(access), Searches(access.trip)
    legs = [replace(leg, day=leg.day + later * DAY) for leg in legs_of(plan) if leg.number in numbers]
    offer = next(filter(is_changeable, search([flight_query(plan, legs)])[0].offers))
    changes.apply(access, lambda plan: select(plan, offer, search, timezone.now()))
    return next(item for item in plan_of(access).items if item.offer and item.offer.id == offer.id)


def book(access, item, **told):
    access = access.refreshed()
    return commit.approve(access, proposals.book(access, item.id).pk, **told).booking


def test_replanning_keeps_what_is_booked_at_the_price_paid(user):
    access = planned(user)
    bookings = [booked(access, kind) for kind in (Kind.FLIGHT, Kind.STAY)]
    held = [item for item in plan_of(access).items if item.booked]
    for update in ({"adults": 3}, {"comfort": "luxury"}, {"budget": {"amount": 300, "currency": "JPY"}}):
        replan(access, **update)
        assert list(plan_of(access).of_kind(Kind.FLIGHT, Kind.STAY)) == held
    for update in ({"start": START + 7 * DAY}, {"destinations": [{"place": "Rome"}]}, {"one_way": True}):
        assert "is booked" in replan(access, **update).problem
    assert Money.sum((item.price for item in held), "USD") == bookings[0].money + bookings[1].money


def test_undo_does_not_take_the_trip_away_from_its_booking(user):
    access = planned(user, "Rome")
    replan(access, destinations=[{"place": "Barcelona"}])
    moved = access.refreshed().trip.revision
    booked(access, Kind.FLIGHT)
    with pytest.raises(PlanError, match="is booked, and wouldn't fit"):
        undo(access, moved)


def test_other_flights_do_not_take_the_trip_away_from_a_booked_stay(user):
    access = planned(user)
    booked(access, Kind.STAY)
    with pytest.raises(PlanError, match="is booked, and wouldn't fit"):
        fly(access, 1, 2, later=7)


def test_changing_twice_keeps_notes_and_another_tickets_day(user):
    access = planned(user, nights=4)
    out = fly(access, 1)
    changes.apply(access, lambda plan: Change(plan.with_items(replace(out, note="Aisle")), "Noted"))
    booking, home = book(access, out), book(access, fly(access, 2)).items[0]
    paid = booking.money
    for days in (1, 2):
        paid += commit.approve(access, change(access, booking, start=START + days * DAY).pk).money
        plan = plan_of(access)
        there, back = plan.of_kind(Kind.FLIGHT)
        assert (there.first_day, there.price, there.note) == (START + days * DAY, paid, "Aisle")
        assert (back.id, plan.stops[0].depart) == (home.id, home.first_day)
        assert plan.of_kind(Kind.STAY)[0].first_day == plan.stops[0].arrive >= there.first_day


def test_a_changed_flight_between_stops_moves_the_nights(user):
    access = planned(user, "Lisbon", "Rome", nights=6, keep_order=True)
    booking = book(access, fly(access, 2))
    day = booking.items[0].first_day + DAY
    commit.approve(access, change(access, booking, start=day).pk)
    plan = plan_of(access)
    assert plan.stops[0].depart == plan.stops[1].arrive == day
    stays = [(stay.first_day, stay.last_day) for stay in plan.of_kind(Kind.STAY)]
    assert stays == [(stop.arrive, stop.depart) for stop in plan.stops]


def test_a_visit_is_recorded_where_it_has_moved_to(user):
    access = planned(user, nights=3)
    visit = next(item for item in plan_of(access).of_kind(Kind.VISIT) if item.first_day == START + DAY)
    proposal = proposals.book(access, visit.id)
    changes.apply(access, lambda plan: edits.move(plan, visit.id, START + 2 * DAY))
    booking = commit.approve(access, proposal.pk, reference="V1", amount=PAID).booking
    replan(access, adults=3, pace="relaxed")
    kept = plan_of(access).item(visit.id)
    assert (kept.start, kept.first_day, kept.price) == (booking.items[0].start, START + 2 * DAY, PAID)


def test_what_is_not_refunded_stays_in_the_budget(user, client):
    access = planned(user, "Prague", origin="Berlin")
    train = first(access, Kind.GROUND)
    booking = book(access, train, reference="K7Q2", amount=PAID)
    changes.apply(access, lambda plan: Change(replace(plan, notes="While booked"), "Noted"))
    noted, total = access.refreshed().trip.revision, budget_of(plan_of(access)).total
    cancelling = proposals.cancel(access, booking.pk)
    with pytest.raises(PlanError, match="more than the €60"):
        commit.approve(access, cancelling.pk, amount=PAID * 10)
    commit.approve(access, cancelling.pk, amount=PAID * 0)
    assert budget_of(plan_of(access)).total == total

    undo(access, noted)
    assert plan_of(access).item(train.id).price == train.price
    replan(access, pace="relaxed")
    assert "Not refunded: Berlin to Prague" in Page(client, access).tab("budget")
    assert book(access, first(access, Kind.GROUND), reference="K8", amount=PAID) != booking


def test_a_what_if_and_a_trip_file_keep_the_sums_but_book_nothing(user, client):
    access, now = planned(user, "Prague", origin="Berlin"), timezone.now()
    update = BriefUpdate.model_validate({"pace": "relaxed"})
    early = drafting.what_if(plan_of(access), "Slower", update, Searches(access.trip), now)
    train = book(access, first(access, Kind.GROUND), reference="K7Q2", amount=PAID)
    commit.approve(access, proposals.cancel(access, train.pk).pk, amount=PAID / 2)
    stay = booked(access, Kind.STAY)
    with pytest.raises(PlanError, match="has changed since"):
        changes.apply(access, lambda plan: previews.applying(access, plan, early.pk))
    late = drafting.what_if(plan_of(access), "Slower", update, Searches(access.trip), now)
    changes.apply(access, lambda plan: previews.applying(access, plan, late.pk))
    assert first(access, Kind.STAY).reference == stay.reference

    page = Page(client, access)
    copy = importing.imported(
        reading.read(json.dumps(writing.dump(page.plan, now=now)).encode()), now=now
    ).plan
    assert budget_of(copy).total == budget_of(page.plan).total
    assert not any(item.booked for item in copy.items)
