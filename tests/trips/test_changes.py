from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest
from django.core.exceptions import PermissionDenied
from django.db import connections
from django.http import Http404

from tests.trips.planning.builders import NOW
from tests.trips.planning.drafts import BARCELONA_WEEK, update
from trips import changes, drafting, previews
from trips.access import Role, access_trip
from trips.models import Revision, Trip
from trips.planning import edits, reservations
from trips.planning.plan import Change, Item, Kind, Plan, PlanError
from trips.planning.settle import settle
from trips.searches import Searches


@pytest.fixture
def access(user):
    return changes.create(user)


def plan_of(access):
    return access.refreshed().trip.plan


def titles(access):
    return {item.title for item in plan_of(access).items}


def adding(title, **fields):
    return lambda plan: Change(plan.with_items(Item(id=title, kind=Kind.OTHER, title=title, **fields)), title)


def undo(access, number=None):
    changes.apply(access, lambda plan: changes.undoing(access, plan, number))


def draft_week(access):
    return changes.apply(
        access, lambda plan: drafting.redraft(plan, update(**BARCELONA_WEEK), Searches(access.trip), NOW)
    )


def test_a_stranger_cannot_tell_that_a_trip_exists(access, stranger):
    with pytest.raises(Http404):
        access_trip(stranger, access.trip.pk)


def test_a_viewer_cannot_save(access):
    with pytest.raises(PermissionDenied):
        changes.save(replace(access, role=Role.VIEWER), adding("a")(access.trip.plan), via=Revision.Via.PAGE)


def test_a_change_is_a_numbered_revision_with_its_author_and_no_change_is_none(access, user):
    for _ in range(2):
        changes.apply(access, lambda plan: edits.rename(plan, "東京の旅"))

    assert list(access.trip.revisions.order_by("number").values_list("number", "author")) == [
        (0, user.pk),
        (1, user.pk),
    ]
    assert Trip.objects.get().title == "東京の旅"


def test_a_whole_plan_comes_back_from_the_database_as_it_went_in(access):
    saved = draft_week(access).plan

    assert plan_of(access) == settle(saved)
    assert [str(item.start) for item in plan_of(access).items] == [str(item.start) for item in saved.items]


def test_a_save_on_a_stale_revision_is_refused(access):
    changes.apply(access, adding("first"))

    with pytest.raises(changes.Stale):
        changes.save(access, adding("second")(access.trip.plan), via=Revision.Via.PAGE)
    assert titles(access) == {"first"}


@pytest.mark.django_db(transaction=True)
def test_changes_made_at_once_all_land(access):
    def add(title):
        try:
            changes.apply(access, adding(title))
        finally:
            connections.close_all()

    with ThreadPoolExecutor(3) as pool:
        list(pool.map(add, "abc"))

    assert titles(access) == set("abc")


def test_undo_walks_back_one_change_at_a_time(access):
    for title in "abc":
        changes.apply(access, adding(title))

    for left in ("ab", "a", ""):
        undo(access)
        assert titles(access) == set(left)
    with pytest.raises(PlanError, match="nothing to undo"):
        undo(access)


def test_an_undo_can_itself_be_undone_from_the_history(access):
    changes.apply(access, adding("a"))
    undo(access)

    undo(access, 2)

    assert titles(access) == {"a"}


def test_going_back_leaves_what_is_booked_or_was_pinned_since(access):
    for change in (adding("loose"), adding("booked", booked=True), adding("pinned", pinned=True)):
        changes.apply(access, change)

    undo(access, 1)

    assert titles(access) == {"booked", "pinned"}


@pytest.fixture
def preview(access):
    draft_week(access)
    trip = access.refreshed().trip
    return drafting.what_if(trip.plan, "A day later", update(start="2027-05-10"), Searches(trip), NOW)


def apply_preview(access, preview):
    return changes.apply(access, lambda plan: previews.applying(access, plan, preview.pk))


def test_a_preview_changes_nothing_until_it_is_applied_and_then_once(access, preview):
    assert str(plan_of(access).brief.start) == "2027-05-09"
    assert "Stops: Barcelona, 11 to 18 May (7 nights)." in preview.effects

    for _ in range(2):
        apply_preview(access, preview)

    assert plan_of(access) == preview.plan
    assert access.refreshed().trip.revision == 2


def test_a_preview_does_not_overwrite_a_later_change(access, preview):
    changes.apply(access, adding("later"))

    with pytest.raises(PlanError, match="has changed since"):
        apply_preview(access, preview)
    assert previews.applicable(access.refreshed().trip) == []


def test_a_discarded_preview_cannot_be_applied(access, preview):
    previews.discard(access, preview.pk)

    with pytest.raises(PlanError, match="discarded"):
        apply_preview(access, preview)


def test_going_back_past_a_stay_that_is_now_pinned_does_not_double_it(access):
    (stop,) = draft_week(access).plan.stops
    flat = reservations.own_stay(Plan(), "A flat", stop.arrive, stop.depart)
    changes.apply(access, lambda plan: reservations.add_stay(plan, flat, Searches(access.trip), NOW))
    changes.apply(access, lambda plan: edits.pin(plan, plan.of_kind(Kind.STAY)[0].id))

    undo(access, 2)

    assert [stay.title for stay in plan_of(access).of_kind(Kind.STAY)] == ["A flat"]
