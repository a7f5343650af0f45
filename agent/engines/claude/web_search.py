"""Claude's own web search, which runs at Anthropic in the middle of a reply."""

import logging
from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime
from time import monotonic

from django.conf import settings
from django.core.cache import cache
from django.utils import timezone

from agent import webpages
from agent.engines.base import TurnContext
from agent.engines.claude.calls import Block, Failure, Remedy
from agent.lease import Lease
from agent.loop import Searched
from agent.models import ToolCall
from agent.storable import storable_text
from providers.facts import WebPage
from providers.queries import WebQuery
from providers.sources import registry
from providers.web_pages import plain, web_page

logger = logging.getLogger(__name__)

CALL, RESULT = "server_tool_use", "web_search_tool_result"
LABEL = "Searching the web"
REFUSAL_REMEMBERED_SECONDS = 3600

_REFUSED = "claude-web-search-refused"
_PROBLEMS = {
    "max_uses_exceeded": "This message has used all its web searches.",
    "too_many_requests": "Web search is getting too many requests.",
    "unavailable": "Web search is unavailable just now.",
}


def definitions() -> list[Block]:
    """The tool, unless another source searches the web, or searching is off or was lately refused."""
    most = settings.VOYAGER_WEB_SEARCHES_PER_TURN
    if settings.VOYAGER_WEB_SOURCE or registry.is_available(WebQuery(text="")):
        return []
    # Called directly, or Claude would search from code in a container, whose results Voyager can't follow.
    tool = {"type": "web_search_20260318", "name": "web_search", "allowed_callers": ["direct"]}
    return [] if cache.get(_REFUSED) else [tool | {"max_uses": most}]


def note_refusal() -> None:
    logger.warning("Claude's web search was refused. Enable it, or set VOYAGER_WEB_SOURCE=none.")
    cache.set(_REFUSED, True, REFUSAL_REMEMBERED_SECONDS)


def unanswered(content: Sequence[Block]) -> set[str]:
    """Searches that are put off to the next request, by a pause or by a call to one of Voyager's tools."""
    asked = {block["id"] for block in content if block["type"] == CALL}
    return asked - {block["tool_use_id"] for block in content if block["type"] == RESULT}


def answered(content: Sequence[Block]) -> int:
    """How many searches were paid for. One that failed is free."""
    return sum(block["type"] == RESULT and isinstance(block["content"], list) for block in content)


class WebSearches:
    """One turn's searches: their steps in the trail, their cap, and their sources.

    `max_uses` holds for one request only, and lowering it would void the thinking and the cache. So a later
    request is hung up on as it begins a search too many, before the query is written.
    """

    def __init__(self, context: TurnContext, lease: Lease, under: ToolCall | None = None) -> None:
        self._context, self._lease, self._under = context, lease, under
        self._rows = ToolCall.objects.filter(turn_id=context.turn_id, name=webpages.SEARCH)
        self._open: dict[str, tuple[ToolCall, float]] = {}
        self._cited: list[str] = []
        self._used = context.web_searches  # shared with the specialists
        self._in_request = 0

    def resume(self) -> None:
        """A retry has what its earlier attempts left."""
        if not self._under:
            self._used.count = self._rows.count()

    def begin_request(self) -> None:
        self._in_request = 0

    def admit(self) -> None:
        """As a search begins. Until one has been made in another request, `max_uses` does this."""
        used = self._used.count
        if used > self._in_request and used >= settings.VOYAGER_WEB_SEARCHES_PER_TURN:
            raise _too_many()
        self._used.count += 1
        self._in_request += 1

    def require_within_cap(self, content: Sequence[Block]) -> None:
        """A search that was put off would run under the next request's fresh `max_uses`."""
        made, waiting = answered(content), len(unanswered(content))
        if made and waiting and made + waiting > settings.VOYAGER_WEB_SEARCHES_PER_TURN:
            raise _too_many()

    def log(self, block: Block) -> Searched | None:
        """Given a search or its result, once it is whole."""
        if block["type"] == CALL:
            with self._lease.writing():
                row = self._rows.create(
                    turn_id=self._context.turn_id,
                    parent=self._under,
                    request_id=storable_text(block["id"])[:200],
                    name=webpages.SEARCH,
                    label=LABEL,
                    arguments={"query": plain(block["input"].get("query"), 300)},
                )
                self._lease.announce()
            self._open[block["id"]] = row, monotonic()
        elif opened := self._open.pop(block["tool_use_id"], None):
            return Searched(LABEL, self._finish(*opened, block["content"]))
        return None

    def keep_citations(self, content: Sequence[Block]) -> None:
        """What Claude quotes of a page is all that Voyager can read of it."""
        quotes = [
            page
            for block in content
            for cited in block.get("citations") or ()
            if (page := web_page(cited.get("title"), cited.get("url"), cited.get("cited_text")))
        ]
        self._cited += [quote.url for quote in quotes]
        if not quotes:
            return
        with self._lease.writing():
            for row in webpages.searches_of(self._context.access.trip)[: webpages.SEARCHES_RECALLED]:
                pages = webpages.pages_of(row)
                quoted = [_quoted(page, quotes) for page in pages]
                if quoted != pages:
                    row.result = webpages.stored(quoted, datetime.fromisoformat(row.result["fetched_at"]))
                    row.save(update_fields=["result"])
                quotes = [quote for quote in quotes if all(quote.url != page.url for page in pages)]

    def sources(self) -> str:
        """The pages that Claude cited and, from another source of searches, all whose text it was given."""
        read = [page.url for row in self._rows.all() for page in webpages.pages_of(row) if page.excerpt]
        return webpages.sources_line([*self._cited, *read])

    def _finish(self, row: ToolCall, began: float, found: list[Block] | Block) -> str:
        if isinstance(found, list):
            pages = [page for each in found if (page := web_page(each.get("title"), each.get("url")))]
            row.status, row.summary = ToolCall.Status.DONE, webpages.outcome(row.arguments["query"], pages)
            row.result = webpages.stored(pages, timezone.now())
        else:
            row.status, row.error = ToolCall.Status.FAILED, plain(found.get("error_code"), 64)
            row.summary = _PROBLEMS.get(row.error, "The web search failed.")
        row.milliseconds = round((monotonic() - began) * 1000)
        with self._lease.writing():
            row.save()
            self._lease.announce()
        return row.summary


def _quoted(page: WebPage, quotes: Sequence[WebPage]) -> WebPage:
    new = [quote.excerpt for quote in quotes if quote.url == page.url and quote.excerpt not in page.excerpt]
    return replace(page, excerpt=" … ".join(filter(None, (page.excerpt, *dict.fromkeys(new)))))


def _too_many() -> Failure:
    return Failure("Claude went on searching the web past this server's limit.", Remedy.STOP_SEARCHING)
