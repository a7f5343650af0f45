"""Whether an open socket may still see its trip. This is asked before everything that it is sent."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import datetime
from importlib import import_module

from django.conf import settings
from django.contrib.auth import get_user
from django.contrib.sessions.models import Session
from django.db.models import Exists, QuerySet
from django.http import HttpRequest
from django.utils import timezone

from agent.batches import Batched
from trips import precompiled
from trips.access import Access, access_trip
from trips.accounts.models import User
from trips.models import Trip


class SignedOut(Exception):
    pass


@dataclass(frozen=True)
class Grounds:
    """What `admit` went by. If any of it no longer stands, `admit` has to be asked again."""

    session_key: str = field(repr=False)
    user_id: int
    password_hash: str = field(repr=False)
    trip_id: str

    @classmethod
    def of(cls, session_key: str, access: Access) -> "Grounds":
        return cls(session_key, access.user.pk, access.user.password, access.trip.pk)


def admit(session_key: str, trip_id: str, before: Grounds | None) -> Access:
    """From the session as it is now, not as it was when the socket opened."""
    same = before and _signed_in(session_key, before.user_id, before.password_hash, timezone.now())
    return access_trip(same[0] if same else _user_of(session_key), trip_id)


def _user_of(session_key: str) -> User:
    request = HttpRequest()
    request.session = import_module(settings.SESSION_ENGINE).SessionStore(session_key)
    user = get_user(request)
    if not isinstance(user, User):
        raise SignedOut
    return user


@precompiled.select
def _signed_in(session_key: str, user_id: int, password_hash: str, now: datetime) -> QuerySet[User]:
    """A session keeps its user for as long as it keeps its key."""
    session = Session.objects.filter(pk=session_key, expire_date__gt=now)
    return User.objects.filter(Exists(session), pk=user_id, password=password_hash, is_active=True)


@Batched
def still_stand(asked: Sequence[Grounds]) -> list[bool]:
    """Three queries, however many replies are streaming."""
    sessions = Session.objects.filter(
        pk__in={each.session_key for each in asked}, expire_date__gt=timezone.now()
    )
    users = User.objects.filter(pk__in={each.user_id for each in asked}, is_active=True)
    trips = Trip.objects.filter(pk__in={each.trip_id for each in asked})
    keys, hashes = set(sessions.values_list("pk", flat=True)), dict(users.values_list("pk", "password"))
    people = trips.values_list("pk", "owner", "memberships__user")
    seats = {(trip_id, user_id) for trip_id, *user_ids in people for user_id in user_ids}
    return [
        each.session_key in keys
        and hashes.get(each.user_id) == each.password_hash
        and (each.trip_id, each.user_id) in seats
        for each in asked
    ]
