import json
import signal
import threading
from datetime import timedelta
from io import StringIO

import pytest
from django.core.management import CommandError, call_command
from django.utils import timezone

from agent.models import Turn
from tests.agent.engines.claude.test_planning import BARCELONA
from tests.standins.claude import Error, Reply, call
from trips.accounts.models import User
from trips.models import Trip

pytestmark = pytest.mark.django_db(transaction=True)

REQUEST = "Plan a week in Barcelona for two from San Francisco in May, $4,000 budget, we love food"


def plan(*arguments):
    out, err = StringIO(), StringIO()
    call_command("plan", *arguments, "--today", "2026-12-25", stdout=out, stderr=err)
    return out.getvalue(), err.getvalue()


def test_json_alone_goes_to_standard_output_and_nothing_is_remembered(settings):
    settings.VOYAGER_MESSAGES_PER_MINUTE = 1
    out, err = plan(REQUEST, " ", "add a cooking class", "--json")
    printed = json.loads(out)
    assert [turn["asked"] for turn in printed["turns"]] == [False] * 3
    assert printed["turns"][1]["reply"] == "Write a message first."
    assert [stop["name"] for stop in printed["trip"]["stops"]] == ["Barcelona"]
    assert any("cooking" in item["title"].lower() for item in printed["trip"]["items"])
    assert "Planning the trip…" in err
    assert (User.objects.count(), Trip.objects.count()) == (0, 0)


def test_text_has_the_reply_and_then_the_trip(claude):
    claude.script(Reply(call("draft_trip", brief=BARCELONA)), Reply("Here \x1b[2Jit is."))
    out, _ = plan("Barcelona")
    parts = [
        "> Barcelona",
        "it is.",
        "2 adults from San Francisco",
        "Flight ",
        "Check in",
        "Budget",
        "made up",
    ]
    assert sorted(parts, key=out.index) == parts
    assert "\x1b" not in out


def test_a_failure_is_still_an_answer(claude):
    claude.always = Error()
    printed = json.loads(plan("Rome", "--json")[0])
    assert printed["turns"] == [{"reply": "Claude is too busy to answer just now.", "asked": False}]
    assert printed["trip"]["stops"] == []


def test_with_a_user_the_trip_is_kept(claude, user):
    claude.script(Reply("From where?"))
    printed = json.loads(plan("Rome", "--json", "--user", user.email.upper())[0])
    assert printed["turns"] == [{"reply": "From where?", "asked": True}]
    assert Turn.objects.get(trip__owner=user).message == "Rome"


def test_an_unknown_user_is_named():
    with pytest.raises(CommandError, match="no account for 'nobody@example"):
        plan("Rome", "--user", "nobody@example.com")


def test_a_terminated_run_leaves_nothing_and_clears_up_after_a_killed_one(claude):
    def terminate(body):
        signal.pthread_kill(threading.main_thread().ident, signal.SIGTERM)
        return Reply("Well", hold=threading.Event())

    User.objects.create_user("left@guest.invalid", date_joined=timezone.now() - timedelta(days=2))
    claude.script(terminate)
    with pytest.raises(CommandError, match="Interrupted"):
        plan("Rome")
    assert (User.objects.count(), Trip.objects.count()) == (0, 0)
