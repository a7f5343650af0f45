"""Policy questions: which messages are ones, and what is answered."""

from dataclasses import replace
from types import SimpleNamespace

import pytest

from agent.engines.offline.lanes import policy as lane
from agent.engines.offline.text import Message
from agent.markdown import to_html
from agent.threads import quickly
from agent.tools import policy
from providers.knowledge.models import Policy
from providers.knowledge.retrieval import has_policy_on
from providers.money import Money
from tests.agent.offline.kit import NEW
from tests.trips.planning.builders import BARCELONA, stay
from trips.planning.plan import Plan

QUESTIONS = """
    can I bring my dog?
    how many bags do I get
    is my ticket refundable?
    what happens if I cancel?
    what's your policy on unaccompanied minors
    can I change my flight?
    cancellation policy
    what if I need to cancel?
    is the hotel pet-friendly?
    can I cancel 2 days before?
    who pays for lounge access?
    what about Basic Economy?
"""
OTHERS = """
    a week in Rome with our dog
    A week in Rome in May. Can we bring the dog?
    pet-friendly hotel
    are there any pet-friendly hotels?
    can you find a refundable flight?
    cancel my flight
    can you cancel the hotel?
    change my flight to Friday
    can I change my flight to Friday?
    can we change the dates?
    can I bring my sister?
    when is my flight?
    how long is the flight?
    what's the name of the hotel?
    is there live music?
    what's my confirmation number?
    what's the budget?
    how much is the hotel?
    what if we stay a night longer?
    the airline lost my luggage, what do I do?
    what should I feed my cat?
    what about Cap Ferrat?
    what about cap ferrat?
    How about Cat Ba?
    my flight was cancelled, find me another
"""


def answer(question, *items):
    context = SimpleNamespace(plan=Plan(items=items))
    return policy.search_policies.run(context, policy.SearchPolicies(question=question)).summary


def test_the_lane_takes_questions_and_leaves_trips_and_orders(db):
    Policy.objects.create(slug="lounges", title="Lounge access", body="The company pays.")
    setting = replace(NEW, has_policy_on=has_policy_on)
    questions, others = ([line.strip() for line in text.strip().splitlines()] for text in (QUESTIONS, OTHERS))
    assert [text for text in questions + others if lane.read(Message(text), setting)] == questions


def test_an_answer_cites_its_passage_or_does_not_know(db):
    reply = answer("how heavy may a suitcase be?")
    assert "[Bags: Size and weight limits](/policies/bags/#size-and-weight-limits), an example" in reply
    assert 'href="/policies/bags/#size-and-weight-limits"' in to_html(reply)
    assert answer("what's your policy on unaccompanied minors") == policy.DONT_KNOW


@pytest.mark.parametrize(
    ("said", "passage"),
    [
        ("I need to change the name on my ticket", "#correcting-a-name"),
        ("my flight was cancelled what do I do", "#if-the-airline-cancels"),
        ("add a bag", "#extra-bags"),
        ("can I cancel my flight?", "#what-happens-when-you-cancel"),
        ("can I bring my dog? my email is [email]", "#bringing-a-pet"),
    ],
)
def test_a_message_reaches_its_passage(db, said, passage):
    (call,) = lane.read(Message(said), NEW)
    assert passage in answer(call.arguments["question"])


def test_the_cap_comes_from_the_setting_even_with_no_document(db, settings):
    assert "has no spending cap" in answer("what's the spending cap?")
    settings.VOYAGER_SPENDING_CAP = Money.of(2500, "EUR")
    Policy.objects.all().delete()
    assert "€2,500" in answer("is there a limit on what I can spend?")


def test_a_passage_stays_text(db):
    body = r"\!\[a](https://example.com/a.png) \[b](https://example.com) `<https://example.com>` &amp;lt;"
    Policy.objects.create(slug="odd", title="Lounges](https://example.com) [", body=body)
    html = to_html(answer("lounges"))
    assert html.count("<a ") == 1
    assert 'href="/policies/odd/#text"' in html
    assert "[b](https://example.com)" in html
    assert "example policy" not in html


@pytest.mark.parametrize(
    ("allowed", "said"), [(True, "Pets are allowed"), (False, "Pets aren't allowed"), (None, "unknown")]
)
def test_a_stays_own_word_on_pets_comes_first(db, allowed, said):
    item = stay(BARCELONA, "2027-05-10", "2027-05-17")
    item = replace(item, offer=replace(item.offer, allows_pets=allowed))
    reply = answer("does the hotel take dogs?", item)
    assert reply.index(said) < reply.index(policy.OUTRANK) < reply.index("/policies/pets/#pets-at-a-hotel")
    assert "sample" not in reply
    assert policy.OUTRANK not in answer("can my dog fly in the cabin?", item)


async def test_in_a_conversation(chat):
    await chat.say("3 nights in Barcelona from Boston in May")
    plan = await chat.plan()
    reply = (await chat.say("how many bags do I get")).reply
    assert reply.count("Your flight") == 1
    assert reply.index("a sample") < reply.index("checked bag") < reply.index(policy.OUTRANK)
    assert "refund" not in reply
    await quickly(Policy.objects.create, slug="lounges", title="Lounge access", body="Ask for a voucher.")
    assert "> Ask for a voucher." in (await chat.say("can I use the lounge?")).reply
    assert "baggage desk" in (await chat.say("they lost my suitcase")).reply
    assert await chat.plan() == plan
