"""What people say in passing, and what they only ask. The sentences are model-written."""

from datetime import date

import pytest

from agent.engines.offline.reading import Setting
from agent.engines.offline.understanding import understand
from tests.agent.offline.kit import NEW, TODAY, facts, only, planned
from trips.planning.briefing import first_plan, update_brief
from trips.planning.plan import Kind
from trips.planning.updates import BriefUpdate

LONDONER = Setting(TODAY, first_plan("London", "GBP"))
BARCELONA = planned("Barcelona")


@pytest.mark.parametrize(
    ("text", "lodging"),
    [
        ("we've got a hotel", "arranged"),
        ("I have somewhere to stay", "arranged"),
        ("we already have a place", "arranged"),
        ("hotel's booked", "arranged"),
        ("we're all set for accommodation", "arranged"),
        ("work is paying for the hotel", "arranged"),
        ("we'll sort out our own accommodation", "arranged"),
        ("I'll book the hotel myself", "arranged"),
        ("you don't need to find us a hotel", "not_needed"),
        ("we're staying with my cousin", "not_needed"),
    ],
)
def test_a_stay_of_their_own(text, lodging):
    reading = understand(text, BARCELONA)
    assert (reading.update, reading.steps, reading.unread) == ({"lodging": lodging}, [], [])
    assert facts(f"A week in Rome from Boston in May, {text}")["lodging"] == lodging


@pytest.mark.parametrize(
    "text",
    [
        "can we have a hotel with a pool",
        "make sure we have a hotel with a pool",
        "do we have a hotel?",
        "we haven't got a hotel yet",
        "we have a hotel budget of $150 a night",
        "I have a hotel in mind",
        "we need to find a place",
        "no hostel",
        "3 stars is fine for the hotel",
        "economy is fine for the flights",
        "make sure we've got a hotel with a pool",
        "make sure that we have our hotel near the beach",
        "as long as we have a hotel near the beach",
        "ideally we have a hotel",
        "it matters that we have a hotel",
        "we've got a hotel with no pool, find a better one",
        "we have a hotel in Rome but need one in Florence",
        "any hotel provided it has a pool",
        "flights provided they're direct",
        "can the flights be booked separately?",
    ],
)
def test_no_stay_or_travel_of_their_own(text):
    assert not facts(text, BARCELONA).keys() & {"lodging", "transport"}


@pytest.mark.parametrize(
    ("text", "is_wanted"),
    [
        ("we'll need a hotel", True),
        ("no, find us a hotel", True),
        ("we don't really need a hotel", False),
        ("we no longer need a hotel", False),
        ("I'll find a hotel when we get there", False),
    ],
)
def test_a_stay_is_searched_for_again_only_when_wanted(text, is_wanted):
    with_friends = update_brief(BARCELONA.plan, BriefUpdate(lodging="not_needed"), TODAY).plan
    assert (facts(text, Setting(TODAY, with_friends)).get("lodging") == "search") is is_wanted


async def test_their_own_stay_is_acknowledged(chat):
    await chat.say("3 nights in Rome from Milan in May")
    reply = (await chat.say("we've got a hotel")).reply
    assert ("your own place to stay" in reply, "Taken out" in reply) == (True, True)
    assert not (await chat.plan()).of_kind(Kind.STAY)
    await chat.say("actually we need a hotel after all")
    assert (await chat.plan()).of_kind(Kind.STAY)


@pytest.mark.parametrize(
    "when", ["for half term", "in October half-term", "for spring break", "over the school holidays"]
)
def test_a_school_holiday_is_asked_about(when):
    new, moved = understand(f"Rome {when}", LONDONER), understand(f"can we go {when} instead", BARCELONA)
    assert "Which days" in new.question
    assert (new.unread, moved.update, moved.question) == ([], {}, new.question)


@pytest.mark.parametrize(
    "when",
    ["in the summer holidays", "in the Easter holidays", "in May, not half term", "in June, term time"],
)
def test_dates_beside_a_school_holiday_are_to_be_checked(when):
    reading = understand(f"Rome {when}", LONDONER)
    assert reading.brief.keys() & {"month", "start"}
    assert (reading.question, "check the dates" in reading.notes[0]) == ("", True)


async def test_half_term_is_planned_on_the_days_given(chat):
    assert (await chat.say("Rome from Milan for February half term")).asked
    assert not (await chat.plan()).items
    assert not (await chat.say("15th to 19th")).asked
    plan = await chat.plan()
    assert plan.items
    assert (plan.brief.start, plan.brief.end) == (date(2027, 2, 15), date(2027, 2, 19))


@pytest.mark.parametrize(
    ("text", "answer"),
    [
        ("are there too many museums?", "Museu Picasso"),
        ("Hmm, do we have too many museums?", "Museu Picasso"),
        ("which museums are we seeing?", "Museu Picasso"),
        ("why so many churches?", "no churches in the plan"),
        ("is there a pool?", "nothing has changed"),
        ("Looks good. Is it too busy?", "nothing has changed"),
        ("how is the nightlife?", "nothing has changed"),
    ],
)
def test_a_question_is_no_wish(text, answer):
    reading = understand(text, BARCELONA)
    assert (reading.update, reading.steps) == ({}, [])
    assert answer in reading.notes[0]


@pytest.mark.parametrize(
    "text", ["can we see more art?", "what about art?", "We love art. Are there too many museums?"]
)
def test_a_wish_may_end_in_a_question_mark(text):
    assert facts(text, BARCELONA)["interests"] == ["art"]


@pytest.mark.parametrize(
    ("text", "setting", "to"),
    [
        ("arrive in Porto on 3 May and leave from Faro on 12 May", LONDONER, ["Porto", "Faro"]),
        ("Ten days in Portugal, arrive in Porto, leave from Faro", NEW, ["Porto", "Portugal", "Faro"]),
        ("4 nights in Portugal, arrive in Porto, leave from Faro", NEW, ["Porto", "Faro"]),
        ("Fly into Milan and out of Naples, with Rome", LONDONER, ["Milan", "Rome", "Naples"]),
        ("Tokyo, and back from Osaka to London", LONDONER, ["Tokyo", "Osaka"]),
        ("fly into Milan and out of Zurich", NEW, ["Milan", "Zurich"]),
        ("Paris and Rome, returning from Rome", LONDONER, ["Paris", "Rome"]),
        ("fly home from Valencia", BARCELONA, ["Barcelona", "Valencia"]),
    ],
)
def test_the_town_that_a_tour_ends_in_is_not_home(text, setting, to):
    expected = {"origin": "absent", "to": to, "keep_order": True}
    assert only(facts(text, setting), expected) == expected


@pytest.mark.parametrize(
    ("text", "setting", "origin"),
    [
        ("arrive in Porto on 3 May and leave from Manchester", LONDONER, "Manchester"),
        ("arriving in Rome on 3 May, departing from Boston", NEW, "Boston"),
        ("From Leeds, fly into Porto and out of Faro", NEW, "Leeds"),
        ("Edinburgh there and back from Leeds in May", NEW, "Leeds"),
        ("flights to Rome, return from Manchester", LONDONER, "Manchester"),
        ("flights to Rome, return from Manchester", NEW, "Manchester"),
        ("arriving in Paris on 3 May, leaving from London", NEW, "London"),
        ("land in Rome on 3 May and leave from London", NEW, "London"),
        ("leave from Valencia instead", BARCELONA, "Valencia"),
    ],
)
def test_home_is_still_where_they_leave_from(text, setting, origin):
    assert facts(text, setting)["origin"] == origin


async def test_a_tour_between_two_towns_sees_more_of_the_country(chat):
    await chat.say("Ten days in Portugal in May from London, arrive in Porto and leave from Faro")
    plan = await chat.plan()
    assert [stop.place.name for stop in plan.stops] == ["Porto", "Lisbon", "Faro"]
    assert (plan.title, plan.brief.origin.name) == ("Portugal", "London")
