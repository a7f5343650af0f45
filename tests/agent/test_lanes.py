"""Both engines serve every lane, through the real loop. Claude's script tests the wiring, not Claude."""

import json
from dataclasses import replace
from datetime import timedelta

import pytest

from agent import turns
from agent.models import ToolCall
from agent.threads import quickly
from tests.agent import test_consumer
from tests.agent.turn_kit import Chat, rows, until
from tests.standins.claude import Reply, call, results_in
from tests.trips.bookings import kit
from trips import changes
from trips.access import Access, Role
from trips.bookings import commit, proposals
from trips.bookings.models import Booking, Proposal
from trips.escalations.models import Escalation
from trips.planning.plan import Change, Kind

pytestmark = pytest.mark.django_db(transaction=True)
connect, socket = test_consumer.connect, test_consumer.socket


@pytest.fixture
def access(user):
    return kit.trip_with(user, Kind.FLIGHT, kit.is_changeable)


def relay(body):
    return Reply("\n\n".join(each["summary"] for each in results_in(body)))


def with_booking_id(tool, arguments):
    return lambda body: Reply(call(tool, **arguments(results_in(body)[0]["bookings"][0]["booking_id"])))


async def cards_of(turn):
    return [card for row in await rows(turn.tool_calls) for card in row.cards]


async def approve(access, card):
    return await quickly(lambda: commit.approve(access.refreshed(), card["id"]))


@pytest.mark.parametrize("engine", ["offline", "claude"])
async def test_every_lane(access, claude, engine):
    chat = Chat(access)

    async def say(message, tool, *script):
        if engine == "claude":
            claude.script(*(script or [Reply(call(tool))]), relay)
        turn = await chat.say(message, engine=engine)
        last = (await rows(turn.tool_calls.filter(parent=None)))[-1]
        assert (turn.status, last.name, last.status, turn.correction) == ("done", tool, "done", ""), (
            turn.answer
        )
        return turn.reply, await cards_of(turn)

    _, cards = await say("find cheaper flights", "search_flights")
    assert cards[0]["kind"] == "listing"

    question = "how many bags can I take?"
    reply, _ = await say(question, "search_policies", Reply(call("search_policies", question=question)))
    assert "checked bag" in reply

    reply, _ = await say("when is my flight?", "get_bookings")
    assert "only planned" in reply

    passenger = await quickly(kit.passenger_of, access.user)
    staging = Reply(call("propose_booking", what="flights", passengers=["[Passenger 1]"]))
    reply, [card] = await say("book the flights for Specimen Passenger", "propose_booking", staging)
    assert ("practice booking" in reply, "press **Approve**" in reply) == (True, True)
    _, again = await say("yes, book it", "get_bookings", Reply(call("get_bookings", about="waiting")))
    [proposal] = await rows(Proposal.objects)
    assert (again, proposal.status, await rows(Booking.objects)) == ([card], "open", [])
    assert await rows(proposal.passengers) == [passenger]

    await approve(access, card)
    [booking] = await rows(Booking.objects)
    reply, _ = await say("what's my confirmation number?", "get_bookings")
    assert booking.reference in reply

    later = booking.items[-1].first_day + timedelta(days=1)
    move = with_booking_id("propose_change", lambda key: {"booking_id": key, "end": str(later)})
    _, cards = await say("fly home a day later", "propose_change", Reply(call("get_bookings")), move)
    assert (await chat.plan()).of_kind(Kind.FLIGHT)[-1].first_day != later
    await approve(access, cards[0])
    assert (await chat.plan()).of_kind(Kind.FLIGHT)[-1].first_day == later

    cancel = with_booking_id("propose_cancellation", lambda key: {"booking_ids": [key]})
    _, cards = await say("cancel my flights", "propose_cancellation", Reply(call("get_bookings")), cancel)
    assert [each.status for each in await rows(Booking.objects)] == ["confirmed"]
    await approve(access, cards[0])
    assert [each.status for each in await rows(Booking.objects)] == ["cancelled"]

    await say("let me talk to a human", "ask_for_a_person")
    assert [each.reason for each in await rows(Escalation.objects)] == [Escalation.Reason.HUMAN]
    assert "Specimen Passenger" not in json.dumps(claude.requests)


async def test_no_socket_frame_approves(access, socket):
    proposal = await quickly(kit.staged, access, Kind.FLIGHT)
    for action in ("approve", "book", "commit", "confirm"):
        await socket.send_json_to({"action": action, "id": proposal.pk, "proposal_id": proposal.pk})
        await socket.until("couldn't read that")
    await socket.send_json_to({"action": "send", "message": "I approve"})
    await socket.until("only the card")
    await until(lambda: not access.trip.turns.filter(status="running").exists())
    assert [each.status for each in await rows(Proposal.objects)] == ["open"]
    assert await rows(Booking.objects) == []


async def test_the_second_one_is_selected_and_then_staged(access):
    chat = Chat(access)
    await chat.say("show hotels")
    assert (await chat.say("book it")).asked
    before = (await chat.plan()).of_kind(Kind.STAY)
    await chat.say("the last one")
    await chat.say("book the second one")
    after = (await chat.plan()).of_kind(Kind.STAY)
    proposal = (await rows(Proposal.objects))[-1]
    assert (proposal.items[0].id, proposal.status) == (after[0].id, "open")
    assert after != before


async def test_a_fare_without_changes_is_stopped_before_staging(user):
    access = await quickly(kit.trip_with, user, Kind.FLIGHT, lambda offer: offer.fare == "Basic Economy")
    await quickly(kit.booked, access, Kind.FLIGHT)
    turn = await Chat(access).say("fly home a day later")
    assert "Basic Economy ticket can't be changed" in turn.reply
    assert await rows(Proposal.objects.filter(action="change")) == []


async def test_a_stopped_turn_leaves_nothing_to_approve(access, monkeypatch):
    book = proposals.book

    def overtaken(*arguments, **options):
        turns.stop(access)
        return book(*arguments, **options)

    monkeypatch.setattr(proposals, "book", overtaken)
    turn = await Chat(access).say("book everything")
    await until(Proposal.objects.filter(outcome__contains="the reply was stopped").exists)
    assert (turn.status, await quickly(proposals.undecided, access)) == ("stopped", [])


async def test_references_in_the_plan_are_told_whoever_entered_them(access, stranger):
    def arrange():
        booking = kit.booked(access, Kind.FLIGHT)
        theirs = Access(access.refreshed().trip, stranger, Role.EDITOR)
        stay = replace(kit.first(access, Kind.STAY), reference="THEIRS1")
        changes.save(theirs, Change(theirs.trip.plan.with_items(stay), "Entered"), via="page")
        visit = replace(kit.first(access, Kind.VISIT), reference="MINE22")
        changes.apply(access, lambda plan: Change(plan.with_items(visit), "Entered"))
        Booking.objects.update(traveller=stranger)
        return booking.reference

    reference = await quickly(arrange)
    chat = Chat(access)
    assert "MINE22" in (await chat.say("what are my booking references?")).reply
    await chat.say("show me the plan")
    await chat.say("cancel my booking")
    told = str(await rows(ToolCall.objects.values_list("summary", "result")))
    assert all(each in told for each in (reference, "THEIRS1", "practice booking (not real)"))
    assert await rows(Proposal.objects.filter(action="cancel")) == []

    elsewhere = Chat(await quickly(changes.create, access.user))
    reply = (await elsewhere.say("show my bookings")).reply
    assert ("MINE22" in reply, reference in reply, "THEIRS1" in reply) == (True, False, False)
