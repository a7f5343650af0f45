"""Under /trips/<trip_id>/bookings/. A POST names its item, booking or proposal in `id`."""

from django.urls import path

from trips.bookings.views import approval, card, staging

app_name = "bookings"

urlpatterns = [
    path("proposals/<slug:proposal_id>/", card.proposal, name="proposal"),
    path("book/", staging.book, name="book"),
    path("change/<slug:booking_id>/", staging.change_sheet, name="change_sheet"),
    path("change/", staging.change, name="change"),
    path("cancel/", staging.cancel, name="cancel"),
    path("decline/", staging.decline, name="decline"),
    path("passengers/new/", staging.passenger_sheet, name="passenger_sheet"),
    path("passengers/", staging.add_passenger, name="add_passenger"),
    path("terms/", approval.fetch_terms, name="fetch_terms"),
    path("approve/", approval.approve, name="approve"),
]
