"""Searching for one trip: queries run side by side, and what the trip was shown is remembered."""

import time
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from copy import copy
from dataclasses import dataclass
from typing import Protocol

from django.db import connections

from providers import gateway
from providers.offers import Offer
from providers.queries import Query
from providers.results import Result
from trips import ranking
from trips.models import Listing, Trip
from trips.planning.plan import Plan, PlanError
from trips.planning.search_words import outcome_of, title_of

AT_ONCE = 6
LISTINGS_RECALLED = 200


@dataclass(frozen=True)
class Found:
    result: Result
    listing_id: int
    offers: Sequence[Offer]  # the short list
    milliseconds: int

    @property
    def summary(self) -> str:
        return outcome_of(self.result)


class Watcher(Protocol):
    """Hears of each listed search, on the thread that asked for it."""

    def started(self, title: str, query: Query) -> int: ...

    def finished(self, token: int, found: Found) -> None: ...


class Searches:
    """What `trips.planning` is given as its `Search`. It lives for one change."""

    def __init__(self, trip: Trip, watcher: Watcher | None = None) -> None:
        self.trip, self._watcher = trip, watcher
        self.ranked_for: Plan | None = None  # the plan being worked on, where that isn't the saved one
        self._in_conversation = True
        self._results: dict[Query, Result] = {}
        self._listed: dict[Query, Found] = {}

    def __call__(self, queries: Sequence[Query], *, listed: bool = True) -> Sequence[Result]:
        """Unlisted searches are neither shown nor announced."""
        new = [
            query
            for query in dict.fromkeys(queries)
            if query not in (self._listed if listed else self._results)
        ]
        if listed:
            self._list(new, self.ranked_for or self.trip.plan, "best")
        else:
            self._results |= {query: result for query, result, _ in _side_by_side(new)}
        return [self._results[query] for query in queries]

    def show(self, query: Query, plan: Plan, order: ranking.Order = "best") -> Found:
        """One search, short-listed for that plan's requirements."""
        self._list([query], plan, order)
        return self._listed[query]

    def unwatched(self) -> "Searches":
        """For trying alternatives, whose searches would crowd the conversation."""
        quiet = copy(self)
        quiet._watcher, quiet._in_conversation = None, False
        return quiet

    def lead_with(self, plan: Plan) -> None:
        """Put the flights and stays that a draft chose at the head of the lists that it made."""
        chosen = {item.offer.id for item in plan.items if item.offer and not item.is_activity}
        for found in self._listed.values():
            if picks := [offer.id for offer in found.result.offers if offer.id in chosen]:
                rest = [offer for offer in found.offers if offer.id not in picks]
                ids = [
                    *picks,
                    *(offer.id for offer in ranking.trimmed(rest, found.result, plan, room=len(picks))),
                ]
                Listing.objects.filter(pk=found.listing_id).update(offer_ids=ids)

    def _list(self, queries: Sequence[Query], plan: Plan, order: ranking.Order) -> None:
        watcher = self._watcher
        tokens = {query: watcher.started(title_of(query), query) for query in queries} if watcher else {}
        for query, result, milliseconds in _side_by_side(queries):
            offers = ranking.shortlist(result, plan, order)
            listing = self.trip.listings.create(
                search_id=result.search_id,
                offer_ids=[o.id for o in offers],
                in_conversation=self._in_conversation,
            )
            self._results[query], self._listed[query] = (
                result,
                Found(result, listing.pk, offers, milliseconds),
            )
            if watcher:
                watcher.finished(tokens[query], self._listed[query])


def find_offer(trip: Trip, offer_id: str) -> Offer:
    """As it was stored. Only what this trip was shown can be chosen, and never at a price sent with it."""
    shown = trip.listings.order_by("-pk").values_list("pk", "offer_ids")[:LISTINGS_RECALLED]
    for listing_id, ids in shown:
        if offer_id in ids:
            result = gateway.load(Listing.objects.select_related("search").get(pk=listing_id).search)
            return next(offer for offer in result.offers if offer.id == offer_id)
    raise PlanError("That offer isn't in this trip's recent searches. Search again.")


def latest_offers(trip: Trip, kind: str | None = None) -> tuple[Offer, ...]:
    """The newest list, in the order shown. `kind` is a query's: flights, stays, ground or experiences."""
    listings = trip.listings.filter(search__kind=kind) if kind else trip.listings.all()
    listing = listings.filter(in_conversation=True).select_related("search").order_by("pk").last()
    return offers_in(listing, gateway.load(listing.search)) if listing else ()


def offers_in(listing: Listing, result: Result) -> tuple[Offer, ...]:
    by_id = {offer.id: offer for offer in result.offers}
    return tuple(by_id[offer_id] for offer_id in listing.offer_ids)


def _side_by_side(queries: Sequence[Query]) -> Iterator[tuple[Query, Result, int]]:
    """Each result as it arrives, with the milliseconds that it took."""
    # Another thread's connection couldn't see, or would wait on, an open transaction.
    if len(queries) <= 1 or connections["default"].in_atomic_block:
        yield from map(_timed, queries)
        return
    with ThreadPoolExecutor(AT_ONCE, "search") as pool:
        for future in as_completed([pool.submit(_in_worker, query) for query in queries]):
            yield future.result()


def _in_worker(query: Query) -> tuple[Query, Result, int]:
    try:
        return _timed(query)
    finally:
        connections.close_all()


def _timed(query: Query) -> tuple[Query, Result, int]:
    started = time.perf_counter()
    result = gateway.search(query)
    return query, result, round((time.perf_counter() - started) * 1000)
