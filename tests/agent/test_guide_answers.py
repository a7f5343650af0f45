"""Questions about a place: which messages are ones, and what is answered."""

from datetime import date
from types import SimpleNamespace

from agent.engines.offline.lanes import guides as lane
from agent.engines.offline.text import Message
from agent.markdown import to_html
from agent.threads import quickly
from agent.tools import guides as tools
from providers import atlas
from providers.knowledge import guides
from providers.knowledge.models import GuideFetch
from tests.agent.offline.kit import NEW, TODAY, planned
from tests.standins.wikivoyage import WikivoyageStandIn
from trips.accounts.models import User
from trips.planning.plan import Plan, Stop
from voyager.tasks import fetch_guides

QUESTIONS = {
    "how do I get from the airport to the centre?": None,
    "is tap water drinkable in Rome?": "Rome",
    "do I tip in tokyo": "tokyo",
    "which neighbourhood is best?": None,
    "how do we get from the station to our hotel?": None,
    "I'm from Canada, do I need a visa for Vietnam?": "Vietnam",
    "is Mexico City safe?": "Mexico City",
    "tell me about Lisbon": "Lisbon",
    "what does the guide say about flamenco?": None,
    "can I pay by card?": None,
    "when do the shops close in Rome?": "Rome",
    "what do locals have for breakfast?": None,
    "where can we wash our clothes?": None,
    "is there a late pharmacy?": None,
}
OTHERS = """
    a week in Rome in May, near the metro
    5 days in Tokyo in April. Do I need a visa?
    find a hotel in a safe neighbourhood
    can you find hotels near the metro?
    any good restaurants in the old district?
    are there flights from the city airport?
    can you add a taxi to the airport?
    does the hotel have parking?
    are tips included?
    what if we stay in another district?
    tell me about my trip
    what's the weather like?
    how much cash is left in the budget?
"""
ROME = atlas.find("Rome").place
IN_ROME = Plan(stops=(Stop(place=ROME, arrive=date(2027, 5, 30), depart=date(2027, 6, 3)),))


def context(plan, home=""):
    user = User.objects.create(email=f"{home}@example.com", home_city=home) if home else User(pk=0)
    return SimpleNamespace(plan=plan, today=TODAY, access=SimpleNamespace(user=user, is_shared=False))


def answer(question, place=None, plan=IN_ROME, home=""):
    return tools.search_guides.run(
        context(plan, home), tools.SearchGuides(question=question, place=place)
    ).summary


def keep(place, body, **credit):
    guides.keep(atlas.find(place).place, guides.Text(slug="notes", title=place, body=body, **credit))


def test_the_lane_takes_questions_about_a_place_and_leaves_requests():
    setting = planned("Barcelona")
    calls = {text: lane.read(Message(text), setting) for text in QUESTIONS}
    assert {text: steps and steps[0].arguments.get("place") for text, steps in calls.items()} == QUESTIONS
    assert not [text for text in OTHERS.strip().splitlines() if lane.read(Message(text), setting)]
    for text in (
        "how much should I tip my barber?",
        "is it safe to eat raw eggs?",
        "what's my visa card limit?",
    ):
        assert not lane.read(Message(text), NEW)


def test_no_guide_differs_from_a_guide_that_does_not_say(db):
    assert answer("do I tip?") == "I have no guide for Rome."
    keep(
        "Italy", "## Tipping\n\nRound up.", source="Desk", source_url="https://example.com/a(b", licence="CC0"
    )
    assert "no guide for Rome, and found nothing on that in the one to Italy" in answer("are there trams?")
    keep("Rome", "## Water\n\nThe fountains are cold.")
    assert answer("are there trams?") == "I found nothing on that in the guide to Rome."
    assert (
        answer("do I tip in rome?") == "The closest passage is from "
        "[Italy: Tipping](https://example.com/a%28b) (Desk, CC0):\n\n> Round up."
    )
    assert answer("do I tip?", "Tokyo") == "I have no guide for Tokyo."
    assert answer("do I tip?", plan=Plan()) == tools.NO_PLACE


def test_a_passage_stays_text(db):
    keep("Rome", "## Trams\n\n\\[Pay here\\](https://example.com) <b>now</b>")
    html = to_html(answer("are there trams?"))
    assert "Pay here" in html
    assert "<a" not in html
    assert "<b>" not in html


def test_entry_health_and_safety_lead_to_the_travellers_own_government(db):
    keep("Rome", "## Visas\n\nNobody needs a visa.\n\n## Stay safe\n\nMind your pockets.")
    entry = answer("do I need a visa?", home="Manchester")
    assert "gov.uk/foreign-travel-advice" in entry
    assert "Nobody" not in entry
    assert "cdc.gov" in answer("which vaccinations?", home="Chicago")
    safety = answer("is it safe?", home="Toronto")
    assert safety.index("travel.gc.ca") < safety.index("Mind your pockets")
    assert "your own government" in answer("is it safe?", plan=Plan())


def test_a_stated_nationality_outranks_the_home(db):
    assert "travel.gc.ca" in answer("we're both Canadian, do we need visas?", home="Manchester")
    assert "gov.uk" in answer("visa rules with a UK passport?")
    for text in ("I'm not a US citizen, do I need a visa?", "do I need a Japanese visa?"):
        assert "I took" not in answer(text)


def test_holidays_are_those_of_the_stay_or_else_of_the_year():
    def holidays(place=None):
        return tools.get_holidays.run(context(IN_ROME), tools.AboutPlace(place=place)).summary

    assert "2 June 2027: Republic Day" in holidays()
    assert "Christmas" not in holidays() + holidays("Italy")
    assert "Culture Day" in holidays("Tokyo")


async def test_a_trips_guides_are_fetched_by_the_job_and_never_by_a_turn(chat, settings):
    await chat.say("3 nights in Barcelona from Boston in May")
    plan = await chat.plan()
    await quickly(fetch_guides)
    assert not await quickly(GuideFetch.objects.exists)
    with WikivoyageStandIn() as wiki:
        wiki.configure(settings)
        question = "what does the guide say about the citadel?"
        assert "no guide for Barcelona yet" in (await chat.say(question)).reply
        assert not wiki.requests
        await quickly(fetch_guides)
    reply = (await chat.say(question)).reply
    assert "(https://en.wikivoyage.org/wiki/Barcelona#See) (Wikivoyage, CC BY-SA 4.0)" in reply
    assert "travel.state.gov" in (await chat.say("do I need a visa?")).reply
    assert await chat.plan() == plan
    assert "who.int" in (await chat.say("remove the hotel. Do we need any jabs?")).reply
