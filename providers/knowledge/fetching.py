"""Fetching guides from Wikivoyage: each place once, again when it is old, and ever less often if it fails."""

import hashlib
from collections import Counter
from collections.abc import Iterable, Sequence
from datetime import timedelta

from django.core.exceptions import ValidationError
from django.utils import timezone
from django.utils.text import slugify

from providers.knowledge import guides
from providers.knowledge.models import LONGEST_DOCUMENT, WIKIVOYAGE, GuideFetch
from providers.places import Place
from providers.sources import registry
from providers.sources.base import SourceError
from providers.sources.wikivoyage import guides as wikivoyage

FRESH_FOR = timedelta(days=30)
FIRST_RETRY = timedelta(minutes=15)
LONGEST_RETRY = timedelta(days=1)
PLACES_PER_RUN = 3


def is_on() -> bool:
    """Whether this server uses Wikivoyage unasked."""
    return any("wikivoyage" in registry.names_for(kind) for kind in ("experiences", "unquoted_stays"))


def is_awaited(place: Place) -> bool:
    """Whether a fetch of this place would be its first, or follow a failure."""
    settled = GuideFetch.objects.filter(place_id=place.id, failures=0)
    return is_on() and not settled.exists()


def fetch_due(places: Iterable[Place]) -> None:
    wanted = guides.with_countries(places)
    waiting = set(GuideFetch.objects.filter(due_at__gt=timezone.now()).values_list("pk", flat=True))
    for place in [place for place in wanted if place.id not in waiting][:PLACES_PER_RUN]:
        if not _claim(place):
            continue
        try:
            store(place, wikivoyage.about(place))
        except SourceError as error:
            GuideFetch.objects.filter(pk=place.id).update(outcome=str(error)[:300])
            return  # the next place would fare no better


def store(place: Place, pages: Sequence[wikivoyage.Page], *, is_whole: bool = True) -> str:
    """Says what became of the pages. Unless they are the place's whole guide, it is still to be fetched."""
    counts = Counter(_keep(place, page) for page in pages)
    outcome = ", ".join(f"{number} {what}" for what, number in counts.items()) or "Wikivoyage has no page"
    if is_whole:
        settled = {"due_at": timezone.now() + FRESH_FOR, "failures": 0, "outcome": outcome}
        GuideFetch.objects.update_or_create(place_id=place.id, defaults=settled)
    return outcome


def _claim(place: Place) -> bool:
    """Counts as a failure until it ends well, so a crash backs off too, and no other worker joins in."""
    now = timezone.now()
    fetch, _ = GuideFetch.objects.get_or_create(place_id=place.id, defaults={"due_at": now})
    pause = min(FIRST_RETRY * 2 ** min(fetch.failures, 10), LONGEST_RETRY)
    due = GuideFetch.objects.filter(pk=place.id, due_at__lte=now)
    return bool(due.update(due_at=now + pause, failures=fetch.failures + 1, outcome="Unfinished"))


def _keep(place: Place, page: wikivoyage.Page) -> str:
    text = guides.Text(
        slug=f"wikivoyage-{slugify(page.title)[:70]}-{hashlib.sha256(page.title.encode()).hexdigest()[:6]}",
        title=page.title[:200],
        body=page.markdown[:LONGEST_DOCUMENT],
        source=WIKIVOYAGE,
        source_url=page.url,
        licence=wikivoyage.LICENCE,
    )
    try:
        return guides.keep(place, text)
    except ValidationError:
        return "skipped as empty or too large"
