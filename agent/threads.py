"""Synchronous work for a running turn, off the event loop and off the thread that sockets share."""

import asyncio
import sys
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import ParamSpec, TypeVar

from channels.db import DatabaseSyncToAsync

P = ParamSpec("P")
T = TypeVar("T")

# Two pools, so that slow searches can't hold up a heartbeat until its lease lapses.
_QUICK = ThreadPoolExecutor(4, "voyager-turn")
_SLOW = ThreadPoolExecutor(16, "voyager-tool")


def favour_the_event_loop() -> None:
    """A thread that is solving keeps the interpreter for a whole slice, and sockets wait behind each one."""
    sys.setswitchinterval(0.001)


async def quickly(work: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
    """For a few queries."""
    return await _on(_QUICK, lambda: work(*args, **kwargs))


async def slowly(work: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
    """For whatever may search or solve."""
    return await _on(_SLOW, lambda: work(*args, **kwargs))


async def _on(pool: ThreadPoolExecutor, work: Callable[[], T]) -> T:
    # A thread can't be cancelled. In a task of its own, the work's broadcasts go out after its caller leaves.
    task = asyncio.ensure_future(DatabaseSyncToAsync(work, thread_sensitive=False, executor=pool)())
    # Work that Stop left behind ends in `LeaseLost`, which asyncio would log as never retrieved.
    task.add_done_callback(lambda done: done.cancelled() or done.exception())
    await asyncio.wait([task])
    return task.result()
