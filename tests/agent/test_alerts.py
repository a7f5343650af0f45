from dataclasses import replace
from datetime import date

import pytest

from agent.engines.offline import lanes
from agent.engines.offline.lanes import alerts
from agent.engines.offline.reading import Call
from agent.engines.offline.text import Message
from agent.threads import quickly
from tests.agent.offline.kit import planned
from tests.agent.turn_kit import Chat, rows
from tests.page_kit import joined
from tests.standins.claude import Reply, call
from tests.trips.alerts.conftest import access, flight, serpapi
from trips.alerts.models import Watch
from trips.planning.plan import Item, Kind

__all__ = ["access", "serpapi"]


@pytest.fixture(scope="module")
def setting():
    base = planned("Barcelona")
    fare = Item(id="fare", kind=Kind.FLIGHT, title="MAD to BCN", start=date(2027, 5, 8))
    return replace(base, plan=base.plan.with_items(fare))


def in_short(step):
    if not isinstance(step, Call):
        return step
    target = step.arguments.get("target") or {}
    marks = {"each": target.get("per_person"), "nightly": step.arguments.get("per_night")}
    amount = target and f"{float(target['amount']):g} {target['currency']}"
    parts = [step.tool, step.arguments.get("item_id"), amount, *(name for name in marks if marks[name])]
    return " ".join(filter(None, parts))


@pytest.mark.parametrize(
    ("text", "expected"),
    {
        "tell me if the flight drops below $600": ["watch_price fare 600 USD"],
        "Can you let me know when our flights go under 250 euros each?": ["watch_price fare 250 EUR each"],
        "email me if it falls to 90 a night": ["watch_price stay 90 USD nightly"],
        "ping me if Hotel Example gets cheaper": ["watch_price stay"],
        "keep an eye on the hotel price for me": ["watch_price stay"],
        "set up a price alert for the flight at £1,200": ["watch_price fare 1200 GBP"],
        "notify me of any price drops": ["watch_price fare", "watch_price stay"],
        "stop watching the flight": ["stop_watching fare"],
        "cancel my price alerts": ["stop_watching fare", "stop_watching stay"],
        "don't tell me if the hotel price drops": ["stop_watching stay"],
        "unsubscribe from price alerts": ["stop_watching fare", "stop_watching stay"],
        "stop the alerts": ["stop_watching fare", "stop_watching stay"],
        "what prices am I watching?": ["get_watches"],
        "tell me if the flight drops by $50": [alerts.TWO_WAYS],
        "tell me if the hotel drops 10%": [alerts.TWO_WAYS],
    }.items(),
)
def test_wordings(setting, text, expected):
    assert sorted(map(in_short, lanes.read(text, setting))) == expected


def test_other_requests_are_left_alone(setting):
    for text in (
        "we want to watch a football match",
        "add whale watching",
        "any travel alerts for Spain?",
        "tell me if the temperature drops below 10",
        "find a flight under $600",
        "I'd like to watch the sunset from the hotel",
        "drop the hotel",
    ):
        assert not alerts.read(Message(text), setting), text


async def test_a_viewer_watches_through_the_offline_engine(access, stranger):
    chat = Chat(await quickly(joined, access, stranger, "viewer"))
    assert "Which price" in (await chat.say("tell me if the price drops below $15 each")).reply
    assert "when it is $30 or less" in (await chat.say("the flight")).reply
    [watch] = await rows(Watch.objects)
    assert (watch.user_id, watch.offer.kind) == (stranger.pk, "flight")
    assert "$30" not in (await chat.say("show my price alerts")).reply
    await chat.say("stop watching the flight")
    assert not await rows(Watch.objects)


async def test_claude_watches(access, claude):
    item = await quickly(flight, access)
    claude.script(
        Reply(call("watch_price", item_id=item.id, target={"amount": 30})), Reply("I'm watching it.")
    )
    await Chat(access).say("tell me if the flight drops below $30")
    assert [watch.target_amount for watch in await rows(Watch.objects)] == [30]
