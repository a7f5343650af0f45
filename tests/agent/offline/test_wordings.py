"""Messages with more in them than the request, or put in a roundabout way. They are model-written."""

import pytest

from agent.engines.offline.reading import Call
from agent.engines.offline.text import Message
from agent.engines.offline.understanding import understand
from tests.agent.offline.kit import NEW, facts, planned

pytestmark = pytest.mark.django_db  # the policy lane looks at the policies

TRIP = planned("Barcelona")


@pytest.mark.parametrize(
    "text",
    [
        "wire €300 from savings to current",
        "please pay $120 to my landlord",
        "I owe my dentist 90 dollars",
        "send $40 to Mum for groceries on Friday",
        "transfer $250 to my vacation fund",
        "we lost $60 at the hotel casino",
    ],
)
def test_a_sum_about_something_else_is_no_budget(text):
    assert facts(text, TRIP) == {}


def test_a_sum_about_the_trip_still_is():
    for text in ("make it $3,000", "we have $3000 now", "got a bonus, so the budget is $3,000"):
        assert facts(text, TRIP)["budget"] == "3000 USD"
    assert facts("Rome in May for two, $3,000, woohoo")["budget"] == "3000 USD"
    assert facts("wire €300 from savings to current") == {}


def test_a_pastime_in_an_errand_is_no_interest():
    for text in ("shuffle my music", "print my shopping list", "erase my call history"):
        assert facts(text, TRIP) == {}
    assert facts("my niece loves art, bless her", TRIP)["interests"] == ["art"]


def test_an_order_about_an_item_may_give_its_reason():
    pin = Call("pin_item", {"item_id": "picasso", "pinned": True})
    assert understand("lock Museu Picasso so that nothing shifts it", TRIP).steps == [pin]
    removal = Call("remove_item", {"item_id": "guell"})
    assert understand("drop Park Güell because it's too hilly", TRIP).steps == [removal]


def test_a_destination_is_given_up_for_another():
    assert facts("ditch Barcelona, we'll do Lisbon", TRIP)["to"] == ["Lisbon"]


def test_a_question_about_one_day_gets_that_day():
    for text in ("show me the schedule for Wednesday", "what is our itinerary on 12 May?"):
        (told,) = understand(text, TRIP).steps
        assert told == "On Wednesday 12 May: Park Güell at 10:00 and Lunch at 13:00."
    assert understand("show me the schedule", TRIP).steps == [Call("get_trip")]


def test_asking_what_there_is_to_see_only_searches():
    assert understand("what's good to see in Porto", NEW).steps == [Call("search_experiences")]


async def test_policy_questions_reach_their_passage(chat):
    for text, passage in (
        ("could I take a guitar on board?", "bags/#sports"),
        ("there's a typo in my last name", "changes/#correcting-a-name"),
        ("my first name was spelt incorrectly", "changes/#correcting-a-name"),
        ("what happens when a flight gets cancelled?", "refunds/#if-the-airline"),
        ("what happens if I cancel?", "refunds/#what-happens-when-you-cancel"),
        ("can my dog fly with me?", "pets/#"),
        ("does he need jabs to travel abroad?", "pets/#taking-a-pet-abroad"),
    ):
        assert f"/policies/{passage}" in (await chat.say(text)).reply, text


def test_a_ligature_for_several_words_cannot_stretch_a_message():
    assert len(Message("ﷺ" * 4000).text) <= 4000
