"""Leaves a failing service alone for a while. It lives in the database, so every process knows at once."""

import hashlib
import math
from datetime import datetime, timedelta

from django.db.models import F, QuerySet
from django.utils import timezone

from providers.models import Health
from providers.services import Service
from providers.sources.base import SourceError

FIRST_PAUSE = timedelta(seconds=30)
LONGEST_PAUSE = timedelta(minutes=5)
LONGEST_ASKED_PAUSE = timedelta(hours=1)


def admit(service: Service) -> None:
    """Raise `SourceError` during a pause. After one, all may try: a draft's searches go side by side."""
    health, now = health_of(service), timezone.now()
    if not health or not health.paused_until or health.paused_until <= now:
        return
    minutes = math.ceil((health.paused_until - now) / timedelta(minutes=1))
    wait = f"{minutes} minutes" if minutes > 1 else "a minute"
    raise SourceError(f"{health.problem} Try again in {wait}.")


def answered(service: Service) -> None:
    now = timezone.now()
    # A slow reply to an earlier request doesn't lift a pause that the service asked for.
    row = _ensured(service).exclude(throttled=True, paused_until__gt=now)
    row.update(answered_at=now, failures=0, paused_until=None, throttled=False)


def failed(service: Service, problem: str, *, started: datetime) -> None:
    now = timezone.now()
    health = _ensured(service).get()
    _row(service).update(failed_at=now, problem=problem)
    # An answer since this request began shows that the service is up; requests that fail together count once.
    if any(moment and moment > started for moment in (health.answered_at, health.failed_at)):
        return
    pause = min(FIRST_PAUSE * 2 ** min(health.failures, 10), LONGEST_PAUSE)
    unpaused = _row(service).exclude(paused_until__gt=now)
    unpaused.update(failures=F("failures") + 1, paused_until=now + pause, throttled=False)


def throttled(service: Service, seconds: float) -> None:
    now = timezone.now()
    _ensured(service).update(
        failed_at=now,
        problem=f"{service.label} has asked for a pause.",
        paused_until=now + timedelta(seconds=min(seconds, LONGEST_ASKED_PAUSE.total_seconds())),
        throttled=True,
    )


def reset(service: Service) -> None:
    _row(service).update(failures=0, paused_until=None, throttled=False)


def health_of(service: Service) -> Health | None:
    return _row(service).first()


def _identity(service: Service) -> dict[str, str]:
    # A corrected base URL starts afresh. It is hashed because a proxy's may hold a password.
    return {"service": service.name, "address": hashlib.sha256(service.base_url.encode()).hexdigest()}


def _row(service: Service) -> QuerySet[Health]:
    return Health.objects.filter(**_identity(service))


def _ensured(service: Service) -> QuerySet[Health]:
    Health.objects.bulk_create([Health(**_identity(service))], ignore_conflicts=True)
    return _row(service)
