"""Every request to a travel service: past the breaker and the quota, and tried again where that is safe."""

import random
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from datetime import UTC
from email.utils import parsedate_to_datetime
from functools import cache, partial
from http import HTTPStatus
from importlib.metadata import version
from typing import Any, TypeVar

from django.conf import settings
from django.utils import timezone
from django.views.decorators.debug import sensitive_variables

from providers import breaker, quota, threads
from providers.services import SERVICES, Service
from providers.sources.base import SourceError
from providers.transport import Failure, Reply, exchange

__all__ = ["NeverSent", "Reply", "note_setback", "noting_setbacks", "post_once", "request", "together"]

T = TypeVar("T")

LONGEST_WAIT_SECONDS = 3  # a longer Retry-After pauses the source rather than the traveller
BACKOFF_SECONDS = 0.1
UNSTATED_PAUSE_SECONDS = 30

_setbacks: ContextVar[list[str] | None] = ContextVar("setbacks", default=None)


class NeverSent(SourceError):
    """It is certain that the service saw nothing of the request."""


@sensitive_variables()
def request(
    service: str,
    method: str,
    path: str,
    *,
    params: Mapping[str, Any] | None = None,
    headers: Mapping[str, str] | None = None,
    json: Any = None,
    data: Mapping[str, Any] | None = None,
    timeout: float = 15,
    metered: bool = True,
) -> Reply:
    """A 2xx or 4xx reply, or else `SourceError`. `timeout` is for everything, retries included."""
    content = {
        "params": {name: value for name, value in (params or {}).items() if value is not None} or None,
        "headers": {"User-Agent": user_agent(), **(headers or {})},
        "json": json,
        "data": data,
    }
    try:
        reply = _request(SERVICES[service], method.upper(), path, content, timeout, metered)
    except SourceError:
        note_setback(service)
        raise
    if reply.status == HTTPStatus.TOO_MANY_REQUESTS:
        note_setback(service)
    return reply


@sensitive_variables()
def post_once(name: str, path: str, *, headers: Mapping[str, str], json: Any, timeout: float) -> Reply:
    """For a request that spends money: never repeated, outside the quota, and any status is returned.

    After a `SourceError` other than `NeverSent` the service may have acted. A failure pauses nothing, since
    it is often one airline's, and the caller must be able to ask what happened.
    """
    service, deadline = SERVICES[name], time.monotonic() + timeout
    try:
        _require_online(service)
        breaker.admit(service)
    except SourceError as error:
        raise NeverSent(str(error)) from None
    threads.lend_connection()
    headers = {"User-Agent": user_agent(), **headers}
    outcome = exchange(service, "POST", path, deadline, deadline, headers=headers, json=json)
    if isinstance(outcome, Failure):
        raise (SourceError if outcome.sent else NeverSent)(outcome.problem)
    if asked := _asked_pause(outcome):
        breaker.throttled(service, asked)
    return outcome


def together(calls: Sequence[Callable[[], T]]) -> list[T | SourceError]:
    """Make the calls side by side, for the same payer. One that fails leaves its error in its place."""

    def outcome(call: Callable[[], T]) -> T | SourceError:
        try:
            return call()
        except SourceError as error:
            return error

    return threads.side_by_side([partial(outcome, call) for call in calls])


@contextmanager
def noting_setbacks() -> Iterator[list[str]]:
    """Collect the service of each request that fails in the block, even where a source carries on."""
    setbacks: list[str] = []
    token = _setbacks.set(setbacks)
    try:
        yield setbacks
    finally:
        _setbacks.reset(token)


def user_agent() -> str:
    return f"Voyager/{_version()} ({settings.VOYAGER_CONTACT or 'self-hosted travel planner'})"


def _require_online(service: Service) -> None:
    if service.is_barred:
        raise SourceError(f"{service.label} is off, because Voyager is set to work offline.")


def _request(
    service: Service, method: str, path: str, content: dict[str, Any], timeout: float, metered: bool
) -> Reply:
    _require_online(service)
    charge = quota.charge(service) if metered else quota.Charge(service)
    try:
        breaker.admit(service)
        reply = _send(service, method, path, content, timeout)
    except SourceError:
        charge.refund()
        raise
    if reply.status >= HTTPStatus.BAD_REQUEST:
        charge.refund()
    return reply


def _send(service: Service, method: str, path: str, content: dict[str, Any], timeout: float) -> Reply:
    started, deadline = timezone.now(), time.monotonic() + timeout
    answer_by = min(deadline, time.monotonic() + service.longest_silence)
    repeatable = method == "GET" or path in service.reading_posts
    threads.lend_connection()
    for attempt in range(1, service.attempts + 1):
        outcome = exchange(service, method, path, answer_by, deadline, **content)
        wait = _wait_before_retry(outcome, attempt, repeatable)
        if wait is None or attempt == service.attempts or time.monotonic() + wait >= answer_by:
            break
        time.sleep(wait)

    asked = _asked_pause(outcome)
    is_throttled = isinstance(outcome, Reply) and outcome.status == HTTPStatus.TOO_MANY_REQUESTS
    # Free services ban those who carry on. A paid one may mean that the account is spent, and says so itself.
    if asked is None and is_throttled and not service.key_setting:
        asked = UNSTATED_PAUSE_SECONDS
    outcome = _judged(service, outcome)
    if asked:
        breaker.throttled(service, asked)
    elif isinstance(outcome, Failure) and outcome.outage:
        breaker.failed(service, outcome.problem, started=started)
    else:
        breaker.answered(service)
    if isinstance(outcome, Failure):
        raise SourceError(outcome.problem)
    return outcome


def _judged(service: Service, outcome: Reply | Failure) -> Reply | Failure:
    if isinstance(outcome, Reply) and outcome.status >= HTTPStatus.INTERNAL_SERVER_ERROR:
        return Failure(f"{service.label} is having trouble (error {outcome.status}).")
    if isinstance(outcome, Reply) and HTTPStatus.MULTIPLE_CHOICES <= outcome.status < HTTPStatus.BAD_REQUEST:
        return Failure(f"{service.label} answered with a redirect, which Voyager doesn't follow.")
    return outcome


def _wait_before_retry(outcome: Reply | Failure, attempt: int, repeatable: bool) -> float | None:
    """In seconds, or None if the request is not to be sent again."""
    backoff = BACKOFF_SECONDS * attempt * random.uniform(1, 1.5)
    if isinstance(outcome, Failure):
        return backoff if repeatable and outcome.passing else None
    asked = _asked_pause(outcome)
    if asked is not None and asked > LONGEST_WAIT_SECONDS:
        return None
    if outcome.status == HTTPStatus.TOO_MANY_REQUESTS:  # nothing was done, so any request can be repeated
        return None if asked is None else max(asked, backoff)
    passing = outcome.status >= HTTPStatus.INTERNAL_SERVER_ERROR
    return max(asked or 0, backoff) if repeatable and passing else None


def _asked_pause(outcome: Reply | Failure) -> float | None:
    """The seconds for which a service asked to be left alone, if it did."""
    if isinstance(outcome, Failure):
        return None
    if outcome.status == HTTPStatus.TOO_MANY_REQUESTS:
        value = outcome.headers.get("Retry-After") or outcome.headers.get("ratelimit-reset", "")
    elif outcome.status == HTTPStatus.SERVICE_UNAVAILABLE:
        value = outcome.headers.get("Retry-After", "")
    else:
        return None
    if value.replace(".", "", 1).isdecimal():
        return float(value)
    try:
        moment = parsedate_to_datetime(value)
    except (ValueError, OverflowError):
        return None
    return max((moment.replace(tzinfo=moment.tzinfo or UTC) - timezone.now()).total_seconds(), 0)


def note_setback(service: str) -> None:
    """A source calls this too, for a failure that only the body of a reply shows."""
    if (setbacks := _setbacks.get()) is not None:
        setbacks.append(service)


@cache
def _version() -> str:
    return version("voyager")
