"""The only door for reads from the outside world. Every search is stored, and a fresh equal one is reused."""

import hashlib
import logging
import time
from dataclasses import replace
from datetime import datetime, timedelta
from typing import Annotated, Any

from django.utils import timezone
from pydantic import Field, TypeAdapter

from providers.models import Search
from providers.offers import Offer
from providers.queries import ExperienceQuery, Query, StayQuery
from providers.results import Result, Status
from providers.sources.base import Source, SourceError
from providers.sources.registry import source_for

FRESH_FOR = timedelta(hours=6)

logger = logging.getLogger(__name__)

_QUERY: TypeAdapter[Query] = TypeAdapter(Annotated[Query, Field(discriminator="kind")])
_OFFERS: TypeAdapter[tuple[Offer, ...]] = TypeAdapter(
    tuple[Annotated[Offer, Field(discriminator="kind")], ...]
)


def search(query: Query) -> Result:
    """Offers, or why there are none: a source's failure is a result, not an exception.

    Blocks while the source runs, so call it outside transactions. Safe from many threads.
    """
    query = _printable(query)
    source = source_for(query)
    key = _key(source, query)
    fresh = Search.objects.filter(key=key, fresh_until__gt=timezone.now()).order_by("-pk").first()
    if fresh:
        return replace(load(fresh), query=query, cached=True)
    return load(_fetch(source, query, key))


def load(search: Search) -> Result:
    """A stored search as it was answered, however old."""
    return Result(
        search_id=search.pk,
        query=load_query(search.query),
        status=Status(search.status),
        offers=_OFFERS.validate_python(search.offers),
        source=search.source,
        synthetic=search.synthetic,
        problem=search.problem,
        cached=False,
        fetched_at=search.fetched_at,
    )


def load_query(stored: object) -> Query:
    return _QUERY.validate_python(stored)


def _fetch(source: Source[Any], query: Query, key: str) -> Search:
    row = Search(
        kind=query.kind,
        source=source.name,
        key=key,
        query=_QUERY.dump_python(query, mode="json"),
        synthetic=source.synthetic,
        fetched_at=timezone.now(),
    )
    started = time.perf_counter()
    try:
        offers = tuple(_stamped(offer, row.fetched_at) for offer in source.search(query))
        # A malformed offer fails here, rather than being stored and breaking every later load.
        row.offers = _OFFERS.dump_python(offers, mode="json", warnings="error")
    except SourceError as error:
        row.status, row.problem = Status.FAILED, str(error) or "The source didn't answer."
    except Exception:
        # Its text may hold anything, so it goes to the log and not to the traveller.
        logger.exception("The %s source broke on a search for %s", source.name, query.kind)
        row.status, row.problem = Status.FAILED, "Something went wrong with the search. Try again."
    else:
        row.status = Status.FOUND if offers else Status.EMPTY
        row.synthetic |= any(offer.receipt.synthetic for offer in offers)
        expiries = (offer.receipt.expires_at for offer in offers if offer.receipt.expires_at)
        row.fresh_until = min([row.fetched_at + FRESH_FOR, *expiries])
    row.latency = timedelta(seconds=time.perf_counter() - started)
    row.save()
    return row


def _stamped(offer: Offer, now: datetime) -> Offer:
    if offer.receipt.fetched_at:
        return offer
    return replace(offer, receipt=replace(offer.receipt, fetched_at=now))


def _printable(query: Query) -> Query:
    """Without stray spaces or control characters, some of which PostgreSQL can't store."""

    def clean(text: str) -> str:
        return " ".join("".join(letter if letter.isprintable() else " " for letter in text).split())

    if isinstance(query, StayQuery):
        return replace(query, name=clean(query.name))
    if isinstance(query, ExperienceQuery):
        return replace(query, text=clean(query.text))
    return query


def _key(source: Source[Any], query: Query) -> str:
    if isinstance(query, StayQuery):
        query = replace(query, name=query.name.casefold(), amenities=tuple(sorted(set(query.amenities))))
    elif isinstance(query, ExperienceQuery):
        query = replace(query, text=query.text.casefold())
    return hashlib.sha256(source.name.encode() + b"\n" + _QUERY.dump_json(query)).hexdigest()
