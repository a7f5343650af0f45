"""Several members in one conversation."""

import json

import pytest

from agent import turns
from agent.consumers import NO_TRIP
from agent.models import Turn
from agent.threads import quickly
from agent.tools.runner import VIEW_ONLY
from tests.agent.test_consumer import DRAWN, access, connect, rename
from tests.agent.turn_kit import Chat
from tests.page_kit import joined, planned
from tests.standins.claude import Reply
from tests.trips.bookings import kit
from trips import changes, events, notices
from trips.memory import profile
from trips.memory.facts import Kind as Fact
from trips.memory.facts import Trait
from trips.planning.plan import Kind

__all__ = ["access", "connect"]
pytestmark = pytest.mark.django_db(transaction=True)


@pytest.fixture
def ben(stranger):
    stranger.name = "Ben <b>"
    stranger.save()
    return stranger


async def test_a_running_turn_says_whose_it_is_and_holds_back_the_next(connect, access, ben):
    theirs = await quickly(joined, access, ben)
    await quickly(turns.start, theirs, "Is Rome hot?")
    socket = await connect()
    page = await socket.until(DRAWN)
    assert "Ben <b></bdi>" in page
    assert "You said" not in page
    assert "Voyager is answering" in page
    assert "data-can-stop" in page
    await socket.send_json_to({"action": "send", "message": "Oslo"})
    await socket.until("still answering Ben")
    assert await quickly(Turn.objects.count) == 1


async def test_a_viewer_cannot_stop_anothers_turn_until_made_an_editor(connect, access, ben):
    await quickly(joined, access, ben, "viewer")
    turn = await quickly(turns.start, access, "Rome")
    socket = await connect(ben)
    page = await socket.until(DRAWN)
    assert "data-can-stop" not in page
    assert "Ask away" in page
    await socket.send_json_to({"action": "stop"})
    await socket.until("only the answers to your own")
    await quickly(turn.refresh_from_db)
    assert not turn.stop_requested

    await quickly(lambda: access.trip.memberships.update(role="editor"))
    await quickly(events.publish, access.trip.pk, events.TRIP_CHANGED)
    assert 'data-role="editor"' in await socket.until("data-can-stop")


async def test_an_edit_is_news_to_others_until_they_are_removed(connect, access, ben):
    theirs = await quickly(joined, access, ben)
    mine, socket = await connect(), await connect(ben)
    await mine.until(DRAWN)
    await socket.until(DRAWN)
    await rename(theirs, "Ours")
    assert 'data-news="Ben <b>: ' in await mine.until("Ours")
    assert "data-news" not in await socket.until("Ours")
    await quickly(lambda: access.trip.memberships.all().delete())
    await rename(access, "Mine")
    assert await socket.closed_with() == NO_TRIP


async def test_what_was_said_alone_reaches_neither_companions_nor_claude(connect, access, ben, claude):
    await quickly(profile.remember, access.user, Trait(Fact.DIET, "kosher"))
    await quickly(profile.remember, access.user, Trait(Fact.HOME, "Leeds"))
    await rename(access, "Ours")
    claude.script(Reply("A private answer."), Reply("Hello, Ben."), Reply("An open answer."))
    await Chat(access).say("A private question")
    theirs = await quickly(joined, access, ben)
    await quickly(lambda: notices.post(access.trip.pk, "A private notice", to=access.user))
    await Chat(theirs).say("Words of Ben")
    await Chat(access).say("An open question")

    first, _, last = (json.dumps(request["messages"]) for request in claude.requests)
    assert r"\"profile\":[]" not in first
    assert r"\"profile\":[]" in last
    assert not any(word in last for word in ("private", "Words of Ben", "new_notices"))
    page = await (await connect(ben)).until(DRAWN)
    assert "An open answer" in page
    assert "A private" not in page
    assert "A private answer" in await (await connect()).until(DRAWN)


async def test_a_question_is_only_for_whoever_was_asked(access, ben):
    theirs = await quickly(joined, access, ben)
    asked = await Chat(access).say("a week in Rome in May")
    assert asked.asked
    await Chat(theirs).say("what do you know about me?")
    await Chat(access).say("Leeds")
    assert (await Chat(access).plan()).brief.origin.name == "Leeds"


async def test_a_viewer_is_answered_but_leaves_no_trace_and_learns_of_no_other_trip(user, ben):
    def arrange():
        ours, other = planned(user), planned(user, "Rome")
        references = [kit.booked(each, Kind.FLIGHT).reference for each in (ours, other)]
        return ours, joined(ours, ben, "viewer"), references

    def state():
        trip = ours.refreshed().trip
        return trip.document, trip.listings.count(), trip.previews.count(), trip.proposals.count()

    ours, theirs, (here, elsewhere) = await quickly(arrange)
    before = await quickly(state)
    for message in ("make it 5 nights", "find a cheaper hotel", "what if we leave a day later?", "undo"):
        assert (await Chat(theirs).say(message)).reply == VIEW_ONLY, message
    await Chat(theirs).say("are nearby airports cheaper?")
    assert await quickly(state) == before
    assert here in (await Chat(theirs).say("what are my booking references?")).reply
    told = (await Chat(ours).say("show my bookings on all my trips")).reply
    assert (here in told, elsewhere in told, "leave your other trips out" in told) == (True, False, True)


def test_an_untouched_trip_stops_following_the_profile_once_shared(user, ben):
    access = changes.create(user)
    joined(access, ben)
    profile.remember(user, Trait(Fact.DIET, "kosher"))
    assert not access.refreshed().trip.plan.brief.requirements.diets
    assert changes.create(user).trip.plan.brief.requirements.diets
