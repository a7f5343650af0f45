"""What a traveller does on the trip page."""

import re
from decimal import Decimal

from playwright.sync_api import expect

BARCELONA = (
    "Plan a week in Barcelona for two from San Francisco in May, $4,000 budget, we love food and architecture"
)
FINISHED = ".turn:not([data-status=running])"


def begin(page, message):
    page.goto("/")
    page.get_by_label("Where to?").fill(message)
    page.keyboard.press("Enter")
    page.locator(".turn").wait_for()


def plan(page, message=BARCELONA):
    begin(page, message)
    expect(page.locator(FINISHED)).to_have_count(1)


def box(page):
    return page.get_by_label("Message", exact=True)


def send(page, message):
    box(page).fill(message)
    box(page).press("Enter")


def say(page, message):
    """The finished turn."""
    before = page.locator(".turn").count()
    send(page, message)
    expect(page.locator(FINISHED)).to_have_count(before + 1)
    return page.locator(".turn").nth(before)


def tab(page, name):
    page.get_by_role("tab", name=name).click()
    panel = page.get_by_role("tabpanel")
    expect(panel).to_have_attribute("data-version", page.locator("#trip-head").get_attribute("data-version"))
    return panel


def dollars(text):
    return Decimal(re.sub(r"[^\d.]", "", text) or 0)


def fits(page):
    """Whether nothing on the page scrolls sideways, bar the strips that are meant to."""
    return page.evaluate(
        """[document.documentElement, ...document.querySelectorAll(".workspace, .panel, .chat-scroll")]
        .every((element) => element.scrollWidth <= element.clientWidth)"""
    )
