"""Deleting the rows that are only a record, once they are old. See docs/deploying/logs.md."""

import logging
import time
from collections.abc import Iterator
from datetime import datetime, timedelta
from typing import Any

from django.conf import settings
from django.contrib.admin.models import LogEntry
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils import timezone

from agent.models import Correction, EpochMessage, ModelCall, ToolCall, Turn
from agent.privacy.purging import MEMORY_TOOLS
from providers.models import Lease, Search, Tally, Usage
from providers.quota import ALERTS
from trips.accounts.models import SignUpInvitation
from trips.models import Listing

logger = logging.getLogger(__name__)

GRACE = timedelta(days=1)  # for a turn that is still using a search, and an admin who is looking into one
PAYERS_KEPT = timedelta(days=7)
BATCH = 500
PAUSE_SECONDS = 0.02  # SQLite has no queue for its one write lock, so those who wait need a gap


def prune() -> None:
    for rows in _expired(timezone.now()):
        if deleted := _delete_in_batches(rows):
            logger.info("Pruned", extra={"fields": {"table": rows.model._meta.db_table, "rows": deleted}})


def _expired(now: datetime) -> Iterator[QuerySet[Any]]:
    cutoff = now - timedelta(days=settings.VOYAGER_LOG_DAYS)
    # A retry counts what its earlier attempts spent and did.
    later = Turn.objects.filter(trip=OuterRef("trip"), pk__gt=OuterRef("pk"))
    retriable = Exists(Turn.objects.filter(~Exists(later), ~Q(status=Turn.Status.DONE), pk=OuterRef("turn")))
    yield ModelCall.objects.filter(~retriable, created_at__lt=cutoff)
    yield ToolCall.objects.filter(~retriable, ~_needed_by_its_conversation(), created_at__lt=cutoff)
    yield Correction.objects.filter(created_at__lt=cutoff)
    yield LogEntry.objects.filter(action_time__lt=cutoff)
    yield Tally.objects.filter(day__lt=cutoff.date())

    stale = Q(fresh_until__lt=now - GRACE) | Q(fresh_until=None, fetched_at__lt=now - GRACE)
    yield Search.objects.filter(stale, ~Exists(Listing.objects.filter(search=OuterRef("pk"))))
    yield Lease.objects.filter(expires_at__lt=now - GRACE)
    yield SignUpInvitation.objects.filter(expires_at__lt=now - GRACE)
    yield Usage.objects.exclude(payer__in=("", ALERTS)).filter(since__lt=now.date() - PAYERS_KEPT)


def _needed_by_its_conversation() -> Q:
    with_cards = ToolCall.objects.exclude(cards=[])
    later = EpochMessage.objects.filter(epoch=OuterRef("epoch"), position__gt=OuterRef("position"))
    # Claude's next turn opens by answering these requests from the log.
    unanswered = EpochMessage.objects.filter(
        ~Exists(later), turn=OuterRef("turn"), role="assistant", content__contains='"tool_use"'
    )
    return (
        ~Q(cards=[])
        | Q(Exists(with_cards.filter(parent=OuterRef("pk"))))
        | Q(Exists(with_cards.filter(parent__parent=OuterRef("pk"))))
        | Q(name__in=MEMORY_TOOLS)  # they keep what was forgotten out of a new history
        | Q(Exists(unanswered))
    )


def _delete_in_batches(rows: QuerySet[Any]) -> int:
    """Each is a transaction of its own, and starts where the last ended, so kept rows are read once."""
    deleted, rest = 0, rows
    while batch := list(rest.order_by("pk").values_list("pk", flat=True)[:BATCH]):
        _, by_model = rows.filter(pk__in=batch).only("pk").delete()
        deleted += by_model.get(rows.model._meta.label, 0)
        rest = rows.filter(pk__gt=batch[-1])
        time.sleep(PAUSE_SECONDS)
    return deleted
