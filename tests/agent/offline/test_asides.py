"""Questions beside the trip, and short remarks about it. The sentences are model-written."""

import pytest

from agent.engines.offline.reading import Call
from agent.engines.offline.understanding import understand
from providers.money import Money
from tests.agent.offline.kit import NEW, facts, planned
from trips.planning.plan import Kind


@pytest.mark.parametrize(
    ("text", "subject"),
    [
        ("how would you say thanks in Portugal", "translate"),
        ("what's Greek for water", "translate"),
        ("which outlets do they have in Peru?", "plug types"),
        ("we're off to Rome on 3 May, please let the bank know", "notify your bank"),
        ("I'd like to hire a van in Leeds from 3 to 8 May", "rental cars"),
        ("has flight BA117 been delayed", "flight status"),
        ("what's the time zone in Mumbai", "UTC+05:30"),
        ("what's the exchange rate?", "name both currencies"),
    ],
)
def test_an_aside_is_answered_and_changes_nothing(text, subject):
    for setting in (NEW, planned("Barcelona")):
        reading = understand(text, setting)
        (answer,) = reading.steps
        assert subject in answer
        assert not reading.update


def test_an_aside_leaves_the_rest_of_the_message():
    assert facts("5 nights in Rome from Leeds in May. Do I need an adapter?")["to"] == ["Rome"]
    assert facts("Rome for a week, €2,000 which is about 2,200 dollars")["to"] == ["Rome"]
    assert facts("make it 5 nights, and what plugs do they use?", planned("Barcelona")) == {"nights": 5}


def test_a_day_is_cleared_of_visits_but_not_meals():
    steps = understand("keep Tuesday free", planned("Barcelona")).steps
    assert steps == [Call("remove_item", {"item_id": "picasso"})]


async def test_a_conversion_has_its_date_and_passes_the_guardrail(chat):
    turn = await chat.say("what's ten euros in yen")
    assert "€10 is about ¥1,740" in turn.reply
    assert "23 November 2026" in turn.reply


async def test_examples_in_replies_need_no_correction(chat):
    for text in ("hello", "who invented the telephone", "what's the exchange rate?"):
        assert not (await chat.say(text)).correction


async def test_remarks_about_a_planned_trip(chat):
    await chat.say("3 nights in Lisbon for two from Boston in May, $3,000")
    plan = await chat.plan()
    airline = plan.of_kind(Kind.FLIGHT)[0].offer.airlines[0]
    for text, told in (
        ("what airline are we flying", airline),
        ("a later flight home", "compare the times"),
        ("I'll take it", "Tell me which"),
        ("what about Porto?", "Nothing has changed yet"),
    ):
        assert told in (await chat.say(text)).reply
        assert await chat.plan() == plan
    await chat.say("I'll take it")
    assert (await chat.plan()).stops[0].place.name == "Porto"

    await chat.say("the budget is per person")
    assert (await chat.plan()).brief.budget == Money.of(6000, "USD")
    await chat.say("show prices in euros")
    assert (await chat.plan()).brief.budget.rounded(3) == Money.of(5480, "EUR")


async def test_a_lone_search_survives_two_questions(chat):
    for text in ("I need a one-way flight on 4 May", "Lisbon", "from Boston"):
        turn = await chat.say(text)
    assert "Flights BOS to LIS" in turn.reply
    assert not (await chat.plan()).items
