import asyncio

import pytest

from agent.engines.base import Asked, Retraction, Text, ToolReply, ToolRequest
from agent.loop import OVER_THE_CAP, Said, ToolFinished, ToolStarted, converse


class Scripted:
    def __init__(self, *steps):
        self.steps, self.given, self.closed = list(steps), [], 0

    async def step(self, replies, *, tools_allowed):
        self.given.append((list(replies), tools_allowed))
        try:
            for event in self.steps.pop(0):
                yield event
        finally:
            self.closed += 1


class Tools:
    def __init__(self):
        self.log = []

    def label(self, request):
        return request.name

    def writes(self, request):
        return request.name == "write"

    async def run(self, request):
        self.log.append(f"+{request.id}")
        await asyncio.sleep(0)
        self.log.append(f"-{request.id}")
        return ToolReply(request, "Done.")


def requests(*names):
    return [ToolRequest(str(number), name, {}) for number, name in enumerate(names, 1)]


async def events_of(engine, tools=None, max_calls=8):
    return [event async for event in converse(engine, tools or Tools(), max_calls=max_calls)]


async def test_steps_become_paragraphs_and_a_retraction_voids_only_its_own():
    engine = Scripted(
        [Text("Let me "), Text("look. "), *requests("read")],
        requests("read"),
        [Text("Wrong"), Retraction(), Text("Which day?"), Asked()],
    )
    events = await events_of(engine)
    assert [event.reply for event in events if isinstance(event, Said)] == [
        "Let me",
        "Let me look.",
        "Let me look.\n\nWrong",
        "Let me look.",
        "Let me look.\n\nWhich day?",
    ]
    assert [type(event) for event in events if not isinstance(event, Said)] == [
        *[ToolStarted, ToolFinished] * 2,
        Asked,
    ]


async def test_reads_run_together_and_writes_alone_in_order():
    engine, tools = Scripted(requests("read", "read", "write", "write", "read"), []), Tools()
    await events_of(engine, tools)
    assert " ".join(tools.log) == "+1 +2 -1 -2 +3 -3 +4 -4 +5 -5"
    assert [reply.request.id for reply in engine.given[1][0]] == list("12345")


async def test_calls_over_the_cap_are_refused_and_one_closing_step_follows():
    engine, tools = Scripted(*[requests("read", "read")] * 9), Tools()
    await events_of(engine, tools, max_calls=3)
    assert len(tools.log) == 3 * 2
    assert [allowed for _, allowed in engine.given] == [True, True, False]
    assert [(reply.summary, reply.failed) for reply in engine.given[2][0]] == [
        ("Done.", False),
        (OVER_THE_CAP, True),
    ]


async def test_closing_the_loop_closes_the_engines_step():
    engine = Scripted([Text("One"), Text("Two")])
    loop = converse(engine, Tools(), max_calls=8)
    await anext(loop)
    await loop.aclose()
    assert engine.closed == 1
    with pytest.raises(StopAsyncIteration):
        await anext(loop)
