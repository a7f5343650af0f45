import re

from playwright.sync_api import expect

from tests.conftest import only_if_thorough
from tests.journeys.audit import audit
from tests.journeys.conftest import PHONE, sign_up
from tests.journeys.steps import fits, plan

pytestmark = only_if_thorough


def test_a_traveller_asks_for_a_person_and_hears_back_live(page, open_page, server):
    staff = open_page(server)
    sign_up(staff)
    staff.goto(re.search(r"http://\S+/first-admin/\S+", server.output())[0])
    staff.get_by_role("button", name="Make me the admin").click()

    page.set_viewport_size(PHONE)
    plan(page, "Can I speak to someone about a visa?")
    expect(page.locator(".reply")).to_contain_text("Their answer will appear here")
    page.locator("[data-show=trip]").click()

    staff.reload()
    staff.get_by_role("link", name="1 open escalation").click()
    staff.locator("#result_list").get_by_role("link", name="Asked for a person").click()
    expect(staff.locator(".remark")).to_contain_text("about a visa?")
    staff.get_by_label("Your words to the traveller").fill("Which <b>passport</b> do you hold?")
    staff.get_by_role("button", name="Send reply").click()

    notice = page.locator(".posted")
    expect(page.locator("#announcer")).to_contain_text("Voyager staff: Which <b>passport</b>")
    page.get_by_role("button", name="Chat , new message").click()
    expect(notice).to_be_in_viewport(ratio=1)
    expect(page.locator(".sides .chat-news")).to_be_hidden()
    assert fits(page)
    audit(page)

    page.reload()
    expect(page.locator(".turn + .posted")).to_contain_text("Which <b>passport</b> do you hold?")
    expect(notice).to_have_count(1)

    staff.goto("/admin/agent/toolcall/?id__gt=0")
    staff.locator("#totals").get_by_role("link").first.click()
    expect(staff).to_have_url(re.compile(r"id__gt=0&name=\w+$"))
    expect(staff.locator("#totals tbody tr")).to_have_count(2)
