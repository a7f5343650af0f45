"""Deleting what the gateway no longer needs."""

from datetime import timedelta
from typing import Any

from django.db.models import Q, QuerySet
from django.utils import timezone

from providers.models import Lease, Search, Tally, Usage
from providers.quota import ALERTS

GRACE = timedelta(days=1)  # for a turn that is still using a search, and an admin who is looking into one
PAYERS_KEPT = timedelta(days=7)
TALLIES_KEPT = timedelta(days=90)
BATCH = 500  # so that SQLite's one write lock is never held for long


def prune(in_use: QuerySet[Any, Any]) -> None:
    """`in_use` selects the ids of the searches to keep, however old."""
    now = timezone.now()
    over = Q(fresh_until__lt=now - GRACE) | Q(fresh_until=None, fetched_at__lt=now - GRACE)
    unused = Search.objects.filter(over).exclude(pk__in=in_use)
    while batch := list(unused.values_list("pk", flat=True)[:BATCH]):
        unused.filter(pk__in=batch).only("pk").delete()
    Lease.objects.filter(expires_at__lt=now - GRACE).delete()
    Usage.objects.exclude(payer__in=("", ALERTS)).filter(since__lt=now.date() - PAYERS_KEPT).delete()
    Tally.objects.filter(day__lt=now.date() - TALLIES_KEPT).delete()
