"""Every way in which a reply can end."""

import socket

import pytest

from agent.models import ModelCall, ToolCall
from agent.threads import quickly
from tests.agent.turn_kit import rows
from tests.standins.claude import KEY, Error, Recorded, Reply, call
from tests.trips.planning.builders import barcelona_week
from trips import changes
from trips.planning.plan import Change

pytestmark = pytest.mark.usefixtures("gate")

PARTIAL = ("Renaming it", call("rename", title="Never"))


@pytest.fixture
def recorded(shared_data):
    return lambda name: Recorded((shared_data / "replies" / "anthropic" / f"{name}.sse").read_bytes())


@pytest.mark.parametrize(
    ("failure", "requests", "notice"),
    [
        (Reply(*PARTIAL, fault="cut"), 2, "cut off"),
        (Reply(*PARTIAL, fault="reset"), 2, "cut off"),
        (Reply(*PARTIAL, fault="overloaded_error"), 2, "too busy"),
        (Reply({"type": "tool_use", "name": "rename", "input": '{"title" 1}'}), 2, "cut off"),
        (Recorded(b""), 2, "cut off"),
        (Reply(*PARTIAL, stop="max_tokens"), 2, "ran too long"),
        (Reply(*PARTIAL, stop="schema_enforcement_failed"), 2, "garbled"),
        (Reply(*PARTIAL, stop="model_context_window_exceeded"), 2, "too long for Claude"),
        (Reply(*PARTIAL, stop="refusal"), 1, "declined"),
        (Reply(*PARTIAL, stop="server_timeout"), 1, "ran out of time"),
        (Reply(*PARTIAL, stop="something_new"), 1, "doesn't know"),
        (Reply(" "), 1, "no answer"),
        (Error(), 3, "too busy"),
        (Error(500, "api_error"), 3, "problem at its end"),
        (Error(429, "rate_limit_error"), 3, "spending limit"),
        (Error(429, "rate_limit_error", headers={"retry-after": "1", "retry-after-ms": "1"}), 3, "too busy"),
        (Error(400, "invalid_request_error", "Your credit balance is too low"), 1, "out of credit"),
        (Error(400, "invalid_request_error", f"Something about {KEY}"), 1, "didn't accept the request"),
        (Error(404, "not_found_error"), 1, "VOYAGER_MODEL"),
    ],
)
async def test_a_failure_runs_nothing_and_can_be_retried(chat, claude, caplog, failure, requests, notice):
    claude.always = failure
    turn = await chat.say("Rename it")
    assert (turn.status, turn.reply, len(claude.requests)) == ("failed", "", requests)
    assert notice in turn.notice
    assert await rows(ToolCall.objects) == []
    assert KEY not in caplog.text + str(await rows(ModelCall.objects.values()))

    claude.always = Reply("Here I am.")
    assert (await chat.retry(turn)).answer == "Here I am."
    assert len(claude.requests[-1]["messages"]) == 1


async def test_a_wrong_key_is_named_but_not_shown(chat, claude, settings, caplog):
    settings.ANTHROPIC_API_KEY = "mistyped-key"
    turn = await chat.say()
    assert "ANTHROPIC_API_KEY" in turn.notice
    assert "mistyped" not in turn.notice + caplog.text
    assert [row.error for row in await rows(ModelCall.objects)] == ["401 authentication_error"]


async def test_a_server_that_is_down(chat, claude, settings):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        settings.ANTHROPIC_BASE_URL = f"http://127.0.0.1:{deaf.getsockname()[1]}"
        assert (await chat.say()).notice == "Claude couldn't be reached."


async def test_a_reply_that_is_asked_for_again_shows_once(chat, claude):
    claude.script(Reply("Half an", fault="cut"), Reply("Too lo", stop="max_tokens"), Reply("Whole."))
    assert (await chat.say()).reply == "Whole."
    assert [request["max_tokens"] for request in claude.requests] == [16_000, 16_000, 64_000]


async def test_a_paused_reply_is_sent_back_and_its_text_stands(chat, claude):
    claude.script(Reply("One, ", stop="pause_turn"), Reply("tw", fault="cut"), Reply("two."), Reply("Three."))
    assert (await chat.say()).reply == "One, two."
    assert claude.requests[1]["messages"][-1]["role"] == "assistant"
    assert (await chat.say()).reply == "Three."


async def test_pauses_count_against_the_cap(chat, claude, settings):
    settings.VOYAGER_MAX_TOOL_CALLS = 2
    claude.always = Reply("Still going. ", stop="pause_turn")
    assert ((await chat.say()).status, len(claude.requests)) == ("failed", 3)


async def test_silence_after_tools_shows_their_summaries_and_is_not_replayed(chat, claude):
    claude.script(Reply("\n", call("rename", title="Rome")), Reply(), Reply("Hello."))
    assert [(await chat.say()).reply for _ in range(2)] == ["Renamed.", "Hello."]


async def test_a_question_is_waited_for_if_a_tool_asked_it_or_nothing_is_planned(chat, claude):
    claude.script(Reply("Hello."), Reply("**Where from?**"))
    assert [(await chat.say()).asked for _ in range(2)] == [False, True]
    await quickly(changes.apply, chat.access, lambda plan: Change(barcelona_week(), "Planned"))
    claude.script(Reply("Anything else?"), Reply(call("fail", title="question")), Reply("Tell me which."))
    assert [(await chat.say()).asked for _ in range(2)] == [False, True]


async def test_recorded_text(chat, claude, recorded):
    claude.script(recorded("text"))
    turn = await chat.say()
    [logged] = await rows(ModelCall.objects)
    assert (turn.status, logged.stop_reason) == ("done", "end_turn")
    assert turn.reply.startswith("Hello")


@pytest.mark.parametrize(
    ("name", "calls"),
    [
        ("tool_call", [("get_weather", {"location": "Paris"})]),
        ("parallel_tool_calls", [("pelican_name_generator", {})] * 2),
    ],
)
async def test_recorded_calls(chat, claude, recorded, name, calls):
    claude.script(recorded(name), Reply("Done."))
    assert (await chat.say()).status == "done"
    assert await rows(ToolCall.objects.values_list("name", "arguments")) == calls


async def test_recorded_thinking_is_replayed_and_dropped_once_rejected(chat, claude, recorded):
    claude.script(recorded("thinking_tool_call"), Reply("Done."))
    assert (await chat.say()).reply == "Done."
    assert claude.rejections.pop().endswith(
        "bound to a different conversation."
    )  # the stand-in didn't sign it
    first = (await rows(ModelCall.objects))[0]
    assert (first.input_tokens, first.output_tokens, first.thinking_tokens) == (598, 92, 53)


@pytest.mark.parametrize(
    ("name", "notice"), [("refusal", "declined"), ("max_tokens_in_tool_input", "too long")]
)
async def test_recorded_failures(chat, claude, recorded, name, notice):
    claude.always = recorded(name)
    turn = await chat.say()
    assert (turn.reply, notice in turn.notice, await rows(ToolCall.objects)) == ("", True, [])
