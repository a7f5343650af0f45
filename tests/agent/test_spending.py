from datetime import timedelta
from decimal import Decimal

import pytest
from django.core.exceptions import ImproperlyConfigured
from django.urls import reverse
from django.utils import timezone

from agent import spending, turns
from agent.drawing import Backlog, Drawing
from agent.engines.claude.calls import Call, log_call
from agent.models import ModelCall
from agent.threads import quickly
from tests.agent.turn_kit import rows
from tests.standins.claude import Reply, call
from trips import changes
from voyager import environment


def spend(user, cost, **fields):
    ModelCall.objects.create(user=user, cost=cost, milliseconds=1, **fields)


def test_daily_caps_count_from_midnight_and_name_whose_they_are(user, stranger):
    midnight = timezone.now().replace(hour=0, minute=0, second=0, microsecond=0)
    spend(user, 100, created_at=midnight - timedelta(seconds=1))
    spend(user, "4.99", created_at=midnight)
    assert spending.reached(user.pk) is None
    spend(user, "0.01")
    assert str(spending.reached(user.pk)) == (
        "You have reached your daily cap of US$5.00 for Claude. "
        f"The cap lifts at 00:00 UTC on {midnight + timedelta(days=1):%-d %B}."
    )
    assert spending.reached(stranger.pk) is None
    spend(None, 20)  # by an account that has been deleted
    assert "This server has reached its daily cap of US$25.00" in str(spending.reached(stranger.pk))


async def test_a_cap_ends_the_turn_and_the_offline_engine_takes_over(chat, claude, settings):
    settings.VOYAGER_USER_DAILY_COST = Decimal("0.001")
    claude.script(Reply(call("update_brief", adults=3)))
    turn = await chat.say("Thanks")
    assert (turn.status, (await chat.plan()).brief.party.adults) == ("failed", 3)
    assert "your daily cap of US$0.001" in turn.notice
    page = await quickly(lambda: "".join(Drawing().fragments(chat.access, Backlog(everything=True))))
    assert "Plan without Claude" in page
    assert "Until then the built-in planner answers" in page
    for later in (await chat.retry(turn), await chat.say("Thanks")):
        assert (later.status, later.engine) == ("done", "offline")
        assert "your daily cap" in later.notice
    with pytest.raises(turns.Refused, match="daily cap"):
        await chat.say(engine="claude")
    assert len(claude.requests) == 1


async def test_a_message_s_cap_covers_its_retries_and_not_the_next_message(chat, claude, gate, settings):
    settings.VOYAGER_TURN_COST = Decimal("0.0001")
    claude.script(Reply(call("look")), Reply("Gladly."))
    turn = await chat.say("Thanks")
    assert "for one message" in turn.notice
    assert (await chat.retry(turn)).engine == "offline"
    assert (await chat.say()).reply == "Gladly."


@pytest.mark.parametrize("cap", ["VOYAGER_TURN_COST", "VOYAGER_USER_DAILY_COST", "VOYAGER_DAILY_COST"])
def test_a_cap_of_nothing_means_no_claude(user, settings, cap):
    settings.ANTHROPIC_API_KEY = "any"
    setattr(settings, cap, Decimal(0))
    turn = turns.start(changes.create(user), "Hello")
    assert (turn.engine, turn.notice) == ("offline", "")
    assert str(spending.reached(user.pk)) == spending.SWITCHED_OFF


def test_no_confirmation_is_read_beyond_a_cap(client, user, claude):
    client.force_login(user)
    trip = changes.create(user).trip
    spend(user, 5)
    answer = client.post(reverse("read_confirmation", args=[trip.pk]), {"text": "Your flight is booked"})
    assert "your daily cap" in answer.text
    assert not claude.requests


@pytest.mark.parametrize(("prices", "cost"), [("", 61), ("0 0", 0), ("$3, $15", 21), ("3 15 0.30", "18.3")])
def test_an_unlisted_model_costs_a_cautious_price_or_the_operator_s(db, settings, monkeypatch, prices, cost):
    monkeypatch.setenv("PRICES", prices)
    settings.VOYAGER_MODEL, settings.VOYAGER_MODEL_PRICES = "local", environment.token_prices("PRICES")
    usage = dict.fromkeys(("input_tokens", "output_tokens", "cache_read_input_tokens"), 1_000_000)
    log_call(Call("local", usage=usage), 1)
    assert ModelCall.objects.values_list("cost", "unpriced").get() == (Decimal(cost), not prices)


@pytest.mark.parametrize("prices", ["free", "3", "-1 2", "1 2 3 4"])
def test_prices_that_make_no_sense_are_refused(monkeypatch, prices):
    monkeypatch.setenv("PRICES", prices)
    with pytest.raises(ImproperlyConfigured, match="such as 3 15"):
        environment.token_prices("PRICES")


async def test_output_that_was_cut_off_is_counted(chat, claude, gate):
    claude.script(Reply("word " * 80, fault="cut"), Reply("Hello."))
    await chat.say()
    assert (await rows(ModelCall.objects))[0].output_tokens == 100
