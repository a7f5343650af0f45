"""Changing who is on a trip, and as what. The agent can't reach this."""

from collections.abc import Iterator
from contextlib import contextmanager

from trips import events, notices
from trips.access import Access, Role
from trips.accounts.models import User
from trips.bookings import audit
from trips.bookings.models import Proposal
from trips.locking import locked
from trips.models import Trip
from trips.planning.plan import PlanError
from trips.sharing.models import Invitation, Membership
from trips.sharing.signals import rights_lost


@contextmanager
def holding(access: Access, role: Role) -> Iterator[Trip]:
    """The trip under its lock, if this person has the role now: it may have been handed over meanwhile."""
    with locked(access.trip.pk):
        current = access.refreshed()
        current.require(role)
        yield current.trip


def remove(access: Access, user: User) -> None:
    """The owner removes anyone else, and a member removes themselves. Their bookings stay theirs."""
    is_leaving = user.pk == access.user.pk
    with holding(access, Role.VIEWER if is_leaving else Role.OWNER) as trip:
        if user.pk == trip.owner_id:
            raise PlanError("The owner can't leave a trip. Hand it over first, or delete it.")
        _membership(trip, user).delete()
        trip.feeds.filter(user=user).delete()
        Invitation.objects.filter(trip=trip, email__iexact=user.email).revoke()
        _end_what_is_under_way(trip, user, access.user, "Its traveller is no longer on the trip.")
        _announce(trip, user, f"{'left' if is_leaving else 'was removed from'} the trip.")


def set_role(access: Access, user: User, role: str) -> None:
    """`role` is "editor" or "viewer"."""
    with holding(access, Role.OWNER) as trip:
        if role not in Membership.Role.values:
            raise PlanError("A member is either an editor or a viewer.")
        membership = _membership(trip, user)
        if membership.role == role:
            return
        membership.role = role
        membership.save(update_fields=["role"])
        if role == Membership.Role.VIEWER:
            _end_what_is_under_way(trip, user, access.user, "A viewer can't approve this.")
        _announce(trip, user, f"is now {with_article(role)}.")


def hand_over(access: Access, to_user: User) -> None:
    """A member becomes the owner, and the owner an editor."""
    with holding(access, Role.OWNER) as trip:
        membership = _membership(trip, to_user)
        if not membership.user.is_active:
            raise PlanError(f"{to_user.display_name} can't sign in, so the trip can't be theirs.")
        membership.delete()
        Trip.objects.filter(pk=trip.pk).update(owner=to_user)
        trip.memberships.create(user=access.user, role=Membership.Role.EDITOR)
        # The old owner knows their links, and could come back by one after being removed.
        Invitation.objects.filter(trip=trip).revoke()
        _announce(trip, to_user, "now owns the trip.")


def add(trip: Trip, user: User, role: str) -> None:
    """For an invitation that is being accepted, under the trip's lock."""
    trip.memberships.create(user=user, role=role)
    _announce(trip, user, f"joined the trip as {with_article(role)}.")


def with_article(role: str) -> str:
    return "an editor" if role == Membership.Role.EDITOR else "a viewer"


def _membership(trip: Trip, user: User) -> Membership:
    membership = trip.memberships.filter(user=user).first()
    if membership is None:
        raise PlanError("That person isn't a member of this trip.")
    return membership


def _end_what_is_under_way(trip: Trip, user: User, actor: User, why: str) -> None:
    """An approved proposal carries on: its outcome is recorded whether or not its traveller is still here."""
    rights_lost.send(Membership, trip=trip, user=user)
    for proposal in Proposal.objects.filter(trip=trip, traveller=user, status__in=Proposal.UNDECIDED):
        audit.move(proposal, Proposal.Status.DECLINED, actor, outcome=f"Withdrawn. {why}")


def _announce(trip: Trip, member: User, news: str) -> None:
    """Every open page draws again for its reader's role, which closes the socket of one who has none."""
    events.publish(trip.pk, events.TRIP_CHANGED)
    notices.post(trip.pk, f"{member.display_name} {news}", about=member)
