import json
from datetime import timedelta

import pytest
from django.utils import timezone

from agent import spending
from agent.models import Correction, Epoch, ModelCall, ToolCall, Turn
from providers.models import Tally, Usage
from trips.accounts.models import SignUpInvitation
from trips.models import Trip
from voyager import retention, tasks

pytestmark = pytest.mark.django_db

CARD = [{"kind": "listing", "id": "1"}]


def ago(days):
    return timezone.now() - timedelta(days=days)


@pytest.fixture(autouse=True)
def _small_batches(monkeypatch):
    monkeypatch.setattr(retention, "BATCH", 2)
    monkeypatch.setattr(retention, "PAUSE_SECONDS", 0)


@pytest.fixture
def said(user):
    trip = Trip.objects.create(owner=user, document={})
    return lambda status="done": trip.turns.create(
        author=user, status=status, created_at=ago(400), finished_at=ago(400)
    )


def step(turn, name, days=91, **fields):
    return ToolCall.objects.create(turn=turn, name=name, created_at=ago(days), **fields)


def paid(turn, days, cost=0, **fields):
    return ModelCall.objects.create(turn=turn, created_at=ago(days), cost=cost, milliseconds=1, **fields)


def steps():
    return set(ToolCall.objects.values_list("name", flat=True))


def test_records_go_after_the_days_that_are_set(said, settings):
    turn = said()
    for days in (89, 91, 92, 93, 94, 95):
        paid(turn, days, step=step(turn, str(days), days))
        paid(None, days)
        Correction.objects.create(turn=turn, created_at=ago(days))
        Tally.objects.create(day=ago(days).date())
    month = Usage.objects.create(service="serpapi", since=ago(400).date(), used=9)

    def counts():
        return [model.objects.count() for model in (ModelCall, ToolCall, Correction, Tally)]

    tasks.prune()
    assert (counts(), steps()) == ([2, 1, 1, 1], {"89"})
    settings.VOYAGER_LOG_DAYS = 30
    tasks.prune()
    assert counts() == [0, 0, 0, 0]
    assert (Turn.objects.get(), Usage.objects.get()) == (turn, month)


def test_an_unused_invitation_goes_once_it_has_expired():
    waiting = SignUpInvitation.objects.create()
    SignUpInvitation.objects.create(note="Granny", expires_at=ago(2))
    tasks.prune()
    assert SignUpInvitation.objects.get() == waiting


def test_a_conversation_keeps_its_cards_and_what_it_was_told_to_forget(said):
    turn = said()
    delegate = step(turn, "delegate")
    step(turn, "search_stays", parent=step(turn, "what_if", parent=delegate), cards=CARD)
    step(turn, "search_ground", parent=delegate)
    step(turn, "search_weather", parent=step(turn, "get_trip"))
    step(turn, "remember")
    tasks.prune()
    assert steps() == {"delegate", "what_if", "search_stays", "remember"}


def test_results_that_claude_has_yet_to_hear_stay_until_it_has(said, user):
    turn, later = said("interrupted"), said()
    epoch = Epoch.objects.create(trip=turn.trip, member=user)
    epoch.messages.create(position=0, turn=turn, role="assistant", content=json.dumps([{"type": "tool_use"}]))
    step(turn, "add_item")
    tasks.prune()
    assert steps() == {"add_item"}
    epoch.messages.create(position=1, turn=later, role="user", content="[]")
    tasks.prune()
    assert (steps(), epoch.messages.count()) == (set(), 2)


def test_no_cap_is_lifted(said, settings):
    settings.VOYAGER_LOG_DAYS = 1
    turn = said("failed")
    paid(turn, 400, settings.VOYAGER_TURN_COST)
    step(turn, "search_web")
    tasks.prune()
    assert "for one message" in spending.reached(None, turn.pk).reason
    assert steps() == {"search_web"}

    today = paid(said(), 0, settings.VOYAGER_DAILY_COST)
    tasks.prune()
    assert "daily cap" in spending.reached(None).reason
    assert (ModelCall.objects.get(), steps()) == (today, set())
