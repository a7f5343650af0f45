"""A proposal's card, as one reader may see it."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.utils.safestring import SafeString
from django.views.decorators.http import require_GET

from providers.queries import Party
from trips.bookings import proposals, rules, terms
from trips.bookings.forms import ElsewhereForm
from trips.bookings.models import Booking, Proposal, Seller
from trips.passengers.models import Passenger
from trips.passengers.vault import Unreadable
from trips.planning.plan import Kind
from trips.views.reading import Reading, access_for

Status, Action = Proposal.Status, Proposal.Action


def name_of(passenger: Passenger) -> str:
    try:
        return passenger.details.name
    except Unreadable:
        return f"Passenger {passenger.number} (details can't be read)"


def names_of(passengers: Iterable[Passenger]) -> list[str]:
    return [name_of(passenger) for passenger in passengers]


@dataclass(frozen=True)
class Seat:
    """A saved passenger who could be on the ticket."""

    id: str
    name: str
    is_ticked: bool


@dataclass(frozen=True)
class Card:
    reading: Reading
    proposal: Proposal

    @property
    def is_mine(self) -> bool:
        return self.proposal.traveller_id == self.reading.access.user.pk

    @property
    def can_act(self) -> bool:
        return self.is_mine and self.reading.access.can_edit

    @property
    def state(self) -> str:
        """Its status, but for one that has lapsed since it was saved, or that something holds up."""
        if self.proposal.has_expired:
            return Status.EXPIRED
        return "held" if self.obstacle else self.proposal.status

    @property
    def is_live(self) -> bool:
        return self.proposal.is_undecided or self.proposal.status == Status.CONFIRMING

    @cached_property
    def obstacle(self) -> str:
        return rules.obstacle(self.proposal) if self.proposal.is_undecided else ""

    @property
    def meaning(self) -> str:
        return terms.meaning(self.proposal)

    @property
    def party(self) -> Party:
        return getattr(self.proposal.items[0].offer, "party", self.reading.trip.plan.brief.party)

    @cached_property
    def names(self) -> list[str]:
        if not self.is_mine or (self.takes_passengers and self.proposal.is_undecided):
            return []
        return names_of((self.proposal.booking or self.proposal).passengers.all())

    @property
    def reference(self) -> str:
        booking = self.proposal.booking
        return (self.proposal.reference or (booking.reference if booking else "")) if self.is_mine else ""

    @property
    def takes_passengers(self) -> bool:
        proposal = self.proposal
        is_ticket = proposal.action == Action.BOOK and proposal.kind == Kind.FLIGHT
        return is_ticket and proposal.seller != Seller.ELSEWHERE

    @cached_property
    def seats(self) -> list[Seat]:
        saved = list(Passenger.objects.filter(owner=self.reading.access.user))
        ticked = set(self.proposal.passengers.all())
        if not ticked and self.proposal.is_duffel and len(saved) <= self.party.size:
            ticked = set(saved)
        return [Seat(passenger.pk, name_of(passenger), passenger in ticked) for passenger in saved]

    @cached_property
    def form(self) -> ElsewhereForm:
        return ElsewhereForm(self.reading.trip.plan, self.proposal)

    @property
    def can_ask_again(self) -> bool:
        proposal, plan = self.proposal, self.reading.trip.plan
        if proposal.action != Action.BOOK:
            return bool(proposal.booking and proposal.booking.status == Booking.Status.CONFIRMED)
        wanted = proposal.items[0].id
        return any(item.id == wanted and proposals.can_book(item, plan) for item in plan.items)


def draw(reading: Reading, proposal_id: str) -> SafeString:
    """One that was replaced gives its place to the one that replaced it."""
    proposal = get_object_or_404(Proposal, trip=reading.trip, pk=proposal_id)
    while proposal.status == Status.REPLACED and hasattr(proposal, "replacement"):
        proposal = proposal.replacement
    return reading.draw("bookings/card.html", card=Card(reading, proposal))


@require_GET
def proposal(request: HttpRequest, trip_id: str, proposal_id: str) -> HttpResponse:
    return HttpResponse(draw(Reading(access_for(request, trip_id)), proposal_id))
