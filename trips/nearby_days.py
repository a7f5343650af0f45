"""Flexible dates for one trip: what comparing would cost, making the searches, and reading them back."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property

from providers import gateway
from providers.services import label_of
from trips import spending
from trips.models import Trip
from trips.planning import flexible, words
from trips.planning.flexible import Dated, Priced, Shift
from trips.searches import Searches, payer_for, result_of
from trips.tables import asked_by

MAX_SEARCHES = 60  # in one comparison, so that the trip's own lists stay among its recent searches


@dataclass(frozen=True, kw_only=True)
class Estimate:
    """Of comparing so many days either way."""

    reach: int
    paid_searches: int
    requests: Counter[str]  # at most, by service
    allowed: Counter[str]
    days: int
    within_quota: Sequence[Shift]  # whole days, the nearest first: half a day's searches compare nothing

    @property
    def compares(self) -> bool:
        return any(shift.days for shift in self.within_quota)

    @property
    def cost(self) -> str:
        if not self.paid_searches:
            return "No paid searches"
        requests = [words.count(count, f"{label_of(name)} request") for name, count in self.requests.items()]
        searches = words.count(self.paid_searches, "paid search", "paid searches")
        return f"{searches}: up to {words.listing(requests)}"

    @property
    def quota(self) -> str:
        if not self.paid_searches:
            return ""
        allowed = words.listing(f"{self.allowed[name]} with {label_of(name)}" for name in self.requests)
        if len(self.within_quota) == self.days:
            return f"Your quota allows {allowed} now."
        covered = f"{len(self.within_quota)} of the {self.days} dates"
        return f"Your quota allows {allowed} now, which covers {covered}."


class NearbyDays:
    def __init__(self, trip: Trip, now: datetime) -> None:
        self._trip, self._now = trip, now
        self.shifts = flexible.shifts(trip.plan, Searches(trip), now.date())

    @cached_property
    def listing_ids(self) -> dict[Dated, int]:
        return {asked.query: asked.id for asked in asked_by(self._trip)}

    @cached_property
    def estimates(self) -> list[Estimate]:
        """For each reach that isn't too many searches."""
        costs = {query: spending.most_requests(query) for shift in self.shifts for query in shift.queries}
        payer = self._trip.payer or payer_for(self._trip.owner_id)
        allowed = spending.requests_left({name for cost in costs.values() for name in cost}, payer)
        estimates = []
        for reach in range(1, flexible.MAX_SHIFT + 1):
            shifts = [shift for shift in self.shifts if abs(shift.days) <= reach and shift.queries]
            each = [costs[query] for shift in shifts for query in shift.queries]
            if len(each) > MAX_SEARCHES or not any(shift.days for shift in shifts):
                continue
            covered, taken = [], Counter[str]()
            for shift in shifts:
                if (more := sum((costs[query] for query in shift.queries), taken)) <= allowed:
                    covered.append(shift)
                    taken = more
            estimates.append(
                Estimate(
                    reach=reach,
                    paid_searches=sum(map(bool, each)),
                    requests=sum(each, Counter[str]()),
                    allowed=allowed,
                    days=len(shifts),
                    within_quota=covered,
                )
            )
        return estimates

    def search(self, estimate: Estimate, searches: Searches) -> None:
        """Side by side. What the trip already has, fresh, isn't listed a second time."""
        wanted = [query for shift in estimate.within_quota for query in shift.queries]
        known = self._trip.listings.filter(search__fresh_until__gt=self._now).values_list("pk", flat=True)
        fresh = set(known)
        searches.unwatched()(
            [q for q in wanted if not (self.listing_ids.get(q) in fresh and gateway.is_cached(q))]
        )

    def prices(self) -> list[Priced]:
        """By date, from the trip's stored searches alone."""
        wanted = {query for shift in self.shifts for query in shift.queries}
        ids = {query: listing_id for query, listing_id in self.listing_ids.items() if query in wanted}
        listings = self._trip.listings.select_related("search").in_bulk(ids.values())
        results = {query: result_of(listings[listing_id]) for query, listing_id in ids.items()}
        in_order = sorted(self.shifts, key=lambda shift: shift.days)
        return [flexible.priced(shift, results, self._trip.plan, self._now) for shift in in_order]
