"""Make the README's picture, docs/images/trip.png, from a real keyless run."""

from io import BytesIO
from pathlib import Path

from PIL import Image

from tests.journeys.standalone import signed_up_page
from tests.journeys.steps import plan

PICTURE = Path(__file__).resolve().parents[1] / "docs" / "images" / "trip.png"


def main() -> None:
    with signed_up_page() as page:
        page.set_viewport_size({"width": 1440, "height": 1170})
        plan(page)
        page.locator(".day-strip a").nth(1).click()
        page.mouse.move(0, 0)
        page.wait_for_timeout(500)
        picture = Image.open(BytesIO(page.screenshot())).convert("RGB")
    picture.quantize(256, Image.Quantize.MAXCOVERAGE, dither=Image.Dither.NONE).save(PICTURE, optimize=True)
    print(f"Wrote {PICTURE.name}, {PICTURE.stat().st_size // 1024} KB")


if __name__ == "__main__":
    main()
