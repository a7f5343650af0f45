"""Reading what is booked."""

from django.db.models import QuerySet

from trips.access import Access
from trips.bookings.models import Booking


def own(access: Access) -> QuerySet[Booking]:
    return Booking.objects.filter(trip=access.trip, traveller=access.user)
