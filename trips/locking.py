from collections.abc import Iterator
from contextlib import contextmanager

from django.db import transaction

from trips.models import Trip


@contextmanager
def locked(trip_id: str | None) -> Iterator[None]:
    """A transaction that holds the trip's row. Taking it before any other row, always, rules out deadlock."""
    with transaction.atomic():
        Trip.objects.select_for_update(no_key=True).filter(pk=trip_id).exists()
        yield
