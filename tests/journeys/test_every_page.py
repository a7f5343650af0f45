"""Every page and tab, wide and on a phone, in light and in dark."""

import re

from playwright.sync_api import expect

from tests.conftest import only_if_thorough
from tests.journeys.audit import audit
from tests.journeys.conftest import PHONE, each_size, sign_up
from tests.journeys.steps import plan, tab

SIGNED_OUT = ("/accounts/signup/", "/accounts/login/", "/accounts/password/reset/")
SIGNED_IN = ("/", "/accounts/", "/accounts/password/change/", "/trips/new/", "/trips/import/")

pytestmark = [only_if_thorough, each_size]


def visit(page, *addresses, status=200):
    for address in addresses:
        assert page.goto(address).status == status
        audit(page)


def test_the_pages_around_a_trip(open_page, server, console_errors, size):
    page = open_page(server, viewport=size)
    visit(page, *SIGNED_OUT)
    email = sign_up(page)
    visit(page, *SIGNED_IN)
    assert console_errors == []
    visit(page, "/nowhere/", status=404)
    assert "404" in console_errors.pop()

    page = open_page(server, viewport=size)
    page.goto("/accounts/password/reset/")
    page.get_by_label("Email").fill(email)
    page.get_by_role("button", name="Send the link").click()
    expect(page.get_by_text("doesn't send email")).to_be_visible()
    audit(page)
    visit(page, re.search(r"http://\S+", server.emails()[-1])[0])


def test_the_chat_and_every_tab(page, size):
    page.set_viewport_size(size)
    plan(page, "2 nights in Vienna then 1 night in Prague for two from London in May, $3,000 budget")
    audit(page)
    # The chat has been seen, and axe-core is quicker without it.
    page.locator("[data-show=trip]" if size is PHONE else ".chat-fold").click()
    names = page.get_by_role("tab").all_inner_texts()
    assert "History" in names
    for name in names:
        tab(page, name)
        audit(page)
    visit(page, f"{page.url.split('?')[0]}offline/", "/")
