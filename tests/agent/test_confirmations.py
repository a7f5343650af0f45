import json
import threading
from datetime import timedelta

import pytest
from django.core.management import call_command
from django.test import Client
from django.urls import reverse

from agent.confirmations.found import Found, forms_for
from agent.models import ModelCall
from tests.page_kit import MARKUP, START, Page, as_submitted, planned
from tests.standins.claude import Error, Reply
from trips import changes
from trips.planning.plan import Kind, Plan

END = START + timedelta(days=2)
TEXT = """Dear Ms Quillfeather, booking code: K7Q2ZP.
VY7831 Gatwick 08:00, Barcelona 11:10. Back VY7834 18:00.
Total 1\u202f150,32 €. Your hotel: Casa Pilar, number 4410.552.871."""
OUT = {"origin": "LGW", "destination": "BCN", "day": str(START), "arrival_day": str(START)}
OUT |= {"departs": "8:00", "arrives": "11:10", "service": "VY7831"}
BACK = {"origin": "BCN", "destination": "LGW", "day": str(END), "arrival_day": ""}
BACK |= {"departs": "18:00", "arrives": "19:20", "service": "VY7834"}
FLIGHT = {
    "mode": "flight",
    "out": OUT,
    "back": BACK,
    "reference": "K7Q2ZP",
    "price": "1 150,32",
    "currency": "EUR",
}
STAY = {"name": "Casa Pilar", "check_in": str(START), "check_out": str(END)}
STAY |= {"reference": "4410.552.871", "price": "320", "currency": "EUR"}


def answer(journeys=(), stays=()):
    return json.dumps({"journeys": journeys, "stays": stays, "activities": []})


@pytest.fixture
def page(client, user):
    return Page(client, changes.create(user))


def paste(page, text=TEXT):
    return page.client.post(reverse("read_confirmation", args=[page.trip.pk]), {"text": text})


def test_what_is_read_is_saved_only_after_review(client, user, claude, caplog, capsys):
    page = Page(client, planned(user))
    claude.script(Reply(answer([FLIGHT], [STAY | {"name": MARKUP}])))
    response = paste(page)
    flight, stay = response.context["forms"]
    assert (page.trip.revision, stay.initial.get("price"), stay.initial["reference"]) == (
        1,
        None,
        "4410.552.871",
    )
    assert "<img src=x" not in response.text
    (request,), call = claude.requests, ModelCall.objects.get()
    assert not {"tools", "tool_choice"} & request.keys()
    assert (call.user, call.turn, call.stop_reason, call.cost > 0) == (user, None, "end_turn", True)

    page.post(flight.action, **as_submitted(flight))
    assert [(f.service, f.reference, str(f.price.amount)) for f in page.plan.of_kind(Kind.FLIGHT)] == [
        ("VY7831", "K7Q2ZP", "1150.32"),
        ("VY7834", "K7Q2ZP", "0.00"),
    ]
    call_command("dumpdata")
    stored = capsys.readouterr().out
    assert "K7Q2ZP" in stored
    assert "Quillfeather" not in stored + caplog.text


@pytest.mark.parametrize(
    ("said", "field", "shown"),
    [
        ({"price": "1150.32"}, "price", "1150.32"),
        ({"price": "150,32"}, "price", None),
        ({"price": "1150"}, "price", None),
        ({"price": "1150.32", "currency": "€"}, "price", None),
        ({"reference": "k7q2zp"}, "reference", "K7Q2ZP"),
        ({"reference": "K7Q2Z"}, "reference", ""),
        ({"reference": ".*"}, "reference", ""),
        ({"check_in": "2027-02-30"}, "check_in", None),
    ],
)
def test_only_what_the_text_bears_out_is_filled_in(said, field, shown):
    (form,) = forms_for(Found.model_validate_json(answer(stays=[STAY | said])), TEXT, Plan())
    assert form.initial.get(field) == shown


def test_a_packages_total_is_counted_once():
    stay = STAY | {name: FLIGHT[name] for name in ("reference", "price")}
    forms = forms_for(Found.model_validate_json(answer([FLIGHT], [stay])), TEXT, Plan())
    assert [form.initial.get("price") for form in forms] == ["1150.32", None]


@pytest.mark.parametrize(
    ("reply", "message"),
    [
        (Reply(answer([FLIGHT]), stop="max_tokens"), "too much to read"),
        (Reply(stop="model_context_window_exceeded"), "too much to read"),
        (Reply(stop="refusal"), "declined"),
        (Reply(answer([FLIGHT]), stop="schema_enforcement_failed"), "garbled"),
        (Reply(stop="server_timeout"), "ran out of time"),
        (Reply(answer([FLIGHT]), stop="pause_turn"), "before it had finished"),
        (Reply(answer([FLIGHT]), stop="something_new"), "before it had finished"),
        (Reply(answer([FLIGHT]), fault="cut"), "cut off"),
        (Reply("Here is your flight!"), "garbled"),
        (Reply(answer([FLIGHT | {"booked": True}])), "garbled"),
        (Reply(answer()), "found no flight"),
        (Error(401, "authentication_error"), "API key"),
    ],
)
def test_anything_but_a_whole_answer_gives_a_message_and_is_logged(page, claude, reply, message):
    claude.script(reply)
    response = paste(page)
    assert message in response.text
    assert "HX-Retarget" not in response
    assert ModelCall.objects.count() == 1


def test_a_reply_that_never_ends_is_given_up(page, claude, monkeypatch):
    monkeypatch.setattr("agent.confirmations.reading.SECONDS", 0.2)
    claude.script(Reply("{", hold=threading.Event()))
    assert "took too long" in paste(page).text
    assert ModelCall.objects.get().error == "timed out"


def test_limits_and_strangers_cost_no_call(page, claude, settings, stranger):
    settings.VOYAGER_CONFIRMATIONS_PER_HOUR = 1
    claude.script(Reply(answer([FLIGHT])))
    assert "text first" in paste(page, " ").text
    assert "20,000 characters" in paste(page, "x" * 20_001).text
    assert "Check what was read" in paste(page).text
    assert "in an hour" in paste(page).text
    outsider = Page(Client(), changes.create(stranger))
    outsider.access = page.access
    assert paste(outsider).status_code == 404
    assert outsider.client.get(reverse("paste_confirmation", args=[page.trip.pk])).status_code == 404
    assert len(claude.requests) == 1


def test_without_a_key_the_forms_are_offered(page):
    sheet = page.client.get(reverse("paste_confirmation", args=[page.trip.pk])).text
    assert "no key" in sheet
    assert page.url("sheet", "add_stay") in sheet
    assert "<textarea" not in sheet
    assert "no key" in paste(page).text
