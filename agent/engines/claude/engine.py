"""One turn with Claude: each step is a request, made again if it can be put right."""

import logging
import re
from collections.abc import AsyncGenerator, Callable, Sequence
from contextlib import aclosing
from importlib import import_module
from time import monotonic
from typing import Any, Protocol

from django.conf import settings

from agent.engines.base import Asked, EngineError, EngineEvent, Retraction, Text, ToolReply, TurnContext
from agent.engines.claude import blocks, web_search
from agent.engines.claude.calls import Block, Call, Failure, Remedy, log_call
from agent.engines.claude.history import requests_in
from agent.lease import Lease
from agent.loop import Event
from agent.models import ToolCall
from agent.spending import require_room
from agent.threads import quickly, slowly

logger = logging.getLogger(__name__)

MAX_TOKENS = 16_000  # thinking included
MORE_TOKENS = 64_000

_PAUSED = ("pause_turn", "compaction")
_FINISHED = ("tool_use", "end_turn", "stop_sequence")
_ENDS_ON_A_QUESTION = re.compile(r"[?？؟][\s*_)\"”’']*\Z")


class Conversation(Protocol):
    """What has been said so far: a member's stored `History`, or a specialist's, which is thrown away."""

    def begin_turn(self) -> None: ...

    def begin_epoch(self) -> None: ...

    def add(self, role: str, content: Sequence[Block]) -> None: ...

    def drop_thinking(self) -> None: ...

    def drop_web_search(self) -> None: ...

    def close(self) -> None: ...

    def request(self) -> dict[str, Any]: ...


class ClaudeEngine:
    """For a turn or, `under` its step, for a specialist."""

    def __init__(
        self,
        context: TurnContext,
        lease: Lease,
        open_history: Callable[[], Conversation],
        report: Callable[[Event], None],
        *,
        under: ToolCall | None = None,
        max_calls: int | None = None,
    ) -> None:
        self._context = context
        self._lease = lease
        self._open_history = open_history
        self._step_id = under.pk if under else None
        self._report = report
        self._searches = web_search.WebSearches(context, lease, under)
        self._history: Conversation
        self._max_tokens = MAX_TOKENS
        self._tried: set[Remedy] = set()
        self._steps_left: int = max_calls or settings.VOYAGER_MAX_TOOL_CALLS  # a pause counts as one

    async def step(
        self, replies: Sequence[ToolReply], *, tools_allowed: bool
    ) -> AsyncGenerator[EngineEvent, None]:
        await self._take_in(replies)
        said = ""  # in the replies to this step that stand
        while True:
            call, heard = Call(settings.VOYAGER_MODEL), ""
            tools_allowed = tools_allowed and Remedy.STOP_SEARCHING not in self._tried
            try:
                async with aclosing(self._ask(call, tools_allowed and self._steps_left > 0)) as pieces:
                    async for piece in pieces:
                        heard += piece
                        yield Text(piece)
                _require_whole(call)
                self._searches.require_within_cap(call.content)
            except Failure as failure:
                yield Retraction()
                yield Text(said)
                await self._get_past(failure)
                continue
            said += heard
            await quickly(self._keep, call.content)
            if call.stop_reason not in _PAUSED:
                break
            self._count_pause()
        requests = requests_in(call.content) if call.stop_reason == "tool_use" and tools_allowed else []
        for event in requests or await self._closing(said, replies):
            yield event

    async def _take_in(self, replies: Sequence[ToolReply]) -> None:
        if replies:
            self._steps_left -= len(replies)
            await quickly(self._history.add, "user", [blocks.result(reply) for reply in replies])
        else:
            self._history = await slowly(self._begin)

    def _begin(self) -> Conversation:
        history = self._open_history()
        history.begin_turn()
        self._searches.resume()
        import_module("agent.engines.claude.api")
        return history

    def _keep(self, reply: Sequence[Block]) -> None:
        self._searches.keep_citations(reply)
        if content := blocks.replayable(reply):
            self._history.add("assistant", content)

    async def _ask(self, call: Call, tools_allowed: bool) -> AsyncGenerator[str, None]:
        from agent.engines.claude import api

        await quickly(require_room, self._context.access.user.pk, self._context.turn_id)
        request = self._history.request() | {"max_tokens": self._max_tokens}
        if not tools_allowed:
            # The tools themselves have to stay: the thinking so far is signed over them.
            request["tool_choice"] = {"type": "none"}
        began = monotonic()
        self._searches.begin_request()
        try:
            async with aclosing(api.stream(request, call, self._searches.admit)) as pieces:
                async for piece in pieces:
                    yield piece if isinstance(piece, str) else await self._follow_search(piece, call)
        finally:
            if call.error:
                logger.warning("A call to Claude in turn %s failed: %s", self._context.turn_id, call.error)
            elif not call.stop_reason:
                call.error = "abandoned"
            milliseconds = round((monotonic() - began) * 1000)
            await quickly(log_call, call, milliseconds, turn_id=self._context.turn_id, step_id=self._step_id)

    async def _follow_search(self, block: Block, call: Call) -> str:
        """Log it, and start a paragraph: what Claude says before and after a search comes with no gap."""
        call.web_searches += web_search.answered([block])
        if finished := await quickly(self._searches.log, block):
            self._report(finished)
        return "\n\n" if block["type"] == web_search.CALL else ""

    async def _get_past(self, failure: Failure) -> None:
        if failure.remedy is None or failure.remedy in self._tried:
            if failure.spoils_history:
                await quickly(self._history.close)
            raise failure
        self._tried.add(failure.remedy)
        if failure.remedy is Remedy.MORE_TOKENS:
            self._max_tokens = MORE_TOKENS
        elif failure.remedy is Remedy.DROP_THINKING:
            await quickly(self._history.drop_thinking)
        elif failure.remedy is Remedy.NEW_EPOCH:
            await slowly(self._history.begin_epoch)
        elif failure.remedy is Remedy.DROP_WEB_SEARCH:
            await slowly(self._history.drop_web_search)

    def _count_pause(self) -> None:
        if self._steps_left <= 0:
            raise EngineError("Claude used all the steps that one message is allowed, without finishing.")
        self._steps_left -= 1

    async def _closing(self, said: str, replies: Sequence[ToolReply]) -> list[EngineEvent]:
        if self._step_id:
            return []  # A specialist's sources, or its silence, are for whoever checks its findings.
        events: list[EngineEvent] = []
        if not said.strip():
            # Claude may end without a word after tool results. Their summaries are written for the traveller.
            parts = [part for reply in replies for part in (reply.summary, reply.question) if part]
            if not parts:
                raise EngineError("Claude gave no answer.")
            events.append(Text(" ".join(dict.fromkeys(parts))))
        if sources := await quickly(self._searches.sources):
            events.append(Text(f"\n\n{sources}"))
        if any(reply.question for reply in replies) or (
            _ENDS_ON_A_QUESTION.search(said) and not await quickly(self._is_planned)
        ):
            events.append(Asked())
        return events

    def _is_planned(self) -> bool:
        return bool(self._context.access.refreshed().trip.plan.items)


def _require_whole(call: Call) -> None:
    """Any other reply is discarded: its tool calls may look complete, and not be."""
    match call.stop_reason:
        case reason if reason in _FINISHED + _PAUSED:
            return
        case "max_tokens":
            raise Failure("Claude's answer ran too long. Try asking for less at once.", Remedy.MORE_TOKENS)
        case "model_context_window_exceeded":
            raise Failure("This conversation is too long for Claude.", Remedy.NEW_EPOCH, spoils_history=True)
        case "schema_enforcement_failed":
            raise Failure("Claude's answer came out garbled.", Remedy.REPEAT)
        case "refusal":
            raise Failure("Claude declined to answer that. Try putting it another way.", spoils_history=True)
        case "server_timeout":
            raise Failure("Claude ran out of time at its end.")
        case _:
            raise Failure("Claude stopped for a reason that Voyager doesn't know.")
