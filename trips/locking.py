from collections.abc import Iterator
from contextlib import contextmanager

from django.db import transaction
from django.db.models import QuerySet

from trips import precompiled
from trips.models import Trip


@contextmanager
def locked(trip_id: str | None) -> Iterator[None]:
    """A transaction that holds the trip's row. Taking it before any other row, always, rules out deadlock."""
    with transaction.atomic():
        if trip_id is not None:
            _lock(trip_id)
        yield


@precompiled.select
def _lock(trip_id: str) -> QuerySet[Trip, str]:
    return Trip.objects.select_for_update(no_key=True).filter(pk=trip_id).values_list("pk", flat=True)
