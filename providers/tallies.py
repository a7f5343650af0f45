"""Cache hits and misses. They are counted in memory and written in batches, so that a hit stays quick."""

import threading
import time
from collections import Counter
from typing import Literal

from django.db import transaction
from django.db.models import F
from django.utils import timezone

from providers.models import Tally

Outcome = Literal["hot_hits", "stored_hits", "misses"]

WRITE_EVERY_SECONDS = 60

_lock = threading.Lock()
_pending: Counter[tuple[str, str, Outcome]] = Counter()
_written_at = time.monotonic()


def count(source: str, kind: str, outcome: Outcome) -> None:
    with _lock:
        _pending[source, kind, outcome] += 1
    if outcome == "misses" or time.monotonic() - _written_at > WRITE_EVERY_SECONDS:
        write()


def write() -> None:
    global _written_at
    with _lock:
        counts = sorted(_pending.items())  # in one order, so that two writers can't deadlock
        _pending.clear()
        _written_at = time.monotonic()
    today = timezone.now().date()
    with transaction.atomic():
        for (source, kind, outcome), number in counts:
            identity = {"day": today, "source": source, "kind": kind}
            Tally.objects.bulk_create([Tally(**identity)], ignore_conflicts=True)
            Tally.objects.filter(**identity).update(**{outcome: F(outcome) + number})
