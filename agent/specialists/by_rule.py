"""A specialist with no model: it makes a set round of calls, and reports what they said."""

from collections.abc import AsyncIterator, Mapping, Sequence
from typing import Any

from agent.engines.base import EngineError, EngineEvent, Text, ToolReply, ToolRequest

Routine = Sequence[tuple[str, Mapping[str, Any]]]  # tools and their arguments


class RuleEngine:
    def __init__(self, routine: Routine, step_id: int) -> None:
        self._requests = [ToolRequest(f"rule-{step_id}-{n}", *call) for n, call in enumerate(routine)]

    async def step(self, replies: Sequence[ToolReply], *, tools_allowed: bool) -> AsyncIterator[EngineEvent]:
        if not replies:
            for request in self._requests:
                yield request
            return
        if any(reply.data.get("passages") for reply in replies):
            # "Nothing on that" would answer a question that the traveller never saw.
            replies = [reply for reply in replies if reply.data.get("passages") != []]
        said = "\n\n".join(dict.fromkeys(reply.summary for reply in replies))
        if all(reply.failed for reply in replies):
            raise EngineError(said)
        yield Text(said)
