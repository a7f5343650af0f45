"""Text Search and Place Details."""

import re
from collections.abc import Sequence
from functools import partial
from http import HTTPStatus
from typing import Any

from django.conf import settings
from pydantic import ValidationError

from providers import atlas, outbound
from providers.facts import Remark
from providers.offers import GOOGLE_PLACES, Experience
from providers.places import Place
from providers.queries import ExperienceQuery
from providers.sources.activities import activities
from providers.sources.base import SourceError
from providers.sources.google_places._matching import meant
from providers.sources.google_places._places import CREDIT, FIELDS, PLACE_ID, Listed, experience
from providers.sources.google_places._types import RESTAURANT

PAGE = 20
TEXT_RESULTS = 8
_BIAS_METRES = 20_000
_FURTHEST_KM = 120  # a bias is only a hint, and a famous namesake abroad can outweigh it
_MAX_TEXT = 200
_UNREADABLE = f"{CREDIT} sent an answer that Voyager can't read."


class GooglePlaces:
    name = GOOGLE_PLACES
    synthetic = False
    cacheable = False

    def search(self, query: ExperienceQuery) -> Sequence[Experience | Remark]:
        text = query.text.strip()[:_MAX_TEXT]
        return _by_text(text, query.place) if text else _overview(query.place)

    def details(self, stored: Experience) -> Experience:
        """The place as it is now, even if it has closed."""
        if not re.fullmatch(PLACE_ID, stored.reference):  # a trip file can hold anything
            raise SourceError(f"That isn't a place on {CREDIT}.")
        body = _call("GET", f"/v1/places/{stored.reference}", FIELDS, params={"languageCode": "en"})
        if (listed := _read(body)) is None:
            raise SourceError(_UNREADABLE)
        return experience(listed, stored.place_id, atlas.get(stored.place_id))

    def probe(self) -> str:
        found, _ = _text_search({"textQuery": "Louvre Museum, Paris", "pageSize": 1})
        if not found:
            raise SourceError(f"{CREDIT} answered, but didn't find the Louvre.")
        return (
            f"Found {found[0].name}, {'with' if found[0].regular_opening_hours.periods else 'without'} hours."
        )


def _overview(place: Place) -> list[Experience | Remark]:
    """Where one of the two searches fails, the other is still worth having."""
    topics = {"sights": "top tourist attractions", "restaurants": "best restaurants"}
    answers = outbound.together([partial(_near, place, text, PAGE) for text in topics.values()])
    found: dict[str, Listed] = {}
    remarks, failures = [], []
    for topic, answer in zip(topics, answers, strict=True):
        if isinstance(answer, SourceError):
            failures.append(answer)
            remarks.append(Remark(text=f"The search for {topic} failed. {answer}"))
        else:
            found |= {listed.id: listed for listed in answer[0] if not listed.closure}
            remarks += answer[1]
    if failures and not found:
        raise failures[0]
    return [*(experience(listed, place.id, place) for listed in found.values()), *remarks]


def _by_text(text: str, place: Place) -> list[Experience | Remark]:
    generic = activities(text, place)
    try:
        found, remarks = _near(place, text, TEXT_RESULTS)
    except SourceError as error:
        if not generic:
            raise
        return [*generic, Remark(text=f"The search for venues failed. {error}")]
    # Closed ones are matched too, lest the next best thing be taken for a place that has shut.
    offers = [experience(listed, place.id, place) for listed in found]
    closures = {listed.id: listed.closure for listed in found if listed.closure}
    matches = meant(offers, text, place)
    if trading := [offer for offer in matches if offer.reference not in closures]:
        # A real restaurant beats "a nice dinner", but a class or a tour has its own length and price.
        meals = [each for each in generic if each.category == RESTAURANT.category]
        return [*(each for each in generic if each not in meals), *trading, *meals, *remarks]
    if generic:
        return [*generic, *(offer for offer in offers if offer.reference not in closures), *remarks]
    remarks += [Remark(text=closures[offer.reference]) for offer in matches]
    if not matches and (others := [listed.name for listed in found if not listed.closure]):
        remarks.append(Remark(text=f"Nothing has that name. {CREDIT} suggests: {'; '.join(others[:3])}."))
    return [*remarks]


def _near(place: Place, text: str, count: int) -> tuple[list[Listed], list[Remark]]:
    centre = {"latitude": place.position.lat, "longitude": place.position.lon}
    found, remarks = _text_search(
        {
            "textQuery": f"{text} in {place.full_name}",
            "pageSize": count,
            "locationBias": {"circle": {"center": centre, "radius": _BIAS_METRES}},
        }
    )
    near = [
        each for each in found if not each.position or each.position.km_to(place.position) <= _FURTHEST_KM
    ]
    return near, remarks


def _text_search(asked: dict[str, Any]) -> tuple[list[Listed], list[Remark]]:
    mask = [f"places.{field}" for field in FIELDS]
    body = _call("POST", "/v1/places:searchText", mask, json={**asked, "languageCode": "en"})
    entries = body.get("places", [])
    if not isinstance(entries, list) or (body and "places" not in body):  # no match is exactly {}
        raise SourceError(_UNREADABLE)
    found = [listed for listed in map(_read, entries) if listed]
    if entries and not found:
        raise SourceError(_UNREADABLE)
    skipped = len(entries) - len(found)
    return found, [Remark(text=f"{skipped} of the places from {CREDIT} couldn't be read.")] if skipped else []


def _read(entry: object) -> Listed | None:
    try:
        listed = Listed.model_validate(entry)
    except ValidationError:
        return None
    return listed if listed.name else None


def _call(method: str, path: str, mask: Sequence[str], **content: Any) -> dict[str, Any]:
    if not settings.GOOGLE_PLACES_API_KEY:
        raise SourceError("This Voyager has no key for Google Places.")
    headers = {"X-Goog-Api-Key": settings.GOOGLE_PLACES_API_KEY, "X-Goog-FieldMask": ",".join(mask)}
    reply = outbound.request(GOOGLE_PLACES, method, path, headers=headers, **content)
    if reply.status != HTTPStatus.OK:
        raise SourceError(_refusal(reply.status, reply.text))
    if not isinstance(body := reply.json(), dict):
        raise SourceError(_UNREADABLE)
    return body


def _refusal(status: int, text: str) -> str:
    if status == HTTPStatus.UNAUTHORIZED or (status == HTTPStatus.BAD_REQUEST and "API key" in text):
        return "Google doesn't accept this Voyager's Places key."
    reasons: dict[int, str] = {
        HTTPStatus.FORBIDDEN: "Google refused the key. Places API (New) and billing must be on for it.",
        HTTPStatus.NOT_FOUND: f"{CREDIT} no longer lists this place.",
        HTTPStatus.TOO_MANY_REQUESTS: f"{CREDIT} is taking no more requests from this Voyager for now.",
    }
    return reasons.get(status, f"{CREDIT} refused the request (status {status}).")
