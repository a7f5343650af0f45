"""Whether each thing that Voyager depends on is set up, and whether it works."""

import asyncio
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from enum import StrEnum
from functools import partial
from pathlib import Path

import psycopg
import redis
from django.conf import settings
from django.core import mail
from django.db import connection
from django.utils import timezone

from agent import spending
from agent.engines.claude.calls import Call, Failure
from providers import breaker, quota
from providers.services import SERVICES, Service, label_of, without_keys
from providers.sources import registry
from providers.sources.base import SourceError
from trips.exports import fonts
from trips.passengers import vault
from trips.passengers.models import Passenger
from voyager import celery, database
from voyager.serving import deployment

CONNECT_SECONDS = 5
CLAUDE_SECONDS = 60

_ASK_FOR_A_CONTACT = ("wikivoyage", "overpass")
_LOCAL_LABELS = {"sample": "sample data", "starter": "starter sights", "estimate": "estimates"}


class State(StrEnum):
    WORKS = "works"
    SET_UP = "set up"
    OFF = "off"
    FAILED = "FAILED"


@dataclass(frozen=True)
class Diagnosis:
    name: str
    state: State
    detail: str


class _Fault(Exception):
    """Its message is safe to print."""


def examine(*, live: bool) -> Iterator[Diagnosis]:
    """Without `live`, only the database and Redis are contacted."""
    tables = _tried("Database", _database)
    yield tables
    if settings.REDIS_URL:
        yield (broker := _tried("Redis", _redis))
        if settings.VOYAGER_IS_PUBLIC and broker.state is State.WORKS:
            yield _tried("Worker", _worker)
    else:
        yield Diagnosis("Redis", State.OFF, "No REDIS_URL, so the cache and jobs run in the server.")
    if not settings.EMAIL_URL:
        cost = " Travellers can't reset a password." if settings.VOYAGER_IS_PUBLIC else ""
        yield Diagnosis("Email", State.OFF, f"No EMAIL_URL, so emails are saved in the data folder.{cost}")
    else:
        yield _tried("Email", _email) if live else Diagnosis("Email", State.SET_UP, "By EMAIL_URL.")
    yield _public_address()
    yield _fonts()
    if tables.state is State.WORKS:
        yield _tried("Passenger keys", _passenger_keys)
    if not settings.ANTHROPIC_API_KEY:
        yield Diagnosis("Claude", State.OFF, "No ANTHROPIC_API_KEY, so the offline engine plans.")
    elif not spending.allows_claude():
        yield Diagnosis("Claude", State.OFF, "A cost cap is 0, so the offline engine plans.")
    else:
        yield _tried("Claude", _claude) if live else Diagnosis("Claude", State.SET_UP, settings.VOYAGER_MODEL)
    for service in SERVICES.values():
        yield from _service(service, live=live, has_tables=tables.state is State.WORKS)


def sources_by_kind() -> dict[str, str]:
    answers = {}
    for kind in registry.CLASSES:
        sources = registry.sources_of(kind)
        labels = [_LOCAL_LABELS.get(source.name) or label_of(source.name) for source in sources]
        answers[kind] = " and ".join(labels) or "none"
        if any(isinstance(source, registry.SampleStaysForTestToken) for source in sources):
            answers[kind] += ", because the Duffel token is a test token"
    return answers


def _service(service: Service, *, live: bool, has_tables: bool) -> Iterator[Diagnosis]:
    served = [
        kind for kind in registry.CLASSES if service.name in (s.name for s in registry.sources_of(kind))
    ]
    if not served and not service.key:
        yield Diagnosis(service.label, State.OFF, _why_off(service))
    elif not has_tables:
        yield Diagnosis(service.label, State.SET_UP, "Not checked further, for want of the database.")
    elif not live:
        yield Diagnosis(service.label, State.SET_UP, _standing(service) + _advice(service))
    else:
        # A key that no search uses yet is tried too.
        for kind in served or [
            next(kind for kind, names in registry.CLASSES.items() if service.name in names)
        ]:
            name = f"{service.label}, {kind.replace('_', ' ')}" if len(served) > 1 else service.label
            yield _tried(name, partial(_probe, service, kind))


def _advice(service: Service) -> str:
    if service.name in _ASK_FOR_A_CONTACT and not settings.VOYAGER_CONTACT:
        return " Set VOYAGER_CONTACT, or it may limit or refuse this server."
    return ""


def _why_off(service: Service) -> str:
    if service.key_setting:
        return f"No {service.key_setting}."
    return "VOYAGER_OFFLINE is set." if service.is_barred else "No source setting names it."


def _standing(service: Service) -> str:
    if service.key:
        detail = (
            f"{quota.used_this_month(service)} of {quota.limit(service, 'monthly')} requests used this month."
        )
    else:
        detail = "Needs no key."
    health = breaker.health_of(service)
    if health and health.paused_until and health.paused_until > timezone.now():
        detail += f" Paused until {health.paused_until:%H:%M} UTC: {health.problem}"
    return detail


def _tried(name: str, check: Callable[[], str]) -> Diagnosis:
    try:
        return Diagnosis(name, State.WORKS, without_keys(check()))
    except (_Fault, SourceError, Failure, vault.Unreadable) as error:
        return Diagnosis(name, State.FAILED, without_keys(str(error)))
    except Exception as error:
        # Its text may hold an address with a password in it.
        return Diagnosis(
            name, State.FAILED, f"It couldn't be used ({type(error).__name__}). Check its settings."
        )


def _probe(service: Service, kind: str) -> str:
    breaker.reset(service)  # whoever runs this wants to know how it is now
    found = str(registry.source_named(kind, service.name).probe())  # type: ignore[attr-defined]
    return f"{found.removesuffix('.')}.{_advice(service)}"


def _database() -> str:
    if connection.vendor == "postgresql":
        # Directly, because the pool would go on trying for half a minute.
        parameters = connection.get_connection_params()
        parameters.setdefault("connect_timeout", CONNECT_SECONDS)
        psycopg.connect(**parameters).close()
    if database.needs_migrating():
        raise _Fault("Its tables are out of date. Run: voyager migrate")
    return f"{connection.display_name}, with its tables up to date."


def _redis() -> str:
    with redis.Redis.from_url(
        settings.REDIS_URL, socket_connect_timeout=CONNECT_SECONDS, socket_timeout=CONNECT_SECONDS
    ) as client:
        client.ping()
    return "It answers. Periodic jobs need Celery's worker and beat."


def _worker() -> str:
    if not celery.app.control.ping(timeout=CONNECT_SECONDS, limit=1):
        raise _Fault("None answers, so no job is run. Start: celery -A voyager worker")
    return "One answers."


def _public_address() -> Diagnosis:
    name = "Public address"
    if not settings.VOYAGER_IS_PUBLIC and not deployment.fatal_mistake():
        return Diagnosis(name, State.OFF, "None in VOYAGER_SITE_URL, so Voyager is for this machine alone.")
    if mistakes := deployment.mistakes():
        return Diagnosis(name, State.FAILED, " ".join(mistakes))
    sign_up = "open to anyone" if settings.VOYAGER_SIGN_UP == "open" else "by invitation"
    plain = "" if settings.SECURE_SSL_REDIRECT else " Without https, passwords cross the network as typed."
    return Diagnosis(name, State.SET_UP, f"{settings.VOYAGER_SITE_URL}, with sign-up {sign_up}.{plain}")


def _fonts() -> Diagnosis:
    if settings.VOYAGER_FONT_DIR and not Path(settings.VOYAGER_FONT_DIR).expanduser().is_dir():
        return Diagnosis("PDF fonts", State.FAILED, "VOYAGER_FONT_DIR is not a folder.")
    try:
        fonts.require(fonts.SAMPLES)
    except fonts.MissingFont as missing:
        return Diagnosis("PDF fonts", State.SET_UP, str(missing))  # only some trips need them
    return Diagnosis("PDF fonts", State.WORKS, "Latin, Greek, Cyrillic, CJK, Arabic and Thai.")


def _passenger_keys() -> str:
    if not vault.keys() and not Passenger.objects.exists():
        return "One will be made in the data folder when the first passenger is saved."
    if lost := sum(each.details_if_readable is None for each in Passenger.objects.iterator()):
        raise _Fault(f"Passengers that no key opens: {lost}. Put their key back in VOYAGER_PASSENGER_KEYS.")
    return "They open every passenger. `voyager backup` saves them with the database."


def _email() -> str:
    with mail.get_connection():
        return "The mail server accepted a connection. Nothing was sent."


def _claude() -> str:
    from agent.engines.claude import api  # slow to import

    request = {
        "model": settings.VOYAGER_MODEL,
        "max_tokens": 16,
        "messages": [{"role": "user", "content": "Say OK."}],
    }

    async def ask() -> None:
        async with asyncio.timeout(CLAUDE_SECONDS):
            async for _ in api.stream(request, Call(settings.VOYAGER_MODEL), before_search=lambda: None):
                pass

    asyncio.run(ask())
    return f"{settings.VOYAGER_MODEL} answered."
