"""Reading what is booked."""

from django.db.models import QuerySet

from trips.access import Access
from trips.bookings.models import Booking
from trips.models import Trip


def own(access: Access) -> QuerySet[Booking]:
    return Booking.objects.filter(trip=access.trip, traveller=access.user)


def of_item(trip: Trip, item_id: str) -> Booking | None:
    standing = Booking.objects.filter(trip=trip, status=Booking.Status.CONFIRMED)
    return next((each for each in standing if any(item["id"] == item_id for item in each.document)), None)
