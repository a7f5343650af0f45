"""Small tools, and a way to hold a conversation with the stand-in Claude through the real loop."""

import asyncio
import threading
from dataclasses import replace

import pytest

from agent import turns
from agent.threads import quickly
from agent.tools.arguments import Draft, Nothing, SearchFlights
from agent.tools.base import ToolResult, tool
from tests.standins.claude import KEY, ClaudeStandIn
from tests.trips.planning.builders import NOW
from trips import changes
from trips.planning.plan import Change, PlanError, Question
from trips.planning.updates import Arguments


class Title(Arguments):
    title: str


class Gate:
    """Holds a tool in its thread until the test lets it go."""

    def __init__(self):
        self.reached, self.opened = threading.Event(), threading.Event()

    def wait(self):
        self.reached.set()
        assert self.opened.wait(10)


def small_tools(gate):
    @tool("Looking")
    def look(context, arguments: Nothing):
        """Read the title."""
        return ToolResult("Looked.", {"title": context.plan.title, "a": 1})

    @tool("Renaming", writes=True)
    def rename(context, arguments: Title):
        """Set the title."""
        return ToolResult("Renamed.", change=Change(replace(context.plan, title=arguments.title), "Renamed"))

    @tool("Extending", writes=True)
    def extend_slowly(context, arguments: Title):
        """Add to the title, after a wait."""
        gate.wait()
        title = context.plan.title + arguments.title
        return ToolResult("Extended.", change=Change(replace(context.plan, title=title), "Extended"))

    @tool("Failing")
    def fail(context, arguments: Title):
        """Raise an error."""
        errors = {"plan": PlanError("That day is full."), "question": Question("Which Portland?")}
        raise errors.get(arguments.title, KeyError(arguments.title))

    @tool("Checking")
    def flights(context, arguments: SearchFlights):
        """Echo the cabin."""
        return ToolResult("Checked.", {"cabin": arguments.cabin})

    @tool("Checking")
    def brief(context, arguments: Draft):
        """Take nested arguments."""
        return ToolResult("Checked.")

    return {each.name: each for each in (look, rename, extend_slowly, fail, flights, brief)}


class Chat:
    def __init__(self, access):
        self.access = access

    async def begin(self, message="Hello", **options):
        turn = await quickly(turns.start, self.access, message, now=NOW, **options)
        return turn, turns.launch(turn)

    async def say(self, message="Hello", **options):
        return await self.finish(*await self.begin(message, **options))

    async def retry(self, turn, **options):
        turn = await quickly(turns.retry, self.access, turn.pk, **options)
        return await self.finish(turn, turns.launch(turn))

    async def finish(self, turn, task):
        await asyncio.wait_for(task, 30)
        await quickly(turn.refresh_from_db)
        # The offline engine says only what code worked out, so a correction of it is a false alarm.
        assert turn.engine != "offline" or not turn.correction, turn.answer
        return turn

    async def plan(self):
        return await quickly(lambda: self.access.refreshed().trip.plan)


async def rows(queryset):
    return await quickly(list, queryset.all())


async def until(condition):
    """The condition may use the database."""
    async with asyncio.timeout(10):
        while not await quickly(condition):
            await asyncio.sleep(0.01)


@pytest.fixture
def claude(settings):
    with ClaudeStandIn() as standin:
        settings.ANTHROPIC_API_KEY, settings.ANTHROPIC_BASE_URL = KEY, standin.url
        yield standin


@pytest.fixture
def gate(monkeypatch):
    """Puts the small tools in place of the real ones."""
    gate = Gate()
    monkeypatch.setattr("agent.tools.TOOLS", small_tools(gate))
    yield gate
    gate.opened.set()


@pytest.fixture
def chat(transactional_db, user):
    return Chat(changes.create(user))
