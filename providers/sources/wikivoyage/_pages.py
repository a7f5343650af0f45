"""Which pages are a place's guide."""

import time
from collections.abc import Iterable

from providers.places import Place, PlaceKind, country_name
from providers.sources.sight_matching import words
from providers.sources.wikivoyage import _api
from providers.sources.wikivoyage._wikitext import Article

MAX_PAGES = 60
_FIRST_LEVEL = 48
_PATIENCE_SECONDS = 8  # after which districts of districts are done without
_AREA_KM = 100


def town_km(place: Place) -> float:
    """How far from its centre a place extends."""
    if place.kind is not PlaceKind.TOWN:
        return 40
    return 15 if place.population < 500_000 else 20 if place.population < 3_000_000 else 30


def articles(place: Place) -> list[Article]:
    """The place's own page, then its districts'. Empty unless a page is known to be about this place."""
    started = time.monotonic()
    main = _main(place)
    return with_parts(main, place, started) if main else []


def with_parts(main: Article, place: Place, started: float) -> list[Article]:
    reach = 2 * town_km(place) if place.kind is PlaceKind.TOWN else 2 * _AREA_KM
    found, asked = {main.title: main}, {main.title}
    level = [main]
    for limit in (_FIRST_LEVEL, MAX_PAGES):  # New York has boroughs, and they have districts
        parts = dict.fromkeys(title for article in level for title in article.parts if title not in asked)
        titles = list(parts)[: limit - len(asked)]
        asked.update(titles)
        level = [each for each in fetch(titles) if each.title not in found and _km(each, place, 0) <= reach]
        found |= {article.title: article for article in level}
        if time.monotonic() - started > _PATIENCE_SECONDS:
            break
    return list(found.values())


def _main(place: Place) -> Article | None:
    name = place.name
    qualifiers = (
        place.region,
        country_name(place.country),
        "city" if place.kind is PlaceKind.TOWN else "island",
    )
    titles = [name, *(f"{name} ({each})" for each in dict.fromkeys(qualifiers) if each), f"{name} City"]
    candidates = fetch(titles)
    best = _about(place, candidates)
    if best is None or (best.is_region and place.kind is PlaceKind.TOWN):
        # A disambiguation page, a region or a namesake will link to the other places of that name.
        linked = (title for article in candidates for title in article.links if "/" not in title)
        namesakes = [each for each in linked if each not in titles and set(words(name)) <= set(words(each))]
        best = _about(place, [*candidates, *fetch(list(dict.fromkeys(namesakes))[:24])])
    return best


def _about(place: Place, candidates: Iterable[Article]) -> Article | None:
    is_town = place.kind is PlaceKind.TOWN
    reach = town_km(place) if is_town else _AREA_KM
    near = [each for each in candidates if not each.is_disambiguation and _km(each, place, 1e9) <= reach]
    return min(near, key=lambda article: article.is_region == is_town, default=None)


def _km(article: Article, place: Place, unknown: float) -> float:
    return article.position.km_to(place.position) if article.position else unknown


def fetch(titles: list[str]) -> list[Article]:
    return [Article(title, text) for title, text in _api.pages(titles).items()]
