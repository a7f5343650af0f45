"""How soon one member's edit shows on another's page: two browser contexts in Chromium, a new keyless server.

An edit is timed from the click on Pin or Unpin in one to the frame after the day shows it in the other, by
the clock that they share. The watcher has a message half typed throughout, which must survive.
"""

import subprocess
from statistics import median

from playwright.sync_api import Page, expect

from tests.journeys.conftest import sign_up
from tests.journeys.standalone import signed_up_page
from tests.journeys.steps import BARCELONA, box, plan
from tests.servers import VOYAGER

RUNS = 15
DRAFT = "Shall we also"
JOIN = """from trips.accounts.models import User
from trips.models import Trip
Trip.objects.get().memberships.create(user=User.objects.get(email={email!r}), role="editor")"""
WATCH = """() => {
  const title = () => document.querySelector("#panel-days .entry-visit .entry-title");
  const isPinned = () => title().textContent.includes("Pinned");
  const was = isPinned();
  window.shownAt = new Promise((done) => (function look() {
    if (isPinned() === was) requestAnimationFrame(look);
    else setTimeout(() => done(Date.now()));
  })());
}"""
EDIT = """() => {
  const started = Date.now();
  document.querySelector("#panel-days .entry-visit button[hx-post$='/pin/']").click();
  return started;
}"""


def companion_of(owner: Page) -> Page:
    """A second person, as an editor, with the owner's trip open."""
    browser = owner.context.browser
    assert browser
    page = browser.new_page(base_url=owner.url, viewport=owner.viewport_size, locale="en-US")
    subprocess.run([*VOYAGER, "shell", "-v0", "-c", JOIN.format(email=sign_up(page))], check=True)
    page.goto(owner.url)
    owner.reload()
    return page


def edit_time(editor: Page, watcher: Page) -> float:
    editor.wait_for_timeout(600)
    watcher.evaluate(WATCH)
    started = editor.evaluate(EDIT)
    return float(watcher.evaluate("window.shownAt") - started)


def measure(owner: Page, companion: Page) -> None:
    box(companion).fill(DRAFT)
    times = [edit_time(owner, companion) for _ in range(RUNS)]
    expect(box(companion)).to_have_value(DRAFT)
    print(f"show another's edit: median {median(times):.0f} ms, worst {max(times):.0f} ms (target 1000)")


def main() -> None:
    expect.set_options(timeout=60_000)
    with signed_up_page() as owner:
        plan(owner, BARCELONA)
        measure(owner, companion_of(owner))


if __name__ == "__main__":
    main()
