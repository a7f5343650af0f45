"""Filters for what can be booked, and what has been."""

from dataclasses import dataclass
from datetime import datetime, timedelta

from django import template
from django.utils import timezone

from trips.bookings import proposals, terms
from trips.bookings.views.headings import heading_of
from trips.exports.booked import booked_as, is_rehearsal
from trips.planning.plan import Item

register = template.Library()
register.filter("booked_as", booked_as)
register.filter("is_rehearsal", is_rehearsal)
register.filter("cancellation", terms.cancellation_of)
register.filter("heading", heading_of)
register.filter("can_book", proposals.can_book)

NEAR = timedelta(days=3)


@dataclass(frozen=True)
class Deadline:
    at: datetime
    is_past: bool
    is_near: bool


@register.filter
def deadline(item: Item) -> Deadline | None:
    """The end of free cancellation."""
    at, now = terms.free_until(item), timezone.now()
    return Deadline(at, at <= now, now < at <= now + NEAR) if at else None
