from dataclasses import replace
from datetime import date

import pytest

from agent.engines.offline.lanes import expenses as lane
from agent.engines.offline.reading import Setting
from agent.engines.offline.text import Message
from agent.engines.offline.understanding import understand
from agent.models import Turn
from agent.threads import quickly
from tests.agent.offline.kit import planned
from tests.agent.turn_kit import rows
from tests.page_kit import joined
from tests.standins.claude import Reply, call
from tests.trips.bookings import kit
from trips import changes
from trips.expenses import people
from trips.expenses.ledger import Ledger
from trips.planning.brief import Party
from trips.planning.plan import Change


def read(text):
    return lane.read(Message(text), Setting(date(2027, 5, 5)))


@pytest.mark.parametrize(
    ("text", "meant"),
    [
        ("I paid €84 for dinner for all of us", "expense 84.00 EUR dinner me everyone"),
        ("Sam paid 30 quid for the taxi for me and him", "expense 30.00 GBP taxi Sam me+Sam"),
        ("we got €20 back on the tickets", "refund 20.00 EUR tickets None "),
        ("I paid Sam back €40", "payment 40.00 EUR  me Sam"),
        ("[Passenger 2] sent me 12,50 euros yesterday", "payment 12.50 EUR  [Passenger 2] me"),
        ("spent ¥3,000 on ramen with Ana", "expense 3000 JPY ramen me me+Ana"),
        ("Lunch was $45 and Ana paid, split evenly", "expense 45.00 USD Lunch Ana everyone"),
        ("i paid for the museum, 24 eur for me, ana and sam", "expense 24.00 EUR museum me me+ana+sam"),
        ("I paid sixty MAD for tea for the three of us", "expense 60.00 MAD tea me everyone"),
        ("I paid 9 for churros", "expense 9.00 None churros me "),
        ("I paid the hotel €300 for both of us", "expense 300.00 EUR hotel me everyone"),
        ("Taxi 25 euros, Sam paid", "expense 25.00 EUR Taxi Sam "),
        ("€40 for groceries, paid by Ana", "expense 40.00 EUR groceries Ana "),
        ("dinner €84 paid by me for all of us", "expense 84.00 EUR dinner me everyone"),
        ("I paid €84 for dinner. Split it 3 ways", "expense 84.00 EUR dinner me everyone"),
        ("Add €45 for lunch, I paid for everyone", "expense 45.00 EUR lunch me everyone"),
        ("I lent Sam €50", "payment 50.00 EUR  me Sam"),
    ],
)
def test_wordings(text, meant):
    [step] = read(text)
    fields = [str(step.arguments[name]) for name in ("kind", "amount", "currency", "what", "payer")]
    assert " ".join([*fields, "+".join(step.arguments["people"])]) == meant


@pytest.mark.parametrize(
    "text",
    [
        "our budget is €2,000",
        "I paid for the flights already",
        "I spent 3 days in Rome",
        "we spent two weeks there",
        "I paid $500 for flights. Plan 5 days in Rome",
        "what if I paid €50 more for the hotel?",
        "I haven't paid €84 for dinner",
        "I spent $3000 on my last trip",
        "we can spend €900",
        "I paid $600 for the flight but it was cancelled",
        "Nobody paid €20 for the taxi",
        "do I owe tourist tax?",
        "do I owe anything if I change my flight?",
    ],
)
def test_other_messages_are_left_alone(text):
    assert read(text) == []


def test_a_question_of_owing_adds_no_activity():
    steps = understand("do I owe tourist tax?", planned("Barcelona")).steps
    assert "add_activity" not in [getattr(step, "tool", "") for step in steps]


def test_what_would_be_miscounted_is_not_noted():
    assert read("I paid €84 for dinner and €12 for the taxi") == [lane.ONE_AT_A_TIME]
    assert read("I paid €60 for the museum for everyone but Sam") == [lane.UNEQUAL]
    assert read("I paid €120 a night for the hotel") == [lane.NEEDS_A_TOTAL]
    assert read("Sam owes me €20") == [lane.NOT_A_DEBT]


def for_party(access, size):
    def grow(plan):
        return Change(
            replace(plan, home_currency="EUR", brief=replace(plan.brief, party=Party(size))), "Party"
        )

    changes.apply(access, grow)


async def owed(chat):
    standings = await quickly(lambda: Ledger(chat.access.refreshed().trip).standings)
    return {each.person.name: str(each.balance) for each in standings}


async def test_offline_from_dinner_to_settling(chat):
    await quickly(for_party, chat.access, 3)

    async def say(text):
        return (await chat.say(text, engine="offline")).reply

    assert "Who are the other 2" in await say("I paid €84 for dinner for all of us")
    assert "€28 each" in await say("Sam and Ana")
    assert "all of you" in await say("Ana paid €60 for the museum tickets")
    await say("me and Sam")
    assert "refund of €20 to Ana" in await say("we got €20 back on the tickets")
    assert "Who is “Sma”" in await say("I paid Sma back €40")
    await say("Sam")
    assert await owed(chat) == {"traveller": "€76", "Sam": "-€88", "Ana": "€12"}
    assert "Deleted" in await say("undo")
    assert "Sam owes you €36" in await say("who owes what?")
    assert "counts as €" in await say("Sam paid 30 quid for the taxi for me and him")
    assert "Who was it for?" in await say("I paid €10 for coffee for both of us")
    assert "€5 each" in await say("me and Ana")


async def test_all_of_us_is_never_one_person(chat):
    assert "Who else" in (await chat.say("I paid $84 for dinner for all of us", engine="offline")).reply
    await chat.say("Sam", engine="offline")
    assert await owed(chat) == {"traveller": "$42", "Sam": "-$42"}


async def test_a_passenger_s_name_finds_the_person(chat):
    passenger = await quickly(kit.passenger_of, chat.access.user)
    name = passenger.details.given_name
    await quickly(people.add, chat.access, [name])
    turn = await chat.say(
        f"{name} {passenger.details.family_name} paid $10 for coffee for me", engine="offline"
    )
    assert name not in turn.reply
    assert await owed(chat) == {"traveller": "-$10", name: "$10"}


async def test_a_passenger_s_name_is_not_given_to_companions(chat, stranger):
    details = (await quickly(kit.passenger_of, chat.access.user)).details
    await quickly(for_party, chat.access, 3)
    await quickly(joined, chat.access, stranger, "viewer")
    turn = await chat.say(f"{details.name} paid €10 for coffee for me", engine="offline")
    assert "Add them in the Expenses tab" in turn.reply
    assert details.given_name not in await owed(chat)


async def test_claude_records_only_what_was_said_and_only_once(chat, claude):
    await quickly(for_party, chat.access, 2)
    await quickly(people.add, chat.access, ["Sam"])
    dinner = {"amount": 84, "currency": "EUR", "what": "dinner", "payer": "me", "people": ["everyone"]}
    wrong = [call("record_expense", **dinner | each) for each in ({"amount": 48}, {"currency": "GBP"})]
    told = Reply("Noted. Dinner has been paid by you, €84, so Sam owes you €42.")
    claude.script(Reply(*wrong, call("record_expense", **dinner)), told)
    turn = await chat.say("Dinner came to eighty-four euros, on me for now", engine="claude")
    assert [each.status for each in await rows(turn.tool_calls)] == ["failed", "failed", "done"]
    assert not turn.correction

    await quickly(lambda: Turn.objects.update(status=Turn.Status.FAILED))
    again = call("record_expense", **dinner | {"what": "Evening meal"})
    claude.script(Reply(again), Reply("Noted, and I've paid for your flight."))
    assert "no record of that payment" in (await chat.retry(turn, engine="claude")).correction
    assert await owed(chat) == {"traveller": "€42", "Sam": "-€42"}
