"""How many requests a paid service may get: in a month, from one payer in a day, and in one turn."""

import calendar
import threading
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field, replace
from datetime import date, timedelta

from django.conf import settings
from django.db import transaction
from django.db.models import F, Q, QuerySet
from django.utils import timezone

from providers.models import Usage
from providers.services import SERVICES, Service
from providers.sources.base import QuotaSpent

_EVERYONE = ""
ALERTS = "price alerts"  # the payer whose share is of the month, and not of a day
KEPT_FOR_PEOPLE = 20  # percent of a month: its last requests, which price alerts never take


@dataclass(eq=False)
class Payer:
    """Whoever a search is for. Make one for each turn or request: the cap per turn counts over its life."""

    id: str
    allowance: int | None = None  # for an operator's job: all its requests, in place of a share and a cap
    used: Counter[str] = field(default_factory=Counter, init=False)
    _lock: threading.Lock = field(default_factory=threading.Lock, init=False, repr=False)

    def take(self, service: Service) -> None:
        with self._lock:
            if self.allowance is None and self.used[service.name] >= limit(service, "turn"):
                raise QuotaSpent(
                    f"That is as many {service.label} searches as one message may make. "
                    "Ask again to search for the rest."
                )
            if self.allowance is not None and self.used.total() >= self.allowance:
                raise QuotaSpent("This run has reached its spending limit.")
            self.used[service.name] += 1

    def give_back(self, service: Service) -> None:
        with self._lock:
            self.used[service.name] -= 1


@dataclass(frozen=True)
class _Meter:
    service: str
    payer: str
    since: date
    limit: int
    message: str

    @property
    def identity(self) -> dict[str, object]:
        return {"service": self.service, "payer": self.payer, "since": self.since}

    @property
    def row(self) -> QuerySet[Usage]:
        return Usage.objects.filter(**self.identity)


@dataclass(frozen=True)
class Charge:
    """One request's worth. It remembers its meters, so a refund after midnight goes to the right day."""

    service: Service
    payer: Payer | None = None
    meters: tuple[_Meter, ...] = ()

    def refund(self) -> None:
        for meter in self.meters:
            meter.row.filter(used__gt=0).update(used=F("used") - 1)
        if self.payer:
            self.payer.give_back(self.service)


_payer: ContextVar[Payer | None] = ContextVar("payer", default=None)


@contextmanager
def paid_by(payer: Payer | None) -> Iterator[None]:
    """Charge the block's requests to `payer`, or with None to whoever is paying already."""
    token = _payer.set(payer or _payer.get())
    try:
        yield
    finally:
        _payer.reset(token)


def charge(service: Service) -> Charge:
    """Take one request from every allowance that applies, or from none and raise `QuotaSpent`."""
    if not service.key_setting:
        return Charge(service)
    payer = _payer.get()
    meters = _meters(service, payer)
    with transaction.atomic():
        for meter in meters:
            Usage.objects.bulk_create([Usage(**meter.identity)], ignore_conflicts=True)
            if not meter.row.filter(used__lt=meter.limit).update(used=F("used") + 1):
                raise QuotaSpent(meter.message)
        if payer:
            payer.take(service)
    return Charge(service, payer, meters)


def spent(payer: Payer | None) -> list[str]:
    """A sentence for each service that this payer can't use just now."""
    meters = [meter for service in SERVICES.values() if service.key for meter in _meters(service, payer)]
    if not meters:
        return []
    full = Q.create([Q(**meter.identity, used__gte=meter.limit) for meter in meters], connector=Q.OR)
    reached = set(Usage.objects.filter(full).values_list("service", "payer"))
    sentences: dict[str, str] = {}
    for meter in meters:
        if (meter.service, meter.payer) in reached:
            sentences.setdefault(meter.service, meter.message)
    return list(sentences.values())


def limit(service: Service, period: str) -> int:
    """For "monthly", "daily" or "turn"."""
    return int(getattr(settings, f"VOYAGER_{service.name.upper()}_{period.upper()}_QUOTA"))


def used_this_month(service: Service) -> int:
    return _meters(service, None)[0].row.values_list("used", flat=True).first() or 0


def alerts_share(service: Service) -> int:
    """For the whole month."""
    return limit(service, "monthly") * min(int(settings.VOYAGER_ALERTS_SHARE), 100 - KEPT_FOR_PEOPLE) // 100


def room(service: Service, payer: Payer) -> int:
    """How many more requests the month, and this payer's share, allow just now."""
    meters = _meters(service, payer)
    return min(meter.limit - (meter.row.values_list("used", flat=True).first() or 0) for meter in meters)


def _meters(service: Service, payer: Payer | None) -> tuple[_Meter, ...]:
    today = timezone.now().date()
    first = today.replace(day=1)
    next_month = first + timedelta(days=31)
    message = f"This month's {service.label} searches are used up. They come back on 1 {next_month:%B}."
    month = _Meter(service.name, _EVERYONE, first, limit(service, "monthly"), message)
    if payer and payer.id == ALERTS:
        # The share is released day by day, so that it lasts the month.
        so_far = alerts_share(service) * today.day // calendar.monthrange(today.year, today.month)[1]
        message = f"Price alerts have used their share of {service.label} searches for now."
        return (
            replace(month, limit=month.limit * (100 - KEPT_FOR_PEOPLE) // 100, message=message),
            _Meter(service.name, ALERTS, first, so_far, message),
        )
    if not payer or not payer.id or payer.allowance is not None:
        return (month,)
    message = f"You have used today's share of {service.label} searches. It comes back at midnight UTC."
    return month, _Meter(service.name, payer.id, today, limit(service, "daily"), message)
