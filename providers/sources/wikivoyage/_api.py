"""MediaWiki's query API: the text of pages and the credits of photos, many titles to a request."""

import html
import re
import threading
from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any
from urllib.parse import quote

from providers import outbound
from providers.offers import Photo
from providers.sources.base import SourceError
from providers.sources.wikivoyage._wikitext import tidy

NAME = "wikivoyage"
_PAGES_PER_REQUEST = 12  # keeps a reply to a megabyte or two
_PHOTOS_PER_REQUEST = 30  # keeps the address short; the API allows 50
_PHOTO_WIDTH = 500  # Wikimedia serves only a few standard widths
_MAX_AUTHOR = 120
_WAIT_SECONDS = 15
_UNREADABLE = "Wikivoyage sent a reply that can't be read."
_slots = threading.BoundedSemaphore(3)  # Wikimedia's limit on concurrent requests


def link(title: str, section: str = "") -> str:
    path = quote(title.replace(" ", "_"), safe="/(),")
    return f"https://en.wikivoyage.org/wiki/{path}{'#' if section else ''}{section}"


def pages(titles: Sequence[str]) -> dict[str, str]:
    """The wikitext of those that exist, in the order asked, by the title that any redirect leads to."""
    wanted = {"prop": "revisions", "rvprop": "content", "rvslots": "main"}
    found = {}
    for page in _query(titles, wanted, _PAGES_PER_REQUEST, timeout=10).values():
        if page.get("missing") or page.get("invalid") or page.get("special"):
            continue
        match page:
            case {"title": str(title), "revisions": [{"slots": {"main": {"content": str(text)}}}, *_]}:
                found[title] = text
            case _:
                raise SourceError(_UNREADABLE)
    return found


def photos(files: Sequence[str]) -> dict[str, Photo | None]:
    """None for a file that is gone, or whose author or licence isn't stated."""
    wanted = {
        "prop": "imageinfo",
        "iiprop": "url|extmetadata",
        "iiurlwidth": str(_PHOTO_WIDTH),
        "iiextmetadatafilter": "Artist|LicenseShortName|NonFree",
    }
    found = _query([f"File:{file}" for file in files], wanted, _PHOTOS_PER_REQUEST, timeout=5)
    return {file: _photo(found.get(f"File:{file}")) for file in files}


def _photo(page: object) -> Photo | None:
    # A file kept on Commons is "missing" from Wikivoyage, and has its image info all the same.
    match page:
        case {"imageinfo": [{"thumburl": str(url), "descriptionurl": str(about), "extmetadata": dict(meta)}]}:
            author, licence = _stated(meta.get("Artist")), _stated(meta.get("LicenseShortName"))
            free = _stated(meta.get("NonFree")).lower() in ("", "false", "0")
            credited = 0 < len(author) <= _MAX_AUTHOR and 0 < len(licence) <= _MAX_AUTHOR
            if credited and free and _is_wikimedia(url) and _is_wikimedia(about):
                return Photo(url, f"{author}, {licence}", about)
    return None


def _stated(field: object) -> str:
    value = field.get("value", "") if isinstance(field, dict) else ""
    shown = re.sub(r"<(\w+)[^<>]*display: ?none[^<>]*>[^<>]*</\1>", "", str(value)[:4000])
    return tidy(html.unescape(re.sub(r"<[^<>]*>", " ", shown)))


def _is_wikimedia(url: str) -> bool:
    return bool(re.fullmatch(r"https://[a-z]+\.wiki(media|voyage)\.org/[!-~]{1,1000}", url))


def _query(
    titles: Sequence[str], wanted: Mapping[str, str], batch: int, timeout: float
) -> dict[str, dict[str, Any]]:
    calls = [
        partial(_ask, titles[start : start + batch], wanted, timeout)
        for start in range(0, len(titles), batch)
    ]
    found: dict[str, dict[str, Any]] = {}
    for reply in outbound.together(calls) if calls else ():
        if isinstance(reply, SourceError):
            raise reply
        found |= reply
    return found


def _ask(titles: Sequence[str], wanted: Mapping[str, str], timeout: float) -> dict[str, dict[str, Any]]:
    """Each page, by the title that was asked for."""
    params = {"action": "query", "format": "json", "formatversion": "2", "redirects": "1", **wanted}
    if not _slots.acquire(timeout=_WAIT_SECONDS):
        raise SourceError("Wikivoyage is busy. Try again in a minute.")
    try:
        reply = outbound.request(
            NAME, "GET", "/w/api.php", params={**params, "titles": "|".join(titles)}, timeout=timeout
        )
    finally:
        _slots.release()
    if reply.status == 429:
        raise SourceError("Wikivoyage is busy. Try again in a minute.")
    body = reply.json() if reply.status == 200 else {"error": reply.status}
    if isinstance(body, dict) and "error" in body:  # the API's own errors come with status 200
        raise SourceError("Wikivoyage refused the request.")
    try:
        answer = body["query"]
        by_title = {page["title"]: page for page in answer.get("pages", ())}
        leads_to = {title: title for title in titles}
        for step in ("normalized", "redirects", "redirects"):
            moves = {move["from"]: move["to"] for move in answer.get(step, ())}
            leads_to = {asked: moves.get(title, title) for asked, title in leads_to.items()}
        return {asked: by_title[title] for asked, title in leads_to.items() if title in by_title}
    except (KeyError, TypeError, AttributeError):
        raise SourceError(_UNREADABLE) from None
