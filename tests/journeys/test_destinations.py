from playwright.sync_api import expect

from tests.conftest import only_if_thorough
from tests.journeys.steps import FINISHED, begin, say

pytestmark = only_if_thorough


def test_from_somewhere_warm_to_a_trip(page):
    begin(page, "Somewhere warm in March for under $2,000")
    expect(page.locator(FINISHED)).to_contain_text("travelling from?")
    say(page, "Boston")
    page.reload()
    card = page.locator(".destination").nth(1)
    expect(card).to_contain_text("°F")
    expect(page.locator(".destinations")).to_contain_text("model-written")
    name = card.get_by_role("heading").inner_text()
    card.get_by_role("button", name="Plan this").click()
    expect(card).to_contain_text("Planned")
    expect(page.locator("#trip-head")).to_contain_text(name)
