"""The trip file, the installed app, and a trip that is under way with no connection."""

import json
import re
import shutil
import sys
from contextlib import ExitStack
from datetime import UTC, datetime, timedelta

import pytest
from playwright.sync_api import expect

from tests.conftest import only_if_thorough
from tests.journeys.audit import audit
from tests.journeys.conftest import PHONE, each_size, sign_up
from tests.journeys.steps import say
from tests.servers import CHECKOUT, VOYAGER, Server, installation, running, wait_for

pytestmark = only_if_thorough

COPIES = """async () => {
  const names = (await caches.keys()).filter((name) => name.startsWith("voyager-trips-"));
  const copies = await Promise.all(names.map(async (name) => (await caches.open(name)).matchAll()));
  return copies.flat().map((copy) => JSON.parse(copy.headers.get("Voyager-Trip")).title);
}"""


class Restartable:
    """A server on a copy of the pages and static files, which a test may update while it is stopped."""

    def __init__(self, folder, environment):
        self.folder, self.port, self._running = folder, 0, ExitStack()
        self._environment = environment | {"PYTHONPATH": f"{folder}:{CHECKOUT}"}
        for name in ("voyager", "templates", "static"):
            shutil.copytree(CHECKOUT / name, folder / name)
        shutil.copy(CHECKOUT / "manage.py", folder)

    def start(self):
        log, command = (
            self.folder / "log",
            [sys.executable, "-P", *VOYAGER[1:], "serve", f"--port={self.port}"],
        )
        process = self._running.enter_context(running(command, log, **self._environment))
        address = wait_for(lambda: re.search(r"is at (http://[\d.]+:(\d+))/", log.read_text()), process, log)
        self.port = address[2]
        self.server = Server(address[1], self.folder, log, process)

    def stop(self):
        self._running.close()


@pytest.fixture(scope="module")
def host(chromium, tmp_path_factory):
    with installation(tmp_path_factory.mktemp("data")) as environment:
        host = Restartable(tmp_path_factory.mktemp("release"), environment)
        host.start()
        yield host
        host.stop()


def under_way():
    """A trip in its third day, in whichever zone it is now about noon."""
    hours = 12 - datetime.now(UTC).hour
    today = (datetime.now(UTC) + timedelta(hours=hours)).date()
    first, last = str(today - timedelta(days=2)), str(today + timedelta(days=3))
    town = {"name": "Barcelona", "zone": f"Etc/GMT{-hours:+}", "arrive": first, "depart": last}
    price = {"amount": "640", "currency": "EUR"}
    hotel = {"kind": "stay", "title": "Hotel Neri", "start": first, "end": last, "lat": 41.383, "lon": 2.175}
    park = {"kind": "visit", "title": "Park Güell", "start": f"{today}T16:00", "lat": 41.4145, "lon": 2.1527}
    items = [hotel | {"price": price, "source": "sample"}, park | {"booked": True, "reference": "PG-4471"}]
    budget = {"amount": "4000", "currency": "USD"}
    return today, {"format": 1, "title": "Holiday", "budget": budget, "stops": [town], "items": items}


def bring(page, document):
    file = {"name": "trip.json", "mimeType": "application/json", "buffer": json.dumps(document).encode()}
    page.get_by_label("Trip file").set_input_files(file)
    page.get_by_role("button", name="Import").click()


def wait_for_copies(page, *titles):
    for _ in range(150):
        if page.evaluate(COPIES) == list(titles):
            return
        page.wait_for_timeout(100)
    assert page.evaluate(COPIES) == list(titles)


@each_size
def test_a_trip_under_way_is_read_with_the_server_stopped(host, open_page, console_errors, size):
    page = open_page(host.server, viewport=size)
    sign_up(page)
    today, document = under_way()
    page.get_by_role("link", name="Import a trip").click()
    bring(page, document | {"format": 2})
    expect(page.locator("#refusal")).to_contain_text("format: 2 is newer")
    audit(page)
    bring(page, document)
    expect(page.locator("#toasts")).to_contain_text("The file says that you booked Park Güell")

    def opens_on_today():
        card = page.get_by_role("region", name="Today")
        expect(card).to_contain_text("Next: Park Güell, at 16:00")
        expect(card).to_contain_text("Leave your stay by 15:32")
        expect(card).to_contain_text("PG-4471")
        expect(card.get_by_role("link")).to_have_attribute("href", re.compile(r"41\.4145"))
        expect(page.locator(f"#day-{today} h2")).to_be_in_viewport()
        audit(page)

    page.goto(page.request.get("/app.webmanifest").json()["start_url"])
    opens_on_today()
    if size is PHONE:
        assert page.locator(".trip-side").bounding_box()["y"] < 0.14 * size["height"]
        for shown in (".trip-total", "[data-key=checks]", ".sample-notice"):
            expect(page.locator(shown)).to_be_in_viewport(ratio=1)
    page.get_by_label("Trip menu").click()
    page.get_by_role("button", name="Rename").click()
    page.get_by_label("Name", exact=True).fill("東京の旅")
    page.keyboard.press("Enter")
    wait_for_copies(page, "東京の旅")
    address = page.url
    page.goto("about:blank")
    assert console_errors == []

    host.stop()
    page.goto("/today/")
    expect(page.get_by_text("Offline copy, saved")).to_be_visible()
    opens_on_today()
    page.get_by_role("link", name="My trips").click()
    expect(page.get_by_role("heading")).to_have_text("You're offline")
    audit(page)

    if size is PHONE:
        with (host.folder / "static/css/tokens.css").open("a") as tokens:
            tokens.write(":root { --release: 2; }")
        (host.folder / "static/css/today.css").write_text("")
        host.start()
        page.goto("/accounts/")
        assert page.evaluate("getComputedStyle(document.body).getPropertyValue('--release')") == "2"
        page.evaluate("navigator.serviceWorker.ready.then((worker) => worker.update()).then(() => null)")
        host.stop()
        page.goto("/")
    page.get_by_role("link", name="東京の旅").click()
    expect(page.get_by_role("region", name="Today")).to_have_css("display", "flex")

    host.start()
    page.get_by_role("link", name="Try to reconnect").click()
    expect(page.locator("#trip-head")).to_be_visible()
    page.goto("/")
    page.get_by_label("Account menu").click()
    page.get_by_role("button", name="Sign out").click()
    expect(page.get_by_label("Password")).to_be_visible()
    wait_for_copies(page)
    page.goto(address)
    expect(page.get_by_label("Password")).to_be_visible()


def test_copies_go_with_their_trip_and_their_session(host, open_page):
    page = open_page(host.server)
    sign_up(page)

    def keep(title):
        page.goto("/trips/import/")
        bring(page, under_way()[1] | {"title": title})
        page.locator("#trip-head").wait_for()

    keep("First")
    wait_for_copies(page, "First")
    expect(say(page, "Add the Picasso Museum")).to_contain_text("Picasso")
    keep("Second")
    wait_for_copies(page, "First", "Second")
    page.get_by_label("Trip menu").click()
    page.get_by_role("button", name="Delete…").click()
    page.get_by_role("button", name="Delete for good").click()
    page.get_by_label("Where to?").wait_for()
    wait_for_copies(page, "First")

    other = open_page(host.server)
    sign_up(other)
    page.context.add_cookies(other.context.cookies())
    page.goto("/")
    wait_for_copies(page)

    keep("Third")
    wait_for_copies(page, "Third")
    page.context.clear_cookies()
    page.goto("/")
    wait_for_copies(page)
