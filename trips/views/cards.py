"""Cards, drawn against the plan as it now is, for the conversation and for the tabs alike."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.utils.safestring import SafeString
from django.views.decorators.http import require_GET

from providers.queries import ExperienceQuery
from trips import listings, previews
from trips.bookings.views import card as proposal_card
from trips.destinations import card as destinations_card
from trips.expenses import drawing as expenses
from trips.memory import cards as memory_cards
from trips.models import Listing
from trips.planning.plan import Plan
from trips.views.reading import Reading, access_for


@dataclass(frozen=True)
class CardKind:
    view: str  # the name of the route that draws one, given the trip's id and the card's
    draw: Callable[[Reading, str], SafeString]


def _listing(reading: Reading, card_id: str, *, in_tab: bool = False) -> SafeString:
    shortlist = _shortlist(reading, card_id, in_tab=in_tab)
    return reading.draw("trips/cards/shortlist.html", shortlist=shortlist, in_tab=in_tab)


def _preview(reading: Reading, card_id: str) -> SafeString:
    preview = get_object_or_404(reading.trip.previews, pk=card_id)
    stale = preview not in previews.applicable(reading.trip)
    return reading.draw("trips/cards/preview.html", preview=preview, stale=stale)


def _budget(reading: Reading, card_id: str) -> SafeString:
    return reading.draw("trips/cards/budget.html")


# In the order shown under a reply: what needs a decision first, and the sum last.
KINDS = {
    "proposal": CardKind("bookings:proposal", proposal_card.draw),
    memory_cards.KIND: CardKind("trips:memory", memory_cards.draw),
    expenses.CARD: CardKind("expenses:card", expenses.card),
    "preview": CardKind("trips:preview", _preview),
    "destinations": CardKind("trips:destinations", destinations_card.draw),
    "listing": CardKind("trips:listing", _listing),
    "budget": CardKind("trips:budget", _budget),
}


@require_GET
def card(request: HttpRequest, trip_id: str, kind: str, card_id: str = "") -> HttpResponse:
    reading = Reading(access_for(request, trip_id))
    if kind == "listing" and "tab" in request.GET:
        return HttpResponse(_listing(reading, card_id, in_tab=True))
    return HttpResponse(KINDS[kind].draw(reading, card_id))


@require_GET
def more(request: HttpRequest, trip_id: str, card_id: str) -> HttpResponse:
    """The options after the first few."""
    reading = Reading(access_for(request, trip_id))
    shortlist = _shortlist(reading, card_id, in_tab="tab" in request.GET)
    options = shortlist.candidates[listings.SHOWN_AT_FIRST :]
    return HttpResponse(reading.draw("trips/cards/options.html", shortlist=shortlist, options=options))


def for_tab(listing: Listing, plan: Plan) -> listings.Shortlist:
    """A draft plans most of a stop's best sights, so its list is of them all, with the unplanned first."""
    shortlist = listings.present(listing, plan)
    query = shortlist.result.query
    if not isinstance(query, ExperienceQuery) or query.text:
        return shortlist
    rank = {offer_id: position for position, offer_id in enumerate(listing.offer_ids)}
    options = listings.candidates(shortlist.result.offers, shortlist.result.query, plan)
    options.sort(key=lambda option: (option.selected, rank.get(option.offer.id, len(rank))))
    return replace(shortlist, candidates=options)


def _shortlist(reading: Reading, listing_id: str, *, in_tab: bool) -> listings.Shortlist:
    """In the conversation, a list keeps the order to which its reply refers."""
    listing = get_object_or_404(reading.trip.listings.select_related("search"), pk=listing_id)
    return (for_tab if in_tab else listings.present)(listing, reading.trip.plan)
