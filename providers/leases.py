"""One search at a time for each key, across threads and processes. The others wait and share its outcome."""

import logging
import secrets
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import contextmanager
from datetime import timedelta
from typing import Any, TypeVar

from django.db import DatabaseError, connection, connections
from django.utils import timezone

from providers import threads
from providers.models import Lease

T = TypeVar("T")

TERM = timedelta(seconds=6)  # so a holder that dies delays the others by no more than this
POLL_SECONDS = 0.05

logger = logging.getLogger(__name__)

_running: dict[str, Future[Any]] = {}


def among_threads(key: str, work: Callable[[], T]) -> tuple[T, bool]:
    """The outcome of `work`, and whether it was another thread's."""
    mine: Future[T] = Future()
    running = _running.setdefault(key, mine)
    if running is not mine:
        threads.lend_connection()
        return running.result(), True
    try:
        mine.set_result(work())
    except BaseException as error:
        mine.set_exception(error)
    finally:
        del _running[key]
    return mine.result(), False


def among_processes(key: str, work: Callable[[], T], finished: Callable[[], T | None]) -> T:
    """The outcome of `work`, or of another process's as soon as `finished` finds it."""
    if connection.in_atomic_block:  # nobody else would see the lease
        return work()
    holder = secrets.token_hex(16)
    while not _acquire(key, holder):
        threads.lend_connection()
        time.sleep(POLL_SECONDS)
        if outcome := finished():
            return outcome
    with _held(key, holder):
        return finished() or work()


def _acquire(key: str, holder: str) -> bool:
    now = timezone.now()
    lease = Lease.objects.filter(key=key)
    if lease.filter(expires_at__gt=now).exists():
        return False
    Lease.objects.bulk_create([Lease(key=key, expires_at=now)], ignore_conflicts=True)
    return bool(lease.filter(expires_at__lte=now).update(holder=holder, expires_at=timezone.now() + TERM))


@contextmanager
def _held(key: str, holder: str) -> Iterator[None]:
    lease = Lease.objects.filter(key=key, holder=holder)
    released = threading.Event()

    def renew() -> None:
        while not released.wait(TERM.total_seconds() / 4):
            try:
                lease.update(expires_at=timezone.now() + TERM)
            except DatabaseError:
                logger.warning("A search's lease couldn't be renewed, so the search may be made twice.")
            finally:
                connections.close_all()

    threading.Thread(target=renew, daemon=True).start()
    try:
        yield
    finally:
        released.set()
        lease.delete()
