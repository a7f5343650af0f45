"""Draw the installed app's icons from static/img/logo.svg. Run with `python -m scripts.icons`."""

import shutil
import sys
from pathlib import Path

from playwright.sync_api import sync_playwright

IMAGES = Path(__file__).resolve().parents[1] / "static" / "img"
BRAND = "#0d5f5e"
# Size, and whether a phone will cut its own shape from it: then the colour runs to the edges, and the
# mark keeps to the middle.
ICONS = {"icon-192": (192, False), "icon-512": (512, False), "icon-maskable": (512, True)}


def main() -> None:
    chromium = (
        shutil.which("chromium") or shutil.which("chromium-browser") or sys.exit("This needs Chromium.")
    )
    logo = (IMAGES / "logo.svg").read_text(encoding="utf-8")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium)
        for name, (size, is_cut) in ICONS.items():
            page = browser.new_page(viewport={"width": size, "height": size})
            frame = f"padding: 6%; background: {BRAND}" if is_cut else ""
            page.set_content(f'<body style="display: grid; margin: 0; {frame}">{logo}')
            page.screenshot(path=IMAGES / f"{name}.png", omit_background=True)
        browser.close()


if __name__ == "__main__":
    main()
