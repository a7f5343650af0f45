"""The system's Chromium, driven by Playwright."""

import shutil
from contextlib import closing, contextmanager

# The shell is the same engine without the browser's own windows, which cost a second for each page.
_NAMES = ("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome")
_ARGUMENTS = (
    # Chromium is outside the socket guard, so it gets no name to look up but loopback.
    "--no-proxy-server",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    # Or else the whole browser draws an address bar's menu for each page.
    "--disable-features=WebUIOmniboxPopup,WebUIOmniboxAimPopup,PreloadTopChromeWebUI",
)
MISSING = "This needs Chromium, and it isn't on the PATH."


def find():
    return next(filter(None, map(shutil.which, _NAMES)), None)


@contextmanager
def launched(path, *arguments):
    from playwright.sync_api import sync_playwright

    with (
        sync_playwright() as playwright,
        closing(playwright.chromium.launch(executable_path=path, args=[*_ARGUMENTS, *arguments])) as browser,
    ):
        yield browser
