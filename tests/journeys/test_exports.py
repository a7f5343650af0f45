import pytest
from icalendar import Calendar
from playwright.sync_api import expect
from pypdf import PdfReader

from tests.journeys.audit import audit
from tests.journeys.conftest import each_size
from tests.journeys.steps import plan


@pytest.fixture(scope="module")
def server(start_server):
    return start_server(REDIS_URL="")  # with no worker, the server sends the email itself


@each_size
def test_taking_a_trip_away(page, server, open_page, size):
    page.set_viewport_size(size)
    plan(page, "2 nights in Kraków for two from London in May")
    page.get_by_role("button", name="Export").click()
    sheet = page.get_by_role("dialog")

    files = {}
    for name in ("PDF", "Calendar file", "Costs", "Markdown", "Trip file"):
        with page.expect_download() as download:
            sheet.get_by_role("link", name=name).click()
        files[download.value.suggested_filename] = download.value.path()
    assert list(files)[:4] == ["Kraków.pdf", "Kraków.ics", "Kraków.csv", "Kraków.md"]
    assert "on sample prices" in PdfReader(files["Kraków.pdf"]).pages[0].extract_text()

    sheet.get_by_role("button", name="Make a private link").click()
    link = sheet.get_by_label("Private calendar link").input_value()
    expect(sheet.get_by_role("button", name="Copy")).to_be_focused()
    page.keyboard.press("Enter")
    expect(sheet.get_by_role("button", name="Copied")).to_be_visible()
    calendar_app = open_page(server).request
    assert len(Calendar.from_ical(calendar_app.get(link).body()).walk("VEVENT")) > 5

    sheet.get_by_label("Email it").fill(f"ana-{size['width']}@example.com")
    page.keyboard.press("Enter")
    expect(sheet.get_by_text("went to a file")).to_be_in_viewport()
    assert any(f"To: ana-{size['width']}@example.com" in email for email in server.emails())
    audit(page)

    sheet.get_by_role("button", name="Turn off").click()
    expect(sheet).to_contain_text("The link is off")
    assert calendar_app.get(link).status == 404
    assert link.split("/")[-2] not in server.output()
    sheet.get_by_role("button", name="Close").click()
    expect(sheet).to_be_hidden()
