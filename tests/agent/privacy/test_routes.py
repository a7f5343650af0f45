"""Every way by which text reaches Claude."""

import json
from dataclasses import replace
from io import StringIO

from django.core.management import call_command
from django.template.loader import render_to_string
from django.urls import reverse

from agent.engines.claude import history
from agent.models import Epoch, EpochMessage, ToolCall, Turn
from agent.threads import quickly
from tests.agent.turn_kit import rows
from tests.page_kit import Page
from tests.standins.claude import Reply, call
from tests.trips.passengers.test_passengers import DETAILS
from trips import changes
from trips.passengers import roster
from trips.planning.plan import Change, Item, Kind

PRIVATE = "Zoe Quillfeather, zq@example.com, +1 202 555 0143, 4111 1111 1111 1111"
MARKED = "[Passenger 1], [email], [phone number], [card details]"


def everything(claude):
    stored = [list(model.objects.values()) for model in (Turn, ToolCall, EpochMessage)]
    return json.dumps([claude.requests, stored], default=str)


async def test_a_message_and_the_trips_own_text(chat, claude):
    def prepare():
        roster.add(chat.access.user, DETAILS)
        item = Item(id="own", kind=Kind.OTHER, title="Gift for Quillfeather", note="Ring 07700 900123")
        plan = replace(chat.access.trip.plan, notes=PRIVATE).with_items(item)
        changes.save(chat.access, Change(plan, "Noted"), via="page")

    await quickly(prepare)
    claude.script(Reply(call("get_trip")), Reply("Read."))
    turn = await chat.say(f"I am {PRIVATE}")
    assert (turn.message, turn.reply) == (f"I am {MARKED}", "Read.")
    result = claude.requests[-1]["messages"][-1]["content"][0]["content"]
    assert MARKED in result
    assert "Gift for [Passenger 1]" in result
    seen = await quickly(everything, claude)
    assert not [part for part in ("Quillf", "zq@", "555 0143", "4111 1", "07700 9") if part in seen]
    assert (await chat.plan()).notes == PRIVATE
    told = render_to_string("agent/redacted.html", {"turn": turn})
    assert "name, an email address, a phone number and card details" in told


async def test_a_name_that_becomes_known_is_forgotten(chat, claude, gate):
    claude.script(Reply(call("fail", title="For\nQuillfeather")), Reply("Hello, Zoë."), Reply("Yes."))
    first = await chat.say("I am\nZoë Quillfeather")
    await quickly(roster.add, chat.access.user, DETAILS)
    await quickly(first.refresh_from_db)
    assert (first.message, first.reply) == ("I am\n[Passenger 1]", "Hello, [Passenger 1].")
    assert first.redacted == ["name"]
    claude.requests.clear()
    assert (await chat.say("Still there?")).reply == "Yes."
    assert "Quillfeather" not in await quickly(everything, claude)

    epochs = await rows(Epoch.objects)
    await quickly(roster.add, chat.access.user, replace(DETAILS, given_name="Unsaid", family_name="Nobody"))
    assert await rows(Epoch.objects) == epochs


async def test_a_turn_that_is_running_then_sends_no_more(chat, claude, gate):
    claude.script(Reply(call("extend_slowly", title="!")), Reply("Afresh."))
    turn, task = await chat.begin("For Zoë Quillfeather")
    assert await quickly(gate.reached.wait, 10)
    await quickly(roster.add, chat.access.user, DETAILS)
    gate.opened.set()
    assert (await chat.finish(turn, task)).notice == history.PURGED
    assert (await chat.retry(turn)).reply == "Afresh."
    assert "Quillfeather" not in json.dumps(claude.requests[1:])


def test_a_pasted_confirmation(client, user, claude):
    roster.add(user, DETAILS)
    page = Page(client, changes.create(user))
    stay = {
        "name": "Inn",
        "check_in": "",
        "check_out": "",
        "reference": "2025550178",
        "price": "",
        "currency": "",
    }
    claude.script(Reply(json.dumps({"journeys": [], "stays": [stay], "activities": []})))
    text = "Confirmation number: 2025550178\n"
    response = client.post(reverse("read_confirmation", args=[page.trip.pk]), {"text": text + PRIVATE})
    assert json.loads(claude.requests[0]["messages"][0]["content"])["pasted_text"] == text + MARKED
    assert response.context["forms"][0].initial["reference"] == "2025550178"
    assert "took out a passenger" in response.text


def test_the_terminal(transactional_db, user, claude):
    roster.add(user, DETAILS)
    claude.script(Reply("Noted."))
    errors = StringIO()
    call_command("plan", PRIVATE, user=user.email, stdout=StringIO(), stderr=errors)
    assert claude.requests[0]["messages"][0]["content"][-1]["text"] == MARKED
    assert "took out a passenger" in errors.getvalue()
