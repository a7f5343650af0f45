"""Real prices, own bookings and pasted confirmations, with the stand-in Claude."""

import pytest
from playwright.sync_api import expect

from tests.agent.test_confirmations import FLIGHT, STAY, TEXT, answer
from tests.conftest import only_if_thorough
from tests.journeys.audit import audit
from tests.journeys.conftest import PHONE, each_size
from tests.journeys.steps import plan, tab
from tests.page_kit import START
from tests.standins.claude import ClaudeStandIn, Reply, call

pytestmark = only_if_thorough

BRIEF = {"origin": "London", "destinations": [{"place": "Barcelona"}], "start": str(START), "nights": 2}


@pytest.fixture(scope="module")
def claude():
    with ClaudeStandIn() as standin:
        yield standin


@pytest.fixture(scope="module")
def server(start_server, claude):
    return start_server(**claude.environment)


@each_size
def test_a_sample_trip_becomes_the_one_that_was_booked(page, claude, size):
    page.set_viewport_size(size)
    claude.script(Reply(call("draft_trip", brief=BRIEF)), Reply("Done."), Reply(answer([FLIGHT], [STAY])))
    plan(page, "Two nights in Barcelona")
    if size is PHONE:
        page.locator("[data-show=trip]").click()
    sheet = page.locator("#sheet")

    stays = tab(page, "Stays")
    stays.get_by_label("Options for").click()
    stays.get_by_role("button", name="Enter the real price").click()
    sheet.get_by_label("Price").fill("289,50")
    sheet.get_by_label("Currency").select_option("EUR")
    audit(page)
    sheet.get_by_role("button", name="Save the price").click()
    expect(stays.locator(".entry")).to_contain_text("€289.50")
    expect(stays.locator(".entry")).to_contain_text("Sample stay")

    stays.get_by_role("button", name="Add your own").click()
    sheet.get_by_role("button", name="Paste a confirmation").click()
    sheet.get_by_label("The text of the email").fill(TEXT)
    audit(page)
    sheet.get_by_role("button", name="Read it").click()
    expect(sheet.get_by_label("Booking reference").first).to_have_value("K7Q2ZP")
    audit(page)
    sheet.get_by_role("button", name="Add this journey").click()
    expect(sheet.get_by_role("status")).to_contain_text("Added your")
    sheet.get_by_label("Price").fill("lots")
    sheet.get_by_role("button", name="Add this stay").click()
    expect(sheet.get_by_role("alert")).to_contain_text("not an amount")
    sheet.get_by_label("Price").fill("310")
    sheet.get_by_role("button", name="Add this stay").click()
    expect(sheet).to_be_hidden()
    expect(stays.locator(".entry")).to_contain_text("4410.552.871")

    travel = tab(page, "Travel")
    travel.get_by_label("Options for BCN to LGW").click()
    travel.get_by_role("button", name="Edit…").click()
    expect(sheet.get_by_label("Return leaves")).to_have_value("18:00")
    sheet.get_by_role("button", name="Save").click()
    expect(page.locator("#toasts")).to_contain_text("Nothing has changed")
