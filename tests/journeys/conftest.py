"""A real browser on a real server.

Playwright keeps an event loop running in this thread, which async tests and the ORM can't share. So the
browser lasts for one module, and a journey reaches its server only through pages and commands.
"""

import os
import uuid
from contextlib import ExitStack

import pytest

from tests.conftest import PASSWORD, THOROUGH
from tests.journeys import browsers
from tests.servers import serving

WIDE = {"width": 1440, "height": 900}
PHONE = {"width": 390, "height": 844}
each_size = pytest.mark.parametrize(
    "size", [WIDE, PHONE] if THOROUGH else [WIDE], ids=lambda size: "wide" if size is WIDE else "phone"
)


def sign_up(page):
    """Make a new account, leave the page signed in to it, and return its address."""
    email = f"traveller-{uuid.uuid4().hex[:8]}@example.com"
    page.goto("/accounts/signup/")
    page.get_by_label("Email").fill(email)
    page.get_by_label("Password").fill(PASSWORD)
    page.get_by_role("button", name="Create account").click()
    page.get_by_label("Account menu").wait_for()
    return email


@pytest.fixture(scope="session")
def chromium():
    give_up = pytest.fail if os.environ.get("CI") else pytest.skip
    return browsers.find() or give_up(browsers.MISSING)


@pytest.fixture(scope="module")
def browser(chromium):
    from playwright.sync_api import expect

    expect.set_options(timeout=30_000)
    with browsers.launched(chromium) as browser:
        yield browser


@pytest.fixture(scope="module")
def start_server(chromium, tmp_path_factory):
    """Starts a new Voyager that lasts for the module. Keywords are extra environment variables."""
    with ExitStack() as servers:
        yield lambda **extra: servers.enter_context(serving(tmp_path_factory.mktemp("voyager"), **extra))


@pytest.fixture(scope="module")
def server(start_server):
    return start_server()


@pytest.fixture
def console_errors():
    """What the test's pages reported. A test that expects an error takes it out."""
    errors = []
    yield errors
    assert errors == []


@pytest.fixture
def open_page(browser, console_errors):
    """Opens a signed-out page on a server. Keywords go to Playwright's `new_context`."""

    def note(message):
        if message.type == "error":
            console_errors.append(message.text)

    def open_on(server, **options):
        context = browser.new_context(
            **{"base_url": server.url, "viewport": WIDE, "locale": "en-US"} | options
        )
        context.grant_permissions(["clipboard-write"])  # as a browser with windows does unasked
        context.on("console", note)
        context.on("weberror", lambda error: console_errors.append(str(error.error)))
        return context.new_page()

    yield open_on
    for context in browser.contexts:
        context.close()


@pytest.fixture
def page(open_page, server):
    """The home page of a traveller who has just signed up."""
    page = open_page(server)
    sign_up(page)
    return page
