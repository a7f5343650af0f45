"""The pages that a conversation's web searches returned. They are kept on the searches' own log rows."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime
from typing import Any

from django.db.models import QuerySet

from agent.models import ToolCall
from providers.facts import WebPage
from providers.web_pages import site_of
from trips.models import Trip
from trips.planning import words

SEARCH = "search_web"  # the rows' name, whoever did the searching
SEARCHES_RECALLED = 60


def searches_of(trip: Trip) -> QuerySet[ToolCall]:
    """Those that were answered, newest first."""
    return ToolCall.objects.filter(turn__trip=trip, name=SEARCH, status=ToolCall.Status.DONE).order_by("-pk")


def stored(pages: Iterable[WebPage], fetched_at: datetime) -> dict[str, Any]:
    return {
        "pages": [{"title": page.title, "url": page.url, "excerpt": page.excerpt} for page in pages],
        "fetched_at": fetched_at.isoformat(),
    }


def pages_of(search: ToolCall) -> list[WebPage]:
    return [WebPage(**page) for page in search.result.get("pages", ())]


def sightings(trip: Trip, url: str) -> Iterator[tuple[WebPage, datetime]]:
    """Each time that this very address came back, newest first."""
    for search in searches_of(trip)[:SEARCHES_RECALLED]:
        for page in pages_of(search):
            if page.url == url:
                yield page, datetime.fromisoformat(search.result["fetched_at"])


def outcome(text: str, pages: Sequence[WebPage]) -> str:
    return f"“{text}”: {words.count(len(pages), 'page') if pages else 'nothing'} found."


def sources_line(urls: Iterable[str]) -> str:
    """Markdown links, named by their sites: a page's title could say anything."""
    seen: Counter[str] = Counter()
    links = []
    for url in dict.fromkeys(urls):
        site = re.sub(r"[^\w.-]", "", site_of(url))
        seen[site] += 1
        name = site if seen[site] == 1 else f"{site} ({seen[site]})"
        links.append(f"[{name}]({url.replace('(', '%28').replace(')', '%29')})")
    return f"Sources: {', '.join(links)}" if links else ""
