"""A place's pages, boiled down to ranked places and kept, so that each search needn't fetch them again."""

import math
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from datetime import datetime

from django.utils import timezone

from providers.offers import Experience, Receipt
from providers.places import Place
from providers.sources.base import offer_id
from providers.sources.keeping import kept
from providers.sources.open_places import RESTAURANT, Kind, ranked, shortened
from providers.sources.sight_matching import words
from providers.sources.wikivoyage import _api, _kinds, _pages
from providers.sources.wikivoyage._hours import read_hours
from providers.sources.wikivoyage._wikitext import Article, Listing
from providers.sources.written_prices import read_price

CREDIT = "Wikivoyage (CC BY-SA 4.0)"
MAX_DESCRIPTION = 240
_PLAUSIBLE_KM = 120
_NOTABLE = 4.0
_SUPERLATIVE = re.compile(
    r"(?i)must[- ]see|world heritage|unesco|most (?:famous|visited|popular|important)|iconic|symbol of"
    r"|world[- ](?:famous|class)|highlight|(?:main|top) (?:attraction|sight)|the best|institution"
)
_PICTURE = re.compile(r"(?i)[^|#<>\[\]{}]{1,200}\.(?:jpe?g|png|webp)")


@dataclass(frozen=True)
class Guide:
    experiences: Sequence[Experience]
    on_request: Sequence[Experience]  # found by name or kind, but not offered unasked
    images: dict[str, str]  # file names, by the experience's id
    beds: Sequence[Listing]
    fetched_at: datetime


def guide_to(place: Place) -> Guide:
    return kept(_api.NAME, place.id, lambda: _read(place, _pages.articles(place)))


def receipt(listing: Listing, fetched_at: datetime) -> Receipt:
    url = _api.link(listing.page, listing.section)
    return Receipt(source=_api.NAME, fetched_at=fetched_at, estimated=True, url=url)


def _read(place: Place, articles: Sequence[Article]) -> Guide:
    now = timezone.now()
    listings = [_placed(listing, place) for article in articles for listing in article.listings]
    prose = _searchable(articles[0].prose) if articles else ""
    # In a city with districts, what the main page lists itself is its pick of them.
    picks = articles[0].title if articles[1:] else ""
    scored, on_request, images = [], [], {}
    for copies in _by_place(each for each in listings if each.type != "sleep"):
        listing = _fullest(copies)
        kind = _kinds.kind_of(listing)
        if kind is None or any(map(_kinds.is_closed, copies)):
            continue
        experience = _experience(listing, kind, place, now)
        if experience.day_trip and kind.category == RESTAURANT:
            continue
        if kind.category == RESTAURANT and not _kinds.is_everyday(listing, experience.price):
            on_request.append(experience)
            continue
        picked = any(each.page == picks for each in copies)
        scored.append((_score(listing, experience, _mentions(experience, prose, place) + picked), experience))
        if _PICTURE.fullmatch(listing.image):
            images[experience.id] = listing.image
    beds = [_fullest(copies) for copies in _by_place(each for each in listings if each.type == "sleep")]
    return Guide(
        ranked(scored, notable=_NOTABLE),
        on_request,
        images,
        [b for b in beds if not _kinds.is_closed(b)],
        now,
    )


def _placed(listing: Listing, place: Place) -> Listing:
    astray = listing.position and listing.position.km_to(place.position) > _PLAUSIBLE_KM
    return replace(listing, position=None) if astray else listing


def _by_place(listings: Iterable[Listing]) -> list[list[Listing]]:
    """A place may be listed on the main page and again in its district, under another name."""
    groups: list[list[Listing]] = []
    known: dict[object, list[Listing]] = {}
    for listing in listings:
        eating = listing.type == "eat"
        keys = [
            (eating, key) for key in ("".join(words(listing.name)) or listing.name, listing.wikidata) if key
        ]
        group = next((known[key] for key in keys if key in known), None)
        if group is None:
            groups.append(group := [])
        group.append(listing)
        known |= dict.fromkeys(keys, group)
    return groups


def _fullest(copies: Sequence[Listing]) -> Listing:
    return max(copies, key=lambda each: (bool(each.hours) + bool(each.position), len(each.content)))


def _experience(listing: Listing, kind: Kind, place: Place, now: datetime) -> Experience:
    eating = kind.category == RESTAURANT
    source = receipt(listing, now)
    aliases = (alias.strip() for alias in re.split(r"[,;/]| or ", listing.alt))
    return Experience(
        id=offer_id("x", _api.NAME, place.id, listing.name, eating),
        receipt=source,
        link=source.url,
        reference=listing.wikidata,
        name=listing.name,
        aliases=tuple(filter(None, aliases))[:4],
        description=shortened(listing.content, MAX_DESCRIPTION),
        category=kind.category,
        place_id=place.id,
        position=listing.position,
        interests=_kinds.interests_of(listing, kind),
        minutes=kind.minutes,
        price=read_price(listing.price, place.country, meal=eating),
        opening_hours=read_hours(listing.hours),
        indoor=kind.indoor,
        day_trip=bool(listing.position and listing.position.km_to(place.position) > _pages.town_km(place)),
        diets=_kinds.diets_of(listing) if eating else (),
        cuisines=_kinds.cuisines_of(listing) if eating else (),
        credits=(CREDIT,),
    )


def _searchable(text: str) -> str:
    return " " + " ".join(re.findall(r"[^\W_]+", text.casefold())) + " "


def _mentions(experience: Experience, prose: str, place: Place) -> int:
    """How often the main page names it. A name like "Park" or the town's own would match anything."""
    name = _searchable(experience.name).removeprefix(" the")
    own = set(words(experience.name)) - set(words(place.name))
    telling = own and (len(name.split()) > 1 or (len(name) > 7 and own != set(words(experience.category))))
    return prose.count(name) if telling else 0


def _score(listing: Listing, experience: Experience, mentions: int) -> float:
    return (
        1.5 * math.log2(1 + min(mentions, 7))
        + 1.0 * bool(listing.wikidata or listing.wikipedia)
        + 0.7 * bool(listing.image)
        + 1.5 * min(len(listing.content), 600) / 600
        + 0.8 * bool(_SUPERLATIVE.search(listing.content))
        + 0.8 / (1 + listing.order / 3)
        + 0.4 * bool(experience.opening_hours)
        + 0.2 * (experience.price is not None)
        + (1.0 if listing.position else 0)
        - 1.0 * (experience.minutes <= 30)
        - 1.0 * (listing.type in ("do", "buy") or experience.category == "shop")
        - 1.0 * (listing.dead_link and listing.type == "eat")
    )
