"""What Voyager makes of the rows that it has. Each version's answer is kept, and later ones must agree."""

from html import unescape

from django.test import Client
from pydantic_core import to_jsonable_python

from providers import gateway
from providers.models import Search
from trips.alerts.models import Watch
from trips.bookings.models import Booking, Proposal
from trips.destinations.stored import Suggested
from trips.expenses.ledger import Ledger
from trips.models import Preview, Revision, Suggestion, Trip
from trips.passengers.models import Passenger


def browser():
    return Client(headers={"host": "localhost"})


def meaning():
    """Every stored document, read as the product reads it."""
    readers = {
        "trips": (Trip, lambda trip: _outline(trip.stored_plan)),
        "revisions": (Revision, lambda revision: _outline(revision.stored_plan)),
        "previews": (Preview, lambda preview: _outline(preview.stored_plan)),
        "balances": (Trip, lambda trip: Ledger(trip).balances),
        "bookings": (Booking, _deal),
        "proposals": (Proposal, _deal),
        "passengers": (Passenger, lambda passenger: passenger.details),
        "watches": (Watch, lambda watch: [watch.offer.id, watch.offer.price, watch.last_price]),
        "suggestions": (Suggestion, lambda row: [idea.place.name for idea in Suggested.of(row).ideas]),
        "searches": (Search, lambda search: len(gateway.load(search).offers)),
    }
    return to_jsonable_python(
        {name: {row.pk: read(row) for row in model.objects.all()} for name, (model, read) in readers.items()}
    )


def missing_from(pages, client):
    """The addresses that don't open, or don't show their words."""
    answers = {address: client.get(address) for address in pages}
    return [
        f"{address} ({answer.status_code})"
        for address, answer in answers.items()
        if answer.status_code != 200 or pages[address] not in unescape(answer.text)
    ]


def _outline(plan):
    return " | ".join([*(stop.place.name for stop in plan.stops), f"{len(plan.items)} items"])


def _deal(deal):
    return [deal.reference, deal.money, *(item.title for item in deal.items)]
