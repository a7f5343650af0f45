"""The only door for reads from the outside world: the caches, then the quota, then the source."""

import logging
import time
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from functools import partial
from typing import Annotated, Any

from django.utils import timezone
from pydantic import Field, TypeAdapter

from providers import caching, details, leases, outbound, quota, tallies, threads
from providers.facts import Fact, Remark
from providers.models import Search
from providers.offers import Experience, Offer, storable
from providers.queries import ExperienceQuery, Query, StayQuery, WebQuery
from providers.quota import Payer
from providers.results import Result, Status
from providers.services import label_of, without_keys
from providers.sources.base import QuotaSpent, Source, SourceError
from providers.sources.merging import merge
from providers.sources.registry import LOCAL, sources_for

logger = logging.getLogger(__name__)

_QUERY: TypeAdapter[Query] = TypeAdapter(Annotated[Query, Field(discriminator="kind")])
_OFFERS: TypeAdapter[tuple[Offer, ...]] = TypeAdapter(
    tuple[Annotated[Offer, Field(discriminator="kind")], ...]
)
_FACTS: TypeAdapter[tuple[Fact, ...]] = TypeAdapter(tuple[Annotated[Fact, Field(discriminator="kind")], ...])


@dataclass(frozen=True)
class _Question:
    query: Query
    sources: tuple[Source[Any], ...]
    key: str
    newer_than: datetime | None

    @property
    def source(self) -> str:
        return "+".join(source.name for source in self.sources) or "none"

    @property
    def is_local(self) -> bool:
        return all(source.name in LOCAL for source in self.sources)

    @property
    def is_cacheable(self) -> bool:
        return all(getattr(source, "cacheable", True) for source in self.sources)


@dataclass(frozen=True)
class _Answer:
    result: Result
    fresh_until: datetime | None


@dataclass(frozen=True)
class _Haul:
    found: Sequence[Offer | Fact]
    fetched_at: datetime
    fresh_until: datetime | None  # None if it is not to be reused


def search(query: Query, payer: Payer | None = None, *, fresh: bool = False, only: str = "") -> Result:
    """Offers, or why there are none: a source's failure is a result, not an exception.

    `fresh` reuses only what is a few minutes old at most. `only` names the one source to ask, where
    several are set up. Blocks while the source runs, so call it outside transactions. Safe from many threads.
    """
    query = _printable(query)
    newer_than = timezone.now() - caching.JUST_NOW if fresh else None
    with quota.paid_by(payer):
        result = _answer(query, _sources(query, only), newer_than).result
    return replace(result, query=query)


def is_cached(query: Query, *, whole: bool = False, only: str = "") -> bool:
    """`whole` doesn't count an answer that is kept only briefly, as when one of its requests failed."""
    key = caching.key_for(_printable(query), _sources(query, only))
    row = _latest(key)
    if not (row and row.fresh_until and caching.is_fresh(row)):
        return False
    return not whole or row.fresh_until > timezone.now() + caching.JUST_NOW


def load(search: Search) -> Result:
    """A stored search as it was answered, however old."""
    return _result(search, details.complete(stored_offers(search)))


def stored_offers(search: Search) -> tuple[Offer, ...]:
    """Only what the table holds. Unlike `load`, it never asks a source for details that can't be stored."""
    return _OFFERS.validate_python(search.offers)


def load_query(stored: object) -> Query:
    return _QUERY.validate_python(stored)


def dump_query(query: Query) -> Any:
    return _QUERY.dump_python(query, mode="json")


def _sources(query: Query, only: str) -> tuple[Source[Any], ...]:
    return tuple(source for source in sources_for(query) if only in ("", source.name))


def _answer(query: Query, sources: tuple[Source[Any], ...], newer_than: datetime | None) -> _Answer:
    question = _Question(query, sources, caching.key_for(query, sources), newer_than)
    if question.is_local:
        row = _latest(question.key)
        return _reused(row) if row and caching.is_fresh(row, newer_than) else _fetch(question)

    last = None
    if question.is_cacheable:
        if (row := caching.hot(question.key)) and caching.is_fresh(row, newer_than):
            tallies.count(question.source, query.kind, "hot_hits")
            return _reused(row)
        last = _latest(question.key)
        if last and caching.is_fresh(last, newer_than):
            caching.heat(last)
            tallies.count(question.source, query.kind, "stored_hits")
            return _reused(last)

    while True:
        answer, shared = leases.among_threads(question.key, partial(_fetch_once, question, last))
        # Another payer's spent share says nothing about this one's.
        if not (shared and answer.result.status is Status.SPENT):
            break
    cached = shared or answer.result.cached
    tallies.count(question.source, query.kind, "stored_hits" if cached else "misses")
    return replace(answer, result=replace(answer.result, cached=cached and answer.result.answered))


def _latest(key: str) -> Search | None:
    """The last answer, which supersedes earlier ones. A failure since then doesn't."""
    return Search.objects.filter(key=key, fresh_until__isnull=False).order_by("-pk").first()


def _fetch_once(question: _Question, last: Search | None) -> _Answer:
    if not question.is_cacheable:
        return _fetch(question)
    rows = Search.objects.filter(key=question.key).exclude(status=Status.SPENT).order_by("-pk")
    failures = rows.filter(fresh_until=None).values_list("pk", flat=True)
    seen = max(last.pk if last else 0, failures.first() or 0)

    def finished() -> _Answer | None:
        row = rows.filter(pk__gt=seen).first()
        return _reused(row) if row else None

    return leases.among_processes(question.key, partial(_fetch, question), finished)


def _reused(row: Search) -> _Answer:
    return _Answer(replace(load(row), cached=True), row.fresh_until)


def _fetch(question: _Question) -> _Answer:
    row = Search(
        kind=question.query.kind,
        source=question.source,
        key=question.key,
        query=dump_query(question.query),
        synthetic=bool(question.sources) and all(source.synthetic for source in question.sources),
        fetched_at=timezone.now(),
    )
    started = time.perf_counter()
    offers: tuple[Offer, ...] = ()
    try:
        ask = _ask_one if len(question.sources) == 1 else _ask_several
        offers = _fill(row, ask(question))
    except SourceError as error:
        row.status = Status.SPENT if isinstance(error, QuotaSpent) else Status.FAILED
        row.problem = without_keys(str(error)) or "The source didn't answer."
    except Exception:
        # Its text may hold anything, so it goes to the log and not to the traveller.
        logger.exception("The %s source broke on a search for %s", row.source, row.kind)
        row.status, row.problem = Status.FAILED, "Something went wrong with the search. Try again."
    row.latency = timedelta(seconds=time.perf_counter() - started)
    row.save()
    if not question.is_local:
        caching.heat(row)
    return _Answer(_result(row, offers), row.fresh_until)


def _ask_one(question: _Question) -> _Haul:
    (source,) = question.sources
    asked_at = timezone.now()
    with outbound.noting_setbacks() as setbacks:
        found = source.search(question.query)
    lifetime = caching.JUST_NOW if setbacks else caching.lifetime(question.query, source)
    return _Haul(found, asked_at, asked_at + lifetime if question.is_cacheable else None)


def _ask_several(question: _Question) -> _Haul:
    if not question.sources:
        raise SourceError("No source is set up for this kind of search.")
    answers = threads.side_by_side(
        [partial(_answer, question.query, (source,), question.newer_than) for source in question.sources]
    )
    results = [answer.result for answer in answers]
    failures = [result for result in results if not result.answered]
    if failures and not any(result.offers for result in results):
        raise (QuotaSpent if failures[0].status is Status.SPENT else SourceError)(failures[0].problem)

    offers: Sequence[Offer] = [offer for result in results for offer in result.offers]
    if isinstance(question.query, ExperienceQuery):
        offers = merge([[one for one in result.offers if isinstance(one, Experience)] for result in results])
    facts = [fact for result in results for fact in result.facts]
    facts += [
        Remark(text=f"Results from {label_of(one.source)} are missing. {one.problem}") for one in failures
    ]
    limits = [answer.fresh_until for answer in answers if answer.fresh_until]
    return _Haul(
        found=[*offers, *dict.fromkeys(facts)],
        fetched_at=min(result.fetched_at for result in results),  # as old as its oldest part
        fresh_until=min(limits) if len(limits) == len(answers) else None,
    )


def _fill(row: Search, haul: _Haul) -> tuple[Offer, ...]:
    """Put an answer on its row, and return the offers whole."""
    found, row.fetched_at = haul.found, haul.fetched_at
    facts = tuple(one for one in found if isinstance(one, Fact))
    offers = tuple(_stamped(one, row.fetched_at) for one in found if not isinstance(one, Fact))
    # A malformed offer fails here, rather than being stored and breaking every later load.
    offers = _OFFERS.validate_python(_OFFERS.dump_python(offers, mode="json", warnings="error"))
    details.remember(offers)
    stored = _OFFERS.dump_python(tuple(map(storable, offers)), mode="json")
    row.offers, row.facts = stored, _FACTS.dump_python(facts, mode="json", warnings="error")
    row.status = Status.FOUND if any(not isinstance(one, Remark) for one in found) else Status.EMPTY
    row.synthetic |= any(offer.receipt.synthetic for offer in offers)
    expiries = (offer.receipt.expires_at for offer in offers if offer.receipt.expires_at)
    row.fresh_until = min([haul.fresh_until, *expiries]) if haul.fresh_until else None
    return offers


def _result(row: Search, offers: tuple[Offer, ...]) -> Result:
    return Result(
        search_id=row.pk,
        query=load_query(row.query),
        status=Status(row.status),
        offers=offers,
        facts=_FACTS.validate_python(row.facts),
        source=row.source,
        synthetic=row.synthetic,
        problem=row.problem,
        cached=False,
        fetched_at=row.fetched_at,
    )


def _stamped(offer: Offer, now: datetime) -> Offer:
    if offer.receipt.fetched_at:
        return offer
    return replace(offer, receipt=replace(offer.receipt, fetched_at=now))


def _printable(query: Query) -> Query:
    """Without stray spaces or control characters, some of which PostgreSQL can't store."""

    def clean(text: str) -> str:
        letters = unicodedata.normalize("NFC", text)
        return " ".join("".join(letter if letter.isprintable() else " " for letter in letters).split())

    if isinstance(query, StayQuery):
        return replace(query, name=clean(query.name))
    if isinstance(query, ExperienceQuery | WebQuery):
        return replace(query, text=clean(query.text))
    return query
