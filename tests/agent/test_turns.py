import asyncio
import threading
from contextlib import suppress
from datetime import timedelta

import pytest
from asgiref.sync import async_to_sync, sync_to_async
from channels.layers import get_channel_layer
from django.db import IntegrityError
from django.utils import timezone

from agent import execution, turns
from agent.lease import Lease, LeaseLost
from agent.models import ModelCall, ToolCall, Turn
from agent.threads import quickly
from tests.agent.turn_kit import rows, until
from tests.standins.claude import Error, Reply, call, results_in
from trips import changes, events


@pytest.fixture
def access(user):
    return changes.create(user)


@pytest.fixture(autouse=True)
def _quick_heartbeat(monkeypatch):
    monkeypatch.setattr(execution, "TEXT_SECONDS", 0.01)
    monkeypatch.setattr(execution, "HEARTBEAT_SECONDS", 0.05)


def lapse():
    Turn.objects.update(lease_until=timezone.now() - timedelta(seconds=1))


def held(*parts):
    return Reply(*parts, hold=threading.Event())


@pytest.mark.parametrize(
    ("message", "options", "reason"),
    [
        (" \n\x00", {}, "Write a message"),
        ("a" * 4001, {}, "4,001 characters. Shorten it to 4,000"),
        ("Rome", {"engine": "claude"}, "isn't set up"),
    ],
)
def test_refusals(access, message, options, reason):
    with pytest.raises(turns.Refused, match=reason):
        turns.start(access, message, **options)
    assert not Turn.objects.exists()


def test_messages_are_rate_limited(access, settings):
    settings.VOYAGER_MESSAGES_PER_MINUTE = 1
    Lease.of(turns.start(access, "One")).end(Turn.Status.DONE)
    with pytest.raises(turns.Refused, match="in a minute"):
        turns.start(access, "Two")
    assert turns.start(access, "Two", rate_limited=False).is_running


def test_the_key_decides_the_engine(settings):
    assert turns.default_engine() == "offline"
    settings.ANTHROPIC_API_KEY = "any"
    assert turns.default_engine() == "claude"


def test_the_database_allows_one_running_turn(access):
    turns.start(access, "One")
    with pytest.raises(IntegrityError):
        access.trip.turns.create(author=access.user, message="Two")


async def test_one_of_several_simultaneous_messages_starts(chat):
    attempts = [quickly(turns.start, chat.access, "Rome") for _ in range(4)]
    outcomes = await asyncio.gather(*attempts, return_exceptions=True)
    assert sorted(type(outcome).__name__ for outcome in outcomes) == ["Refused"] * 3 + ["Turn"]


def test_a_lapsed_lease_is_an_interruption_and_its_holder_can_write_no_more(access):
    turn = turns.start(access, "One")
    step = turn.tool_calls.create(name="look")
    turns.recover(access.trip)
    assert Turn.objects.get().is_running
    lapse()
    turns.recover(access.trip)
    step.refresh_from_db()
    assert (Turn.objects.get().status, step.status) == ("interrupted", "stopped")
    turns.retry(access, turn.pk)
    with pytest.raises(LeaseLost):
        Lease.of(turn).renew()
    Lease.of(turn).end(Turn.Status.FAILED)
    assert Turn.objects.get().is_running


def test_only_the_last_turn_can_be_retried_and_only_if_it_ended_early(access):
    first = turns.start(access, "One")
    lapse()
    second = turns.start(access, "Two")
    Lease.of(second).end(Turn.Status.DONE)
    for turn in (first, second):
        with pytest.raises(turns.Refused, match="latest message"):
            turns.retry(access, turn.pk)


async def test_pages_hear_of_each_step_and_the_text_is_saved_as_it_streams(chat, claude, gate):
    layer = get_channel_layer()
    page = await layer.new_channel()
    await layer.group_add(events.group_name(chat.access.trip.pk), page)
    claude.script(Reply("Looking.", call("look")), last := held("Found it."))
    turn, task = await chat.begin()
    await until(Turn.objects.filter(status="running", reply="Looking.\n\nFound it.").exists)
    heard = []
    async with asyncio.timeout(5):
        while {"type": "turn.text", "turn_id": turn.pk, "text": "Looking.\n\nFound it."} not in heard:
            heard.append(await layer.receive(page))
        last.hold.set()
        while heard[-1].get("number") != 4:
            heard.append(await layer.receive(page))
    numbered = [(each["number"], each["subject"], each["turn_id"]) for each in heard if "number" in each]
    assert numbered == [(number, "turn", turn.pk) for number in (1, 2, 3, 4)]
    assert (await chat.finish(turn, task)).status == "done"
    await layer.flush()


async def test_a_turn_outlives_the_request_that_launched_it(chat, claude, gate):
    async def view(turn):
        return turns.launch(turn)

    claude.script(Reply(call("rename", title="Rome")), Reply("Done."))
    turn = await quickly(turns.start, chat.access, "Rome")
    task = await sync_to_async(async_to_sync(view))(turn)
    assert (await chat.finish(turn, task)).reply == "Done."


@pytest.mark.parametrize("elsewhere", [False, True])
async def test_stop_keeps_the_text_so_far(chat, claude, gate, monkeypatch, elsewhere):
    claude.script(held("Let me think"))
    running = await chat.begin()
    await until(Turn.objects.filter(reply="Let me think").exists)
    if elsewhere:
        monkeypatch.setattr(execution, "halt", lambda lease: None)
    else:
        monkeypatch.setattr(Lease, "renew", lambda *args, **fields: None)
    await quickly(turns.stop, chat.access)
    turn = await chat.finish(*running)
    assert (turn.status, turn.reply) == ("stopped", "Let me think")
    [abandoned] = await rows(ModelCall.objects)
    assert (abandoned.error, abandoned.cost > 0) == ("abandoned", True)


async def test_stop_in_a_tool_saves_nothing_more_and_claude_is_told_what_ran(chat, claude, gate, monkeypatch):
    finished = threading.Event()
    until_fresh = changes.until_fresh

    def noting_the_end(*arguments):
        try:
            return until_fresh(*arguments)
        except LeaseLost:
            finished.set()
            raise

    monkeypatch.setattr(changes, "until_fresh", noting_the_end)
    claude.script(
        Reply(call("rename", title="Rome"), call("extend_slowly", title="!")), Reply("Hello again.")
    )
    running = await chat.begin()
    await until(gate.reached.is_set)
    await quickly(turns.stop, chat.access)
    assert (await chat.finish(*running)).status == "stopped"
    gate.opened.set()
    await until(finished.is_set)
    assert (await chat.plan()).title == "Rome"
    assert [row.status for row in await rows(ToolCall.objects)] == ["done", "stopped"]

    assert (await chat.say("Are you there?")).reply == "Hello again."
    ran, dropped = results_in({"messages": claude.requests[-1]["messages"][:3]})
    assert (ran["summary"], ran["is_error"], dropped["is_error"]) == ("Renamed.", False, True)


async def test_a_shutdown_is_an_interruption_that_retry_picks_up(chat, claude, gate):
    claude.script(Reply(call("rename", title="Rome")), held("It is"), Reply("It is Rome."))
    turn, task = await chat.begin("Call it Rome")
    await until(lambda: len(claude.requests) == 2)
    task.cancel()
    await asyncio.wait([task])
    assert (await rows(Turn.objects))[0].status == "interrupted"
    turn = await chat.retry(turn)
    assert (turn.status, turn.answer) == ("done", "It is Rome.")
    assert claude.requests[2] == claude.requests[1]
    assert len(await rows(Turn.objects)) == len(await rows(ToolCall.objects)) == 1


async def test_the_deadline_ends_a_long_wait(chat, claude, gate, settings):
    settings.VOYAGER_TURN_SECONDS = 0.3
    claude.always = Error(429, "rate_limit_error", headers={"retry-after": "3600"})
    turn = await chat.say()
    assert (turn.status, turn.notice) == ("failed", execution.TIMED_OUT.notice)


async def test_deleting_the_trip_ends_its_turn_quietly(chat, claude, gate, caplog):
    claude.script(held("Thinking"))
    _, task = await chat.begin()
    await until(lambda: claude.requests)
    await quickly(changes.delete, chat.access)
    await asyncio.wait_for(task, 5)
    assert [row.turn_id for row in await rows(ModelCall.objects)] == [None]
    assert not [record for record in caplog.records if record.levelname == "ERROR"]


async def test_a_fault_fails_the_turn_without_logging_the_message(chat, claude, gate, monkeypatch, caplog):
    monkeypatch.setattr("agent.engines.claude.blocks.opening", lambda context, *_: int(context.message))
    turn = await chat.say("My passport number")
    assert (turn.status, turn.notice) == ("failed", execution.BROKEN.notice)
    assert "ValueError" in caplog.text
    assert "passport" not in caplog.text


async def test_text_that_databases_refuse_is_survived_from_every_side(chat, claude, gate):
    claude.script(Reply("A\x00B", call("rename", title="Ro\x00me")), Reply("C\ud83d"), Reply("Still here."))
    turn = await chat.say("Hi\x00 \udc80 東京 🙂")
    assert (turn.message, turn.reply) == ("Hi \ufffd 東京 🙂", "AB\n\nC\ufffd")
    assert (await chat.plan()).title == "Rome"
    assert (await chat.say()).reply == "Still here."


async def test_after_a_failure_the_same_message_can_be_planned_without_claude(chat, claude):
    claude.always = Error()
    turn = await chat.say("A week in Lisbon from London in May")
    turn = await chat.retry(turn, engine="offline")
    assert (turn.status, turn.engine, turn.notice) == ("done", "offline", "")
    assert [stop.place.name for stop in (await chat.plan()).stops] == ["Lisbon"]
    assert len(await rows(Turn.objects)) == 1


async def test_a_turn_ends_even_if_a_library_swallows_its_cancellation(chat, claude, gate, monkeypatch):
    sending = asyncio.Event()

    async def swallowing(trip_id, message):
        if message["type"] == "turn.text" and not sending.is_set():
            sending.set()
            with suppress(asyncio.CancelledError):
                await asyncio.Event().wait()

    monkeypatch.setattr(events, "broadcast", swallowing)
    monkeypatch.setattr(execution, "CANCEL_AGAIN_SECONDS", 0.05)
    claude.script(reply := held("Here it is."))
    turn, task = await chat.begin()
    await sending.wait()
    reply.hold.set()

    assert (await chat.finish(turn, task)).status == "done"
