"""What a reply is checked against, and what can be wrong with it. Plain values, with no database."""

from dataclasses import dataclass
from enum import StrEnum

from providers.money import Money
from trips.planning.plan import Kind


class Rule(StrEnum):
    AMOUNT = "amount"
    BOOKING = "booking"
    SAMPLE = "sample"


class Deed(StrEnum):
    BOOKED = "booked"
    CHANGED = "changed"
    CANCELLED = "cancelled"
    PAID = "paid"
    REFUNDED = "refunded"
    REAL = "real"  # booked with a seller, rather than for practice


@dataclass(frozen=True)
class Problem:
    rule: Rule
    correction: str  # plain text, for the traveller


@dataclass(frozen=True)
class Thing:
    """An item of the trip or a booking in the ledger, and what has truly been done about it."""

    kind: Kind
    title: str = ""
    deeds: frozenset[Deed] = frozenset()
    reference: str = ""
    editable: bool = True  # changing it is an edit of the plan, which takes no approval


@dataclass(frozen=True)
class Quote:
    kind: Kind
    price: Money
    sample: bool


@dataclass(frozen=True, kw_only=True)
class Evidence:
    amounts: tuple[Money, ...] = ()  # of the trip and the ledger
    texts: tuple[str, ...] = ()  # tool results, pages and notes; the likeliest source first
    said: tuple[str, ...] = ()  # the traveller's messages
    replies: tuple[str, ...] = ()  # earlier ones that needed no correction
    own_words: tuple[str, ...] = ()  # what Voyager's code wrote for the traveller in this turn
    things: tuple[Thing, ...] = ()
    quotes: tuple[Quote, ...] = ()
    travellers: int = 1
    nights: tuple[int, ...] = ()  # of each stop, and of the whole trip
    awaits_approval: bool = False
