"""Web search by Tavily."""

from collections.abc import Sequence

from django.conf import settings

from providers import outbound
from providers.facts import Fact, Remark
from providers.queries import WebQuery
from providers.sources.base import QuotaSpent, SourceError
from providers.web_pages import web_page

LONGEST_QUERY = 400
PAGES = 5

_UNREADABLE = "Tavily's answer couldn't be read."
_REFUSALS = {
    401: "Tavily didn't accept this server's key. Whoever runs Voyager should check TAVILY_API_KEY.",
    403: "This server's Tavily key isn't allowed to search.",
    429: "Tavily is getting too many requests. Try again in a minute.",
}


class Tavily:
    name = "tavily"
    synthetic = False

    def search(self, query: WebQuery) -> Sequence[Fact]:
        text = " ".join(query.text.split())[:LONGEST_QUERY]
        return _search(text, PAGES) if text else ()

    def probe(self) -> str:
        found = _search("Louvre opening hours", 1)
        return "A web search found a page." if found else "A web search ran, and found nothing."


def _search(text: str, pages: int) -> list[Fact]:
    reply = outbound.request(
        "tavily",
        "POST",
        "/search",
        headers={"Authorization": f"Bearer {settings.TAVILY_API_KEY}"},
        # With the depth stated, a search always costs one credit.
        json={"query": text, "search_depth": "basic", "max_results": pages},
    )
    if reply.status in (432, 433):
        raise QuotaSpent("This server's Tavily account has used up its credits.")
    if reply.status != 200:
        raise SourceError(_REFUSALS.get(reply.status, f"Tavily refused the search (status {reply.status})."))
    body = reply.json()
    rows = body.get("results") if isinstance(body, dict) else None
    if not isinstance(rows, list):
        raise SourceError(_UNREADABLE)
    found: list[Fact] = [
        page
        for row in rows
        if isinstance(row, dict) and (page := web_page(row.get("title"), row.get("url"), row.get("content")))
    ]
    if rows and not found:
        raise SourceError(_UNREADABLE)
    skipped = len(rows) - len(found)
    return [*found[:pages], *([Remark(text=f"Results that couldn't be read: {skipped}.")] if skipped else [])]
