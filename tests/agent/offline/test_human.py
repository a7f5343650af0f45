import pytest

from agent.engines.offline.reading import Call
from agent.engines.offline.understanding import understand
from tests.agent.offline.kit import NEW

ASKING = """let me talk to a human
can I speak to someone
agent please
I want a real person
HUMAN!!
This is useless. Get me a human being now
could you put me through to customer service about my refund?
I'd like to speak with a member of staff
I don't want a bot, I want an actual person
how do I contact support?
Tell staff that Tuesday works for us
is there anyone I can talk to?
can a human check this for me
can someone call me on [phone number]
I'd like to make a complaint"""
NOT_ASKING = """one person
$900 per person
add the human rights museum
I want a human rights museum in the plan
I want a human-scale city
I don't want to talk to a human
no need to speak to anyone, just book it
my travel agent booked the flights
we need support for a wheelchair
I'd like the staff to speak English
should I talk to someone at the hotel about a cot?
ask the staff at the hotel for a late check-out
a trip for a person who hates museums"""


@pytest.mark.parametrize("text", [*ASKING.splitlines(), *NOT_ASKING.splitlines()])
def test_a_request_for_a_person_is_told_from_talk_of_people(text):
    assert (understand(text, NEW).steps == [Call("ask_for_a_person")]) == (text in ASKING.splitlines())
