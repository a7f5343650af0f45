"""Two people, from an invitation to settling up. The host has a wide screen, and the guest a phone."""

import re

from playwright.sync_api import expect

from tests.conftest import PASSWORD, only_if_thorough
from tests.journeys.audit import audit
from tests.journeys.conftest import PHONE
from tests.journeys.steps import FINISHED, box, plan, tab
from tests.journeys.test_days import Pointer, choose

pytestmark = only_if_thorough

DRAFT = "I paid €84 for dinner"
COMMENT = "Can we go <b>early</b>, before the queues?"


def sheet(page):
    return page.locator("#sheet")


def share(page):
    page.get_by_role("button", name="Share", exact=True).click()
    expect(sheet(page).get_by_role("list", name="People")).to_be_visible()
    return sheet(page)


def close(page):
    sheet(page).get_by_role("button", name="Close").click()


def show(phone, side):
    phone.locator(f"[data-show={side}]").click()


def opened(page, name):
    """Unlike `tab`, it doesn't wait for one version, which the other person may overtake."""
    page.get_by_role("tab", name=name).click()
    return page.get_by_role("tabpanel")


def invite_and_join(host, guest):
    share(host).get_by_label("Your name").fill("Host")
    sheet(host).get_by_role("button", name="Invite by link").click()
    link = sheet(host).get_by_label("Invitation link").input_value()
    audit(host)
    close(host)

    guest.goto(link)
    expect(guest.get_by_text("Host invited you")).to_be_visible()
    audit(guest)
    guest.get_by_label("name").fill("Guest")
    guest.get_by_role("button", name="Create an account and join").click()
    guest.get_by_label("Email").fill("guest@example.com")
    guest.get_by_label("Password").fill(PASSWORD)
    guest.get_by_role("button", name="Create account").click()
    expect(guest.locator("#trip-head")).to_have_attribute("data-role", "editor")
    guest.wait_for_load_state()
    expect(host.get_by_text("Only you see it")).to_be_visible()
    expect(guest.locator(".turn")).to_have_count(0)


def edit_while_the_other_types_and_drags(host, guest):
    show(guest, "chat")
    box(guest).fill(DRAFT)
    second, third = (host.locator("#panel-days .day").nth(number) for number in (1, 2))
    choose(second.locator(".entry-visit").first, "Pin")
    expect(guest.locator("#quiet-word")).to_contain_text("Host: Pinned")
    expect(box(guest)).to_be_focused()
    expect(box(guest)).to_have_value(DRAFT)
    show(guest, "trip")
    theirs = guest.locator("#panel-days .day").nth(1).locator(".entry-visit").first
    expect(theirs).to_contain_text("Pinned")

    dragged, mouse = third.locator(".entry-visit").first, Pointer(host, touch=False)
    item = f"[data-item='{dragged.get_attribute('data-item')}']"
    dragged.hover()
    mouse.pick_up(dragged)
    choose(theirs, "Unpin")
    expect(second).not_to_contain_text("Pinned")
    expect(host.locator(item)).to_contain_class("is-dragged")
    mouse.drop_on(host.locator(".day-strip a").last)
    expect(guest.locator(f"#ideas {item}")).to_have_count(1)


def comment(host, guest):
    for page in (host, guest):
        page.locator("#panel-days .entry-visit .comment-count").first.click()
    sheet(host).get_by_label("Your comment").fill("Yes, let")
    sheet(guest).get_by_label("Your comment").fill(COMMENT)
    sheet(guest).get_by_role("button", name="Post").click()
    for page in (host, guest):
        expect(sheet(page).get_by_role("log")).to_contain_text(COMMENT)
    expect(sheet(host).get_by_label("Your comment")).to_have_value("Yes, let")
    audit(guest)
    for page in (host, guest):
        close(page)
    expect(host.get_by_role("button", name=re.compile("^1 comment on"))).to_be_visible()


def vote_and_pick(host, guest):
    offer = tab(host, "Stays").locator(".option:not(.is-selected)").first.get_attribute("data-key")
    mine, theirs = (opened(page, "Stays").locator(f".option[data-key='{offer}']") for page in (host, guest))
    theirs.locator(".vote").click()
    expect(mine.locator(".votes")).to_contain_text("Guest")
    mine.locator(".vote").click()
    expect(theirs.locator(".vote")).to_contain_text("2 votes")
    audit(guest)
    box(host).fill("pick the hotel most of us liked")
    box(host).press("Enter")
    expect(theirs).to_contain_text("In your trip")
    expect(guest.locator(FINISHED)).to_have_count(1)


def spend_and_settle_up(host, guest):
    mine, theirs = opened(host, "Expenses"), opened(guest, "Expenses")
    mine.get_by_role("button", name="Add an expense").click()
    sheet(host).get_by_label("What for").fill("Taxi")
    sheet(host).get_by_label("Amount", exact=True).fill("30")
    audit(host)
    sheet(host).get_by_role("button", name="Save").click()
    expect(theirs.locator("[data-key=settle]")).to_contain_text(re.compile(r"Guest pays Host\s+€15"))

    show(guest, "chat")
    expect(guest.locator(".said-by-other")).to_contain_text("Host")
    box(guest).press("End")
    box(guest).press_sequentially(" for all of us")
    box(guest).press("Enter")
    expect(host.locator(".said-by-other")).to_contain_text("I paid €84 for dinner for all of us")
    expect(guest.locator(".expense-card")).to_contain_text("€84")
    expect(mine.locator("[data-key=settle]")).to_contain_text(re.compile(r"Host pays Guest\s+€27"))
    audit(host)

    show(guest, "trip")
    theirs.locator("li", has_text="Host pays Guest").get_by_role("button", name="Mark as paid").click()
    for panel in (mine, theirs):
        expect(panel).to_contain_text("Everyone is settled up")
    audit(guest)


def show_the_public(host, stranger):
    share(host).get_by_role("button", name="Make a public link").click()
    stranger.goto(sheet(host).get_by_role("textbox", name="Public link").input_value())
    expect(stranger.get_by_role("heading", level=1)).to_contain_text("Barcelona")
    assert not re.search(r"\bHost\b|\bGuest\b|example\.com|queues|€84", stranger.content())
    audit(stranger)
    close(host)


def demote_hand_over_and_remove(host, guest):
    share(host).get_by_label("Role of Guest").select_option("viewer")
    expect(guest.locator("#trip-head")).to_have_attribute("data-role", "viewer")
    expect(guest.get_by_role("button", name="Add an expense")).to_have_count(0)
    expect(sheet(host).get_by_role("status")).to_contain_text("viewer")

    sheet(host).get_by_role("button", name="Hand the trip over to Guest").click()
    sheet(host).get_by_role("button", name="Hand it over").click()
    expect(guest.get_by_role("button", name="Add an expense")).to_be_visible()
    expect(host.locator("#trip-head")).to_have_attribute("data-role", "editor")

    share(guest)
    audit(guest)
    sheet(guest).get_by_role("button", name="Remove Host").click()
    sheet(guest).get_by_role("button", name="Remove from the trip").click()
    expect(host.get_by_text("you are no longer on it")).to_be_visible()
    expect(sheet(host)).to_be_hidden()
    expect(host.get_by_role("tabpanel")).to_be_hidden()
    audit(host)
    host.get_by_role("link", name="Go to my trips").click()
    expect(host.get_by_label("Where to?")).to_be_visible()
    expect(host.locator("a[href^='/trips/']", has_text="Barcelona")).to_have_count(0)


def test_two_people_from_an_invitation_to_settling_up(page, open_page, server):
    host, guest = page, open_page(server, viewport=PHONE, reduced_motion="reduce")
    plan(host, "3 nights in Barcelona for two from Paris in May, budget €2,500")
    invite_and_join(host, guest)
    edit_while_the_other_types_and_drags(host, guest)
    comment(host, guest)
    vote_and_pick(host, guest)
    spend_and_settle_up(host, guest)
    show_the_public(host, open_page(server, viewport=PHONE))
    demote_hand_over_and_remove(host, guest)
