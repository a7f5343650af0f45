"""With no keys."""

import re

from playwright.sync_api import expect

from tests.conftest import only_if_thorough
from tests.journeys.conftest import PHONE, sign_up
from tests.journeys.steps import FINISHED, box, dollars, fits, plan, say, send, tab
from tests.page_kit import START

SHORT = "3 nights in Lisbon for two from London in May, $3,000 budget"


def test_from_one_sentence_to_a_trip_and_four_follow_ups(page):
    plan(page)
    first, head = page.locator(".turn").first, page.locator("#trip-head")
    expect(first.locator(".reply")).to_be_in_viewport()
    first.locator(".trail summary").click()
    expect(first.locator(".trail")).to_contain_text("sample flights")
    expect(first.locator(".options-flight .option")).to_have_count(5)
    expect(first.locator(".options-stay .is-selected")).to_have_count(1)
    expect(head).to_contain_text("Sample prices")
    expect(tab(page, "Days")).to_contain_text("Sagrada Família")
    assert page.locator(".day[id^=day-]").count() >= 8

    budget = tab(page, "Budget").get_by_role("group", name="Costs by category")
    lines = [dollars(cell) for cell in budget.locator("tbody td:nth-of-type(3)").all_inner_texts()]
    assert sum(lines) == dollars(budget.locator("tfoot td:nth-of-type(3)").inner_text()) <= 4000

    expect(say(page, "Find cheaper flights").locator(".option").first).to_contain_text("Cheapest")
    say(page, "switch the hotel to something beachfront")
    expect(tab(page, "Stays").locator(".is-selected")).to_contain_text("Beachfront")
    say(page, "add a cooking class")
    expect(tab(page, "Days")).to_contain_text("Cooking class")

    first_day = page.locator(".day h2").first
    leaving = first_day.inner_text()
    preview = say(page, "what if we fly out a day later?").locator(".preview")
    expect(first_day).to_have_text(leaving)
    preview.get_by_role("button", name="Apply").click()
    expect(preview).to_contain_text("Applied")
    expect(first_day).not_to_have_text(leaving)
    expect(tab(page, "History")).to_contain_text("Voyager, for you")


@only_if_thorough
def test_selecting_removing_and_undoing_show_on_every_card(page):
    plan(page, SHORT)
    in_chat = page.locator(".turn .options-stay")
    in_chat.scroll_into_view_if_needed()
    card = tab(page, "Stays").locator(".option").nth(1)
    name = card.locator(".option-title").inner_text()

    card.get_by_role("button", name="Select").click()
    expect(in_chat.locator(".is-selected")).to_contain_text(name)
    expect(card.get_by_role("button", name="Remove")).to_be_focused()
    page.keyboard.press("Enter")
    expect(in_chat.locator(".is-selected")).to_have_count(0)
    expect(page.locator("#trip-head")).to_contain_text("1 problem")
    page.locator("#toasts").get_by_role("button", name="Undo").click()
    expect(card).to_contain_text("In your trip")

    page.get_by_role("tabpanel").get_by_text("15 more").click()
    expect(page.get_by_role("tabpanel").locator(".option")).to_have_count(20)


@only_if_thorough
def test_a_live_update_disturbs_nothing(page):
    plan(page, SHORT)
    days = tab(page, "Days")
    days.evaluate("panel => panel.scrollTop = 300")
    box(page).fill("half a thought")
    brief = tab(page, "Brief")
    brief.get_by_text("For stays").click()
    brief.get_by_label("Fewest stars").fill("4")
    brief.get_by_label("Budget for everyone").fill("lots")

    other = page.context.new_page()
    other.goto(page.url)
    say(other, "we are 3 adults")
    expect(brief.get_by_label("Adults")).to_have_value("3")
    expect(brief.get_by_label("Fewest stars")).to_be_visible()
    expect(brief.get_by_label("Budget for everyone")).to_be_focused()
    expect(box(page)).to_have_value("half a thought")

    page.keyboard.press("Enter")
    expect(brief.get_by_role("alert")).to_contain_text("“lots” is not an amount")
    brief.get_by_label("Budget for everyone").fill("5.000")
    brief.get_by_role("button", name="Save and re-plan").click()
    expect(brief.get_by_label("Budget for everyone")).to_have_value("5000")
    expect(brief).to_contain_text("4-star or better")
    expect(page.locator("#trip-head")).to_contain_text("3 adults")
    assert tab(page, "Days").evaluate("panel => panel.scrollTop") > 200


@only_if_thorough
def test_the_form_then_a_concession_when_nothing_fits(page):
    page.get_by_role("link", name="Use a form").click()
    page.get_by_label("Leaving from").fill("Berlin")
    page.get_by_label("Going to", exact=True).fill("Prague")
    page.get_by_label("Leave home on").fill(START.isoformat())
    page.get_by_label("Or nights away").fill("3")
    page.get_by_label("Budget for everyone").fill("50")
    page.get_by_label("Pace").press("ArrowLeft")
    page.get_by_label("History").check()
    page.get_by_role("button", name="Plan my trip").click()

    expect(page.locator("#toasts")).to_contain_text("Nothing fits")
    page.locator(".decision > summary", has_text=re.compile(r"Spend \$")).click()
    page.get_by_role("button", name=re.compile("Apply Spend")).click()
    expect(page.locator("#trip-head")).to_contain_text("No problems")
    page.get_by_role("button", name="Enter the departure time").first.click()
    page.get_by_role("dialog").get_by_label("Leaves at").fill("09:16")
    page.get_by_role("button", name="Save the time").click()
    expect(page.get_by_role("tabpanel")).to_contain_text("Leaves 09:16")
    expect(tab(page, "Brief").get_by_label("Pace")).to_have_value("0")


def test_on_a_phone(open_page, server):
    page = open_page(server, viewport=PHONE)
    sign_up(page)
    assert fits(page)
    page.get_by_role("button", name="Prague by train").click()
    expect(page.locator(FINISHED)).to_contain_text("Berlin to Prague by train")
    send(page, "Rome " * 900)
    expect(page.locator("#chat-answer")).to_contain_text("Shorten it")
    expect(box(page)).to_have_value("Rome " * 900)
    assert fits(page)

    page.get_by_role("navigation").get_by_role("button", name="Trip").click()
    expect(box(page)).to_be_hidden()
    for name in page.get_by_role("tab").all_inner_texts():
        tab(page, name)
        assert fits(page), name

    visit = tab(page, "Days").locator(".entry-visit").first
    visit.get_by_label("Options for").click()
    visit.get_by_role("button", name="Pin").click()
    expect(visit).to_contain_text("Pinned")

    page.get_by_label("Trip menu").click()
    page.get_by_role("button", name="Rename").click()
    page.get_by_role("dialog").get_by_label("Name").fill("Spring break")
    page.keyboard.press("Enter")
    expect(page).to_have_title("Spring break · Voyager")
    page.get_by_label("Trip menu").click()
    page.get_by_role("button", name="Delete").click()
    page.get_by_role("button", name="Delete for good").click()
    expect(page.get_by_text("No trips yet")).to_be_visible()


@only_if_thorough
def test_earlier_messages_come_on_request(page):
    plan(page, "Hello")
    for _ in range(9):
        say(page, "Thanks")
    page.reload()
    expect(page.locator(".turn")).to_have_count(8)
    page.get_by_role("button", name="Show earlier messages").click()
    expect(page.locator(".turn")).to_have_count(10)
    expect(page.locator(".said").first).to_contain_text("Hello")
    expect(page.locator(".earlier")).to_have_count(0)
