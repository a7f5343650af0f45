"""Consulting the specialists of one turn. Each is a coroutine, and holds a thread only while a tool runs."""

import asyncio
import logging
from collections.abc import Callable
from contextlib import aclosing
from functools import partial

from django.conf import settings
from django.http import Http404

from agent.engines.base import Engine, EngineError, ToolReply, TurnContext
from agent.engines.claude import ClaudeEngine
from agent.faults import log_fault
from agent.lease import Lease, LeaseLost
from agent.loop import Event, Said, Searched, ToolFinished, ToolStarted, converse
from agent.models import ToolCall, Turn
from agent.specialists.by_rule import RuleEngine
from agent.specialists.checking import checked
from agent.specialists.roles import ROLES, Role
from agent.specialists.scratch import Scratch
from agent.threads import slowly
from agent.tools.base import Findings
from agent.tools.delegating import Delegate
from agent.tools.runner import Runner
from trips.planning.plan import Specialist

logger = logging.getLogger(__name__)

SHARE_OF_THE_TURN = 2 / 3  # of its time, so that one that hangs leaves enough for an answer


class Team:
    def __init__(
        self,
        context: TurnContext,
        lease: Lease,
        engine: str,
        heard: list[ToolReply],
        on_event: Callable[[Event], None],
    ) -> None:
        """What the specialists' tools return is added to `heard`, for the guardrail."""
        self._context, self._lease, self._engine_name = context, lease, engine
        self._heard, self._on_event = heard, on_event

    async def consult(self, job: Delegate, step: ToolCall) -> Findings:
        """Whatever goes wrong is an `EngineError`, but for the end of the turn itself."""
        try:
            async with asyncio.timeout(settings.VOYAGER_TURN_SECONDS * SHARE_OF_THE_TURN):
                said, own = await self._converse(ROLES[Specialist(job.specialist)], job.task, step)
            return await slowly(checked, said, step, own, tuple(self._heard))
        except (EngineError, LeaseLost, Http404):
            raise
        except TimeoutError:
            raise EngineError("It took too long.") from None
        except Exception as error:
            log_fault(logger, f"The {job.specialist} in turn {self._lease.turn_id}", error)
            raise EngineError("Something went wrong in Voyager.") from None

    async def _converse(self, role: Role, task: str, step: ToolCall) -> tuple[str, list[ToolReply]]:
        """What it said after its last call or search, and what its tools told it."""
        said = chatter = ""
        own: list[ToolReply] = []

        def report(event: Event) -> None:
            nonlocal chatter
            chatter = said
            self._on_event(event)

        runner = Runner(role.tools, self._context, self._lease, self._on_event, under=step)
        engine = await slowly(self._engine, role, task, step, report)
        async with aclosing(converse(engine, runner, max_calls=role.max_calls)) as events:
            async for event in events:
                if isinstance(event, Said):
                    said = event.reply
                elif isinstance(event, ToolStarted):
                    chatter = said
                elif isinstance(event, ToolFinished):
                    own.append(event.reply)
                    self._heard.append(event.reply)
                    outcome = event.reply.summary.partition("\n")[0]
                    self._on_event(Searched(runner.label(event.reply.request), outcome))
        return said.removeprefix(chatter).strip(), own

    def _engine(self, role: Role, task: str, step: ToolCall, report: Callable[[Event], None]) -> Engine:
        context = self._context
        if self._engine_name == Turn.Engine.CLAUDE:
            history = partial(Scratch, context, role, task)
            return ClaudeEngine(context, self._lease, history, report, under=step, max_calls=role.max_calls)
        return RuleEngine(role.routine(task, context.access.refreshed().trip.stored_plan), step.pk)
