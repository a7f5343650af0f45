"""A browser on a new keyless Voyager, for benchmarks and screenshots, which run outside pytest."""

import sys
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.isolation import isolate_environment
from tests.journeys import browsers
from tests.journeys.conftest import WIDE, sign_up
from tests.servers import serving


@contextmanager
def signed_up_page(**settings):
    """Keywords are extra environment variables."""
    chromium = browsers.find() or sys.exit(browsers.MISSING)
    with TemporaryDirectory() as folder:
        isolate_environment(folder)
        with (
            serving(Path(folder), **settings) as server,
            browsers.launched(chromium, "--disable-lcd-text") as browser,
        ):
            page = browser.new_page(base_url=server.url, viewport=WIDE, locale="en-US")
            sign_up(page)
            yield page
