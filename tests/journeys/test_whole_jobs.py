"""Three jobs, each from a new account's first sentence to a plan that can be taken away. There is no key."""

import re

import pytest
from icalendar import Calendar
from playwright.sync_api import expect
from pypdf import PdfReader

from tests.journeys.conftest import PHONE, WIDE, sign_up
from tests.journeys.steps import FINISHED, fits, plan, say, tab

JAPAN = (
    "We're a family of four from Manchester, two weeks in Japan at Easter, £9,000, one child vegetarian, "
    "flights already bought"
)


@pytest.fixture
def newcomer(open_page, server):
    def arrive(locale, size):
        page = open_page(server, viewport=size, locale=locale)
        sign_up(page)
        return page

    return arrive


def show(page, side):
    """A phone has room for the chat or the trip."""
    if page.viewport_size == PHONE:
        page.locator(f"[data-show={side}]").click()
        assert fits(page)


def understood(page, message):
    reply = say(page, message).locator(".reply")
    expect(reply).not_to_contain_text("didn't understand")
    return reply


def download(page, name):
    page.get_by_role("button", name="Export").click()
    with page.expect_download() as started:
        page.get_by_role("dialog").get_by_role("link", name=name).click()
    page.get_by_role("dialog").get_by_role("button", name="Close").click()
    return started.value.path()


def pdf_text(page):
    return " ".join(
        " ".join(sheet.extract_text() for sheet in PdfReader(download(page, "PDF")).pages).split()
    )


def public_link(page):
    page.get_by_role("button", name="Share", exact=True).click()
    sheet = page.locator("#sheet")
    sheet.get_by_role("button", name="Make a public link").click()
    link = sheet.get_by_role("textbox", name="Public link").input_value()
    sheet.get_by_role("button", name="Close").click()
    return link


def test_a_family_goes_to_japan_on_flights_already_bought(newcomer, open_page, server):
    page = newcomer("en-GB", WIDE)
    plan(page, JAPAN)
    first, head = page.locator(FINISHED), page.locator("#trip-head")
    expect(first).to_contain_text(
        re.compile("14 nights, from Manchester, for 2 adults and 2 children.*Veget")
    )
    expect(first).to_contain_text("under your £9,000 budget")
    expect(first.locator(".options-flight")).to_have_count(0)

    understood(page, "the kids are 8 and 11")
    # Easter moves, so the days of the flights are left to the trip.
    flights = understood(page, "we land at Haneda at 10:30 and fly home at 11:45")
    expect(flights).to_contain_text("back to Tokyo for the last night")
    expect(understood(page, "add a day trip to Nara")).to_contain_text("Tōdai-ji")

    show(page, "trip")
    travel = tab(page, "Travel")
    travel.get_by_label("Options for MAN to HND").click()
    travel.get_by_role("button", name="enter the real price").click()
    page.locator("#sheet").get_by_label("Price").fill("3,100")
    page.locator("#sheet").get_by_role("button", name="Save").click()
    expect(tab(page, "Budget")).to_contain_text("£3,100")
    expect(tab(page, "Checks")).to_contain_text("vegetarian")
    expect(head).not_to_contain_text(re.compile(r"\d problem|over"))
    expect(tab(page, "Days")).to_contain_text("Needs vegetarian options")
    expect(page.get_by_role("tabpanel")).to_contain_text("Leave by about")

    grandparent = open_page(server, viewport=PHONE)
    grandparent.goto(public_link(page))
    expect(grandparent.get_by_role("main")).to_contain_text("Nara Park")
    assert fits(grandparent)
    printed = pdf_text(page)
    assert all(part in printed for part in ("for your flight", "Nara Park", "vegetarian", "£3,100"))


def test_a_couple_takes_the_train_to_prague(newcomer):
    page = newcomer("de-DE", PHONE)
    plan(page, "A couple's long weekend by train from Berlin to Prague")
    expect(page.locator(FINISHED)).to_contain_text("When would you like to go?")
    drafted = understood(page, "the second weekend of May")
    expect(drafted).to_contain_text("3 nights, from Berlin, for 2 adults")
    expect(drafted).to_contain_text(re.compile("Berlin to Prague by train on Friday.*€"))

    understood(page, "our train leaves at 09:28, and the train back is at 16:28")
    expect(understood(page, "swap Saturday and Sunday")).to_contain_text("Swapped")
    expect(understood(page, "add a river cruise on Saturday")).to_contain_text("Added")

    show(page, "trip")
    expect(tab(page, "Days")).to_contain_text("16:28")
    expect(tab(page, "Checks")).not_to_contain_text("no departure time")
    expect(page.locator("#trip-head")).not_to_contain_text(re.compile(r"\d problem"))
    events = Calendar.from_ical(download(page, "Calendar file").read_bytes()).walk("VEVENT")
    trains = [event for event in events if "by train" in event["SUMMARY"]]
    assert [f"{train.start:%a %H:%M}" for train in trains] == ["Fri 09:28", "Mon 16:28"]


def test_someone_flexible_finds_somewhere_warm(newcomer):
    page = newcomer("en-GB", PHONE)
    plan(page, "somewhere warm in February, I'm flexible")
    expect(page.locator(FINISHED)).to_contain_text("travelling from?")
    understood(page, "Bristol")
    card = say(page, "closer, under £1,500").locator(".destination").first
    expect(card).to_contain_text("°C")
    name = card.get_by_role("heading").inner_text()
    card.get_by_role("button", name="Plan this").click()
    expect(card).to_contain_text("Planned")
    expect(understood(page, "which dates are cheapest?")).to_contain_text("Your dates")

    show(page, "trip")
    expect(page.locator("#trip-head")).to_contain_text(re.compile(f"{name}.*£1,500", re.DOTALL))
    expect(tab(page, "Days")).to_contain_text("BRS")
    printed = pdf_text(page)
    assert all(part in printed for part in (name, "February", "on sample prices"))
