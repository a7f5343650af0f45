"""Synchronous work for turns and sockets, off the event loop.

Threads share one interpreter, so more of them at once get no more done, and the event loop waits behind each.
Work therefore queues for a place, and a busy process is slow to answer but still quick to listen.
"""

import asyncio
import ctypes
import platform
import sys
from collections.abc import AsyncIterator, Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager, nullcontext
from functools import lru_cache, partial
from typing import ParamSpec, TypeVar

from channels.db import DatabaseSyncToAsync

P = ParamSpec("P")
T = TypeVar("T")

PLACES = 2
PLACE_SECONDS = 0.1  # work that takes longer is waiting or solving, and goes on without holding up the queue
_M_ARENA_MAX = -8  # from glibc's malloc.h

# Apart, so that slow searches can't hold up a heartbeat until its lease lapses.
_URGENT = ThreadPoolExecutor(8, "voyager-urgent")
_QUICK = ThreadPoolExecutor(4, "voyager-turn")
_SLOW = ThreadPoolExecutor(16, "voyager-tool")
_PAGES = ThreadPoolExecutor(16, "voyager-page")


def favour_the_event_loop() -> None:
    """A thread that is solving keeps the interpreter for a whole slice, and sockets wait behind each one."""
    sys.setswitchinterval(0.001)


def share_one_heap() -> None:
    """With glibc, threads get heaps of their own, and what one has freed is of no use to another."""
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).mallopt(_M_ARENA_MAX, 1)


async def urgently(work: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
    """For a few queries that mustn't queue."""
    return await _on(_URGENT, partial(work, *args, **kwargs), queue=None)


async def quickly(work: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
    """For a few queries."""
    return await _on(_QUICK, partial(work, *args, **kwargs))


async def slowly(work: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
    """For whatever may search or solve."""
    return await _on(_SLOW, partial(work, *args, **kwargs))


async def for_page(work: Callable[[], T], *, awaited: bool = False) -> T:
    """For a socket, whose drawing may wait for a place's details. What a person awaits has its own queue."""
    return await _on(_PAGES, work, queue="awaited" if awaited else "general")


async def _on(pool: ThreadPoolExecutor, work: Callable[[], T], *, queue: str | None = "general") -> T:
    async def run() -> T:
        async with _place(queue) if queue else nullcontext():
            done: T = await DatabaseSyncToAsync(work, thread_sensitive=False, executor=pool)()
            return done

    # A thread can't be cancelled. In a task of its own, the work's broadcasts go out after its caller leaves.
    task = asyncio.create_task(run())
    # Work that Stop left behind ends in `LeaseLost`, which asyncio would log as never retrieved.
    task.add_done_callback(lambda done: done.cancelled() or done.exception())
    await asyncio.wait([task])
    return task.result()


@asynccontextmanager
async def _place(queue: str) -> AsyncIterator[None]:
    loop = asyncio.get_running_loop()
    places = _places(loop, queue)
    await places.acquire()

    def leave() -> None:
        if not overdue.cancelled():
            overdue.cancel()
            places.release()

    overdue = loop.call_later(PLACE_SECONDS, leave)
    try:
        yield
    finally:
        leave()


@lru_cache(maxsize=8)
def _places(loop: asyncio.AbstractEventLoop, queue: str) -> asyncio.Semaphore:
    return asyncio.Semaphore(PLACES)
