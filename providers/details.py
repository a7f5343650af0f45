"""Details that may not be stored: held in this process for a short while, and fetched again after that."""

import threading
from collections import Counter, OrderedDict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import partial
from time import monotonic

from django.db import connection

from providers import atlas, outbound
from providers.offers import Experience, Offer, is_restricted
from providers.queries import ExperienceQuery
from providers.sources.base import QuotaSpent, SourceError
from providers.sources.google_places import CREDIT, TEXT_RESULTS, GooglePlaces, link_to

HELD_SECONDS = 30 * 60
FAILURE_HELD_SECONDS = 60  # or every panel of a page would ask again, and wait again
MAX_HELD = 5000
MAX_FETCHED = 60  # by one call; the next call takes up the rest

_Key = tuple[str, str]
_held: OrderedDict[_Key, tuple[float, Experience | str]] = OrderedDict()  # until when; the place, or why not
_holding = threading.Lock()
# The panels of a page load side by side, and would each pay for the same places.
_fetching = tuple(threading.Lock() for _ in range(64))


def remember(offers: Iterable[Offer]) -> None:
    """Hold the details of a fresh answer."""
    for offer in offers:
        if is_restricted(offer) and not offer.awaiting_details:
            _hold(offer, offer, HELD_SECONDS)


def complete(offers: Iterable[Offer]) -> tuple[Offer, ...]:
    """The same offers, with whatever `storable` took from them, at the current payer's cost.

    One whose details can't be had still awaits them, and has a remark that says why. Inside a transaction
    nothing is fetched.
    """
    offers = tuple(offers)
    waiting = [offer for offer in offers if is_restricted(offer) and offer.awaiting_details]
    if not waiting:
        return offers
    refusal = ""
    if _missing(waiting) and not connection.in_atomic_block:
        with _fetching[hash(min(offer.place_id for offer in waiting)) % len(_fetching)]:
            refusal = _fetch(waiting)
    return tuple(
        _completed(offer, refusal) if is_restricted(offer) and offer.awaiting_details else offer
        for offer in offers
    )


def forget() -> None:
    with _holding:
        _held.clear()


def _fetch(waiting: Sequence[Experience]) -> str:
    """Returns why this payer was refused, if so. That isn't held, since another may not be."""
    source = GooglePlaces()
    # A town's overview brings forty places for two calls, and most of a plan came from it.
    counts = Counter(offer.place_id for offer in _missing(waiting))
    towns = filter(None, (atlas.get(place_id) for place_id, count in counts.items() if count > TEXT_RESULTS))
    for found in outbound.together([partial(source.search, ExperienceQuery(place=town)) for town in towns]):
        if not isinstance(found, SourceError):
            remember(offer for offer in found if isinstance(offer, Experience))
    missing = _missing(waiting)[:MAX_FETCHED]
    answers = outbound.together([partial(source.details, offer) for offer in missing])
    refusal = ""
    for offer, answer in zip(missing, answers, strict=True):
        if isinstance(answer, QuotaSpent):
            refusal = str(answer)
        elif isinstance(answer, SourceError):
            _hold(offer, str(answer), FAILURE_HELD_SECONDS)
        else:
            _hold(offer, answer, HELD_SECONDS)
    return refusal


def _completed(stored: Experience, refusal: str) -> Experience:
    """What was stored wins, so that storing it again changes nothing."""
    known = _recall(stored)
    if isinstance(known, Experience):
        return replace(
            known, id=stored.id, reference=stored.reference, name=stored.name, receipt=stored.receipt
        )
    cause = known or refusal or "Try again in a moment."
    why = f"Its hours and position couldn't be fetched from {CREDIT}. {cause}"
    return replace(stored, remarks=(why,), link=link_to(stored.name, stored.reference), credits=(CREDIT,))


def _missing(offers: Iterable[Experience]) -> list[Experience]:
    return list({_key(offer): offer for offer in offers if _recall(offer) is None}.values())


def _key(offer: Experience) -> _Key:
    return offer.place_id, offer.reference


def _recall(offer: Experience) -> Experience | str | None:
    until, known = _held.get(_key(offer), (0, None))
    return known if monotonic() < until else None


def _hold(offer: Experience, known: Experience | str, seconds: int) -> None:
    now = monotonic()
    with _holding:
        _held[_key(offer)] = (now + seconds, known)
        _held.move_to_end(_key(offer))
        while len(_held) > MAX_HELD or next(iter(_held.values()))[0] < now:
            _held.popitem(last=False)
