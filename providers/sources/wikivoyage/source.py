"""The two sources that Wikivoyage's guides give."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import datetime

from providers.offers import Experience, Photo, StayOffer
from providers.queries import ExperienceQuery, StayQuery
from providers.sources.base import SourceError, offer_id
from providers.sources.keeping import keep, recall
from providers.sources.open_places import answering, shortened
from providers.sources.sight_matching import unmatched, words
from providers.sources.wikivoyage import _api
from providers.sources.wikivoyage._guide import MAX_DESCRIPTION, guide_to, receipt
from providers.sources.wikivoyage._wikitext import Article, Listing

MAX_STAYS = 20
_PROBED = "Bruges"
_LODGING = frozenset(words("hotel hostel inn guesthouse"))


class _Wikivoyage:
    name = _api.NAME
    synthetic = False

    def probe(self) -> str:
        listings = Article(_PROBED, _api.pages([_PROBED]).get(_PROBED, "")).listings
        if not listings:
            raise SourceError(f"Wikivoyage answered, but no listings could be read for {_PROBED}.")
        return f"{len(listings)} listings in the guide to {_PROBED}"


class WikivoyageSights(_Wikivoyage):
    def search(self, query: ExperienceQuery) -> Sequence[Experience]:
        guide = guide_to(query.place)
        found = answering(query, [*guide.experiences, *(guide.on_request if query.text.strip() else ())])
        photos = _photos({guide.images[each.id] for each in found if each.id in guide.images})
        return [replace(each, photo=photos.get(guide.images.get(each.id, ""))) for each in found]


def _photos(files: set[str]) -> dict[str, Photo | None]:
    photos: dict[str, Photo | None] = recall(_api.NAME, files)
    with suppress(SourceError):  # the places are worth having without them
        fetched = _api.photos(sorted(files - set(photos)))
        keep(_api.NAME, fetched)
        photos |= fetched
    return photos


class WikivoyageStays(_Wikivoyage):
    def search(self, query: StayQuery) -> Sequence[StayOffer]:
        guide = guide_to(query.place)
        beds = _named(guide.beds, query) if query.name.strip() else _spread(guide.beds, query)
        return [_stay(bed, query, guide.fetched_at) for bed in beds[:MAX_STAYS]]


def _named(beds: Sequence[Listing], query: StayQuery) -> list[Listing]:
    """A name may lose its town or the word "hotel", but the Park Hyatt is not the Grand Hyatt."""
    optional = _LODGING | set(words(query.place.name))
    asked = set(words(query.name))

    def is_called(name: str) -> bool:
        own = set(words(name))
        differing = unmatched(asked, own) | unmatched(own, asked)
        return bool(asked) and differing <= (optional if asked - optional else set())

    found = [bed for bed in beds if is_called(bed.name) or is_called(bed.alt)]
    return sorted(found, key=lambda bed: set(words(bed.name)) != asked)[:1]


def _spread(beds: Sequence[Listing], query: StayQuery) -> list[Listing]:
    """The most central of each price band in turn, so that the list isn't all hostels."""
    bands: dict[str, list[Listing]] = {}
    centre = query.place.position
    for bed in sorted(beds, key=lambda b: (b.dead_link, b.position.km_to(centre) if b.position else 1e9)):
        bands.setdefault(_band(bed), []).append(bed)
    turns = [(turn, bed) for band in bands.values() for turn, bed in enumerate(band)]
    return [bed for _, bed in sorted(turns, key=lambda pair: pair[0])]


def _band(bed: Listing) -> str:
    match = re.search(r"(?i)budget|mid-?range|splurge", bed.heading)
    return match[0].lower() if match else ""


def _stay(bed: Listing, query: StayQuery, fetched_at: datetime) -> StayOffer:
    source = receipt(bed, fetched_at)
    price = (
        f"The guide's price, which may be old: {shortened(bed.price, 160).rstrip('.')}." if bed.price else ""
    )
    return StayOffer(
        id=offer_id(
            "s",
            _api.NAME,
            query.place.id,
            bed.name,
            query.check_in,
            query.check_out,
            query.party,
            query.rooms,
        ),
        receipt=source,
        link=bed.url or source.url,
        name=bed.name,
        area=bed.page.partition("/")[2],
        position=bed.position,
        check_in=query.check_in,
        check_out=query.check_out,
        party=query.party,
        rooms=query.rooms,
        price=None,
        description=f"{shortened(bed.content, MAX_DESCRIPTION)} {price}".strip(),
    )
