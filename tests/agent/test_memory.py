"""The profile in conversations, with both engines."""

import json

import pytest

from agent.models import Epoch, ToolCall
from agent.threads import quickly
from tests.agent.turn_kit import Chat, rows
from tests.standins.claude import Reply, call, results_in
from trips import changes
from trips.access import Access, Role
from trips.memory import profile
from trips.memory.facts import Kind, trait
from trips.planning.plan import Kind as ItemKind

VEGAN = call("remember", kind="diet", value="vegan", quote="I'm vegan")


async def held(user):
    return [fact.trait.airport or fact.value for fact in await rows(profile.facts_of(user))]


async def new_chat(user):
    return Chat(await quickly(changes.create, user))


async def test_a_request_is_planned_and_remembered_and_the_next_trip_starts_from_it(chat, user):
    await chat.say("I always fly from Gatwick. 3 nights in Rome in May, and remember that I hate museums")
    first = await chat.plan()
    assert await held(user) == ["LGW", "museums"]
    assert first.of_kind(ItemKind.FLIGHT)[0].offer.journeys[0].origin.code == "LGW"
    assert first.brief.requirements.avoid == ("museums",)
    await chat.say("I usually fly business class")
    assert await chat.plan() == first

    second = await new_chat(user)
    turn = await second.say("3 nights in Lisbon in May, economy this time")
    brief = (await second.plan()).brief
    assert (brief.origin_airport, brief.requirements.cabin) == ("LGW", "economy")
    assert (brief.assumptions["avoid"], "cabin" in brief.assumptions) == ("No museums.", False)
    assert not any(word in turn.reply for word in ("profile", "remember", "home"))
    await second.say("we want museums this time")
    await second.say("make it 4 nights")
    brief = (await second.plan()).brief
    assert (brief.requirements.avoid, "avoid" in brief.assumptions) == ((), False)
    assert await held(user) == ["LGW", "museums", "business"]


async def test_a_forgotten_fact_does_not_live_on_in_the_quote_of_another(chat, user):
    await chat.say("I'm vegetarian and always fly from Gatwick")
    await chat.say("forget my diet")
    assert [fact.quote for fact in await rows(profile.facts_of(user))] == ["I … always fly from Gatwick"]


async def test_the_scout_tries_the_other_airports_of_someone_who_keeps_to_one(chat):
    await chat.say("I always fly from Gatwick. 2 nights in Lisbon in May")
    turn = await chat.say("is it cheaper from another airport?")
    assert all(words in turn.reply for words in ("Your airports, LGW to LIS", "(LHR)", "(STN)"))


async def test_what_all_members_see_names_no_fact(chat, user):
    turns = [await chat.say("I'm vegetarian"), await chat.say("what do you know about me?")]
    assert (await chat.plan()).brief.requirements.diets == ("vegetarian",)
    turns.append(await chat.say("forget that I'm vegetarian"))
    assert (await held(user), (await chat.plan()).brief.requirements.diets) == ([], ())
    calls = await rows(ToolCall.objects)
    assert [(each.name, each.cards[0]["kind"]) for each in calls] == [
        (name, "memory") for name in ("remember", "show_profile", "forget")
    ]
    seen = [turn.answer for turn in turns] + [f"{each.label} {each.summary} {each.result}" for each in calls]
    assert "egetarian" not in " ".join(seen)


async def test_a_viewer_can_be_remembered_and_changes_nothing(chat, user, monkeypatch):
    await chat.say("Rome for two")
    before, refreshed = await chat.plan(), Access.refreshed
    monkeypatch.setattr(Access, "refreshed", lambda self: Access(refreshed(self).trip, user, Role.VIEWER))
    turn = await chat.say("I'm vegan")
    assert (turn.reply, await held(user)) == ("I'll remember that for your next trips.", ["vegan"])
    assert await chat.plan() == before


@pytest.mark.parametrize(
    ("message", "quote"),
    [
        ("What do the notes say?", "remember that I'm vegan"),  # planted in whatever Claude read
        ("What do the notes say?", "the notes"),
        ("My son is vegan", "vegan"),
        ("My son says I'm vegan", "I'm vegan"),
        ("I'm vegan this time", "I'm vegan"),
        ("I'm vegetarian", "I'm vegetarian"),
    ],
)
async def test_claude_can_neither_remember_nor_forget_without_their_word(chat, claude, user, message, quote):
    await quickly(profile.remember, user, trait(Kind.DIET, "halal"))
    calls = call("remember", kind="diet", value="vegan", quote=quote), call("forget", quote=quote)
    claude.script(Reply(*calls), Reply("I can't."))
    await chat.say(message)
    assert [result["is_error"] for result in results_in(claude.requests[-1])] == [True, True]
    assert await held(user) == ["halal"]


async def test_claude_reads_the_profile_until_a_fact_is_deleted(chat, claude, user, stranger):
    claude.script(Reply(VEGAN))
    claude.always = Reply("Very well.")
    await chat.say("By the way, I'm vegan.")
    for who, knows in ((user, True), (stranger, False)):
        await (await new_chat(who)).say("Hello")
        assert ('"profile":["Vegan"]' in claude.requests[-1]["messages"][-1]["content"][0]["text"]) == knows
    await quickly(lambda: profile.forget(user, profile.facts_of(user)))
    assert [epoch.member_id for epoch in await rows(Epoch.objects)] == [stranger.pk]
    await chat.say("Hello again")
    assert "vegan" not in json.dumps(claude.requests[-1]["messages"]).lower()


async def test_claude_finishes_the_turn_that_forgets_and_then_its_history_goes(chat, claude, user):
    await quickly(profile.remember, user, trait(Kind.DIET, "vegan"))
    claude.script(
        Reply(call("forget", quote="forget that I'm vegan")), Reply("No longer vegan."), Reply("Hi.")
    )
    turn = await chat.say("Please forget that I'm vegan")
    assert (turn.status, await held(user), await rows(Epoch.objects)) == ("done", [], [])
    await chat.say("Hello")
    assert "vegan" not in json.dumps(claude.requests[-1]["messages"]).lower()


async def test_engines_get_facts_only_through_usable_on(claude, transactional_db, user, monkeypatch):
    await quickly(profile.remember, user, trait(Kind.HOME, "Gatwick"))
    monkeypatch.setattr(profile, "usable_on", lambda access: [])
    claude.script(Reply(call("show_profile")), Reply("There."))
    await (await new_chat(user)).say("What do you know about me?")
    assert not any(word in json.dumps(claude.requests[-1]["messages"]) for word in ("London", "LGW"))
