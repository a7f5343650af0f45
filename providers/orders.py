"""What goes into an order with a seller, and what comes back."""

from dataclasses import dataclass
from datetime import date, datetime
from typing import Literal

from providers.money import Money
from providers.offers import FlightOffer


class OrderRefused(Exception):
    """Certainly nothing was bought, changed or cancelled. The message is for the traveller."""


class OfferGone(OrderRefused):
    """The offer or the quote has lapsed, so asking again won't help."""


class OutcomeUnknown(Exception):
    """The seller may have acted. The request must never be sent again. The message is for staff."""


@dataclass(frozen=True, kw_only=True, repr=False)
class Passport:
    number: str
    country: str  # ISO 3166-1 alpha-2
    expires_on: date


@dataclass(frozen=True, kw_only=True, repr=False)
class PassengerDetails:
    title: Literal["mr", "ms", "mrs", "miss", "dr"]
    gender: Literal["m", "f"]
    given_name: str
    family_name: str
    born_on: date
    email: str
    phone: str  # E.164
    passport: Passport | None = None

    @property
    def name(self) -> str:
        return f"{self.given_name} {self.family_name}"


@dataclass(frozen=True, kw_only=True)
class Order:
    id: str
    reference: str  # the one that the airline knows
    paid: Money


@dataclass(frozen=True, kw_only=True)
class Quote:
    """The seller's terms for a change or a cancellation."""

    id: str
    amount: Money | None  # to pay, penalty included; negative for a refund; None is unknown
    expires_at: datetime | None
    remarks: tuple[str, ...] = ()  # sentences that must be shown with it
    offer: FlightOffer | None = None  # for a change, the whole ticket as it would then be
    confirmed: bool = False
