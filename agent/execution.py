"""One attempt at a turn: the loop and, beside it, the heartbeat, the deadline and the streamed text."""

import asyncio
import logging
import math
from collections.abc import Callable, Sequence
from contextlib import aclosing
from dataclasses import dataclass
from functools import partial
from time import monotonic

from django.conf import settings
from django.db import Error as DatabaseError
from django.db import OperationalError
from django.http import Http404

from agent import observing, tools
from agent.engines.base import Asked, Engine, EngineError, ToolReply, TurnContext
from agent.engines.claude import ClaudeEngine
from agent.engines.claude.history import History
from agent.engines.offline.engine import OfflineEngine
from agent.faults import log_fault
from agent.lease import Lease, LeaseLost
from agent.loop import Event, Said, ToolFinished, ToolStarted, converse
from agent.models import Turn
from agent.specialists.team import Team
from agent.storable import storable_text
from agent.threads import quickly, urgently
from agent.tools.runner import Runner
from trips import events
from trips.access import access_trip

logger = logging.getLogger(__name__)

TEXT_SECONDS = 0.15
CANCEL_AGAIN_SECONDS = 2
HEARTBEAT_SECONDS = 1.0
TURNS_AT_FULL_PACE, MOST_SLOWING = 12, 4
OUTAGE_SECONDS = 60  # that an ending waits for the database


@dataclass(frozen=True)
class Ending:
    status: Turn.Status
    notice: str = ""


DONE = Ending(Turn.Status.DONE)
STOPPED = Ending(Turn.Status.STOPPED, "Stopped. Any changes made so far are kept.")
INTERRUPTED = Ending(
    Turn.Status.INTERRUPTED, "This answer was interrupted. Any changes made so far are kept."
)
TIMED_OUT = Ending(
    Turn.Status.FAILED, "This took too long and was stopped. Any changes made so far are kept."
)
BROKEN = Ending(Turn.Status.FAILED, "Something went wrong in Voyager. Any changes made so far are kept.")

_halts: dict[Lease, Callable[[], object]] = {}


def halt(lease: Lease) -> None:
    """From any thread: if the turn runs in this process, don't leave it until the next heartbeat."""
    if wake := _halts.get(lease):
        wake()


async def _cancel(tasks: Sequence[asyncio.Task[Ending]]) -> None:
    """Again and again, since a client library that is just finishing a call can swallow a cancellation."""
    while running := [task for task in tasks if not task.done()]:
        for task in running:
            task.cancel()
        await asyncio.wait(running, timeout=CANCEL_AGAIN_SECONDS)
    await asyncio.gather(*tasks, return_exceptions=True)


def _slowing() -> int:
    """A crowded process sends and saves words less often, which leaves it time to end its turns."""
    return min(MOST_SLOWING, math.ceil(len(_halts) / TURNS_AT_FULL_PACE)) or 1


async def _next_tick(seconds: float) -> None:
    """All turns wake together, so their words share a trip to Redis and a check of who may read them."""
    await asyncio.sleep(seconds - monotonic() % seconds)


class Execution:
    def __init__(self, turn: Turn, on_event: Callable[[Event], None] | None = None) -> None:
        self._turn = turn
        self._lease = Lease.of(turn)
        self._on_event = on_event or (lambda event: None)
        self._reply = self._saved = ""
        self._sent: str | None = ""
        self._asked = False
        self._heard: list[ToolReply] = []
        self._saving = asyncio.Lock()
        self._ending = INTERRUPTED  # stands if the server shuts down

    async def run(self) -> None:
        with observing.turn(self._turn) as observed:
            try:
                await self._race()
            finally:
                observed.outcome = self._ending.status
                await self._end(self._ending)

    async def _race(self) -> None:
        loop, halted = asyncio.get_running_loop(), asyncio.Event()
        _halts[self._lease] = lambda: loop.call_soon_threadsafe(halted.set)
        # Whichever ends first ends the turn.
        jobs = self._converse(), self._stream(), self._keep_alive(), self._until(halted)
        tasks = [asyncio.create_task(job) for job in jobs]
        try:
            done, _ = await asyncio.wait(
                tasks, timeout=settings.VOYAGER_TURN_SECONDS, return_when=asyncio.FIRST_COMPLETED
            )
            self._ending = next((self._ending_of(task) for task in tasks if task in done), TIMED_OUT)
        finally:
            del _halts[self._lease]
            await _cancel(tasks)

    async def _converse(self) -> Ending:
        context = await quickly(self._context)
        team = Team(context, self._lease, self._turn.engine, self._heard, self._on_event)
        runner = Runner(tools.available(), context, self._lease, self._on_event, consult=team.consult)
        steps = converse(self._engine(context), runner, max_calls=settings.VOYAGER_MAX_TOOL_CALLS)
        async with aclosing(steps):
            async for event in steps:
                if isinstance(event, Said):
                    self._reply = storable_text(event.reply)
                elif isinstance(event, Asked):
                    self._asked = True
                elif isinstance(event, ToolFinished):
                    self._heard.append(event.reply)
                elif isinstance(event, ToolStarted) and self._reply != self._saved:
                    # Pages are about to redraw the turn from the database.
                    await self._heartbeat()
                self._on_event(event)
        return DONE

    def _context(self) -> TurnContext:
        self._lease.renew()
        turn = self._turn
        return TurnContext(turn.pk, access_trip(turn.author, turn.trip_id), turn.message, turn.as_of)

    def _engine(self, context: TurnContext) -> Engine:
        if self._turn.engine == Turn.Engine.CLAUDE:
            history = partial(History, context, self._lease, tools.available())
            return ClaudeEngine(context, self._lease, history, self._on_event)
        return OfflineEngine(context)

    async def _stream(self) -> Ending:
        while True:
            await _next_tick(TEXT_SECONDS * _slowing())
            if self._reply != self._sent:
                self._sent = self._reply
                message = {"type": "turn.text", "turn_id": self._turn.pk, "text": self._sent}
                await events.broadcast(self._turn.trip_id, message)

    async def _keep_alive(self) -> Ending:
        while True:
            await asyncio.sleep(HEARTBEAT_SECONDS * _slowing())
            has_grown = self._reply != self._saved
            await self._heartbeat()
            if has_grown:
                self._sent = None  # A page that loaded since the last save is behind.

    async def _heartbeat(self) -> None:
        async with self._saving:
            reply = self._reply
            try:
                await urgently(self._lease.renew, reply=reply)
            except DatabaseError as error:
                log_fault(logger, f"A heartbeat of turn {self._turn.pk}", error)
            else:
                self._saved = reply

    @staticmethod
    async def _until(halted: asyncio.Event) -> Ending:
        await halted.wait()
        return STOPPED

    def _ending_of(self, task: asyncio.Task[Ending]) -> Ending:
        try:
            return task.result()
        except (LeaseLost, Http404):
            return STOPPED
        except EngineError as error:
            return Ending(Turn.Status.FAILED, str(error))
        except Exception as error:
            log_fault(logger, f"Turn {self._turn.pk}", error)
            return INTERRUPTED if isinstance(error, OperationalError) else BROKEN

    async def _end(self, ending: Ending) -> None:
        end = partial(
            self._lease.end,
            ending.status,
            reply=self._reply,
            heard=self._heard,
            notice=ending.notice,
            asked=self._asked and ending is DONE,
        )
        deadline = monotonic() + OUTAGE_SECONDS
        while True:
            try:
                return await quickly(end)
            except DatabaseError as error:
                if not isinstance(error, OperationalError) or monotonic() > deadline:
                    # The lease will lapse, and the turn then shows as interrupted.
                    return log_fault(logger, f"The end of turn {self._turn.pk}", error)
            await asyncio.sleep(HEARTBEAT_SECONDS)
