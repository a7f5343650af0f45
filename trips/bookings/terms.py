"""What a proposal offers, and the words for it."""

from dataclasses import dataclass
from datetime import datetime

from providers.money import Money
from providers.offers import Condition, FlightOffer, Offer, StayOffer
from trips.bookings.models import Deal, Proposal, Seller
from trips.planning import words
from trips.planning.items import items_for
from trips.planning.plan import Item

_MEANINGS = {
    Seller.PRACTICE: (
        "A practice booking of a sample, kept only in Voyager. Nothing is reserved and nobody pays."
    ),
    Seller.DUFFEL_TEST: "A test order with Duffel. No real ticket is issued and nobody pays.",
    Seller.DUFFEL_LIVE: (
        "A real order with the airline, through Duffel, paid from the balance of whoever runs this Voyager."
    ),
    Seller.ELSEWHERE: "You deal with the seller yourself. Voyager only keeps a record of what you tell it.",
}


@dataclass(frozen=True)
class Terms:
    items: tuple[Item, ...]
    amount: Money | None  # to pay; negative for a refund
    conditions: tuple[str, ...] = ()
    expires_at: datetime | None = None
    quote_id: str = ""

    @classmethod
    def of(cls, proposal: Proposal) -> "Terms":
        conditions = tuple(proposal.conditions)
        return cls(proposal.items, proposal.money, conditions, proposal.expires_at, proposal.quote_id)

    @classmethod
    def for_offer(cls, offer: FlightOffer | StayOffer) -> "Terms":
        conditions = tuple(conditions_of(offer))
        return cls(items_for(offer, offer.party), offer.price, conditions, offer.receipt.expires_at)

    def is_same_deal(self, other: "Terms") -> bool:
        """Whether someone who approved the one would have approved the other."""
        return self._substance() == other._substance()

    def _substance(self) -> tuple[object, ...]:
        return self.amount, self.conditions, [(item.title, item.start, item.end) for item in self.items]


def meaning(deal: Deal) -> str:
    return _MEANINGS[Seller(deal.seller)]


def describe(proposal: Proposal) -> str:
    """Such as "Cancel Hotel Specimen, 3 to 5 May, for a refund of €240."."""
    verb = "Change to" if proposal.action == Proposal.Action.CHANGE else proposal.action.capitalize()
    if proposal.status == Proposal.Status.QUOTING:
        return f"{verb} {proposal.title}, on terms that the airline is still to give."
    return f"{verb} {proposal.title}, {cost_of(proposal)}."


def cost_of(proposal: Proposal) -> str:
    money, is_cancelling = proposal.money, proposal.action == Proposal.Action.CANCEL
    if money is None:
        return "with the refund unknown" if is_cancelling else "at a price still unknown"
    if not money.amount:
        return "with no refund" if is_cancelling else "at no charge"
    basis = " (a sample price)" if proposal.items[0].is_sample else ""
    if proposal.refund:
        return f"for a refund of {proposal.refund}{basis}"
    if proposal.seller == Seller.ELSEWHERE and proposal.status != Proposal.Status.DONE:
        return f"for {'about ' * proposal.items[0].receipt.estimated}{money} when last seen"
    return f"for {money}{' more' * (proposal.action == Proposal.Action.CHANGE)}{basis}"


def conditions_of(offer: Offer | None) -> list[str]:
    if isinstance(offer, FlightOffer):
        return [
            *([f"Fare: {offer.fare}."] if offer.fare else []),
            _bags(offer.checked_bags, "checked"),
            _bags(offer.cabin_bags, "cabin"),
            _allowed(offer.changes, "changed", "Changes"),
            _allowed(offer.refunds, "refunded", "Refunds"),
        ]
    if isinstance(offer, StayOffer):
        due = offer.due_at_property
        return [
            cancellation_of(offer),
            *([f"Another {due} is due at the property."] if due and due.amount else []),
        ]
    return []


def cancellation_of(stay: StayOffer) -> str:
    if until := stay.free_cancellation_until:
        return f"Free cancellation until {words.day(until.date())} at {until:%H:%M}, local time."
    if stay.refundable is None:
        return "Cancellation terms: not stated."
    return (
        "Refundable, with no deadline stated."
        if stay.refundable
        else "This rate can't be changed or refunded."
    )


def free_until(item: Item) -> datetime | None:
    offer = item.offer
    if isinstance(offer, StayOffer):
        return offer.free_cancellation_until
    if isinstance(offer, FlightOffer) and (refunds := offer.refunds) and refunds.allowed:
        return offer.journeys[0].departs if refunds.penalty and not refunds.penalty.amount else None
    return None


def _bags(included: int | None, kind: str) -> str:
    if included is None:
        return f"{kind.capitalize()} bags: not stated."
    return f"{words.count(included, f'{kind} bag')} each." if included else f"No {kind} bag is included."


def _allowed(condition: Condition | None, done: str, topic: str) -> str:
    if condition is None:
        return f"{topic}: not stated."
    if not condition.allowed:
        return f"This fare can't be {done}."
    if condition.penalty is None:
        return f"It can be {done} before departure, for a fee that isn't stated."
    fee = f"for a fee of {condition.penalty}" if condition.penalty.amount else "with no fee"
    return f"It can be {done} before departure, {fee}."
