"""Filling the cache before travellers ask. Trips are really drafted, so the searches are planning's own."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from datetime import date, timedelta
from enum import StrEnum

from django.db.models import Count, Max
from django.utils import timezone

from providers import gateway, quota
from providers.models import Search
from providers.queries import FlightQuery, Query, StayQuery
from providers.results import Result, Status
from providers.services import SERVICES
from providers.sources.registry import LOCAL, sources_for
from trips.models import Listing, Trip
from trips.planning.draft import draft
from trips.planning.plan import Plan, PlanError

LOOK_BACK = timedelta(days=14)
LOOK_AHEAD = timedelta(days=60)
MOST_SEARCHED = 20
MOST_TRIPS = 10


class Outcome(StrEnum):
    WARMED = "warmed"
    PARTIAL = "kept for only a few minutes"
    FRESH = "already fresh"
    WANTED = "would be searched"
    SKIPPED = "skipped"
    FAILED = "failed"


Report = Callable[[Query, Outcome, str], None]  # the last is a reason, or empty


class Warmer:
    """A `Search` for planning that spends at most `limit` paid requests.

    An unattended one leaves the second half of each month's quota to travellers.
    """

    def __init__(
        self, limit: int, *, dry_run: bool = False, unattended: bool = False, report: Report | None = None
    ) -> None:
        self.payer = quota.Payer("warming", allowance=limit)
        self.outcomes: Counter[Outcome] = Counter()
        self._dry_run, self._unattended, self._report = dry_run, unattended, report
        self._results: dict[Query, Result] = {}

    def __call__(self, queries: Sequence[Query], *, listed: bool = True) -> Sequence[Result]:
        for query in queries:
            if query not in self._results:
                self._results[query] = self._warm(query)
        return [self._results[query] for query in queries]

    def warm_plan(self, plan: Plan) -> None:
        draft(plan, self, timezone.now())

    def warm_likely(self) -> None:
        """The searches that trips were shown most of late, then the trips that start soonest."""
        today = timezone.localdate()
        self(list(_most_searched(today)))
        upcoming = Trip.objects.filter(starts_on__range=(today, today + LOOK_AHEAD))
        for trip in upcoming.exclude(status=Trip.Status.ARCHIVED).order_by("starts_on")[:MOST_TRIPS]:
            with suppress(PlanError):  # its traveller will be told why, and the other trips needn't wait
                self.warm_plan(trip.plan)

    def _warm(self, query: Query) -> Result:
        names = {source.name for source in sources_for(query)}
        if names <= LOCAL:  # nothing to warm, but planning's next searches depend on the answer
            return gateway.search(query) if names else Result.unasked(query)
        result = Result.unasked(query)
        if gateway.is_cached(query):
            result, outcome, reason = gateway.search(query, self.payer), Outcome.FRESH, ""
        elif reason := self._reason_to_skip(query):
            outcome = Outcome.SKIPPED
        elif self._dry_run:
            outcome = Outcome.WANTED
        else:
            result = gateway.search(query, self.payer)
            outcome, reason = _outcome_of(result)
        self.outcomes[outcome] += 1
        if self._report:
            self._report(query, outcome, reason)
        return result

    def _reason_to_skip(self, query: Query) -> str:
        for source in sources_for(query):
            service = SERVICES.get(source.name)
            if not service or not service.key:
                continue
            if not getattr(source, "cacheable", True):
                return f"{service.label} doesn't allow its results to be cached."
            if self._unattended and quota.used_this_month(service) * 2 >= quota.limit(service, "monthly"):
                return f"The rest of this month's {service.label} searches are kept for travellers."
        return ""


def _outcome_of(result: Result) -> tuple[Outcome, str]:
    if not result.answered:
        return Outcome.SKIPPED if result.status is Status.SPENT else Outcome.FAILED, result.problem
    if not gateway.is_cached(result.query):
        return Outcome.FAILED, " ".join(result.remarks) or "Its offers had already expired."
    if not gateway.is_cached(result.query, whole=True):
        return Outcome.PARTIAL, " ".join(result.remarks)
    return Outcome.WARMED, ""


def _most_searched(today: date) -> Iterator[Query]:
    recent = Listing.objects.filter(created_at__gte=timezone.now() - LOOK_BACK).exclude(search__kind="ground")
    counted = recent.values("search__key").annotate(trips=Count("trip", distinct=True), last=Max("search"))
    ranked = list(counted.order_by("-trips", "-last").values_list("last", flat=True)[: MOST_SEARCHED * 10])
    stored = dict(Search.objects.filter(pk__in=ranked).values_list("pk", "query"))
    queries = dict.fromkeys(gateway.load_query(stored[pk]) for pk in ranked)
    yield from [query for query in queries if _first_day(query) >= today][:MOST_SEARCHED]


def _first_day(query: Query) -> date:
    if isinstance(query, FlightQuery):
        return query.legs[0].day
    return query.check_in if isinstance(query, StayQuery) else date.max
