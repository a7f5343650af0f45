"""Having guides ready for the places that people are going to."""

from collections.abc import Iterator

from django.utils import timezone

from providers import atlas
from providers.knowledge import embeddings, fetching
from providers.places import Place
from trips.models import Trip

TRIPS_READ = 500
PASSAGES_PER_RUN = 100


def prepare() -> None:
    """One short round of work, since the embedded server runs its jobs in turn."""
    if fetching.is_on():
        fetching.fetch_due(_stops())
    embeddings.index_unattended(PASSAGES_PER_RUN)


def _stops() -> Iterator[Place]:
    """Of trips that aren't over, the last changed first."""
    trips = Trip.objects.filter(ends_on__gte=timezone.localdate()).exclude(status=Trip.Status.ARCHIVED)
    for stops in trips.order_by("-updated_at").values_list("document__stops", flat=True)[:TRIPS_READ]:
        ids = (stop["place"].get("id") for stop in stops or ())
        yield from filter(None, (atlas.get(key) for key in ids if key))
