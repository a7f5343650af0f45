"""The days beside their map, and moving things by hand."""

import re
import threading
from base64 import b64decode
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from playwright.sync_api import expect

from tests.conftest import only_if_thorough
from tests.journeys.audit import audit
from tests.journeys.conftest import PHONE, WIDE, each_size, sign_up
from tests.journeys.steps import plan, tab

pytestmark = only_if_thorough

PIXEL = b64decode("R0lGODlhAQABAIAAAO7s4gAAACwAAAAAAQABAAACAkQBADs=")


class Tiles(BaseHTTPRequestHandler):
    """Like OpenStreetMap's, it wants a referrer."""

    def do_GET(self):
        self.send_response(200 if self.headers["Referer"] else 403)
        self.end_headers()
        self.wfile.write(PIXEL)

    def log_message(self, *arguments):
        pass


@pytest.fixture(scope="module")
def server(start_server):
    with ThreadingHTTPServer(("127.0.0.1", 0), Tiles) as tiles:
        threading.Thread(target=tiles.serve_forever, daemon=True).start()
        yield start_server(VOYAGER_MAP_TILES=f"http://127.0.0.1:{tiles.server_port}/{{z}}/{{x}}/{{y}}.png")
        tiles.shutdown()


class Pointer:
    """A mouse on a wide screen, and a finger on a phone."""

    def __init__(self, page, touch):
        self.page, self.touch = page, touch and page.context.new_cdp_session(page)

    def _send(self, kind, *points):
        self.touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": list(points)})

    def pick_up(self, row):
        box = row.locator(".grip").bounding_box()
        x, y = box["x"] + 8, box["y"] + 20
        if self.touch:
            self._send("touchStart", {"x": x, "y": y})
        else:
            self.page.mouse.move(x, y)
            self.page.mouse.down()
        self.move(x + 30, y)

    def move(self, x, y):
        self._send("touchMove", {"x": x, "y": y}) if self.touch else self.page.mouse.move(x, y)

    def drop_on(self, target):
        box = target.bounding_box()
        self.move(box["x"] + box["width"] / 2, box["y"] + 10)
        self.let_go()

    def let_go(self):
        self._send("touchEnd") if self.touch else self.page.mouse.up()


def choose(row, option):
    row.locator("summary").press("Enter")
    row.get_by_role("button", name=option).press("Enter")


@each_size
def test_reading_and_rearranging_the_days(open_page, server, size):
    page = open_page(server, viewport=size, has_touch=size is PHONE, reduced_motion="reduce")
    sign_up(page)
    plan(page, "3 nights in Barcelona for two from London in May")
    page.goto(f"{page.url.split('?')[0]}?tab=days")
    days, sheet, toast = tab(page, "Days"), page.locator("#sheet"), page.locator("#toasts")
    chips, day, pins = days.locator(".day-strip a"), days.locator(".day").nth(1), days.locator(".map-pin")
    visits, pointer = day.locator(".entry-visit"), Pointer(page, size is PHONE)

    chips.nth(1).click()
    expect(days.locator(".map-caption")).to_contain_text("Day 2")
    expect(pins.filter(has_text=re.compile(r"\d"))).to_have_text(day.locator(".pin").all_inner_texts())
    expect(days.locator(".map-tiles .leaflet-tile-loaded").first).to_be_attached()
    expect(days.get_by_role("link", name="© OpenStreetMap contributors")).to_be_visible()
    day.locator(".pin").first.focus()
    expect(days.locator(".map-pin.is-lit")).to_have_text("1")
    pins.filter(has_text="2").press("Enter")
    expect(day.locator(".entry.is-lit .pin")).to_be_focused()
    audit(page)

    # Another tab changes the trip in the middle of a drag. The map stays put, and the drop still lands.
    first, second = (visits.nth(n).get_attribute("data-item") for n in (0, 1))
    chips.nth(1).click()
    pointer.pick_up(visits.first)
    pointer.move(chips.first.bounding_box()["x"] + 80, chips.first.bounding_box()["y"] + 10)
    stay_was = days.locator(".pin-stay").bounding_box()
    other = page.context.new_page()
    other.goto(page.url)
    choose(other.locator(".day").nth(2).locator(".entry-visit").last, "Keep as an idea")
    idea = days.locator("#ideas .entry").last
    expect(idea).to_be_attached()
    other.close()
    assert days.locator(".pin-stay").bounding_box() == stay_was
    pointer.drop_on(chips.last)
    expect(days.locator(f"#ideas [data-item={first}]")).to_be_attached()

    # Held at the top of the list, a drag scrolls it.
    chips.last.click()
    pointer.pick_up(days.locator(f"#ideas [data-item={first}]"))
    pointer.move(day.bounding_box()["x"] + 100, days.bounding_box()["y"] + 62)
    page.wait_for_function("() => document.getElementById('panel-days').scrollTop === 0")
    pointer.move(chips.first.bounding_box()["x"] + 80, chips.first.bounding_box()["y"] + 10)
    visits.first.evaluate("row => row.scrollIntoView({block: 'center'})")
    pointer.drop_on(visits.first)
    expect(visits.first).to_have_attribute("data-item", first)

    toast.get_by_label("Dismiss").click()  # the drop's, which also says "Moved"
    choose(day.locator(f"[data-item={second}]"), "Move earlier")
    expect(toast).to_contain_text("Moved")
    expect(day.locator(f"[data-item={second}] summary")).to_be_focused()

    choose(visits.first, "Swap for something nearby")
    expect(sheet).to_contain_text(re.compile("km away|Next door"))
    audit(page)
    sheet.get_by_role("button", name="Swap for").first.click()
    expect(toast).to_contain_text("Swapped")
    toast.get_by_label("Dismiss").click()

    days.locator(".map-canvas").click(position={"x": 40, "y": 100})
    days.get_by_role("button", name="Add a place here").click()
    sheet.get_by_label("Name").fill("Ana's <b>flat</b>")
    sheet.get_by_label("Only an idea").check()
    audit(page)
    sheet.get_by_role("button", name="Add").click()
    expect(idea).to_contain_text("Ana's <b>flat</b>")

    choose(idea, "Add a note")
    sheet.get_by_label("Note").fill("Ring twice")
    audit(page)
    sheet.get_by_role("button", name="Save").click()
    expect(idea).to_contain_text("Ring twice")

    if size is WIDE:
        page.get_by_label("Fold the conversation away").click()
        expect(page.locator(".chat")).to_be_hidden()
    else:
        page.get_by_label("Hide the map").click()
        expect(page.locator("#map")).to_be_hidden()


def test_a_day_of_moving_on_shows_its_visits_and_legible_names(page):
    plan(page, "2 nights in Tokyo then 2 nights in Kyoto for two from London in April")
    days = tab(page, "Days")
    names = days.locator(".map-town span:visible")
    expect(names).to_have_count(2)  # one at each end of the flight, where four lie together in Japan

    moving = days.locator(".day", has_text="Tokyo to Kyoto by train")
    days.locator(f".day-strip a[href$='{moving.get_attribute('id')}']").click()
    expect(days.locator(".map-pin", has_text="1")).to_be_in_viewport()
    expect(days.locator(".leaflet-control-scale-line")).to_have_text(re.compile(r"^(\d km|\d+ m)$"))
