"""The guardrail in real turns, with a scripted Claude."""

import json
import threading
from datetime import timedelta

import pytest
from django.db import connection
from django.urls import reverse
from django.utils import timezone

from agent import turns
from agent.guardrail import check, evidence_for
from agent.models import Correction, Turn
from agent.threads import quickly
from tests.agent.engines.claude.test_planning import BARCELONA
from tests.agent.test_plan_command import plan
from tests.agent.turn_kit import rows, until
from tests.standins.claude import Reply, call, cited, results_in, searched
from trips import changes
from trips.bookings.models import Booking, dump_items
from trips.planning.plan import Item, Kind

PAGE = "https://example.com/tickets"


async def test_figures_from_tools_stand_and_an_invented_one_stays_wrong(chat, claude, caplog):
    async def say(*script):
        claude.script(*script)
        return await chat.say("Go on")

    def quote(body):
        return Reply(f"The last one is {results_in(body)[0]['options'][-1]['price_for_all']}, a sample.")

    await say(Reply(call("draft_trip", brief=BARCELONA)), Reply("Planned, within $4,000 on sample prices."))
    await say(Reply(call("search_flights")), quote)
    await say(Reply(*searched("tickets", [PAGE]), cited("Entry is €27.30.", PAGE, "Adults 27,30 €")))
    assert await rows(Correction.objects) == []

    for _ in range(2):
        turn = await say(Reply(*searched("a yacht for $77,123"), "A yacht is $77,123."))
        assert "no source for $77,123" in turn.correction
    assert "$77,123" not in caplog.text
    assert f"turn {turn.pk} was corrected by the amount rule" in caplog.text

    await say(Reply("These are live prices."))
    assert json.dumps(turn.correction)[1:-1] in claude.requests[-1]["messages"][-1]["content"][0]["text"]
    assert [row.rule for row in await rows(Correction.objects)] == ["amount", "amount", "sample"]


async def test_a_stopped_reply_is_checked(chat, claude):
    claude.script(Reply("Your hotel is booked. And", hold=threading.Event()))
    turn, task = await chat.begin()
    await until(lambda: Turn.objects.filter(reply__contains="And").exists())
    await quickly(turns.stop, chat.access)
    turn = await chat.finish(turn, task)
    assert (turn.status, "no record of that booking" in turn.correction) == ("stopped", True)


@pytest.fixture
def abandoned(user):
    """A turn whose process died part-way."""
    turn = turns.start(changes.create(user), "Book it")
    turn.reply, turn.lease_until = "Your flight is booked.", timezone.now() - timedelta(seconds=1)
    turn.save()
    return turn


def test_a_dead_process_s_reply_is_corrected_on_the_page_and_in_the_admin(abandoned, client, user):
    turns.recover(abandoned.trip)
    user.is_staff = user.is_superuser = True
    user.save()
    client.force_login(user)
    for url in (f"/trips/{abandoned.trip_id}/", reverse("admin:agent_correction_changelist")):
        assert "no record of that booking for the flight" in client.get(url).text


def test_a_fault_in_the_guardrail_does_not_lose_the_turn(abandoned, monkeypatch, caplog):
    monkeypatch.setattr(
        "agent.guardrail.turns.evidence_for", lambda *_: connection.cursor().execute("SELECT * FROM nowhere")
    )
    turns.recover(abandoned.trip)
    abandoned.refresh_from_db()
    assert (abandoned.status, abandoned.reply) == ("interrupted", "Your flight is booked.")
    assert "The guardrail in turn" in caplog.text


def test_the_ledger_bears_out_only_this_person_s_own_bookings(abandoned, user, stranger):
    def corrected(reply):
        return bool(check(reply, evidence_for(abandoned)))

    booking = Booking.objects.create(
        trip=abandoned.trip,
        traveller=stranger,
        seller="duffel_live",
        kind="flight",
        document=dump_items([Item(id="out", kind=Kind.FLIGHT, title="SFO to BCN")]),
        amount=812,
        currency="USD",
        reference="QX7P2L",
    )
    claims = ["Your flight is booked.", "The reference is QX7P2L.", "It cost $812.", "It is a real ticket."]
    assert all(map(corrected, claims))
    Booking.objects.filter(pk=booking.pk).update(traveller=user)
    assert not any(map(corrected, claims))
    Booking.objects.filter(pk=booking.pk).update(status="cancelled")
    assert (corrected(claims[0]), corrected("Your flight has been cancelled.")) == (True, False)


def test_the_terminal_shows_the_correction(claude, transactional_db):
    claude.always = Reply("A taxi is $45.")
    assert "Correction: Voyager found no source for $45" in plan("Taxi?")[0]
    assert "Correction:" in json.loads(plan("Taxi?", "--json")[0])["turns"][0]["reply"]
