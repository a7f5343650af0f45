"""The trip page in Chromium, on a new keyless server: its time, its weight, and how soon an edit shows.

Rendering is from the browser's request to the last byte of the page, on loopback. An edit is timed from the
click on Pin or Unpin to the frame after the day shows it. Weight is every script and style sheet as sent,
with an empty cache. That the number of queries doesn't grow with the trip is held by a test.
"""

from statistics import median

from playwright.sync_api import Page, expect

from tests.journeys.standalone import signed_up_page
from tests.journeys.steps import BARCELONA, plan

RUNS = 15
MONTH = "30 days in Paris, Rome, London and Barcelona for two from Boston in June"
RENDER = "(([page]) => page.responseEnd - page.requestStart)(performance.getEntriesByType('navigation'))"
WEIGHT = """performance.getEntriesByType("resource")
    .filter(({name}) => /\\.(js|css)$/.test(new URL(name).pathname))
    .reduce((sum, {encodedBodySize}) => sum + encodedBodySize, 0)"""
EDIT = """() => new Promise((done) => {
  const entry = () => document.querySelector("#panel-days .entry-visit");
  const isPinned = () => entry().querySelector(".entry-title").textContent.includes("Pinned");
  const [was, started] = [isPinned(), performance.now()];
  entry().querySelector("button[hx-post$='/pin/']").click();
  (function look() {
    if (isPinned() === was) requestAnimationFrame(look);
    else setTimeout(() => done(performance.now() - started));
  })();
})"""


def render_time(page: Page) -> float:
    page.reload()
    page.wait_for_timeout(400)
    return float(page.evaluate(RENDER))


def edit_time(page: Page) -> float:
    page.wait_for_timeout(400)
    return float(page.evaluate(EDIT))


def report(name: str, times: list[float], target: str = "") -> None:
    print(f"{name}: median {median(times):.0f} ms, worst {max(times):.0f} ms {target}")


def main() -> None:
    expect.set_options(timeout=30_000)
    with signed_up_page() as page:
        plan(page, BARCELONA)
        report("render a week", [render_time(page) for _ in range(RUNS)], "(target 100)")
        print(f"script and CSS: {page.evaluate(WEIGHT) / 1000:.0f} KB (target 150)")
        report("show an edit", [edit_time(page) for _ in range(RUNS)], "(target 150)")
        plan(page, MONTH)
        report("render 30 days", [render_time(page) for _ in range(RUNS)])


if __name__ == "__main__":
    main()
