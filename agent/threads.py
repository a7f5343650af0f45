"""Synchronous work for turns and sockets, off the event loop.

Threads share one interpreter, so more of them at once get no more done, and the event loop waits behind each.
Work therefore queues for a place, and a busy process is slow to answer but still quick to listen.
"""

import asyncio
import sys
import threading
from collections.abc import AsyncIterator, Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractAsyncContextManager, asynccontextmanager, contextmanager, nullcontext
from functools import lru_cache, partial
from time import monotonic
from typing import ParamSpec, TypeVar

from channels.db import DatabaseSyncToAsync
from django.db import connection

P = ParamSpec("P")
T = TypeVar("T")

PLACES = 2
PLACE_SECONDS = 0.1  # work that takes longer is waiting or solving, and goes on without holding up the queue
GIVE_WAY_SECONDS = 0.25  # at most, so that a flood of frames can't stop every turn
FOLLOW_UP_SECONDS = 0.02  # after awaited work, for its answer to go out or its drawing to begin

# Apart, so that slow searches can't hold up a heartbeat until its lease lapses.
_URGENT = ThreadPoolExecutor(8, "voyager-urgent")
_QUICK = ThreadPoolExecutor(4, "voyager-turn")
_SLOW = ThreadPoolExecutor(16, "voyager-tool")
_PAGES = ThreadPoolExecutor(16, "voyager-page")


def favour_the_event_loop() -> None:
    """A thread that is solving keeps the interpreter for a whole slice, and sockets wait behind each one."""
    sys.setswitchinterval(0.001)


async def urgently(work: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
    """For a few queries that mustn't queue."""
    return await _on(_URGENT, partial(work, *args, **kwargs), nullcontext())


async def quickly(work: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
    """For a few queries."""
    return await _in_the_queue(_QUICK, partial(work, *args, **kwargs))


async def slowly(work: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
    """For whatever may search or solve."""
    return await _in_the_queue(_SLOW, partial(work, *args, **kwargs))


async def for_page(work: Callable[[], T], *, awaited: bool = False) -> T:
    """For a socket, whose drawing may wait for a place's details. What a person awaits goes first."""
    return await (_on(_PAGES, work, _queues().awaited()) if awaited else _in_the_queue(_PAGES, work))


def on_the_loop() -> AbstractAsyncContextManager[None]:
    """For a little work that many tasks have at once. Sockets are heard between one and the next."""
    return _queues().in_turn()


async def _in_the_queue(pool: ThreadPoolExecutor, work: Callable[[], T]) -> T:
    queues = _queues()
    return await _on(pool, partial(_giving_way, work, queues.all_served), queues.general())


def _giving_way(work: Callable[[], T], all_served: threading.Event) -> T:
    """Work that has begun pauses too, at its next query, unless a transaction may be holding locks."""
    patience = GIVE_WAY_SECONDS

    def query(execute: Callable[..., object], *arguments: object) -> object:
        nonlocal patience
        if patience > 0 and not (all_served.is_set() or connection.in_atomic_block):
            began = monotonic()
            all_served.wait(patience)
            patience -= monotonic() - began
        return execute(*arguments)

    with connection.execute_wrapper(query):
        return work()


async def _on(pool: ThreadPoolExecutor, work: Callable[[], T], place: AbstractAsyncContextManager[None]) -> T:
    async def run() -> T:
        async with place:
            done: T = await DatabaseSyncToAsync(work, thread_sensitive=False, executor=pool)()
            return done

    # A thread can't be cancelled. In a task of its own, the work's broadcasts go out after its caller leaves.
    task = asyncio.create_task(run())
    # Work that Stop left behind ends in `LeaseLost`, which asyncio would log as never retrieved.
    task.add_done_callback(lambda done: done.cancelled() or done.exception())
    await asyncio.wait([task])
    return task.result()


class _Queues:
    def __init__(self) -> None:
        self._general, self._awaited = asyncio.Semaphore(PLACES), asyncio.Semaphore(PLACES)
        self._loop = asyncio.Lock()
        self._people_waiting = 0
        self.all_served = threading.Event()
        self.all_served.set()

    @asynccontextmanager
    async def general(self) -> AsyncIterator[None]:
        await self._general.acquire()
        await self._give_way(monotonic() + GIVE_WAY_SECONDS)
        with _holding(self._general):
            yield

    @asynccontextmanager
    async def in_turn(self) -> AsyncIterator[None]:
        until = monotonic() + GIVE_WAY_SECONDS
        async with self._loop:
            await asyncio.sleep(0)
            await self._give_way(until)
            yield

    @asynccontextmanager
    async def awaited(self) -> AsyncIterator[None]:
        self._people_waiting += 1
        self.all_served.clear()
        try:
            await self._awaited.acquire()
            with _holding(self._awaited):
                yield
        finally:
            asyncio.get_running_loop().call_later(FOLLOW_UP_SECONDS, self._one_served)

    async def _give_way(self, until: float) -> None:
        while self._people_waiting and monotonic() < until:
            await asyncio.sleep(0.01)

    def _one_served(self) -> None:
        self._people_waiting -= 1
        if not self._people_waiting:
            self.all_served.set()


@contextmanager
def _holding(place: asyncio.Semaphore) -> Iterator[None]:
    def leave() -> None:
        if not overdue.cancelled():
            overdue.cancel()
            place.release()

    overdue = asyncio.get_running_loop().call_later(PLACE_SECONDS, leave)
    try:
        yield
    finally:
        leave()


@lru_cache(maxsize=4)
def _queues_on(loop: asyncio.AbstractEventLoop) -> _Queues:
    return _Queues()


def _queues() -> _Queues:
    return _queues_on(asyncio.get_running_loop())
