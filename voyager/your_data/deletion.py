"""Deleting an account: all of it, or nothing."""

from collections.abc import Mapping

from django.db import transaction
from django.db.models import ProtectedError, QuerySet

from trips import changes, events, notices
from trips.access import access_trip, trips_of
from trips.accounts.models import User
from trips.bookings import audit
from trips.bookings.models import Booking, Proposal, Seller
from trips.models import Trip
from trips.planning.plan import PlanError
from trips.sharing import members
from voyager.your_data import traces

UNSETTLED = "One of your bookings is still being confirmed. Come back once its outcome is known."


def shared_trips(user: User) -> QuerySet[Trip]:
    shared = user.trips.exclude(memberships=None).order_by("created_at")
    return shared.defer("document").prefetch_related("memberships__user")


def unsettled(user: User) -> QuerySet[Proposal]:
    return Proposal.objects.filter(traveller=user, status=Proposal.Status.CONFIRMING)


def standing_bookings() -> QuerySet[Booking]:
    """Everyone's real ones."""
    return Booking.objects.filter(
        status=Booking.Status.CONFIRMED, seller__in=[Seller.DUFFEL_LIVE, Seller.ELSEWHERE]
    )


def is_last_admin(user: User) -> bool:
    others = User.objects.filter(is_superuser=True, is_active=True).exclude(pk=user.pk)
    return user.is_superuser and not others.exists()


def delete_account(user: User, heirs: Mapping[str, int | None]) -> None:
    """`heirs` gives each shared trip of theirs its next owner's id, or None to delete it.

    Raises `PlanError`, having changed nothing.
    """
    sessions = traces.sessions_of(user)  # it reads everyone's, so not under a lock
    with transaction.atomic():
        trip_ids = traces.trips_touched_by(user)
        # Trips before any other row, as in `trips.locking`.
        list(Trip.objects.select_for_update(no_key=True).filter(pk__in=trip_ids).order_by("pk").values("pk"))
        account = User.objects.select_for_update().filter(pk=user.pk).first()
        if account is None:
            return  # the button was pressed twice
        if unsettled(account).exists():
            raise PlanError(UNSETTLED)
        for proposal in Proposal.objects.filter(traveller=account, status__in=Proposal.UNDECIDED):
            audit.move(
                proposal, Proposal.Status.DECLINED, None, outcome="Its traveller's account was deleted."
            )
        traces.erase_from_the_admin_log(account)
        handed_over = _give_up_trips(account, heirs)
        left = _leave_trips(account)
        traces.erase(account, trip_ids)
        sessions.delete()
        try:
            account.delete()
        except ProtectedError:
            raise PlanError(UNSETTLED) from None
        for trip_id in left:
            news = "A member deleted their account."
            if heir := handed_over.get(trip_id):
                news = f"The owner deleted their account, and the trip is now {heir.display_name}'s."
            notices.post(trip_id, news, about=heir)
        for trip_id in trip_ids:
            events.publish(trip_id, events.TRIP_CHANGED)


def _give_up_trips(user: User, heirs: Mapping[str, int | None]) -> dict[str, User]:
    handed_over = {}
    for trip_id in user.trips.values_list("pk", flat=True):
        access = access_trip(user, trip_id)
        try:
            if access.is_shared and trip_id not in heirs:
                raise PlanError("Someone has just joined it. Choose what becomes of it.")
            if (heir_id := heirs.get(trip_id)) is None:
                changes.delete(access)
            elif heir := User.objects.filter(pk=heir_id).first():
                members.hand_over(access, heir)
                handed_over[trip_id] = heir
            else:
                raise PlanError("That person is no longer on it.")
        except PlanError as error:
            raise PlanError(f"“{access.trip.title}”: {error}") from None
    return handed_over


def _leave_trips(user: User) -> list[str]:
    trip_ids = list(trips_of(user).values_list("pk", flat=True))
    for trip_id in trip_ids:
        members.remove(access_trip(user, trip_id), user)
    return trip_ids
