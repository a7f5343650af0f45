"""A browser on a new keyless Voyager, for benchmarks and screenshots, which run outside pytest."""

import shutil
import sys
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from playwright.sync_api import sync_playwright

from tests.isolation import isolate_environment
from tests.journeys.conftest import sign_up
from tests.servers import serving


@contextmanager
def signed_up_page(**settings):
    """Keywords are extra environment variables."""
    chromium = (
        shutil.which("chromium") or shutil.which("chromium-browser") or sys.exit("This needs Chromium.")
    )
    with TemporaryDirectory() as folder:
        isolate_environment(folder)
        with serving(Path(folder), **settings) as server, sync_playwright() as playwright:
            browser = playwright.chromium.launch(
                executable_path=chromium, args=["--no-proxy-server", "--disable-lcd-text"]
            )
            page = browser.new_page(
                base_url=server.url, viewport={"width": 1440, "height": 900}, locale="en-US"
            )
            sign_up(page)
            yield page
            browser.close()
