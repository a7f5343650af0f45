"""Duffel's orders, cancellations and changes, as values. What can't be read raises one of `UNREADABLE`."""

from decimal import Decimal

from providers.money import MAX_AMOUNT, Money
from providers.orders import Order, Quote
from providers.sources import inventory
from providers.sources.duffel import _api
from providers.sources.inventory import Json, text

REFUND_UNKNOWN = "The airline doesn't say how much it will refund. It may be nothing."
_REFUNDS = {
    "airline_credits": "The refund comes as credit with the airline, not as money.",
    "voucher": "The refund comes as a voucher, not as money.",
    "balance": "The refund goes to the Duffel balance that paid for the ticket.",
}


def order_in(entry: Json) -> Order:
    paid = inventory.money(entry["total_amount"], entry["total_currency"])
    if not (paid and (reference := text(entry["booking_reference"], 40))):
        raise ValueError("An order needs a reference and a total.")
    return Order(id=_id(entry), reference=reference, paid=paid)


def cancellation_in(entry: Json) -> Quote:
    refund = inventory.money(entry.get("refund_amount"), entry.get("refund_currency"))
    remarks = _refunded_as(entry) if not refund or refund.amount else ()
    return _quote(entry, refund and refund * -1, remarks if refund else (REFUND_UNKNOWN, *remarks))


def change_in(entry: Json) -> Quote:
    """The change's total holds the penalty already. The order's `new_total_amount` may leave it out."""
    amount = Money(Decimal(str(entry["change_total_amount"])), entry["change_total_currency"])
    if abs(amount.amount) >= MAX_AMOUNT:
        raise ValueError("The amount is out of range.")
    penalty = inventory.price(
        entry.get("penalty_total_amount"), entry.get("penalty_total_currency") or amount.currency
    )
    fee = (f"This includes the airline's change fee of {penalty}.",) if penalty else ()
    return _quote(entry, amount, (*fee, *(_refunded_as(entry) if amount.amount < 0 else ())))


def _quote(entry: Json, amount: Money | None, remarks: tuple[str, ...]) -> Quote:
    confirmed = bool(entry.get("confirmed_at"))
    expires_at = None if confirmed else _api.instant(entry.get("expires_at"))
    return Quote(id=_id(entry), amount=amount, expires_at=expires_at, remarks=remarks, confirmed=confirmed)


def _refunded_as(entry: Json) -> tuple[str, ...]:
    return (said,) if (said := _REFUNDS.get(text(entry.get("refund_to")))) else ()


def _id(entry: Json) -> str:
    if not (found := text(entry["id"])):
        raise ValueError("It needs an id.")
    return found
