"""Asking the specialists, and the notes that they leave."""

from playwright.sync_api import expect

from tests.conftest import only_if_thorough
from tests.journeys.conftest import PHONE
from tests.journeys.steps import fits, plan, say, tab

pytestmark = only_if_thorough


def test_steps_nest_in_the_trail_and_findings_become_notes(page):
    plan(page, "4 nights in Barcelona from Boston in May for two, $5,000")
    turn = say(page, "Research Barcelona, check other airports or days, and tell me where we can save")
    turn.locator(".trail summary").click()
    expect(turn.locator(".trail > .steps > li")).to_have_count(3)
    scout = turn.locator(".trail > .steps > li").filter(has_text="Availability scout")
    expect(scout.locator(".steps").first).to_contain_text("Trying nearby airports")
    notes = tab(page, "Days").locator(".memo")
    expect(notes).to_have_count(3)
    notes.filter(has_text="Found by the budget analyst").get_by_role("button", name="Remove").click()
    expect(notes).to_have_count(2)
    page.set_viewport_size(PHONE)
    assert fits(page)
