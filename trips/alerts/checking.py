"""The periodic job: ask for each due price again, and record what comes back."""

import logging
import time
from collections import Counter
from datetime import timedelta

from django.db import transaction
from django.db.models import F, Min, QuerySet
from django.utils import timezone

from providers import gateway, quota
from providers.queries import FlightQuery, Query
from providers.results import Result, Status
from providers.services import SERVICES
from providers.sources.serpapi.flights import MOST_LOOKUPS
from trips import events, notices
from trips.alerts import comparing, mail, watching, wording
from trips.alerts.models import Watch
from trips.locking import locked

logger = logging.getLogger(__name__)

EVERY = timedelta(days=1)
AFTER_AN_OUTAGE = timedelta(hours=3)
CLAIMED_FOR = timedelta(minutes=10)  # after which another job takes over from one that died
MOST_SECONDS = 60  # for starting searches in one run: the embedded server's other jobs wait for this one
MOST_POINTS = 90
MOST_REQUESTS = 500  # in one run

Outcome = Watch.Outcome


def check_prices(*, seconds: float = MOST_SECONDS) -> Counter[str]:
    """Counts the watches by outcome, and the "drops" and "emails". Safe to run twice, even at once."""
    watching.tidy(Watch.objects.all())
    run, deadline = _Run(), time.monotonic() + seconds
    due = watching.running().filter(due_at__lte=timezone.now()).values("source", "search_key")
    longest_unchecked = F("checked").asc(nulls_first=True), "first"
    for search in due.annotate(checked=Min("checked_at"), first=Min("pk")).order_by(*longest_unchecked):
        if time.monotonic() > deadline:
            break
        try:
            run.check(search["source"], search["search_key"])
        except Exception:
            logger.exception("The price of watch %s could not be checked.", search["first"])
    run.counts["emails"] = mail.send_due()
    return run.counts


class _Run:
    def __init__(self) -> None:
        self.counts: Counter[str] = Counter()
        self._payer = quota.Payer(quota.ALERTS, allowance=MOST_REQUESTS)
        self._saving_up: set[str] = set()

    def check(self, source: str, key: str) -> None:
        """One search, for every watch that it answers."""
        equal = watching.running().filter(source=source, search_key=key)
        if not _claim(equal) or not (watches := list(equal.order_by("pk"))):
            return None
        query = gateway.load_query(watches[0].query)
        if not watching.is_asked(watches[0].offer):
            return self._put_off(watches, Outcome.FAILED)
        if not (gateway.is_cached(query, only=source) or self._can_afford(source, query)):
            return self._put_off(watches, Outcome.WAITING)
        result = gateway.search(query, self._payer, only=source)
        if not result.answered:
            return self._put_off(
                watches, Outcome.WAITING if result.status is Status.SPENT else Outcome.FAILED
            )
        is_whole = gateway.is_cached(query, whole=True, only=source)
        for watch in watches:
            # What is missing from part of an answer may well be in the rest.
            if is_whole or comparing.price_of(watch.offer, result.offers):
                with locked(watch.trip_id):
                    self._record(watch.pk, result)
            else:
                self._put_off([watch], Outcome.FAILED)
        return None

    def _can_afford(self, source: str, query: Query) -> bool:
        """A search isn't begun unless it can be finished, and cheap ones don't jump the queue for ever."""
        service = SERVICES[source]
        is_paired = source == "serpapi" and isinstance(query, FlightQuery) and len(query.legs) > 1
        cost = 1 + MOST_LOOKUPS * is_paired
        if source not in self._saving_up and cost <= quota.room(service, self._payer):
            return True
        if cost <= quota.alerts_share(service):
            self._saving_up.add(source)
        return False

    def _put_off(self, watches: list[Watch], outcome: Watch.Outcome) -> None:
        # One that waits for quota keeps its place at the head of the queue.
        due_at = timezone.now() + (AFTER_AN_OUTAGE if outcome is Outcome.FAILED else timedelta())
        Watch.objects.filter(pk__in=[watch.pk for watch in watches]).update(outcome=outcome, due_at=due_at)
        self.counts[outcome] += len(watches)

    def _record(self, watch_id: int, result: Result) -> None:
        """The price, the drop and its notice are saved together or not at all."""
        watch = watching.running().select_for_update(of=["self"]).filter(pk=watch_id).first()
        if watch is None or watching.ending_of(watch):
            return
        at, price = result.fetched_at, comparing.price_of(watch.offer, result.offers)
        watch.outcome = Outcome.PRICED if price else Outcome.NOT_FOUND
        watch.checked_at, watch.due_at = at, at + EVERY
        if not watch.points.filter(at__gte=at).exists():
            watch.points.create(at=at, amount=price.amount if price else None)
            _forget_the_oldest(watch)
            if price:
                watch.last_amount, watch.priced_at = price.amount, at
                self._weigh(watch)
        watch.save()
        self.counts[watch.outcome] += 1
        events.publish(watch.trip_id, events.TRIP_CHANGED)

    def _weigh(self, watch: Watch) -> None:
        if watch.last_price <= comparing.bar(watch):
            drop = watch.drops.create(
                at=watch.priced_at,
                amount=watch.last_amount,
                previous_amount=watch.told_amount or watch.first_amount,
                email_due=watch.by_email,
            )
            watch.told_amount = watch.last_amount
            tab = "travel" if watch.offer.kind == "flight" else "stays"
            notices.post(watch.trip_id, f"{wording.news(drop)} {wording.NEXT_STEP}", to=watch.user, tab=tab)
            self.counts["drops"] += 1
        elif comparing.has_recovered(watch, watch.last_price):
            watch.told_amount = None


@transaction.atomic
def _claim(equal: QuerySet[Watch]) -> bool:
    """Whether this job is the one to make their search."""
    now = timezone.now()
    held = list(equal.select_for_update(of=["self"]).order_by("pk").values_list("pk", flat=True))
    return bool(Watch.objects.filter(pk__in=held, due_at__lte=now).update(due_at=now + CLAIMED_FOR))


def _forget_the_oldest(watch: Watch) -> None:
    for at in watch.points.order_by("-at").values_list("at", flat=True)[MOST_POINTS : MOST_POINTS + 1]:
        watch.points.filter(at__lte=at).delete()
        watch.drops.filter(at__lte=at).delete()
