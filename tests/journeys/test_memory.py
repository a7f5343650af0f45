from playwright.sync_api import expect

from tests.conftest import only_if_thorough
from tests.journeys.steps import fits, plan, say

pytestmark = only_if_thorough


def test_a_fact_is_remembered_replaced_brought_back_and_deleted(page):
    plan(page, "I'm vegetarian and I always fly from Gatwick")
    expect(page.locator(".remembered")).to_have_count(2)
    vegan = say(page, "Actually I'm vegan now")
    expect(vegan).to_contain_text("Remembered: Vegan")
    vegan.get_by_role("button", name="Undo").click()
    expect(vegan).to_contain_text("No longer remembered")
    expect(say(page, "What do you know about me?").locator(".remembered")).to_contain_text("Vegetarian")

    page.get_by_label("Account menu").click()
    page.locator(".menu-list").get_by_role("link", name="Memory").click()
    page.set_viewport_size({"width": 390, "height": 800})
    facts = page.get_by_role("list", name="What Voyager remembers")
    expect(facts).to_contain_text("You said “I always fly from Gatwick”")
    assert fits(page)
    page.get_by_role("button", name="Delete Vegetarian").click()
    expect(facts.get_by_role("listitem")).to_have_count(1)
