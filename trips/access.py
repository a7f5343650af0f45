"""The only way to load a trip for a person or a link."""

from dataclasses import dataclass
from enum import IntEnum
from typing import Any

from django.core.exceptions import PermissionDenied
from django.db.models import Exists, OuterRef, Q, QuerySet, Subquery, TextField
from django.db.models.functions import Cast
from django.http import Http404

from trips import precompiled
from trips.accounts.models import User
from trips.models import Trip
from trips.planning.plan import Plan
from trips.searches import payer_for
from trips.sharing.models import Membership


class Role(IntEnum):
    VIEWER = 1
    EDITOR = 2
    OWNER = 3


@dataclass(frozen=True)
class Access:
    """Proof that this person may see this trip, as the trip was when it was loaded."""

    trip: Trip
    user: User
    role: Role
    is_shared: bool = False  # anyone else is on it

    @property
    def can_edit(self) -> bool:
        return self.role >= Role.EDITOR

    def require(self, role: Role) -> None:
        if self.role < role:
            raise PermissionDenied("You can't make that change to this trip.")

    def refreshed(self) -> "Access":
        access = access_trip(self.user, self.trip.pk)
        access.trip.payer = self.trip.payer or access.trip.payer
        return access


def trips_of(user: User) -> QuerySet[Trip]:
    joined = Membership.objects.filter(user=user).values("trip")
    return Trip.objects.filter(Q(owner=user) | Q(pk__in=joined)).order_by("-updated_at")


def people_on(trip: Trip) -> list[User]:
    """Its owner, then its members as they joined."""
    return [trip.owner, *(member.user for member in trip.memberships.select_related("user"))]


def access_trip(user: User, trip_id: str, role: Role = Role.VIEWER) -> Access:
    """A stranger gets 404, and so can't tell that the trip exists; too weak a role gets 403."""
    trip = next(iter(_trip_for(trip_id, user.pk)), None) if user.is_active else None
    if trip is None or not (trip.owner_id == user.pk or trip.joined_as):
        raise Http404("No such trip.")
    trip.payer, trip.opened_by = payer_for(user.pk), user.pk
    held = Role.OWNER if trip.owner_id == user.pk else Role[trip.joined_as.upper()]
    access = Access(trip, user, held, trip.is_shared)
    access.require(role)
    return access


@precompiled.select
def _trip_for(trip_id: str, user_id: int) -> QuerySet[Any]:
    members = Membership.objects.filter(trip=OuterRef("pk"))
    trips = Trip.objects.filter(pk=trip_id).defer("document")
    return trips.annotate(
        document_text=Cast("document", TextField()),
        is_shared=Exists(members),
        joined_as=Subquery(members.filter(user=user_id).values("role")[:1]),
    )


def plan_by_public_link(token: str) -> Plan:
    """The stored plan alone, so that a link leads to no person, no other table and no paid source."""
    trip = Trip.objects.filter(public_link__token=token, owner__is_active=True).first()
    if trip is None:
        raise Http404("No such link.")
    return trip.stored_plan
