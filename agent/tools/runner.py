"""Carrying out one tool call: validate it, run it, and save its change with its result or not at all."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Mapping
from contextlib import suppress
from dataclasses import replace
from time import monotonic
from typing import Any

from django.core.exceptions import PermissionDenied
from django.http import Http404
from pydantic import ValidationError

from agent import observing
from agent.engines.base import DELEGATE, EngineError, ToolReply, ToolRequest, TurnContext
from agent.faults import log_fault
from agent.lease import Lease, LeaseLost
from agent.loop import Event
from agent.models import ToolCall, Turn
from agent.privacy.redactor import ALL_BUT_CONTACTS, EVERYTHING, Redactor
from agent.storable import storable_json, storable_text
from agent.threads import quickly, slowly
from agent.tools import views
from agent.tools.base import Findings, Tool, ToolContext
from agent.tools.delegating import Delegate, topic_of
from agent.tools.mistakes import explain
from agent.tools.trail import SearchTrail
from agent.tools.withholding import Withholder
from trips import changes
from trips.access import Access, Role
from trips.models import Revision
from trips.planning.plan import Plan, PlanError, Question, Specialist
from trips.planning.settle import settle
from trips.searches import Searches

logger = logging.getLogger(__name__)

BROKEN = "Something went wrong in this step, and it changed nothing."
VIEW_ONLY = (
    "You're a viewer on this trip, so I can't change it, search for other options or book for you. "
    "I can tell you about the plan, and its owner can make you an editor."
)
_QUOTE_PUBLISHED_TEXT = ("search_web", "search_policies", "search_guides", DELEGATE)

Consult = Callable[[Delegate, ToolCall], Awaitable[Findings]]


class Runner:
    """A turn's tools or, `under` its step, a specialist's. Every outcome is a reply, but for `LeaseLost`."""

    def __init__(
        self,
        tools: Mapping[str, Tool[Any]],
        context: TurnContext,
        lease: Lease,
        on_event: Callable[[Event], None],
        *,
        consult: Consult | None = None,
        under: ToolCall | None = None,
    ) -> None:
        self._consult, self._under = consult, under
        self._keeping = asyncio.Lock()
        self._tools = tools
        self._context = context
        self._lease = lease
        self._on_event = on_event

    def label(self, request: ToolRequest) -> str:
        if job := self._job_in(request):
            return f"{Specialist(job.specialist).role.capitalize()}: {topic_of(job.task)}"
        return self._tools[request.name].label if request.name in self._tools else "Unknown step"

    def writes(self, request: ToolRequest) -> bool:
        return request.name in self._tools and self._tools[request.name].writes

    async def run(self, request: ToolRequest) -> ToolReply:
        # A model can ask for a tool by any name.
        with observing.tool(request.name if request.name in self._tools else "unknown") as span:
            reply = await self._run(request)
            span.error = "tool_error" if reply.failed and not reply.question else ""
            return reply

    async def _run(self, request: ToolRequest) -> ToolReply:
        loop = asyncio.get_running_loop()
        call = await quickly(
            self._open, request, lambda event: loop.call_soon_threadsafe(self._on_event, event)
        )
        if isinstance(call, ToolReply):
            return call
        tool = self._tools[request.name]
        if not (self._consult and (job := self._job_in(request))):
            return await slowly(call.carry_out, tool)
        # Here, and not on a thread: one that waited for a specialist would keep that specialist's tools out.
        try:
            with observing.agent(Specialist(job.specialist).value):
                call.findings = await self._consult(job, call.row)
        except EngineError as error:
            return await quickly(
                call.reject, f"The {Specialist(job.specialist).role} couldn't finish. {error}"
            )
        async with self._keeping:
            return await slowly(call.carry_out, tool)

    def _job_in(self, request: ToolRequest) -> Delegate | None:
        """Arguments that are no job are explained when the call is carried out."""
        if request.name == DELEGATE and self._consult:
            with suppress(ValidationError):
                return Delegate.model_validate(storable_json(request.arguments))
        return None

    def _open(self, request: ToolRequest, report: Callable[[Event], object]) -> "_Call | ToolReply":
        """Log the call, and refuse it if it may not be made."""
        with self._lease.writing():
            row = ToolCall.objects.create(
                turn_id=self._lease.turn_id,
                parent=self._under,
                request_id=storable_text(request.id)[:200],
                name=storable_text(request.name)[:64],
                label=self.label(request),
                arguments=storable_json(request.arguments),
            )
            self._lease.announce()
        call = _Call(request, row, self._context, self._lease, SearchTrail(row, self._lease, report))
        if tool := self._tools.get(request.name):
            # Counted by rows, so that calls side by side, specialists and a retry can't get past it.
            earlier = ToolCall.objects.filter(turn_id=row.turn_id, name=row.name, pk__lt=row.pk)
            earlier = earlier.exclude(name=DELEGATE, status=ToolCall.Status.STOPPED)  # Retry may ask again
            if tool.per_turn and earlier.count() >= tool.per_turn():
                return call.reject(f"Not run: one message is allowed {tool.per_turn()} of these.")
            return call
        return call.reject(f"There is no tool named {row.name!r}. Use one of: {', '.join(self._tools)}.")


def stored_reply(request: ToolRequest, row: ToolCall) -> ToolReply:
    return ToolReply(request, row.summary, row.result, row.question, row.status != ToolCall.Status.DONE)


class _Call:
    def __init__(
        self, request: ToolRequest, row: ToolCall, context: TurnContext, lease: Lease, trail: SearchTrail
    ) -> None:
        self._request = request
        self.row = row
        self.findings: Findings | None = None
        self._context = context
        self._lease = lease
        self._trail = trail
        self._withholder = Withholder(trail)
        self._began = monotonic()

    def carry_out(self, tool: Tool[Any]) -> ToolReply:
        try:
            try:
                arguments = tool.arguments.model_validate(self.row.arguments)
            except ValidationError as error:
                return self.reject(explain(error, tool.arguments))
            return changes.until_fresh(
                self._context.access, lambda access: self._attempt(tool, arguments, access)
            )
        except (LeaseLost, Http404):
            raise LeaseLost from None
        except Question as question:
            return self._fail(str(question), question=str(question))
        except (PlanError, PermissionDenied) as error:
            return self._fail(str(error), error=str(error))
        except Exception as error:
            log_fault(logger, f"Tool {tool.name} in turn {self._lease.turn_id}", error)
            return self._fail(BROKEN, error=type(error).__name__)

    def reject(self, mistake: str) -> ToolReply:
        return self._fail(mistake, error=mistake)

    def _attempt(self, tool: Tool[Any], arguments: Any, access: Access) -> ToolReply:
        if (tool.writes or tool.lists) and access.role < Role.EDITOR:
            raise PermissionDenied(VIEW_ONLY)
        if self._context.access.is_shared and not access.is_shared:
            # Everyone else has just left, so tools may now tell what is only for this traveller.
            Turn.objects.filter(pk=self._lease.turn_id).update(private=True)
        now = self._context.now
        self._trail.begin_attempt()
        self._withholder.note(access.trip.stored_plan)
        searches = Searches(access.trip, self._withholder, self._context.payer)
        result = tool.run(
            ToolContext(access, now, searches, self._context.message, self._lease.writing, self.findings),
            arguments,
        )
        if result.change and tool.writes:
            self._withholder.note(result.change.plan)
            after = views.after_change(settle(result.change.plan), now)
            result = replace(result, data={**result.data, **after})
        plan = result.change.plan if result.change else access.trip.stored_plan
        reply = self._record(ToolReply(self._request, result.summary, result.data, result.question), plan)
        with self._lease.writing():
            if result.change:
                changes.save(access, result.change, via=Revision.Via.AGENT)
            self._trail.withdraw(result.cards)
            self.row.cards = list(result.cards)
            self._store()
        return reply

    def _fail(self, summary: str, *, question: str = "", error: str = "") -> ToolReply:
        failure = ToolReply(self._request, summary, {}, question, failed=True)
        reply = self._record(failure, self._context.access.trip.stored_plan, error)
        self.row.cards = []
        with self._lease.writing():
            self._store()
        return reply

    def _record(self, reply: ToolReply, plan: Plan, error: str = "") -> ToolReply:
        """Fill in the row. The engine is told all but personal details; the log keeps what it may of that."""
        row, redactor = self.row, Redactor.of(self._context.access.user, plan)
        kinds = ALL_BUT_CONTACTS if row.name in _QUOTE_PUBLISHED_TEXT else EVERYTHING

        def redacted(reply: ToolReply) -> ToolReply:
            summary, data, question = redactor.json(
                [storable_text(reply.summary), storable_json(reply.data), storable_text(reply.question)],
                kinds,
            )
            return replace(reply, summary=summary, data=data, question=question)

        told, loggable = redacted(reply), self._withholder.loggable(reply)
        logged = told if loggable is reply else redacted(loggable)
        row.status = ToolCall.Status.FAILED if reply.failed else ToolCall.Status.DONE
        row.summary, row.result, row.question = logged.summary, logged.data, logged.question
        row.error = redactor.text(storable_text(self._withholder.loggable_text(error or row.error)))
        return told

    def _store(self) -> None:
        self.row.milliseconds = round((monotonic() - self._began) * 1000)
        self.row.save()
        self._lease.announce()
