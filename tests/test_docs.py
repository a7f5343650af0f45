"""The manual's links lead somewhere, and every page can be reached."""

import re
from functools import cache
from pathlib import Path

CHECKOUT = Path(__file__).resolve().parents[1]
README = CHECKOUT / "README.md"
PAGES = [README, *sorted((CHECKOUT / "docs").rglob("*.md"))]
SOURCE_FOLDERS = ("agent", "benchmarks", "providers", "scripts", "templates", "tests", "trips", "voyager")
SOURCE_SUFFIXES = {"", ".example", ".html", ".js", ".md", ".psv", ".py", ".toml", ".txt", ".yaml"}


@cache
def prose(page):
    return re.sub(r"^```.*?^```", "", page.read_text("utf-8"), flags=re.DOTALL | re.MULTILINE)


def anchors(page):
    """As GitHub makes them."""
    headings = re.findall(r"^#+ (.+)", prose(page), flags=re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def links(page):
    """The file and the anchor of each relative link."""
    for path, anchor in re.findall(r"\]\((?!\w+:)([^)#]*)#?([^)]*)\)", prose(page)):
        yield (page.parent / path).resolve() if path else page, anchor


def test_every_link_leads_to_a_file_and_a_heading():
    broken = [
        f"{page.relative_to(CHECKOUT)}: {target.name}#{anchor}"
        for page in PAGES
        for target, anchor in links(page)
        if not target.is_file() or (anchor and anchor not in anchors(target))
    ]
    assert broken == []


def test_every_page_can_be_reached_from_the_readme():
    reached, waiting = set(), {README}
    while waiting:
        reached |= waiting
        waiting = {target for page in waiting for target, _ in links(page) if target in PAGES} - reached
    assert set(PAGES) - reached == set()


def test_every_page_that_the_source_names_exists():
    paths = [*CHECKOUT.iterdir(), *(path for name in SOURCE_FOLDERS for path in (CHECKOUT / name).rglob("*"))]
    named = {
        (path.name, page)
        for path in paths
        if path.suffix in SOURCE_SUFFIXES and path.is_file()
        for page in re.findall(r"\bdocs/[\w/-]+\.md\b", path.read_text("utf-8", errors="replace"))
    }
    assert named
    assert {(source, page) for source, page in named if not (CHECKOUT / page).is_file()} == set()
