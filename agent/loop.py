"""The loop: an engine asks, tools answer, and round again, within a cap. It knows no HTML and no socket."""

import asyncio
from collections.abc import AsyncGenerator, Iterator, Sequence
from contextlib import aclosing
from dataclasses import dataclass
from itertools import groupby
from typing import Protocol

from agent.engines.base import Asked, Engine, Retraction, Text, ToolReply, ToolRequest

OVER_THE_CAP = "Not run: this turn has used all its steps. Say what is done and what is left."


@dataclass(frozen=True)
class Said:
    reply: str  # the whole of it so far


@dataclass(frozen=True)
class ToolStarted:
    request: ToolRequest
    label: str


@dataclass(frozen=True)
class ToolFinished:
    reply: ToolReply


@dataclass(frozen=True)
class Searched:
    """One of the searches inside a tool call has finished. It comes from the tools, not from the loop."""

    title: str
    summary: str


Event = Said | Asked | ToolStarted | ToolFinished | Searched


class Tools(Protocol):
    def label(self, request: ToolRequest) -> str: ...

    def writes(self, request: ToolRequest) -> bool: ...

    async def run(self, request: ToolRequest) -> ToolReply: ...


async def converse(engine: Engine, tools: Tools, *, max_calls: int) -> AsyncGenerator[Event, None]:
    """Run one turn. After `max_calls` calls, the engine gets one closing step without tools."""
    paragraphs: list[str] = []
    replies: list[ToolReply] = []
    calls_left = max_calls
    while True:
        requests: list[ToolRequest] = []
        paragraphs.append("")
        async with aclosing(_step(engine, replies, paragraphs, tools_allowed=calls_left > 0)) as step:
            async for said in step:
                if isinstance(said, ToolRequest):
                    requests.append(said)
                else:
                    yield said
        if not requests or calls_left <= 0:
            return
        allowed, excess = requests[:calls_left], requests[calls_left:]
        calls_left -= len(allowed)
        replies = []
        for batch in _batches(allowed, tools):
            for request in batch:
                yield ToolStarted(request, tools.label(request))
            for reply in await _at_once(batch, tools):
                replies.append(reply)
                yield ToolFinished(reply)
        replies += [ToolReply(request, OVER_THE_CAP, failed=True) for request in excess]


async def _step(
    engine: Engine, replies: Sequence[ToolReply], paragraphs: list[str], *, tools_allowed: bool
) -> AsyncGenerator[Said | Asked | ToolRequest, None]:
    """One step, whose text becomes the last of the paragraphs."""
    events = engine.step(replies, tools_allowed=tools_allowed)
    try:
        async for event in events:
            if isinstance(event, Text | Retraction):
                paragraphs[-1] = paragraphs[-1] + event.text if isinstance(event, Text) else ""
                yield Said("\n\n".join(filter(None, map(str.strip, paragraphs))))
            else:
                yield event
    finally:
        if isinstance(events, AsyncGenerator):
            await events.aclose()


def _batches(requests: Sequence[ToolRequest], tools: Tools) -> Iterator[list[ToolRequest]]:
    """Neighbouring reads go together. A write goes alone, so that what follows it sees what it did."""
    for writes, run in groupby(requests, tools.writes):
        neighbours = list(run)
        yield from ([request] for request in neighbours) if writes else [neighbours]


async def _at_once(requests: Sequence[ToolRequest], tools: Tools) -> list[ToolReply]:
    tasks = [asyncio.ensure_future(tools.run(request)) for request in requests]
    try:
        return await asyncio.gather(*tasks)
    finally:
        for task in tasks:
            if not task.cancelling():
                task.cancel()
        # A specialist has yet to hang up and log what it cost.
        await asyncio.gather(*tasks, return_exceptions=True)
