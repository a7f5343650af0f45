from playwright.sync_api import expect

from tests.conftest import only_if_thorough
from tests.journeys.audit import audit
from tests.journeys.steps import fits, plan

pytestmark = only_if_thorough

TYPED = {
    "Given name": "Zoë",
    "Family name": "Quillfeather",
    "Date of birth": "1990-04-23",
    "Phone": "020 7946 0958",
}


def test_a_saved_passenger_stays_out_of_the_conversation(page, server):
    page.get_by_label("Account menu").click()
    page.get_by_role("link", name="Passengers").click()
    page.get_by_role("link", name="Add a passenger").click()
    for label, value in TYPED.items():
        page.get_by_label(label).fill(value)
    page.get_by_label("Title").select_option("Ms")
    page.get_by_label("Gender").select_option("Female")
    page.get_by_role("button", name="Save").click()
    expect(page.get_by_text("Start with + and the country code")).to_be_visible()
    audit(page)
    page.set_viewport_size({"width": 375, "height": 740})
    page.get_by_label("Phone").fill("+44 20 7946 0958")
    page.get_by_role("button", name="Save").click()
    expect(page.get_by_role("heading", name="Ms Zoë Quillfeather")).to_be_visible()
    assert fits(page)

    plan(page, "Zoe Quillfeather and I want 2 nights in Lisbon from Madrid in May. Call me on 07700 900123")
    turn = page.locator(".turn")
    expect(turn).to_contain_text("[Passenger 1] and I want")
    expect(turn).to_contain_text("Voyager took out a passenger's name and a phone number.")
    expect(turn).not_to_contain_text("didn't understand")
    assert "Quillfeather" not in server.output()
