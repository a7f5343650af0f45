"""Searching for one trip: queries run side by side, and what the trip was shown is remembered."""

import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextvars import copy_context
from copy import copy
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import zip_longest
from typing import Protocol

from django.db import connections

from providers import gateway
from providers.offers import Offer
from providers.queries import OfferQuery, Query, StayQuery
from providers.quota import Payer, paid_by
from providers.results import Result
from providers.sources.registry import is_available, kind_of
from trips import ranking
from trips.models import Listing, Trip
from trips.planning.brief import MAX_STOPS
from trips.planning.plan import Plan, PlanError
from trips.planning.search_words import outcome_of, title_of
from trips.planning.taste import Taste
from trips.tastes import store as tastes

AT_ONCE = 8
LISTINGS_RECALLED = 200


@dataclass(frozen=True)
class Found:
    result: Result
    listing_id: int
    offers: Sequence[Offer]  # the short list
    milliseconds: int
    in_conversation: bool = True

    @property
    def summary(self) -> str:
        return outcome_of(self.result)


class Watcher(Protocol):
    """Hears of each listed search, on the thread that asked for it."""

    def started(self, title: str, query: Query) -> int: ...

    def finished(self, token: int, found: Found) -> None: ...


class Searches:
    """What `trips.planning` is given as its `Search`. It lives for one change."""

    def __init__(self, trip: Trip, watcher: Watcher | None = None, payer: Payer | None = None) -> None:
        self.trip, self._watcher = trip, watcher
        self.ranked_for: Plan | None = None  # the plan being worked on, where that isn't the saved one
        self._payer = payer or trip.payer or payer_for(trip.owner_id)
        self._in_conversation, self._fresh = True, False
        self._results: dict[Query, Result] = {}
        self._listed: dict[Query, Found] = {}

    def __call__(self, queries: Sequence[Query], *, listed: bool = True) -> Sequence[Result]:
        """Unlisted searches, and those for anything but offers, are neither shown nor announced."""
        self._results |= {query: Result.unasked(query) for query in queries if not is_available(query)}
        asked = [query for query in dict.fromkeys(queries) if is_available(query)]
        shown = [q for q in asked if listed and isinstance(q, OfferQuery) and q not in self._listed]
        rest = [query for query in asked if query not in shown and query not in self._results]
        self._run(shown, rest, self.ranked_for or self.trip.plan, "best")
        return [self._results[query] for query in queries]

    @cached_property
    def taste(self) -> Taste:
        """Of whoever has the trip open, who needn't be its owner."""
        return tastes.taste_for(self.trip.opened_by)

    def show(self, query: Query, plan: Plan, order: ranking.Order = "best") -> Found:
        """One search, short-listed for that plan's requirements."""
        self._run([query], (), plan, order, on_request=True)
        return self._listed[query]

    def unwatched(self) -> "Searches":
        """For trying alternatives, whose searches would crowd the conversation."""
        quiet = copy(self)
        quiet._watcher, quiet._in_conversation = None, False
        return quiet

    def afresh(self) -> "Searches":
        """For prices as they are now, whatever is cached."""
        fresh = Searches(self.trip, self._watcher, self._payer)
        fresh._in_conversation, fresh._fresh = False, True
        return fresh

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

    def _run(
        self,
        shown: Sequence[Query],
        rest: Sequence[Query],
        plan: Plan,
        order: ranking.Order,
        *,
        on_request: bool = False,
    ) -> None:
        watcher = self._watcher
        tokens = {query: watcher.started(title_of(query), query) for query in shown} if watcher else {}
        ask = partial(gateway.search, payer=self._payer, fresh=self._fresh)
        for query, result, milliseconds in _side_by_side(ask, [*shown, *rest]):
            self._results[query] = result
            if query not in shown:
                continue
            offers, promoted = ranking.ranked(result, plan, order, self.taste)
            is_extra = isinstance(query, StayQuery) and query.unquoted and not on_request
            listing = self.trip.listings.create(
                search_id=result.search_id,
                offer_ids=[offer.id for offer in offers],
                in_conversation=self._in_conversation and not is_extra,
            )
            if promoted and self.trip.opened_by:
                tastes.note_promotions(self.trip.opened_by, listing, promoted, self.taste)
            self._listed[query] = Found(result, listing.pk, offers, milliseconds, listing.in_conversation)
            if watcher:
                watcher.finished(tokens[query], self._listed[query])


def payer_for(user_id: int) -> Payer:
    """A new one, whose cap counts over one turn or one request."""
    return Payer(f"user-{user_id}")


def find_offer(trip: Trip, offer_id: str) -> tuple[Offer, Query]:
    """As it was stored. Only what this trip searched for can be chosen, and never at a price sent with it."""
    offer, _, result = find_listed(trip, offer_id)
    return offer, result.query


def find_listed(trip: Trip, offer_id: str) -> tuple[Offer, Listing, Result]:
    recent = list(
        trip.listings.order_by("-pk").values_list("pk", "offer_ids", "search__kind")[:LISTINGS_RECALLED]
    )
    likely = [pk for pk, ids, _ in recent if offer_id in ids][:1]
    # The tables show all of a search's flights or stays, and the newest price is the one that counts.
    newer = [pk for pk, _, kind in recent if kind in ("flights", "stays") and pk > max(likely, default=0)]
    stored = trip.listings.filter(pk__in=newer).order_by("-pk").values_list("pk", "search__offers")
    likely = [pk for pk, offers in stored if any(offer["id"] == offer_id for offer in offers)][:1] or likely
    # The page shows all of a stop's sights, not only their short list.
    for listing_id in likely or [pk for pk, _, kind in recent if kind == "experiences"][:MAX_STOPS]:
        listing = trip.listings.select_related("search").get(pk=listing_id)
        result = result_of(listing)
        if offer := next((offer for offer in result.offers if offer.id == offer_id), None):
            return offer, listing, result
    raise PlanError("That offer isn't in this trip's recent searches. Search again.")


def latest_offers(trip: Trip, kind: str | None = None) -> tuple[Offer, ...]:
    """The newest list, in the order shown. `kind` is a query's: flights, stays, ground or experiences."""
    listings = trip.listings.filter(search__kind=kind) if kind else trip.listings.all()
    listing = listings.filter(in_conversation=True).select_related("search").order_by("pk").last()
    return offers_in(listing, result_of(listing)) if listing else ()


def result_of(listing: Listing) -> Result:
    """Details that may not be stored are fetched again, at the cost of whoever is reading the trip."""
    with paid_by(listing.trip.payer):
        return gateway.load(listing.search)


def offers_in(listing: Listing, result: Result) -> tuple[Offer, ...]:
    by_id = {offer.id: offer for offer in result.offers}
    return tuple(by_id[offer_id] for offer_id in listing.offer_ids)


def _side_by_side(
    ask: Callable[[Query], Result], queries: Sequence[Query]
) -> Iterator[tuple[Query, Result, int]]:
    """Each result as it arrives, with the milliseconds that it took."""

    def timed(query: Query) -> tuple[Query, Result, int]:
        started = time.perf_counter()
        result = ask(query)
        return query, result, round((time.perf_counter() - started) * 1000)

    def in_worker(query: Query) -> tuple[Query, Result, int]:
        try:
            return timed(query)
        finally:
            connections.close_all()

    # Another thread's connection couldn't see, or would wait on, an open transaction.
    if len(queries) <= 1 or connections["default"].in_atomic_block:
        yield from map(timed, queries)
        return
    with ThreadPoolExecutor(AT_ONCE, "search") as pool:
        futures = [pool.submit(copy_context().run, in_worker, query) for query in _kinds_in_turn(queries)]
        for future in as_completed(futures):
            yield future.result()


def _kinds_in_turn(queries: Sequence[Query]) -> list[Query]:
    """One of each kind first, so that sources which are down are waited for together, not in turn."""
    kinds: dict[str, list[Query]] = {}
    for query in queries:
        kinds.setdefault(kind_of(query), []).append(query)
    return [query for turn in zip_longest(*kinds.values()) for query in turn if query]
