"""Web search from either source, and the prices that it finds. The scripts are model-written."""

import json
from decimal import Decimal

import pytest

from agent import markdown
from agent.models import ModelCall
from agent.tools.web import states
from providers.money import Money
from tests.agent.engines.claude.test_planning import BARCELONA, relay
from tests.agent.turn_kit import rows
from tests.standins.claude import Error, Reply, call, cited, results_in, searched
from tests.standins.claude_rules import web_search_in
from tests.standins.tavily import TavilyStandIn
from trips.planning.plan import Kind

GUIDE, NEWS = "https://www.guide.example/Sagrada_(church)", "https://news.example/may"


@pytest.fixture
def tavily(settings):
    with TavilyStandIn() as standin:
        standin.configure(settings)
        yield standin


async def drafted(chat, claude):
    claude.script(Reply(call("draft_trip", brief=BARCELONA)), relay)
    await chat.say("Plan Barcelona")
    return await chat.plan()


def estimate(item, amount, url=GUIDE, *, per_person=False, **more):
    figure = {"amount": amount, "currency": "EUR", "per_person": per_person}
    return call("estimate_price", item_id=item.id, amount=figure, url=url, **more)


def searches_allowed(body):
    return json.loads(body["messages"][-1]["content"][0]["text"][9:-10])["web_searches"]


async def test_claudes_search_is_logged_paid_for_cited_and_replayed(chat, claude):
    found = searched("Barcelona May", [GUIDE, NEWS])
    claude.script(Reply("Let me look.", *found, "Entry is ", cited("€26", GUIDE, "Tickets: €26"), "."))
    turn = await chat.say()
    link = "https://www.guide.example/Sagrada_%28church%29"
    assert turn.reply == f"Let me look.\n\nEntry is €26.\n\nSources: [guide.example]({link})"
    assert f'href="{link}"' in markdown.to_html(turn.reply)
    (step,) = await rows(turn.tool_calls)
    assert (step.status, step.summary) == ("done", "“Barcelona May”: 2 pages found.")
    (paid,) = await rows(ModelCall.objects)
    tokens = (paid.input_tokens + paid.cache_write_tokens * Decimal("1.25")) * 2 + paid.output_tokens * 10
    assert (paid.web_searches, paid.cost) == (
        1,
        pytest.approx(tokens / 10**6 + Decimal("0.01"), abs=Decimal("1e-6")),
    )
    assert (web_search_in(claude.requests[0])["max_uses"], searches_allowed(claude.requests[0])) == (3, 3)

    claude.script(Reply("Yes."))
    assert (await chat.say()).reply == "Yes."
    assert found[1] in claude.requests[1]["messages"][1]["content"]


async def test_a_failed_search_is_a_failed_step_and_free(chat, claude):
    claude.script(Reply(*searched("May", error="unavailable"), "I couldn't search."))
    turn = await chat.say()
    assert (turn.status, turn.reply) == ("done", "I couldn't search.")
    assert [(step.status, step.error) for step in await rows(turn.tool_calls)] == [("failed", "unavailable")]
    assert [paid.web_searches for paid in await rows(ModelCall.objects)] == [0]


@pytest.mark.parametrize(("beside", "stop"), [((), "pause_turn"), ((call("get_trip"),), None)])
async def test_a_search_that_is_put_off_finishes_in_the_next_request(chat, claude, beside, stop):
    asked, result = searched("May", [NEWS])
    claude.script(Reply(asked, *beside, stop=stop), Reply(result, cited("A festival.", NEWS, "Festival")))
    turn = await chat.say()
    assert turn.reply == f"A festival.\n\nSources: [news.example]({NEWS})"
    assert {step.status for step in await rows(turn.tool_calls)} == {"done"}


async def test_a_search_left_open_starts_a_new_epoch(chat, claude):
    claude.script(Reply(searched("May")[0], call("get_trip")), Error(401), Reply("Hello."))
    assert (await chat.say()).status == "failed"
    assert (await chat.say()).reply == "Hello."
    assert "server_tool_use" not in str(claude.requests[-1]["messages"])


async def test_the_cap_holds_across_requests(chat, claude):
    claude.script(
        Reply(*searched("a", [NEWS]), *searched("b", [NEWS]), call("get_trip")),
        Reply("More.", *searched("c", [NEWS]), *searched("d", [NEWS]), "Never shown."),
        Reply("That is all I found."),
    )
    turn = await chat.say()
    assert (turn.status, turn.reply) == ("done", "That is all I found.")
    steps = await rows(turn.tool_calls.filter(name="search_web"))
    assert [step.arguments["query"] for step in steps] == ["a", "b", "c"]
    assert [body.get("tool_choice") for body in claude.requests] == [None, None, {"type": "none"}]
    assert [paid.web_searches for paid in await rows(ModelCall.objects)] == [2, 1, 0]


async def test_a_search_past_the_cap_is_not_carried_into_the_next_request(chat, claude, settings):
    settings.VOYAGER_WEB_SEARCHES_PER_TURN = 1
    claude.script(Reply(*searched("a", [NEWS]), searched("b")[0], stop="pause_turn"), Reply("Enough."))
    assert (await chat.say()).reply == "Enough."
    assert len(claude.requests[1]["messages"]) == 1


async def test_an_organisation_without_web_search_goes_on_without_it(chat, claude):
    claude.web_search_enabled, claude.always = False, Reply("Hello.")
    assert [(await chat.say()).reply for _ in range(2)] == ["Hello.", "Hello."]
    assert [searches_allowed(body) for body in claude.requests] == [0, 0]
    assert [bool(paid.error) for paid in await rows(ModelCall.objects)] == [True, False, False]


async def test_the_settings_choose_the_tool_and_a_change_starts_an_epoch(chat, claude, tavily, settings):
    claude.always = Reply("Hello.")
    await chat.say()
    settings.TAVILY_API_KEY = ""
    await chat.say()
    settings.VOYAGER_WEB_SOURCE = "none"
    await chat.say()
    offered = [
        {tool["name"] for tool in body["tools"]} & {"search_web", "web_search"} for body in claude.requests
    ]
    assert offered == [{"search_web"}, {"web_search"}, set()]
    assert not any("signature" in str(body["messages"]) for body in claude.requests)


async def test_tavily_is_capped_and_cited(chat, claude, tavily):
    tavily.pages = [("[Click](https://other.example)", NEWS, "A festival."), ("Two", f"{NEWS}/2", "A fair.")]
    claude.script(Reply(*(call("search_web", query=f"May {n}") for n in range(4))), Reply("A festival."))
    turn = await chat.say()
    assert turn.reply == f"A festival.\n\nSources: [news.example]({NEWS}), [news.example (2)]({NEWS}/2)"
    assert sorted(each["is_error"] for each in results_in(claude.requests[1])) == [False, False, False, True]
    assert len(tavily.requests) == 3


async def test_an_outage_is_not_an_empty_search(chat, claude, tavily):
    tavily.fault = "malformed"
    claude.script(Reply(call("search_web", query="May")), relay)
    assert (await chat.say()).reply.startswith("FAILED: I couldn't search the web.")


async def test_a_price_needs_its_page_and_outlasts_a_new_draft(chat, claude, tavily):
    plan = await drafted(chat, claude)
    visit, stay, home = plan.of_kind(Kind.VISIT)[0], plan.of_kind(Kind.STAY)[0], plan.of_kind(Kind.FLIGHT)[1]
    tavily.pages = [("Prices", GUIDE, "Entry is 26,50 €. Rooms from €90. Return fares are about €1,100.")]
    wrong = [estimate(visit, 26), estimate(visit, "26.5", NEWS)]
    right = [
        estimate(visit, "26.5", per_person=True),
        estimate(stay, 90, per_night=True),
        estimate(home, 1100),
    ]
    claude.script(Reply(call("search_web", query="prices")), Reply(*wrong, *right), relay)
    await chat.say()
    assert [each["is_error"] for each in results_in(claude.requests[-1])] == [True, True, False, False, False]

    claude.script(Reply(call("draft_trip")), relay)
    await chat.say()
    plan = await chat.plan()
    items = [plan.item(visit.id), plan.item(stay.id), *plan.of_kind(Kind.FLIGHT)]
    assert [item.price for item in items] == [Money.of(amount, "EUR") for amount in (53, 630, 1100, 0)]
    receipts = {(i.receipt.source, i.receipt.url, i.receipt.estimated, i.receipt.synthetic) for i in items}
    assert receipts == {("web", GUIDE, True, False)}


async def test_a_price_from_claudes_search_is_checked_against_what_it_quoted(chat, claude):
    visit = (await drafted(chat, claude)).of_kind(Kind.VISIT)[0]
    found = [*searched("prices", [GUIDE, NEWS]), cited("It is €26.", GUIDE, "Adults €26")]
    claude.script(Reply(*found, estimate(visit, 20), estimate(visit, 26), estimate(visit, 30, NEWS)), relay)
    await chat.say()
    refused, checked, unchecked = results_in(claude.requests[-1])
    assert [each["is_error"] for each in (refused, checked, unchecked)] == [True, False, False]
    assert ["couldn't check" in each["summary"] for each in (checked, unchecked)] == [False, True]


@pytest.mark.parametrize(
    ("text", "amount", "expected"),
    [
        ("It costs €26.", 26, True),
        ("1 150,50 € par nuit", "1150.5", True),
        ("from 1.150 €", 1150, True),
        ("€126 or €26.50 in 2026", 26, False),
        ("Entry is free.", 0, True),
        ("Entry is €10.", 0, False),
    ],
)
def test_a_figure_is_found_however_it_is_written(text, amount, expected):
    assert states(text, Money.of(amount, "EUR")) is expected
