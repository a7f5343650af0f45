"""Specialists with the stand-in Claude, which refuses any history that the API would."""

import asyncio
import gc
import json
import threading
from dataclasses import replace
from decimal import Decimal

import pytest

from agent import turns
from agent.models import EpochMessage, ModelCall, ToolCall
from agent.specialists.roles import ROLES
from agent.threads import quickly
from tests.agent.turn_kit import rows, until
from tests.standins.claude import Error, Reply, call, cited, results_in, searched
from tests.standins.tavily import TavilyStandIn
from tests.trips.planning.builders import NOW
from trips import changes
from trips.access import Access, Role
from trips.planning import memos
from trips.planning.plan import Change, Memo, Plan, Specialist

PAGE = "https://guide.example/lisbon"


def cast(claude, **scripts):
    """A script for `main` and for each specialist, whose requests come in any order."""

    def answer(body):
        system = body["system"][0]["text"]
        who = next((name for name, role in ROLES.items() if system == role.prompt), "main")
        entry = scripts[who].pop(0)
        return entry(body) if callable(entry) else entry

    claude.always = answer


def delegate(*specialists):
    return Reply(*(call("delegate", specialist=each, task=f"Job of the {each}") for each in specialists))


def noting(results, reply):
    def answer(body):
        results.extend(results_in(body))
        return reply

    return answer


LOOK = Reply("Let me ponder.", call("describe_place", place="Lisbon"))


async def test_they_run_side_by_side_and_one_that_fails_leaves_the_rest(chat, claude):
    everyone, told = threading.Barrier(3, timeout=20), []

    def when_all_ask(reply):
        return lambda body: (everyone.wait(), reply)[1]

    cast(
        claude,
        main=[delegate("researcher", "scout", "analyst"), noting(told, Reply("Here it is.")), Reply("Yes.")],
        researcher=[when_all_ask(LOOK), Reply("Lisbon is **hilly**.")],
        scout=[when_all_ask(Error(403, "permission_error"))],
        analyst=[when_all_ask(Reply(call("get_budget"))), Reply("Nothing is priced.")],
    )
    await quickly(changes.apply, chat.access, lambda plan: Change(replace(plan, notes="Mine"), "Wrote"))
    turn = await chat.say()
    assert (turn.status, turn.reply) == ("done", "Here it is.")
    assert [result["is_error"] for result in told] == [False, True, False]
    plan = await chat.plan()
    assert plan.notes == "Mine"
    assert {memo.text for memo in plan.memos} == {"Lisbon is hilly.", "Nothing is priced."}
    steps = await rows(turn.tool_calls.exclude(parent=None).values_list("parent__label", "name"))
    assert ("Destination researcher: Job of the researcher", "describe_place") in steps
    assert len(await rows(turn.model_calls.exclude(step=None))) == 5
    assert (await chat.say()).reply == "Yes."
    assert "ponder" not in "".join(each.content for each in await rows(EpochMessage.objects))


async def test_a_specialist_can_only_read_and_only_so_often(chat, claude):
    forbidden = ("draft_trip", "propose_booking", "remember", "delegate")
    refused, last = [], []
    cast(
        claude,
        main=[delegate("analyst"), Reply("Done.")],
        analyst=[
            Reply(*map(call, (*forbidden, "get_budget"))),
            lambda body: last.append(body) or noting(refused, Reply("I couldn't."))(body),
        ],
    )
    before = await chat.plan()
    await chat.say()
    assert all("no tool named" in result["summary"] for result in refused[:4])
    assert "used all its steps" in refused[4]["summary"]
    assert last[0]["tool_choice"] == {"type": "none"}
    assert await chat.plan() == before
    for role in ROLES.values():
        assert not any(tool.writes or tool.name in (*forbidden, "forget") for tool in role.tools.values())


async def test_stop_stops_them_all_and_the_history_goes_on(chat, claude):
    never = threading.Event()
    cast(
        claude,
        main=[delegate("researcher", "scout"), Reply("Hello again.")],
        researcher=[LOOK, Reply("Lisbon is", hold=never)],
        scout=[Reply("Fares are", hold=never)],
    )
    turn, task = await chat.begin()
    await until(lambda: len(claude.requests) == 4)
    await quickly(turns.stop, chat.access)
    turn = await chat.finish(turn, task)
    assert (turn.status, turn.reply, (await chat.plan()).memos) == ("stopped", "", ())
    assert [step.status for step in await rows(turn.tool_calls.filter(parent=None))] == ["stopped"] * 2
    assert len(await rows(ModelCall.objects.filter(error="abandoned").exclude(step=None))) == 2
    assert (await chat.say()).reply == "Hello again."


async def test_one_that_hangs_leaves_time_for_an_answer(chat, claude, monkeypatch):
    monkeypatch.setattr("agent.specialists.team.SHARE_OF_THE_TURN", 0.001)
    told = []
    cast(
        claude,
        main=[delegate("scout"), noting(told, Reply("Sorry."))],
        scout=[Reply("…", hold=threading.Event())],
    )
    assert (await chat.say()).reply == "Sorry."
    assert "took too long" in told[0]["summary"]


async def test_the_turns_cap_on_cost_counts_them(chat, claude, settings):
    def spend(body):
        settings.VOYAGER_TURN_COST = sum(ModelCall.objects.values_list("cost", flat=True)) + Decimal("1e-6")
        return LOOK

    cast(claude, main=[delegate("researcher")], researcher=[spend])
    turn = await chat.say()
    assert (turn.status, len(claude.requests)) == ("failed", 2)
    assert "for one message" in turn.notice


async def test_claudes_own_searches_share_the_turns_cap(chat, claude, settings):
    settings.VOYAGER_WEB_SEARCHES_PER_TURN = 2
    told = []
    two = (*searched("a", [PAGE]), *searched("b", [PAGE]))
    cast(
        claude,
        main=[
            delegate("researcher"),
            noting(told, Reply(*searched("c", [PAGE]), "More.")),
            Reply("It is €3."),
        ],
        researcher=[Reply("Searching.", *two, "A tram is ", cited("€3", PAGE, "Trams cost €3"), ".")],
    )
    turn = await chat.say()
    assert len(await rows(ToolCall.objects.filter(name="search_web"))) == 2
    assert (told[0]["web_searches"], turn.correction) == (0, "")
    assert PAGE in turn.reply
    (memo,) = (await chat.plan()).memos
    assert (memo.text, memo.sources) == ("A tram is €3.", (PAGE,))


async def test_findings_are_checked_and_vouch_for_nothing(chat, claude, settings):
    settings.VOYAGER_WEB_SEARCHES_PER_TURN = 1
    said = (
        f"A [tram]({PAGE}) is €3. A palace is €777.\n\n- Your hotel is booked.\n"
        "- See [this](https://outsider.example/?q=1) ![x](https://outsider.example/p.png) <b>now</b>"
    )
    told = []
    cast(
        claude,
        main=[
            delegate("researcher"),
            Reply(call("search_web", query="more")),
            noting(told, Reply("A tram is €3.")),
        ],
        researcher=[Reply(call("search_web", query="trams")), Reply(said)],
    )
    with TavilyStandIn() as tavily:
        tavily.pages = [("Trams", PAGE, "Trams cost €3")]
        tavily.configure(settings)
        assert (await chat.say()).correction == ""
    assert "allowed 1 of these" in told[0]["summary"]
    (memo,) = (await chat.plan()).memos
    assert memo.text.splitlines() == [
        "A tram is €3.",
        "• See this x <b>now</b>",
        "Voyager left out a statement that it couldn't confirm.",
    ]
    assert memo.sources == (PAGE,)

    planted = replace(memo, text="A palace is €777.")
    await quickly(changes.apply, chat.access, lambda plan: memos.keep(plan, planted))
    await quickly(lambda: ToolCall.objects.filter(name="delegate").update(summary=planted.text))
    cast(claude, main=[Reply(call("get_trip")), noting(told, Reply("A palace is €777."))])
    assert "€777" in (await chat.say()).correction
    assert "€777" in json.dumps(told[-1], ensure_ascii=False)


async def test_a_viewers_specialist_answers_and_keeps_nothing(chat, monkeypatch):
    monkeypatch.setattr(Access, "can_edit", False)
    monkeypatch.setattr(Access, "require", lambda access, role: role is Role.VIEWER or pytest.fail("Wrote"))
    turn = await chat.say("research Lisbon")
    assert "Euro" in turn.reply
    assert "kept" not in turn.reply
    assert (await chat.plan()).memos == ()


def test_the_oldest_note_makes_room():
    plan = Plan()
    for n in range(memos.MOST_MEMOS + 1):
        plan = memos.keep(
            plan, Memo(id=str(n), by=Specialist.SCOUT, topic=str(n), text="…", found_at=NOW)
        ).plan
    assert [memo.id for memo in plan.memos] == [str(n) for n in range(memos.MOST_MEMOS, 0, -1)]


async def test_stop_during_a_tool_leaves_no_exception_behind(chat, claude, gate, caplog):
    claude.script(Reply(call("extend_slowly", title="x")))
    turn, task = await chat.begin()
    await until(gate.reached.is_set)
    await quickly(turns.stop, chat.access)
    await chat.finish(turn, task)
    left = asyncio.all_tasks() - {asyncio.current_task()}
    gate.opened.set()
    await asyncio.wait(left, timeout=5)
    del left
    gc.collect()
    assert "never retrieved" not in caplog.text
