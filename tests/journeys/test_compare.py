"""Comparing offers and dates, and reading the budget."""

import re

from playwright.sync_api import expect

from tests.conftest import only_if_thorough
from tests.journeys.audit import audit
from tests.journeys.conftest import PHONE, each_size, sign_up
from tests.journeys.steps import dollars, plan, tab

pytestmark = only_if_thorough


@each_size
def test_sort_select_search_elsewhere_try_other_dates_and_read_the_budget(open_page, server, size):
    page = open_page(server, viewport=size)
    sign_up(page)
    plan(page, "3 nights in Lisbon for two from London in May, $3,000 budget")
    if size is PHONE:
        page.locator("[data-show=trip]").click()
    tab(page, "Travel").get_by_role("button", name="Compare all flights").click()
    panel = page.locator("#panel-compare")
    title, price = panel.locator("#compare-title"), panel.get_by_role("columnheader", name="Price")
    expect(title).to_be_focused()

    price.get_by_role("button").press("Enter")
    expect(price).to_have_attribute("aria-sort", "descending")
    expect(price.get_by_role("button")).to_be_focused()
    fares = [dollars(text) for text in panel.locator(".cost strong").all_inner_texts()]
    assert fares == sorted(fares, reverse=True)
    panel.get_by_role("button", name=re.compile("^Select")).first.click()
    expect(panel.locator("tbody tr").first).to_contain_text("In your trip")
    expect(price).to_have_attribute("aria-sort", "descending")

    panel.get_by_text("Search other dates or airports").click()
    panel.get_by_label("From", exact=True).fill("Stansted")
    panel.get_by_role("button", name="Search", exact=True).click()
    expect(title).to_contain_text("Flights STN to LIS")
    audit(page)

    panel.get_by_role("button", name="Flexible dates").click()
    expect(panel).to_contain_text("No paid searches")
    panel.get_by_role("button", name="Search ±1 day").click()
    panel.get_by_role("button", name=re.compile(r"Stays ?, 1 day later")).click()
    expect(panel).to_contain_text("can't be selected")
    panel.get_by_role("button", name="Flexible dates").click()
    panel.get_by_role("button", name=re.compile(r"Try these dates ?, 1 day later")).click()
    apply = panel.get_by_role("button", name=re.compile("Apply Go 1 day later"))
    expect(apply).to_be_in_viewport()
    audit(page)
    apply.click()
    expect(page.locator("#toasts")).to_contain_text("Applied")

    budget = tab(page, "Budget")
    expect(budget.get_by_role("img", name="Cost by day")).to_be_visible()
    budget.get_by_text("Each day's figures").click()
    days = budget.get_by_role("group", name="Costs by day")
    each = [dollars(text) for text in days.locator("tbody td:last-child").all_inner_texts()]
    assert sum(each) == dollars(days.locator("tfoot td:last-child").inner_text()) > 0
    audit(page)
