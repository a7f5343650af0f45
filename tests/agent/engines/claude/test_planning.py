"""A scripted Claude at the real tools. The script is model-written: this tests the wiring, not Claude."""

from agent.models import ToolCall
from tests.agent.turn_kit import rows
from tests.standins.claude import Reply, call, results_in
from tests.trips.planning.builders import NOW
from trips.planning.checks import check
from trips.planning.plan import Kind

BARCELONA = {
    "origin": "San Francisco",
    "destinations": [{"place": "Barcelona"}],
    "month": "2027-05",
    "nights": 7,
    "adults": 2,
    "budget": {"amount": 4000, "currency": "USD"},
    "interests": ["food", "architecture"],
}


def relay(body):
    results = results_in(body)
    return Reply("\n\n".join(("FAILED: " if each["is_error"] else "") + each["summary"] for each in results))


def select_first(body):
    return Reply(call("select_offer", offer_id=results_in(body)[0]["options"][0]["id"]))


async def test_barcelona_and_its_follow_ups(chat, claude):
    async def say(message, *steps):
        claude.script(*steps, relay)
        turn = await chat.say(message)
        assert (turn.status, turn.asked, "FAILED" in turn.reply) == ("done", False, False), turn.answer
        return await chat.plan(), await rows(turn.tool_calls)

    plan, (draft, *searches) = await say("Plan Barcelona", Reply(call("draft_trip", brief=BARCELONA)))
    assert [(stop.place.name, stop.nights) for stop in plan.stops] == [("Barcelona", 7)]
    assert (len(plan.of_kind(Kind.FLIGHT)), len(plan.of_kind(Kind.STAY))) == (2, 1)
    assert len(plan.of_kind(Kind.VISIT)) >= 7
    assert not [finding for finding in check(plan, now=NOW) if finding.level == "error"]
    assert {(step.parent_id, step.status, step.cache_hit) for step in searches} == {(draft.pk, "done", False)}
    assert {step.name for step in searches if step.cards} == {"search_flights", "search_stays"}
    assert "search_experiences" in {step.name for step in searches}

    same, [search] = await say("Find cheaper flights", Reply(call("search_flights", sort="price")))
    assert (same, search.cache_hit, search.cards[0]["kind"]) == (plan, True, "listing")

    plan, _ = await say("Beachfront", Reply(call("search_stays", amenities=["beachfront"])), select_first)
    assert ["beachfront" in stay.offer.amenities for stay in plan.of_kind(Kind.STAY)] == [True]

    plan, _ = await say("Add a cooking class", Reply(call("add_activity", title="cooking class")))
    assert any("cooking" in item.title.lower() for item in plan.items)

    leaves = plan.of_kind(Kind.FLIGHT)[0].first_day
    later = leaves.replace(day=leaves.day + 1)
    same, (what_if, *searches) = await say(
        "What if we fly out a day later?",
        Reply(call("what_if", label="A day later", brief={"start": str(later)})),
    )
    assert (same, [card["kind"] for card in what_if.cards]) == (plan, ["preview"])
    assert searches
    assert not any(step.cards for step in searches)

    plan, _ = await say("Do it", Reply(call("decide_preview", decision="apply")))
    assert plan.of_kind(Kind.FLIGHT)[0].first_day == later
    assert not await rows(ToolCall.objects.exclude(status="done"))


async def test_a_tools_question_ends_the_turn_as_asked(chat, claude):
    claude.script(Reply(call("draft_trip", brief={"destinations": [{"place": "Lisbon"}]})), Reply())
    turn = await chat.say("Lisbon")
    assert (turn.asked, "?" in turn.reply) == (True, True)
