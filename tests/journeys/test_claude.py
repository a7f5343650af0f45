"""With the stand-in Claude."""

import threading

import pytest
from playwright.sync_api import expect

from tests.conftest import only_if_thorough
from tests.journeys.steps import FINISHED, begin, box, say, send
from tests.page_kit import START
from tests.standins.claude import ClaudeStandIn, Error, Reply, call

BRIEF = {"origin": "London", "destinations": [{"place": "Lisbon"}], "start": START.isoformat(), "nights": 2}
DOWN = Error(401, "authentication_error", "invalid key")


@pytest.fixture(scope="module")
def claude():
    with ClaudeStandIn() as standin:
        yield standin


@pytest.fixture(scope="module")
def server(start_server, claude):
    return start_server(**claude.environment)


def test_a_reload_and_a_second_tab_mid_turn_lose_and_double_nothing(page, claude):
    hold = threading.Event()
    claude.script(
        Reply("Let me look.", call("draft_trip", brief=BRIEF)), Reply("**Lisbon** it is.", hold=hold)
    )
    begin(page, "Two nights in Lisbon")
    expect(page.locator(".reply strong")).to_have_text("Lisbon")
    expect(page.locator(".options-stay .option")).to_have_count(5)

    page.reload()
    other = page.context.new_page()
    other.goto(page.url)
    send(other, "And Porto")
    expect(other.locator("#chat-answer")).to_contain_text("still being answered")
    expect(box(other)).to_have_value("And Porto")
    expect(page.get_by_role("button", name="Stop", exact=True)).to_be_visible()
    hold.set()
    for each in (page, other):
        expect(each.locator(FINISHED)).to_have_count(1)
        expect(each.locator(".reply")).to_have_text("Let me look. Lisbon it is.")
        expect(each.locator(".day[id^=day-]")).to_have_count(3)

    claude.script(Reply("Gladly."))
    expect(say(page, "Thanks")).to_contain_text("Gladly.")
    expect(box(page)).to_be_empty()
    expect(other.locator(FINISHED)).to_have_count(2)


def test_stop_keeps_what_was_said_and_retry_goes_on(page, claude):
    claude.script(Reply("Thinking of Rome", hold=threading.Event()), Reply("Rome, then."))
    begin(page, "Somewhere warm")
    expect(page.locator(".reply")).to_have_text("Thinking of Rome")
    page.get_by_role("button", name="Stop", exact=True).click()
    expect(page.locator(FINISHED)).to_contain_text("Stopped.")
    expect(page.locator(".reply")).to_have_text("Thinking of Rome")

    page.get_by_role("button", name="Retry").click()
    expect(page.locator(FINISHED).locator(".reply")).to_have_text("Rome, then.")


@only_if_thorough
def test_when_claude_fails_the_message_is_planned_without_it(page, claude):
    claude.script(DOWN)
    begin(page, "2 nights in Lisbon from London in May")
    expect(page.locator(".speaker")).to_contain_text("Claude")
    page.get_by_role("button", name="Plan without Claude").click()
    expect(page.locator(".day[id^=day-]")).to_have_count(3)
    expect(page.locator(".speaker")).to_contain_text("built-in planner")
    expect(page.locator(".said")).to_have_count(1)


@only_if_thorough
def test_a_lost_connection_is_shown_and_caught_up_on(page, claude):
    hold, sockets, refusing = threading.Event(), [], False

    def relay(socket):
        if refusing:
            socket.close(code=4500)
        else:
            socket.connect_to_server()
            sockets.append(socket)

    page.route_web_socket("**/socket/", relay)
    claude.script(Reply("One moment", hold=hold))
    begin(page, "Somewhere warm")
    expect(page.locator(".reply")).to_have_text("One moment")
    refusing = True
    sockets[0].close(code=4500)
    expect(page.get_by_text("Connection lost")).to_be_visible()
    send(page, "Still there?")
    expect(page.locator("#chat-answer")).to_contain_text("nothing was sent")

    hold.set()
    refusing = False
    expect(page.locator(FINISHED)).to_have_count(1)
    expect(page.get_by_text("Connection lost")).to_be_hidden()
    expect(box(page)).to_have_value("Still there?")
