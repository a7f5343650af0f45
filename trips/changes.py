"""The only way to write a trip.

A change is worked out from a plan with no transaction open, since that may mean searching and solving. It is
then saved only if the trip is still at that revision; if not, it is worked out again from the newer plan.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import TypeVar

from django.db import transaction
from django.db.models import ProtectedError
from django.utils import timezone

from trips import events
from trips.access import Access, Role
from trips.accounts.models import User
from trips.details import comparable
from trips.locking import locked
from trips.memory import profile
from trips.memory.defaults import starting_plan
from trips.models import Preview, Revision, Trip, dump_plan
from trips.planning import words
from trips.planning.commitments import FORFEITED, displaced, refuse_to_strand
from trips.planning.items import items_for
from trips.planning.plan import Change, Item, Plan, PlanError
from trips.planning.settle import settle
from trips.tastes import store as tastes

ATTEMPTS = 4
UNTITLED = "New trip"

T = TypeVar("T")


class Stale(PlanError):
    def __init__(self) -> None:
        super().__init__("The trip changed while this was being worked out, so nothing was saved. Try again.")


@dataclass(frozen=True)
class Restoration(Change):
    restores: int = 0


@dataclass(frozen=True)
class AppliedPreview(Change):
    preview_id: str = ""


def blank_plan(user: User, trip: Trip | None = None) -> Plan:
    """A trip of which nothing has been said yet. This is the only time that the profile's defaults go in."""
    access = Access(trip or Trip(owner=user), user, Role.OWNER)
    return settle(starting_plan(profile.usable_on(access), user.currency))


def restart_untouched(user: User) -> None:
    """Trips that have never been changed follow the profile, so their first draft has it as it then is.

    A shared one doesn't: its members would watch the profile change.
    """
    for trip in user.trips.filter(revision=0, memberships=None):
        document = dump_plan(blank_plan(user, trip))
        with transaction.atomic():
            if Trip.objects.filter(pk=trip.pk, revision=0).update(document=document):
                trip.revisions.update(document=document)
                events.publish(trip.pk, events.TRIP_CHANGED)


@transaction.atomic
def create(user: User) -> Access:
    document = dump_plan(blank_plan(user))
    trip = Trip.objects.create(owner=user, title=UNTITLED, document=document)
    trip.revisions.create(number=0, author=user, via=Revision.Via.PAGE, summary="Started", document=document)
    trip.opened_by = user.pk
    return Access(trip, user, Role.OWNER)


def apply(access: Access, make: Callable[[Plan], Change], *, via: Revision.Via = Revision.Via.PAGE) -> Change:
    """Work out a change from the current plan, and save it."""

    def attempt(current: Access) -> Change:
        current.require(Role.EDITOR)
        change = make(current.trip.plan)
        save(current, change, via=via)
        return change

    return until_fresh(access, attempt)


def until_fresh(access: Access, attempt: Callable[[Access], T]) -> T:
    """Run `attempt` on the trip as it now is, again if someone else saved first."""
    for _ in range(ATTEMPTS - 1):
        try:
            return attempt(access.refreshed())
        except Stale:
            continue
    return attempt(access.refreshed())


def save(access: Access, change: Change, *, via: Revision.Via) -> None:
    """Store a change worked out from `access.trip.plan`. One that changes nothing leaves no trace."""
    access.require(Role.EDITOR)
    trip, plan = access.trip, settle(change.plan)
    if comparable(plan) == comparable(trip.stored_plan):
        return
    document, days = dump_plan(plan), plan.days
    with transaction.atomic():
        won = Trip.objects.filter(pk=trip.pk, revision=trip.revision).update(
            revision=trip.revision + 1,
            document=document,
            title=plan.title or UNTITLED,
            starts_on=days[0] if days else None,
            ends_on=days[-1] if days else None,
            updated_at=timezone.now(),
        )
        if not won:
            raise Stale
        trip.revisions.create(
            number=trip.revision + 1,
            author=access.user,
            via=via,
            summary=change.summary[:300],
            restores=change.restores if isinstance(change, Restoration) else None,
            document=document,
        )
        if isinstance(change, tastes.Decided):
            tastes.record(access.user.pk, trip, trip.revision + 1, change)
        if isinstance(change, Restoration):
            tastes.follow_undo(trip, trip.revision + 1)
        if isinstance(change, AppliedPreview):
            trip.previews.filter(pk=change.preview_id).update(status=Preview.Status.APPLIED)
        events.publish(trip.pk, events.TRIP_CHANGED)


def undoing(access: Access, plan: Plan, number: int | None = None) -> Restoration:
    """The change that goes back to before revision `number`; by default, one more step back.

    What is booked stays booked, what was cancelled stays unbooked, and items pinned since then stay.
    Someone else's change is undone only by its number, so never by accident.
    """
    revisions = access.trip.revisions
    undone = (
        (revisions.all() if number is None else revisions.filter(number=number)).order_by("number").last()
    )
    while number is None and undone and undone.restores is not None:
        undone = revisions.get(number=undone.restores)
    if undone is None or undone.number == 0:
        raise PlanError("There is nothing to undo.")
    if undone.via == Revision.Via.BOOKING:
        raise PlanError("Undo can't reverse a booking. Change or cancel it in the Bookings tab.")
    if number is None and undone.author_id != access.user.pk:
        who = undone.author.display_name if undone.author else "a former member"
        raise PlanError(
            f"Undo would take back a change by {who}: “{undone.summary}”. If you mean to, undo it in History."
        )
    before = revisions.get(number=undone.number - 1)
    pinned_then = {item.id for item in undone.stored_plan.items if item.pinned}
    staying = [item for item in plan.items if item.booked or (item.pinned and item.id not in pinned_then)]
    staying += [item for item in plan.items if item.id.startswith(FORFEITED)]
    restored = before.plan.with_items(
        *(_unbooked(item, before.plan) for item in before.plan.items if item.booked)
    )
    restored = restored.without(displaced(restored, staying)).with_items(*staying)
    refuse_to_strand(plan, restored, booked_only=True)
    summary = f"Undid “{undone.summary[:200]}”"
    notes = () if number is None else _also_undone(access, number)
    return Restoration(restored, summary, notes=notes, restores=before.number)


def _also_undone(access: Access, number: int) -> tuple[str, ...]:
    later = access.trip.revisions.filter(number__gt=number).values("author")
    names = [user.display_name for user in User.objects.filter(pk__in=later).exclude(pk=access.user.pk)]
    return (f"That also took back later changes by {words.listing(names)}.",) if names else ()


def _unbooked(item: Item, plan: Plan) -> Item:
    """At its offer's price, which may have lapsed, since what was paid is no longer on sale."""
    if item.offer:
        offered = items_for(item.offer, plan.brief.party)[item.journey]
        item = replace(item, price=offered.price, receipt=offered.receipt)
    return replace(item, booked=False, reference="")


@transaction.atomic
def set_status(access: Access, status: Trip.Status) -> None:
    access.require(Role.OWNER)
    Trip.objects.filter(pk=access.trip.pk).update(status=status)
    events.publish(access.trip.pk, events.TRIP_CHANGED)


def delete(access: Access) -> None:
    access.require(Role.OWNER)
    try:
        with locked(access.trip.pk):
            events.publish(access.trip.pk, events.TRIP_DELETED)
            Trip.objects.filter(pk=access.trip.pk).delete()
    except ProtectedError:
        raise PlanError(
            "A booking on this trip is still being confirmed. It can be deleted once the outcome is known."
        ) from None
