"""The only way to load a trip for a person."""

from dataclasses import dataclass
from enum import IntEnum

from django.core.exceptions import PermissionDenied
from django.db.models import QuerySet
from django.http import Http404

from trips.accounts.models import User
from trips.models import Trip
from trips.searches import payer_for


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
    return Trip.objects.filter(owner=user).order_by("-updated_at")


def access_trip(user: User, trip_id: str, role: Role = Role.VIEWER) -> Access:
    """A stranger gets 404, and so can't tell that the trip exists; too weak a role gets 403."""
    trip = trips_of(user).filter(pk=trip_id).first() if user.is_active else None
    if trip is None:
        raise Http404("No such trip.")
    trip.payer, trip.opened_by = payer_for(user.pk), user.pk
    access = Access(trip, user, Role.OWNER)
    access.require(role)
    return access
