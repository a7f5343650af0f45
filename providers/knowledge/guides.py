"""Keeping guides, and finding what they say about a place."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from django.db import transaction

from providers import atlas
from providers.knowledge import retrieval
from providers.knowledge.models import Collection, Guide, Passage
from providers.knowledge.questions import OF_GUIDES, ideas_in
from providers.places import Place


@dataclass(frozen=True, kw_only=True)
class Text:
    slug: str
    title: str
    body: str
    source: str = ""
    source_url: str = ""
    licence: str = ""


def keep(place: Place, text: Text) -> str:
    """Says "added", "updated" or "unchanged". Raises `ValidationError`, and then the old text stays."""
    with transaction.atomic():
        old = Guide.objects.filter(place_id=place.id, slug=text.slug).first()
        if old and all(getattr(old, name) == value for name, value in vars(text).items()):
            return "unchanged"
        guide = Guide(pk=old.pk if old else None, place_id=place.id, **vars(text))
        guide.clean_fields(exclude=["slug"])  # which may be in any script
        guide.save()
    return "updated" if old else "added"


def country_of(place: Place) -> Place | None:
    """None for a city-state, which the atlas has as a town."""
    return atlas.get(f"country-{place.country}")


def with_countries(places: Iterable[Place]) -> list[Place]:
    places = list(places)
    return list(dict.fromkeys([*places, *filter(None, map(country_of, places))]))


def guided(places: Iterable[Place]) -> list[Place]:
    """Those that have a guide."""
    by_id = {place.id: place for place in places}
    have = set(Guide.objects.filter(place_id__in=by_id).values_list("place_id", flat=True))
    return [place for key, place in by_id.items() if key in have]


def answers(question: str, place: Place, *, limit: int = 3, hybrid: bool = True) -> list[Passage]:
    """From the guides to the place and to its country. With no subject but the place, its introduction."""
    scope = with_countries([place])
    subject = question
    for each in scope:  # every passage is about the place, so its name tells none apart
        subject = re.sub(rf"(?i)(?:\b(?:in|of|about) )?\b{re.escape(each.name)}\b(?:'s)?", "", subject)
    if all(idea.is_incidental for idea in ideas_in(subject, OF_GUIDES)):
        own = Passage.objects.filter(document__collection=Collection.GUIDES, document__place_id=place.id)
        return list(own.select_related("document").order_by("document_id", "pk")[:1])
    places = [each.id for each in scope]
    hits = retrieval.search(subject, Collection.GUIDES, places=places, limit=limit, hybrid=hybrid)
    return [hit.passage for hit in hits]
