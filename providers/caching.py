"""When a stored search may stand for a new one, and the hot cache in front of the database."""

import hashlib
import json
from collections.abc import Iterable, Sequence
from dataclasses import replace
from datetime import datetime, timedelta
from typing import Any

from django.conf import settings
from django.core.cache import cache
from django.db import connection
from django.utils import timezone
from pydantic_core import to_jsonable_python

from providers.models import Search
from providers.queries import ExperienceQuery, FlightQuery, Party, Query, StayQuery, WebQuery
from providers.services import SERVICES
from providers.sources.base import Source
from providers.sources.registry import LOCAL, kind_of

HOT_FOR = timedelta(hours=1)
JUST_NOW = timedelta(minutes=3)  # new enough for a refresh, and as long as a part answer is reused
PRICES_FOR = timedelta(hours=6)
FRESH_FOR = {
    "experiences": timedelta(days=7),
    "unquoted_stays": timedelta(days=7),
    "forecast": timedelta(hours=3),
    "rates": timedelta(hours=12),
    "web": timedelta(days=1),
}

_HALF_KEY = 32


def key_for(query: Query, sources: Sequence[Source[Any]]) -> str:
    """A hash of the question, then one of who is asked."""
    return _digest(to_jsonable_python(_normalised(query))) + _digest([_identity(one) for one in sources])


def lifetime(query: Query, source: Source[Any]) -> timedelta:
    # A local source's tables change with an upgrade, and it costs little to ask again.
    return PRICES_FOR if source.name in LOCAL else FRESH_FOR.get(kind_of(query), PRICES_FOR)


def is_fresh(row: Search, newer_than: datetime | None = None) -> bool:
    if newer_than and row.fetched_at < newer_than:
        return False
    return row.fresh_until is not None and row.fresh_until > timezone.now()


def hot(key: str) -> Search | None:
    if fields := cache.get(_hot_key(key)):
        return Search.from_db(connection.alias, list(fields), list(fields.values()))
    return None


def heat(row: Search) -> None:
    if row.fresh_until and (seconds := min(HOT_FOR, row.fresh_until - timezone.now()).total_seconds()) > 0:
        fields = {field.attname: getattr(row, field.attname) for field in Search._meta.concrete_fields}
        cache.set(_hot_key(row.key), fields, seconds)


def cool() -> None:
    """Empty the hot cache. The rows stay fresh."""
    keys = Search.objects.filter(fresh_until__gt=timezone.now()).values_list("key", flat=True)
    cache.delete_many({_hot_key(key) for key in keys})


def expire(keys: Iterable[str]) -> int:
    """Stop reusing every answer to these keys' questions, merged ones too. Returns how many were fresh."""
    now = timezone.now()
    expired = 0
    for question in {key[:_HALF_KEY] for key in keys}:
        rows = Search.objects.filter(key__startswith=question)
        expired += rows.filter(fresh_until__gt=now).update(fresh_until=now)
        cache.delete_many({_hot_key(key) for key in rows.values_list("key", flat=True)})
    return expired


def _hot_key(key: str) -> str:
    # An entry names a row, so two installations that share a Redis must not share entries.
    database = [str(connection.settings_dict[part]) for part in ("HOST", "PORT", "NAME")]
    return f"search:{_digest(database)}:{key}"


def _identity(source: Source[Any]) -> list[str]:
    service = SERVICES.get(source.name)
    # Duffel's offers belong to the account, and to its test or live mode.
    account = settings.DUFFEL_API_TOKEN if source.name == "duffel" else ""
    return [source.name, type(source).__name__, service.base_url if service else "", account]


def _normalised(query: Query) -> Query:
    if isinstance(query, FlightQuery):
        return replace(query, party=_in_order(query.party), currency=query.currency.upper())
    if isinstance(query, StayQuery):
        return replace(
            query,
            name=query.name.casefold(),
            amenities=tuple(sorted(set(query.amenities))),
            party=_in_order(query.party),
            currency=query.currency.upper(),
        )
    if isinstance(query, ExperienceQuery | WebQuery):
        return replace(query, text=query.text.casefold())
    return query


def _in_order(party: Party) -> Party:
    return replace(party, children=tuple(sorted(party.children, key=lambda age: -1 if age is None else age)))


def _digest(value: object) -> str:
    return hashlib.sha256(json.dumps(value).encode()).hexdigest()[:_HALF_KEY]
