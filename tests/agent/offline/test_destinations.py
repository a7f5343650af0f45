from dataclasses import replace
from datetime import date

import pytest

from agent.engines.offline.lanes import destinations
from agent.engines.offline.reading import Setting
from agent.engines.offline.text import Message
from agent.threads import quickly
from providers import atlas
from providers.atlas import climate
from providers.atlas.sights import starter_cities
from providers.money import Money
from providers.queries import Interest
from trips import changes
from trips.destinations.ranking import Wish, rank
from trips.destinations.stored import Suggested
from trips.memory.facts import Kind, trait
from trips.memory.profile import remember
from trips.models import Listing, Suggestion
from trips.planning.brief import Brief, Requirements
from trips.planning.budget import budget_of
from trips.planning.plan import Change

BEACH = Brief(interests=(Interest.BEACHES,))


def place(name):
    return atlas.find(name).place


def read(text):
    return destinations.read(Message(text), Setting(today=date(2026, 12, 25)))


async def shown():
    return Suggested.of(await Suggestion.objects.alast()).ideas


def test_the_bundled_climate_is_whole():
    assert set(starter_cities()) <= {profile.place for profile in climate.profiles()}
    for profile in climate.profiles():
        assert place(profile.place.full_name) == profile.place
        assert all(3 <= month.high - month.low <= 18 for month in profile.months), profile.place.name
    assert climate.typical(place("Ulaanbaatar"), 1) is None
    assert (climate.degrees(30, "en_US"), climate.degrees(30, "en_GB")) == ("86 °F", "30 °C")


def test_a_poor_season_comes_last():
    ranked = rank(Wish(weather="warm"), BEACH, place("Boston"), 9, 7)
    cautions = [bool(each.climate.caution) for each in ranked]
    assert cautions == sorted(cautions)
    assert {each.profile.place.name: each.climate.caution for each in ranked}["Cancún"]
    assert not any(cautions[:3])


def test_places_with_sights_gain_where_no_source_has_others():
    def with_sights(**sources):
        best = rank(Wish(weather="warm"), Brief(), place("Denver"), 3, 7, **sources)[:5]
        return sum(each.profile.place in starter_cities() for each in best)

    assert with_sights(bundled_sights_only=True) > with_sights()


async def test_places_without_sights_are_named(chat):
    reply = (await chat.say("somewhere warm in February from London")).reply
    told = reply.partition("I have no sights for ")[2].partition(":")[0]
    ideas = await shown()
    assert told
    assert [idea.place.name in told for idea in ideas] == [
        idea.place not in starter_cities() for idea in ideas
    ]


def test_wishes_narrow_the_places():
    london = place("London")
    assert max(each.hours for each in rank(Wish(), Brief(), london, 5, 2)) < 5
    assert {each.profile.place.country for each in rank(Wish(region="Japan"), Brief(), london, 4, 7)} == {
        "JP"
    }
    assert all("europe" not in e.profile.regions for e in rank(Wish(outside="Europe"), Brief(), london, 4, 7))
    grounded = rank(Wish(), replace(Brief(), requirements=Requirements(no_flying=True)), london, 5, 4)
    assert {"Paris", "Edinburgh"} <= {each.profile.place.name for each in grounded}
    assert not {"London", "Lisbon"} & {each.profile.place.name for each in grounded}


@pytest.mark.parametrize(
    ("text", "wish", "brief"),
    [
        ("somewhere warm in February, I'm flexible", {"weather": "warm"}, {"month": "2027-02"}),
        ("where should we go in October?", {}, {"month": "2027-10"}),
        ("surprise me", {}, {}),
        ("somewhere warm, no more than 4 hours away", {"weather": "warm", "most_hours": 4}, {}),
        ("we fancy some sunshine in March", {"weather": "warm", "dry": True}, {"month": "2027-03"}),
        ("a week away from Dublin, don't mind where", {}, {"origin": "Dublin", "nights": 7}),
        ("a beach holiday in January from Toronto", {}, {"origin": "Toronto", "interests": ["beaches"]}),
        ("somewhere hot, but not in Europe", {"weather": "hot", "outside": "europe"}, {}),
        ("somewhere mild from Quebec City", {"weather": "mild"}, {"origin": "Quebec City"}),
    ],
)
def test_asking_where(text, wish, brief):
    (call,) = read(text)
    assert brief.items() <= call.arguments.pop("brief", {}).items()
    assert call.arguments == wish


@pytest.mark.parametrize(
    "text",
    [
        "somewhere to eat",
        "somewhere to stay in Rome",
        "a beach holiday in Bali",
        "where can I go to get my oil changed",
    ],
)
def test_other_requests_are_left_alone(text):
    assert read(text) == []


async def test_a_home_is_the_origin_until_the_trip_clears_it(chat):
    def clear(plan):
        return Change(replace(plan, brief=replace(plan.brief, origin=None)), "Cleared the origin")

    await quickly(lambda: remember(chat.access.user, trait(Kind.HOME, "Boston")))
    assert "from Boston" in (await chat.say("somewhere warm in March")).reply
    await quickly(lambda: changes.apply(chat.access, clear))
    assert "travelling from?" in (await chat.say("somewhere hot in April")).reply


async def test_from_a_wish_to_a_trip(chat):
    assert (await chat.say("Somewhere warm in March for under $2,000")).asked
    await chat.say("Boston")
    first = await shown()
    assert 3 <= len(first) <= 5
    assert all(climate.typical(idea.place, 3).high >= 21 and idea.fits for idea in first)
    assert not await Listing.objects.aexists()

    await chat.say("somewhere else")
    others = await shown()
    assert {idea.place for idea in first}.isdisjoint(idea.place for idea in others)

    await chat.say("the second one")
    plan = await chat.plan()
    assert (plan.stops[0].place, plan.brief.start.month) == (others[1].place, 3)
    assert others[1].low <= budget_of(plan).total <= Money.of(2000, "USD")
    assert "Typical weather (model-written" in (await chat.say("what's the weather like?")).reply

    turn = await chat.say("somewhere hot in November for under $200")
    assert "Nothing that I know fits" in turn.reply
    assert (await shown())[0].place.name in turn.reply
    assert await chat.plan() == plan
