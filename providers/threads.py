"""Waiting on the outside world from several threads, without starving the database."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextvars import copy_context
from typing import TypeVar

from django.db import connection, connections

T = TypeVar("T")

_MOST_AT_ONCE = 8


def side_by_side(calls: Sequence[Callable[[], T]]) -> list[T]:
    """Each call's result, in order. The calls see the caller's context variables."""
    # Other threads would wait for the locks of the transaction that is waiting for them.
    if len(calls) < 2 or connection.in_atomic_block:
        return [call() for call in calls]
    lend_connection()
    with ThreadPoolExecutor(min(len(calls), _MOST_AT_ONCE)) as pool:
        futures = [pool.submit(copy_context().run, _then_close, call) for call in calls]
        return [future.result() for future in futures]


def lend_connection() -> None:
    """Before a long wait, give this thread's connection back to the pool. The next query takes another."""
    if connection.vendor != "sqlite" and not connection.in_atomic_block:
        connection.close()


def _then_close(call: Callable[[], T]) -> T:
    try:
        return call()
    finally:
        connections.close_all()
