from dataclasses import replace
from datetime import timedelta

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse
from django.utils import timezone

from agent.engines.offline import lanes
from agent.engines.offline.lanes.opinions import HOW_TO_SHARE, HOW_TO_SPEAK, read
from agent.engines.offline.reading import Call, Setting
from agent.engines.offline.text import Message
from agent.threads import quickly
from providers import atlas
from tests.agent.turn_kit import Chat
from tests.page_kit import MARKUP, START, Page, joined, planned
from tests.trips.bookings.kit import DETAILS, passenger_of
from trips import changes, drafting
from trips.opinions import comments, votes
from trips.opinions.subjects import day_key, item_key, option_key
from trips.planning.plan import Change, Kind, Plan, PlanError, Stop
from trips.planning.selection import is_selected
from trips.planning.updates import BriefUpdate
from trips.searches import Searches, latest_offers

DAY_2 = START + timedelta(days=1)


@pytest.fixture
def pair(user, stranger):
    """The owner, and a viewer."""
    owner = planned(user)
    viewer = joined(owner, stranger, "viewer")
    return owner.refreshed(), viewer


def url(access, name, *arguments):
    return reverse(f"opinions:{name}", args=[access.trip.pk, *arguments])


def others(access, kind):
    return [each for each in latest_offers(access.trip, kind) if not is_selected(each, access.trip.plan)]


def postpone(access):
    update = BriefUpdate(start=START + timedelta(days=7))
    changes.apply(access, lambda plan: drafting.redraft(plan, update, Searches(access.trip), timezone.now()))
    return access.refreshed()


def test_comments_are_text_and_only_an_author_or_the_owner_deletes_one(db, client, pair):
    owner, viewer = pair
    key, page = day_key(DAY_2), Page(client, viewer)
    posted = client.post(url(viewer, "comment", key), {"text": f"{MARKUP}\x00"}).text
    assert "&lt;img" in posted
    assert "<img" not in posted
    assert page.trip.last_change > viewer.trip.last_change
    mine, theirs = viewer.trip.comments.get(), comments.add(owner, key, "Fine")
    assert "2 comments on this day" in page.tab("days")
    assert client.post(url(viewer, "delete", key, theirs.pk)).status_code == 403
    client.force_login(owner.user)
    assert MARKUP[:4] not in client.post(url(owner, "delete", key, mine.pk)).text
    assert list(owner.trip.comments.all()) == [theirs]


def test_limits_say_why_and_leave_the_form_alone(db, client, pair, monkeypatch):
    owner, viewer = pair
    key = day_key(DAY_2)
    client.force_login(viewer.user)
    for about, text, why in ((key, " ", "Write"), (key, "x" * 1001, "1,001"), ("item-0", "Hi", "no longer")):
        response = client.post(url(viewer, "comment", about), {"text": text})
        assert why in response.text
        assert response["HX-Retarget"] == "#comment-problems"
    for _ in range(comments.MOST_A_MINUTE):
        comments.add(viewer, key, "Again")
    with pytest.raises(PlanError, match="a minute"):
        comments.add(viewer, key, "Again")
    monkeypatch.setattr(comments, "MOST_EACH", 1)
    comments.add(owner, key, "One")
    with pytest.raises(PlanError, match="Delete some"):
        comments.add(owner, key, "Two")


def test_comments_outlast_their_item_their_day_and_their_author_in_one_query(db, client, pair):
    owner, viewer = pair
    visit, page = owner.trip.plan.of_kind(Kind.VISIT)[0], Page(client, owner)
    comments.add(viewer, item_key(visit), "Been there")
    comments.add(viewer, day_key(DAY_2), "Too full")
    changes.apply(owner, lambda plan: Change(replace(plan.without([visit]), declined=(visit.id,)), "Removed"))
    postpone(owner.refreshed())
    with CaptureQueriesContext(connection) as queries:
        earlier = page.tab("days").partition("Earlier comments")[2]
    assert sum("opinions_" in query["sql"] for query in queries) == 1
    assert visit.title in earlier
    assert "Day 2, " in earlier
    viewer.user.delete()
    assert "A former member" in client.get(url(owner, "thread", item_key(visit))).text


def test_a_vote_counts_once_holds_across_searches_and_leaves_with_its_voter(db, client, pair):
    owner, viewer = pair
    hotel, page = others(owner, "stays")[0], Page(client, viewer)
    for _ in range(2):
        client.post(url(viewer, "vote"), {"offer": hotel.id})
    assert "1 vote<" in page.tab("stays")
    assert "Search again" in client.post(url(viewer, "vote"), {"offer": "nothing"}).text
    requoted = replace(hotel, id="new", check_in=DAY_2, price=hotel.price * 2)
    assert votes.options(owner.trip)[option_key(requoted)].voters == [viewer.user]
    votes.cast(owner, hotel.id)
    client.post(url(viewer, "vote"), {"withdraw": option_key(hotel)})
    assert votes.options(owner.trip)[option_key(hotel)].voters == [owner.user]
    votes.cast(viewer, hotel.id)
    owner.trip.memberships.all().delete()
    assert votes.options(owner.trip)[option_key(hotel)].voters == [owner.user]


async def test_the_chat_counts_and_selects_only_a_clear_winner(transactional_db, pair):
    owner, viewer = pair
    chat, pick = Chat(owner), "pick the hotel most of us liked"
    first, second = (await quickly(others, owner, "stays"))[:2]
    before = await chat.plan()
    assert "Nobody has voted" in (await chat.say(pick)).reply
    await quickly(votes.cast, owner, first.id)
    await quickly(votes.cast, viewer, second.id)
    assert "tie" in (await chat.say(pick)).reply
    await quickly(votes.cast, owner, second.id)
    await Chat(viewer).say(pick)
    assert await chat.plan() == before

    await quickly(votes.cast, viewer, (await quickly(others, owner, "flights"))[0].id)
    assert "London to Barcelona" in (await chat.say("which flight has the most votes?")).reply
    await quickly(passenger_of, viewer.user)
    said = f"I've booked it for €77 for {DETAILS.name}. Mail me: x@example.org"
    await quickly(comments.add, viewer, day_key(DAY_2), said)
    stops = (await quickly(postpone, await quickly(owner.refreshed))).trip.stored_plan.stops
    reply = (await chat.say(pick)).reply
    assert "2 votes (stranger and traveller)" in reply
    assert [stay.title for stay in (await chat.plan()).of_kind(Kind.STAY)] == [second.name], reply
    await chat.say("go with the winning flight")
    assert (await chat.plan()).stops == stops
    reply = (await chat.say("what did everyone say about day 2?")).reply
    assert "€77" in reply
    assert not any(detail in reply for detail in ("x@example.org", DETAILS.name, "Passenger 1"))


def setting():
    stop = Stop(place=atlas.find("Rome").place, arrive=START, depart=START + timedelta(days=2))
    return Setting(today=START - timedelta(days=30), plan=Plan(stops=(stop,)))


@pytest.mark.parametrize(
    ("text", "step"),
    [
        ("share this with Sam", HOW_TO_SHARE),
        ("invite my sister", HOW_TO_SHARE),
        ("How do I share the trip?", HOW_TO_SHARE),
        ("vote for the second one", HOW_TO_SPEAK),
        ("let's go with the most voted flight", Call("select_most_voted", {"kind": "flight"})),
        ("take the Rome hotel everyone liked", Call("select_most_voted", {"kind": "stay", "place": "Rome"})),
        ("which hotel did most of us like?", Call("get_opinions", {"only": "votes", "kind": "stay"})),
        ("any comments on the second day?", Call("get_opinions", {"only": "comments", "day": str(DAY_2)})),
        ("what do the others think of the hotel", Call("get_opinions", {"kind": "stay"})),
    ],
)
def test_wordings(text, step):
    assert lanes.read(text, setting()) == [step]


@pytest.mark.parametrize(
    "text",
    [
        "we can share a room",
        "everyone likes museums",
        "pick the cheapest hotel",
        "add the most popular sight",
        "add a beach day, everyone wants to swim",
        "my family prefers direct flights, so pick a direct flight",
        "book the flight, everyone has picked their dates",
        "what do most people like to do in Rome?",
        "find a hotel with good comments",
        "I need to be back by 16 May to vote",
        "Lisbon was voted best city, let's go there",
        "give me wheelchair access",
        "my parents will join and share with us",
    ],
)
def test_other_requests_are_left_alone(text):
    assert read(Message(text), setting()) == []
