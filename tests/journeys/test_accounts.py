import re

from playwright.sync_api import expect

from tests.conftest import PASSWORD
from tests.journeys.conftest import PHONE, sign_up


def sign_out(page):
    page.get_by_label("Account menu").click()
    page.get_by_role("button", name="Sign out").click()


def sign_in(page, email, password):
    page.get_by_label("Email").fill(email)
    page.get_by_label("Password").fill(password)
    page.get_by_role("button", name="Sign in").click()


def test_signing_up_and_in_and_resetting_a_password(open_page, server):
    page = open_page(server)
    email = sign_up(page)
    sign_out(page)
    sign_in(page, email.upper(), PASSWORD)
    sign_out(page)

    page.get_by_role("link", name="Forgotten your password?").click()
    page.get_by_label("Email").fill(email)
    page.get_by_role("button", name="Send the link").click()
    expect(page.get_by_text("doesn't send email")).to_be_visible()
    link = re.search(r"http://\S+", server.emails()[-1])[0]
    page.goto(link)
    for field in page.get_by_label("New password").all():
        field.fill("harbour-at-dawn")
    page.get_by_role("button", name="Save password").click()
    sign_out(page)

    sign_in(page, email, PASSWORD)
    expect(page.get_by_text("don't match")).to_be_visible()
    sign_in(page, email, "harbour-at-dawn")
    sign_out(page)
    page.goto(link)
    expect(page.get_by_role("heading")).to_have_text("This link no longer works")


def test_setting_preferences_on_a_phone(open_page, server):
    page = open_page(server, viewport=PHONE, locale="en-GB")
    sign_up(page)
    page.get_by_label("Account menu").click()
    page.get_by_role("link", name="Account").click()
    expect(page.get_by_label("Dates and numbers")).to_have_value("en_GB")
    page.get_by_label("Home city").fill("manchester")
    page.get_by_label("Currency").select_option("GBP")
    page.get_by_role("button", name="Save").click()

    expect(page.get_by_label("Home city")).to_have_value(re.compile("^Manchester, "))
    assert page.evaluate("document.documentElement.scrollWidth") == PHONE["width"]


def test_the_printed_link_makes_the_first_admin(page, server):
    page.goto(re.search(r"http://\S+/first-admin/\S+", server.output())[0])
    page.get_by_role("button", name="Make me the admin").click()
    page.get_by_role("link", name="Users", exact=True).click()

    expect(page.locator("#result_list")).to_contain_text("@example.com")
