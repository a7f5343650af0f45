"""Counts for the page: one query for its comments and one for its votes, however many entries ask."""

from collections.abc import Callable
from datetime import date
from typing import Any, TypeVar
from weakref import WeakKeyDictionary

from django import template

from providers.offers import Offer
from trips.models import Trip
from trips.opinions import comments, subjects, votes
from trips.planning.plan import Item
from trips.views.reading import Reading

T = TypeVar("T")
register = template.Library()
_loaded: WeakKeyDictionary[Reading, dict[object, Any]] = WeakKeyDictionary()


def _once(reading: Reading, load: Callable[[Trip], T]) -> T:
    known = _loaded.setdefault(reading, {})
    if load not in known:
        known[load] = load(reading.trip)
    value: T = known[load]
    return value


@register.simple_tag
def comments_on(reading: Reading, subject: Item | date) -> dict[str, Any]:
    key = subjects.item_key(subject) if isinstance(subject, Item) else subjects.day_key(subject)
    thread = _once(reading, comments.threads).get(key)
    return {"key": key, "count": len(thread.comments) if thread else 0}


@register.simple_tag
def earlier_threads(reading: Reading) -> list[comments.Thread]:
    return [thread for thread in _once(reading, comments.threads).values() if thread.subject.is_gone]


@register.simple_tag
def votes_on(reading: Reading, offer: Offer) -> dict[str, Any]:
    key = subjects.option_key(offer)
    option = _once(reading, votes.options).get(key)
    voters, reader = option.voters if option else [], reading.access.user
    others = [voter.display_name for voter in voters if voter != reader]
    return {"key": key, "is_mine": reader in voters, "names": ["You"] * (reader in voters) + others}
