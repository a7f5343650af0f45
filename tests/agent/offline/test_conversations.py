"""Whole conversations, through the real loop, tools and sample sources."""

from datetime import date

from providers.money import Money
from providers.queries import Amenity, Party
from trips.planning.plan import Kind

WEEK = "A week in Barcelona for two from San Francisco in May, $4,000 budget, we love food and architecture"


async def test_a_trip_and_its_follow_ups(chat):
    turn = await chat.say(WEEK)
    plan = await chat.plan()
    assert (plan.brief.party, plan.brief.budget) == (Party(2), Money.of(4000, "USD"))
    assert plan.stops[0].nights == 7
    assert not turn.asked
    assert "didn't understand" not in turn.reply

    assert "which list" in (await chat.say("take the second one")).reply
    assert "take the first one" in (await chat.say("Find cheaper flights")).reply
    assert await chat.plan() == plan
    await chat.say("the cheapest")
    assert (await chat.plan()).of_kind(Kind.FLIGHT)[0].price <= plan.of_kind(Kind.FLIGHT)[0].price

    await chat.say("switch the hotel to something beachfront")
    (stay,) = (await chat.plan()).of_kind(Kind.STAY)
    assert Amenity.BEACHFRONT in stay.offer.amenities
    await chat.say("switch the hotel to the Ritz")
    assert (await chat.plan()).of_kind(Kind.STAY) == (stay,)

    await chat.say("add a cooking class")
    assert "Cooking class" in [item.title for item in (await chat.plan()).items]

    await chat.say("what if we fly out a day later?")
    assert (await chat.plan()).brief.start == plan.brief.start
    await chat.say("yes do it")
    assert ((await chat.plan()).brief.start - plan.brief.start).days == 1
    await chat.say("undo")
    assert (await chat.plan()).brief.start == plan.brief.start


async def test_bare_answers(chat):
    for message in ("Lisbon with 2 kids, and a boat tour", "Boston"):
        turn = await chat.say(message)
        assert turn.asked
        assert turn.reply.count("?") == 1
    assert not (await chat.say("in May")).asked
    await chat.say("7 and 10")
    plan = await chat.plan()
    assert (plan.brief.origin.name, plan.brief.start.month) == ("Boston", 5)
    assert plan.brief.party.children == (7, 10)
    assert any("boat" in item.title.lower() for item in (*plan.items, *plan.ideas))


async def test_a_contradiction_loses_nothing(chat):
    assert (await chat.say("Lisbon from Madrid, 4 nights, 3 to 10 May, €3000")).asked
    await chat.say("keep the dates")
    brief = (await chat.plan()).brief
    assert (brief.start, brief.end, brief.budget) == (
        date(2027, 5, 3),
        date(2027, 5, 10),
        Money.of(3000, "EUR"),
    )


async def test_an_unknown_town_is_replaced_in_its_list(chat):
    assert "Xqzville" in (await chat.say("2 nights in Lisbon then 2 nights in Xqzville from Madrid")).reply
    await chat.say("Porto")
    wanted = (await chat.plan()).brief.destinations
    assert [(each.place.name, each.nights) for each in wanted] == [("Lisbon", 2), ("Porto", 2)]


async def test_booked_flights(chat):
    await chat.say("Our flights are already booked, Barcelona for 3 nights")
    await chat.say("we land at BCN at 11:05 on 10 May from LHR, leaving 08:00")
    await chat.say("we fly home on 13 May at 18:00")
    flights = sorted((await chat.plan()).of_kind(Kind.FLIGHT), key=lambda flight: flight.first_day)
    assert [(flight.origin.name, f"{flight.start:%d %H:%M}") for flight in flights] == [
        ("LHR", "10 08:00"),
        ("BCN", "13 18:00"),
    ]


async def test_a_search_waits_for_its_answer(chat):
    assert (await chat.say("find me a flight from SFO to Denver")).asked
    assert "sample flights" in (await chat.say("March 3")).reply
    assert not (await chat.plan()).of_kind(Kind.STAY)


async def test_what_is_quoted_back_stays_text(chat):
    turn = await chat.say("a trip to Rome, with [zz](qq) *yy* <ww>")
    assert "didn't understand" in turn.reply
    assert "*yy*" not in turn.reply


async def test_the_cap_on_calls_ends_with_a_word_on_the_rest(chat, settings):
    settings.VOYAGER_MAX_TOOL_CALLS = 1
    turn = await chat.say("2 nights in Lisbon from Madrid in May, and a cooking class")
    assert "Lisbon" in turn.reply
    assert turn.reply.endswith("ask again for the rest.")
