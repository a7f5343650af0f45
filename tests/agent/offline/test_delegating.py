"""The specialists' jobs, done by rule. The sentences are model-written."""

import pytest

from agent.engines.offline.reading import Together
from agent.engines.offline.understanding import understand
from agent.threads import quickly
from tests.agent.offline.kit import NEW, planned
from tests.agent.turn_kit import rows
from tests.trips.planning.builders import NOW
from trips import previews, tables
from trips.exports.document import document_of

LISBON, KYOTO = "What to know about Lisbon", "What to know about Kyoto"
BOTH, SAVE, SPEND = "Nearby airports and other days", "Where to save", "What more money would buy"


def tasks(text, setting):
    steps = understand(text, setting).steps
    return [call.arguments["task"] for step in steps if isinstance(step, Together) for call in step.calls]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("research Lisbon for me", [LISBON]),
        ("what should I know about Kyoto?", [KYOTO]),
        ("Can you research Lisbon and Kyoto?", [LISBON, KYOTO]),
        ("anything we should know before we go?", ["What to know about Barcelona"]),
        ("is it cheaper from another airport or on other days?", [BOTH]),
        ("would different dates be cheaper", ["Other days"]),
        ("check nearby airports", ["Nearby airports"]),
        ("where can we save money?", [SAVE]),
        ("How do we bring the cost down?", [SAVE]),
        ("what would an extra $500 get us?", [f"{SPEND}: up to 500 USD"]),
        ("What could we get for 200 euros more each?", [f"{SPEND}: up to 400 EUR"]),
        ("what's worth upgrading?", [SPEND]),
        ("Research Lisbon, check other dates and tell me where we can save", [LISBON, "Other days", SAVE]),
        ("what should I know about tipping in Kyoto?", []),
        ("move the Picasso museum to another day", []),
        ("find cheaper flights", []),
        ("what would an extra night get us?", []),
        ("can you save this trip?", []),
        ("I have a research conference in Lisbon", []),
    ],
)
def test_open_questions_go_to_their_specialists(text, expected):
    assert tasks(text, planned("Barcelona")) == expected


def test_a_request_for_a_trip_is_left_to_planning():
    assert tasks("Rome in May from Boston, flexible dates, as cheap as possible", NEW) == []


async def test_three_jobs_at_once_are_answered_and_kept_and_void_no_preview(chat):
    await chat.say("4 nights in Barcelona from Boston on 10 May for 2 adults, $5,000")
    await chat.say("what if we stay 5 nights?")
    before, asked = await chat.plan(), await quickly(tables.asked_by, chat.access.trip)
    turn = await chat.say(
        "Research Barcelona. Is it cheaper from another airport or on other days? Where can we save?"
    )
    plan = await chat.plan()
    notes = {memo.by: memo.text for memo in plan.memos}
    assert "Usual in May" in notes["researcher"]
    assert notes["researcher"].count("highs of") == 1
    assert "(PVD)" in notes["scout"]
    assert "2 days later" in notes["scout"]
    assert " less" in notes["analyst"]
    assert "left out" not in turn.reply
    assert (plan.items, plan.brief) == (before.items, before.brief)
    steps = await rows(turn.tool_calls)
    assert [step.name for step in steps if not step.parent_id] == ["delegate"] * 3
    assert {step.status for step in steps} == {"done"}
    assert len(await quickly(tables.asked_by, chat.access.trip)) >= len(asked) + 10
    assert any("found by Voyager's budget analyst" in line for line in document_of(plan, now=NOW).notes)

    await chat.say("where can we save money?")
    assert [memo.by for memo in (await chat.plan()).memos].count("analyst") == 1
    upgrades = await chat.say("what would an extra $500 get us?")
    assert "One more night: $" in upgrades.reply
    assert len(await quickly(lambda: previews.applicable(chat.access.refreshed().trip))) == 1
    await chat.say("apply it")
    plan = await chat.plan()
    assert (plan.stops[0].nights, len(plan.memos)) == (5, 4)


async def test_with_no_trip_only_the_researcher_has_anything_to_keep(chat):
    turn = await chat.say("where can we save money?")
    assert "Plan the trip first" in turn.reply
    await chat.say("what should I know about Kyoto?")
    (memo,) = (await chat.plan()).memos
    assert "Japanese Yen" in memo.text
