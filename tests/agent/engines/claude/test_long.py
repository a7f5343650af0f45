"""The full 200 turns, at the real limits, are in benchmarks/prompt_cache.py."""

import json

import pytest

from agent.engines.claude import history
from agent.models import Epoch, ToolCall
from tests.agent import scripted
from tests.agent.turn_kit import rows
from tests.standins import claude_rules
from tests.standins.claude import Reply, call, results_in


async def test_ten_turns_are_mostly_read_from_the_cache(chat, claude):
    await scripted.hold(chat, claude, [scripted.FIRST_PLAN, *scripted.FOLLOW_UPS])
    assert not await rows(ToolCall.objects.filter(parent=None, status="failed").values("name", "summary"))
    assert scripted.cached_share(claude.usages[1:]) >= 0.85


async def test_a_reply_of_many_blocks_does_not_lose_the_cache(chat, claude, gate):
    claude.script(Reply(*["A cited sentence. "] * 25), Reply("Yes."))
    await chat.say()
    await chat.say()
    assert claude.usages[1]["cache_read_input_tokens"] == scripted.input_of(claude.usages[0])


async def test_a_long_conversation_stays_within_the_context_and_keeps_the_brief(chat, claude, monkeypatch):
    monkeypatch.setattr(history, "MAX_CHARACTERS", 5000)
    monkeypatch.setattr(history, "SEED_TURNS", 2)
    saving = Reply(call("update_brief", requirements={"diets": ["vegan"]}))
    await scripted.hold(chat, claude, [("We never eat honey or cheese", [saving])])
    claude.context_tokens = scripted.input_of(claude.usages[0]) + 8000 // 4
    counts = []
    for _ in range(12):
        with scripted.reads() as seen:
            await scripted.hold(chat, claude, [("Tell me more. " * 60, [])])
        counts.append(len(seen))
    last = json.dumps(claude.requests[-1]["messages"])
    assert ("honey" in last, "Vegan" in last, history.LEFT_OUT in last) == (False, True, True)
    assert len(await rows(Epoch.objects)) == 1
    assert max(counts[-4:]) <= max(counts[:6])


@pytest.mark.parametrize(("room", "results_kept"), [(100_000, 1), (100, 0)])
async def test_an_epoch_can_end_within_a_turn(chat, claude, gate, monkeypatch, room, results_kept):
    def rename(body):
        monkeypatch.setattr(history, "MAX_CHARACTERS", room)
        monkeypatch.setattr(history, "MAX_CHARACTERS_IN_A_TURN", 100)
        return Reply(call("rename", title="Rome"))

    claude.script(Reply("Hello."), rename, Reply("Done."), Reply("Bye."))
    assert [(await chat.say()).reply for _ in range(2)] == ["Hello.", "Done."]
    after = claude.requests[-1]
    assert "signature" not in str(after["messages"])
    assert '"already_done_for_this_message":["rename"]' in str(after["messages"])
    assert len(results_in(after)) == results_kept
    assert (await chat.say()).reply == "Bye."


def test_the_stand_in_enforces_the_context():
    body = {"model": "claude-opus-5", "max_tokens": 9, "messages": [{"role": "user", "content": "a" * 400}]}
    with pytest.raises(claude_rules.Rejected, match="prompt is too long"):
        claude_rules.check(body, context_tokens=100)
