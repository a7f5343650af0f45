"""Whole pages, to answer questions from."""

import re
import time
from dataclasses import dataclass

from providers import atlas
from providers.places import Place, PlaceKind
from providers.sources.base import SourceError
from providers.sources.wikivoyage import _api, _pages, _prose
from providers.sources.wikivoyage._wikitext import Article

LICENCE = "CC BY-SA 4.0"
_SAME_TOWN_KM = 60


@dataclass(frozen=True)
class Page:
    title: str
    url: str
    markdown: str


def about(place: Place) -> list[Page]:
    """A town's page and its districts', or a country's own. Empty if Wikivoyage has none."""
    if place.kind is not PlaceKind.COUNTRY:
        return list(map(page_of, _pages.articles(place)))
    candidates = _pages.fetch([place.name, f"{place.name} (country)"])
    return [page_of(article) for article in candidates if article.is_country][:1]


def named(title: str, place: Place | None = None) -> tuple[Place, list[Page]]:
    """The page with this title and its districts', and the place that they are about."""
    is_title = re.fullmatch(r"[^|#<>\[\]{}]{1,200}", title) and title.strip()
    found = _pages.fetch(list(dict.fromkeys([title, title.title()]))) if is_title else []
    if not found:
        raise SourceError("Wikivoyage has no page with this name.")
    main = found[0]
    if main.is_disambiguation:
        raise SourceError(f"Several pages share this name. Choose one: {'; '.join(main.links[:8])}.")
    if not (place := place or _place_of(main)):
        raise SourceError("The atlas doesn't know which place this page is about. Name it with --place.")
    articles = _pages.with_parts(main, place, time.monotonic()) if place.is_base else [main]
    return place, list(map(page_of, articles))


def page_of(article: Article) -> Page:
    return Page(article.title, _api.link(article.title), _prose.markdown(article))


def _place_of(article: Article) -> Place | None:
    title = article.title.partition("/")[0]
    name, at = title.partition(" (")[0], article.position
    kinds = [PlaceKind.COUNTRY] if article.is_country else []
    for text in (title.replace(" (", ", ").rstrip(")"), name):
        match = atlas.find(text, typos=False, kinds=kinds)
        for place in (match.place, *match.rivals) if match else ():
            if not at or place.kind is not PlaceKind.TOWN or at.km_to(place.position) <= _SAME_TOWN_KM:
                return place
    return None
