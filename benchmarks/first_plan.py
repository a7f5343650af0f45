"""From Send to visible feedback, and to a full plan, in Chromium on a new keyless server.

Each request is for other places, so no search is cached. The first is the server's first ever. Times are the
browser's own, from the press of Enter to the frame after the thing has appeared.
"""

from statistics import median

from tests.journeys.standalone import signed_up_page
from tests.journeys.steps import BARCELONA

FEEDBACK_MS, PLAN_MS = 100, 1500
REQUESTS = (
    BARCELONA,
    "A week in Tokyo for two from London in April, £5,000 budget, we like history",
    "5 days in Rome from Chicago in March",
    "A long weekend in Prague by train from Berlin in April, for two",
    "A week in Lisbon for 2 adults and a child aged 8 from Boston in July, $7,000",
    "6 nights in New York from Madrid in September, museums and music",
    "Paris, Amsterdam and Vienna in 10 days from Toronto in June",
)
# Runs in every page, since Send loads a new one.
STOPWATCH = """
const now = () => performance.timeOrigin + performance.now();
const shown = (selector) => document.querySelector(selector)?.checkVisibility();
const signs = {
  feedback: () => shown(".ask .when-busy"),
  plan: () => shown("#panel-days .entry-visit") && shown(".turn[data-status=done] .reply"),
};
addEventListener("keydown", ({ key, timeStamp }) => {
  if (key !== "Enter") return;
  sessionStorage.clear();
  sessionStorage.sent = performance.timeOrigin + timeStamp;
}, true);
(function look() {
  for (const [name, isShown] of Object.entries(signs)) {
    if (isShown()) setTimeout(() => (sessionStorage[name] ??= now() - sessionStorage.sent));
  }
  requestAnimationFrame(look);
})();
"""


def main() -> None:
    timings = []
    with signed_up_page() as page:
        page.add_init_script(STOPWATCH)
        print("feedback     plan  request")
        for request in REQUESTS:
            page.goto("/")
            page.get_by_label("Where to?").fill(request)
            page.wait_for_timeout(1000)  # as if typing
            page.keyboard.press("Enter")
            page.locator(".turn[data-status=done]").wait_for()
            page.locator("#panel-days .entry-visit").first.wait_for()
            page.wait_for_timeout(200)
            feedback, plan = page.evaluate("[sessionStorage.feedback, sessionStorage.plan].map(Number)")
            timings.append((feedback, plan))
            print(f"{feedback:5.0f} ms {plan:5.0f} ms  {request}")
    for name, limit, times in zip(
        ("feedback", "full plan"), (FEEDBACK_MS, PLAN_MS), zip(*timings, strict=True), strict=True
    ):
        met = f"{sum(time <= limit for time in times)} of {len(times)} within {limit} ms"
        print(f"{name}: median {median(times):.0f} ms, worst {max(times):.0f} ms, {met}")


if __name__ == "__main__":
    main()
