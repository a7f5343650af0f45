"""Asking for a person, through the offline engine, which relays the tool's own words."""

from agent.privacy.forgetting import forget
from agent.threads import quickly
from agent.tools import human
from tests.agent.turn_kit import rows
from tests.trips.bookings.kit import DETAILS
from trips.escalations.models import Escalation, Remark
from trips.passengers import roster


async def test_staff_get_the_last_messages_and_then_only_the_new_ones(chat, django_user_model, monkeypatch):
    monkeypatch.setattr(human, "ASKS_AN_HOUR", 2)
    await quickly(django_user_model.objects.create_superuser, "admin@example.com")
    await chat.say("Do I need a visa")
    assert "answer will appear here" in (await chat.say("let me talk to a human")).reply
    assert "added that" in (await chat.say("Tell staff it is urgent")).reply
    assert "wasn't passed on" in (await chat.say("agent please")).reply

    [escalation], [remark] = await rows(Escalation.objects), await rows(Remark.objects)
    assert escalation.context.index("Do I need a visa") < escalation.context.index("talk to a human")
    assert "it is urgent" in remark.text
    assert "talk to a human" not in remark.text


async def test_no_reply_is_promised_where_nobody_can_give_one(chat, django_user_model):
    await quickly(django_user_model.objects.create_user, "no-permission@example.com", is_staff=True)
    reply = (await chat.say("I want a real person")).reply
    assert "no staff who can answer" in reply
    assert "will appear" not in reply


async def test_a_name_that_becomes_known_leaves_what_staff_were_given(chat):
    await chat.say("Tell staff that Specimen Passenger needs help")
    await chat.say("Tell staff that Specimen Passenger is still waiting")
    await quickly(roster.add, chat.access.user, DETAILS)
    await quickly(forget, chat.access.user)
    [escalation], [remark] = await rows(Escalation.objects), await rows(Remark.objects)
    assert "[Passenger 1] needs help" in escalation.context
    assert "[Passenger 1] is still waiting" in remark.text
