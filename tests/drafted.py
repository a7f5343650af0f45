"""A first draft is worked out once, for the many tests that only need a trip to start from.

It is worked out anew under other settings, sources, clocks or tastes. A test that patches planning itself
must call `drafting.redraft`.
"""

from dataclasses import dataclass
from datetime import datetime, timedelta

from django.conf import Settings, settings
from django.utils import timezone

from providers.models import Search
from providers.sources import registry
from trips import drafting
from trips.models import Listing
from trips.planning.taste import NO_TASTE
from trips.searches import Searches

_KEPT_FOR = timedelta(minutes=1)  # so that its searches still count as just made
_kept = {}
may_reuse = False  # benchmarks and a thorough run plan every trip


@dataclass(frozen=True)
class _Draft:
    change: drafting.Drafted
    searches: list[Search]
    listings: list[Listing]
    made_at: datetime


def redraft(trip, plan, update):
    """`drafting.redraft`, or the change and the rows that it gave for the same request a moment ago."""
    searches, now = Searches(trip), timezone.now()
    is_usual = isinstance(settings._wrapped, Settings) and searches.taste is NO_TASTE
    is_usual &= not any(registry._overrides.values())
    if not (may_reuse and is_usual) or Search.objects.exists():
        return drafting.redraft(plan, update, searches, now)
    request = repr((plan, update.model_dump(exclude_unset=True)))
    if (kept := _kept.get(request)) and timedelta(0) <= now - kept.made_at < _KEPT_FOR:
        Search.objects.bulk_create(kept.searches)
        for listing in kept.listings:
            listing.trip_id = trip.pk
        Listing.objects.bulk_create(kept.listings)
        return kept.change
    change = drafting.redraft(plan, update, searches, now)
    if not change.concessions:  # which are rows of their own
        _kept[request] = _Draft(change, [*Search.objects.all()], [*Listing.objects.filter(trip=trip)], now)
    return change
