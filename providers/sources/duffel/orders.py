"""Ordering, changing and cancelling Duffel flights. Only the approval gate may import this module.

`place`, `cancel` and `change` each send one request that spends or gives up money, and never repeat it. They
raise `OrderRefused` if certainly nothing happened, and otherwise `OutcomeUnknown`. Reads and quotes put
nothing at stake, so any failure of theirs is a refusal. See docs/sources/duffel.md.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from datetime import date
from http import HTTPStatus
from typing import Any, TypeVar

from django.conf import settings
from django.utils import timezone
from django.views.decorators.debug import sensitive_variables

from providers import outbound
from providers.offers import FlightOffer
from providers.orders import OfferGone, Order, OrderRefused, OutcomeUnknown, PassengerDetails, Quote
from providers.sources import inventory
from providers.sources.base import SourceError
from providers.sources.duffel import _api, _changes, _offers, _passengers, _quotes, _refusals
from providers.sources.duffel._refusals import OFFER_GONE, QUOTE_GONE
from providers.sources.inventory import Json, listed, part

T = TypeVar("T")

ORDER_TIMEOUT_SECONDS = 130  # an airline may take 120
READ_TIMEOUT_SECONDS = 60
TAG_KEY = "voyager_tag"
PAGE_SIZE = 200
MOST_PAGES = 25

_ORDERS = "/air/orders"
_CANCELLATIONS = "/air/order_cancellations"
_CHANGE_REQUESTS = "/air/order_change_requests"
_CHANGES = "/air/order_changes"
_NO_ORDER = (
    "Duffel doesn't know this booking. It may have been made with another account, or in another mode."
)


@dataclass(frozen=True, kw_only=True)
class Priced:
    """An offer as Duffel would sell it just now."""

    offer: FlightOffer
    needs_passports: bool
    slots: tuple[_passengers.Slot, ...]
    payment: Json  # with the total exactly as Duffel wrote it


@dataclass(frozen=True)
class OrderRequest:
    data: Json = field(repr=False)


def reprice(offer: FlightOffer) -> Priced:
    """Its price, bags and conditions may differ from before. If its flights do, it counts as gone."""
    _require_same_mode(offer)
    with _reading():
        entry = _ask("GET", _at("/air/offers", offer.reference), OFFER_GONE)["data"]
        fresh = _offers.read_offer(entry, _offers.query_for(offer.journeys, offer.party))
        if entry["live_mode"] is not (not offer.receipt.synthetic):
            raise OrderRefused("Duffel has this offer in another mode, test or live. Search again.")
        if fresh.receipt.expires_at and fresh.receipt.expires_at <= timezone.now():
            raise OfferGone(OFFER_GONE)
        if inventory.flights_of(fresh.journeys) != inventory.flights_of(offer.journeys):
            raise OfferGone("The airline has changed these flights. Search again to see the new ones.")
        slots = _passengers.read_slots(entry)
        if not fresh.price or fresh.reference != offer.reference or len(slots) != offer.party.size:
            raise ValueError("It isn't a price for this offer and party.")
        receipt = replace(fresh.receipt, fetched_at=timezone.now())
        return Priced(
            offer=replace(fresh, id=offer.id, link=offer.link, receipt=receipt),
            needs_passports=entry.get("passenger_identity_documents_required") is True,
            slots=slots,
            payment=_payment(entry, "total"),
        )


@sensitive_variables()
def prepare(priced: Priced, passengers: Sequence[PassengerDetails], tag: str) -> OrderRequest:
    """`tag` is kept on the order, so that `find` can tell it from every other."""
    if not 0 < len(tag) <= 500:
        raise ValueError("A tag has 1 to 500 characters.")
    seated = _passengers.seat(priced.offer, priced.slots, passengers, passports=priced.needs_passports)
    return OrderRequest(
        {
            "type": "instant",
            "selected_offers": [priced.offer.reference],
            "passengers": seated,
            "payments": [priced.payment],
            "metadata": {TAG_KEY: tag},
        }
    )


@sensitive_variables()
def place(request: OrderRequest) -> Order:
    reply = _send(_ORDERS, request.data)
    if {"order_creation_already_attempted", "duplicate_booking"} & set(_refusals.codes_of(reply)):
        raise _unknown("says that an order like this was tried before", reply)
    return _outcome(reply, _quotes.order_in, OFFER_GONE)


@sensitive_variables()
def find(offer: FlightOffer, tag: str) -> Order | None:
    """None means that Duffel lists no such order yet, which doesn't prove that it never will."""
    try:
        _require_same_mode(offer)
        with _reading():
            tagged = (each for each in _orders_for(offer) if part(each, "metadata").get(TAG_KEY) == tag)
            if (entry := next(tagged, None)) is None:
                return None
            order = _quotes.order_in(entry)
    except OrderRefused as refused:
        raise OutcomeUnknown(f"The order couldn't be looked up. {refused}") from None
    if entry.get("cancelled_at"):
        raise OutcomeUnknown(f"Duffel made the order {order.id}, but it has been cancelled since.")
    return order


def quote_cancellation(order_id: str) -> Quote:
    """An order that was cancelled outside Voyager gives that cancellation, confirmed."""
    with _reading():
        order = _ask("GET", _at(_ORDERS, order_id), _NO_ORDER)["data"]
        if part(order, "cancellation").get("confirmed_at"):
            done = _quotes.cancellation_in(order["cancellation"])
            return replace(done, remarks=(_refusals.ALREADY_CANCELLED, *done.remarks))
        _require_action(order, "cancel", _refusals.NOT_CANCELLABLE)
        return _quotes.cancellation_in(
            _ask("POST", _CANCELLATIONS, _NO_ORDER, {"order_id": order_id})["data"]
        )


def read_cancellation(quote_id: str) -> Quote:
    with _reading():
        return _quotes.cancellation_in(_ask("GET", _at(_CANCELLATIONS, quote_id), QUOTE_GONE)["data"])


def cancel(quote_id: str) -> Quote:
    reply = _send(f"{_at(_CANCELLATIONS, quote_id)}/actions/confirm", None)
    codes = _refusals.codes_of(reply)
    if not any("already" in code for code in codes):
        return _confirmed(reply, _quotes.cancellation_in)
    with suppress(OrderRefused):
        if (quote := read_cancellation(quote_id)).confirmed:
            return quote
    if "already_cancelled" not in codes:
        raise _unknown("says that this was tried before", reply)
    # It was cancelled some other way, so this quote's refund may not be the one that was given.
    remarks = (_refusals.ALREADY_CANCELLED, _quotes.REFUND_UNKNOWN)
    return Quote(id=quote_id, amount=None, expires_at=None, remarks=remarks, confirmed=True)


def quote_change(order_id: str, offer: FlightOffer, days: Sequence[date]) -> Quote:
    """`offer` is the ticket as it stands, and `days` has one day for each of its journeys."""
    _require_same_mode(offer)
    moves = _changes.moves_for(offer, days)
    with _reading():
        order = _ask("GET", _at(_ORDERS, order_id), _NO_ORDER)["data"]
        _require_action(order, "change", _refusals.NOT_CHANGEABLE)
        wanted = {"order_id": order_id, "slices": _changes.slices_to_swap(order, offer, moves)}
        answers = _ask("POST", _CHANGE_REQUESTS, _NO_ORDER, wanted)["data"]["order_change_offers"]
        chosen = _changes.best(listed(answers), order, offer, moves)
        pending = _ask("POST", _CHANGES, QUOTE_GONE, {"selected_order_change_offer": chosen["id"]})["data"]
        ticket = _changes.changed_ticket(chosen | pending, order, offer, moves)
        return replace(_quotes.change_in(pending), offer=ticket)


def read_change(quote_id: str) -> Quote:
    with _reading():
        return _quotes.change_in(_ask("GET", _at(_CHANGES, quote_id), QUOTE_GONE)["data"])


def change(quote: Quote) -> Quote:
    """Pays the amount that was quoted, or nothing at all."""
    with _reading():
        entry = _ask("GET", _at(_CHANGES, quote.id), QUOTE_GONE)["data"]
        fresh = _quotes.change_in(entry)
    if fresh.confirmed:
        return fresh
    if fresh.amount != quote.amount:
        raise OfferGone("The airline has changed the price of this change. Ask again for a new quote.")
    is_due = fresh.amount and fresh.amount.amount > 0
    data = {"payment": _payment(entry, "change_total")} if is_due else {}
    reply = _send(f"{_at(_CHANGES, quote.id)}/actions/confirm", data)
    if any("already" in code and code != "already_cancelled" for code in _refusals.codes_of(reply)):
        raise _unknown("says that this was tried before", reply)
    return _confirmed(reply, _quotes.change_in)


def _require_same_mode(offer: FlightOffer) -> None:
    if offer.receipt.source != _api.NAME or not offer.reference:
        raise OrderRefused("This offer didn't come from Duffel. Search again.")
    _require_token()
    if offer.receipt.synthetic != _api.in_test_mode():
        was, now = ("test", "live") if offer.receipt.synthetic else ("live", "test")
        raise OrderRefused(f"This is a {was} offer, but Voyager now has a {now} token for Duffel.")


def _require_token() -> None:
    if not settings.DUFFEL_API_TOKEN:
        raise OrderRefused("Duffel is no longer set up. Ask whoever runs this Voyager.")


def _require_action(order: Json, action: str, otherwise: str) -> None:
    if order.get("cancelled_at"):
        raise OrderRefused(_refusals.ALREADY_CANCELLED)
    if action not in order["available_actions"]:
        raise OrderRefused(otherwise)


def _payment(entry: Json, total: str) -> Json:
    return {
        "type": "balance",
        "amount": str(entry[f"{total}_amount"]),
        "currency": entry[f"{total}_currency"],
    }


def _at(collection: str, identifier: str) -> str:
    if not re.fullmatch(r"\w{1,100}", identifier, re.ASCII):
        raise OrderRefused("That isn't one of Duffel's ids.")
    return f"{collection}/{identifier}"


def _orders_for(offer: FlightOffer) -> Iterator[Json]:
    """Perhaps others too: the filter and the sort are undocumented, so they may be ignored or refused."""
    params: Json = {"limit": PAGE_SIZE, "offer_id": offer.reference, "sort": "-created_at"}
    for _ in range(MOST_PAGES):
        reply = _request("GET", _ORDERS, params=params)
        if reply.status in (HTTPStatus.BAD_REQUEST, HTTPStatus.UNPROCESSABLE_ENTITY) and "offer_id" in params:
            params = {"limit": PAGE_SIZE}
            continue
        page = _body(reply, _NO_ORDER)
        if not isinstance(page["data"], list):
            raise ValueError("Orders come as a list.")
        yield from page["data"]
        if not (after := page["meta"]["after"]):
            return
        params["after"] = after
    raise OrderRefused("The account has too many orders to look through.")


@contextmanager
def _reading() -> Iterator[None]:
    try:
        yield
    except SourceError as error:
        raise OrderRefused(str(error)) from None
    except inventory.UNREADABLE:
        raise OrderRefused(str(inventory.misshapen(_api.TITLE))) from None


def _request(
    method: str, path: str, *, params: Json | None = None, data: Json | None = None
) -> outbound.Reply:
    _require_token()
    return outbound.request(
        _api.NAME,
        method,
        path,
        params=params,
        headers=_api.headers(),
        json=None if data is None else {"data": data},
        timeout=READ_TIMEOUT_SECONDS,
        metered=False,  # a spent search quota must never stand between a traveller and their booking
    )


def _ask(method: str, path: str, gone: str, data: Json | None = None) -> Any:
    return _body(_request(method, path, data=data), gone)


def _body(reply: outbound.Reply, gone: str) -> Any:
    if reply.status not in (HTTPStatus.OK, HTTPStatus.CREATED):
        raise _refusals.refusal(reply, gone)
    return reply.json()


@sensitive_variables()
def _send(path: str, data: Json | None) -> outbound.Reply:
    _require_token()
    body = None if data is None else {"data": data}
    try:
        return outbound.post_once(
            _api.NAME, path, headers=_api.headers(), json=body, timeout=ORDER_TIMEOUT_SECONDS
        )
    except outbound.NeverSent as error:
        raise OrderRefused(f"{error} Nothing was sent to the airline.") from None
    except SourceError as error:
        raise OutcomeUnknown(f"The request was sent, but no answer came. {error}") from None


def _outcome(reply: outbound.Reply, read: Callable[[Json], T], gone: str) -> T:
    if 400 <= reply.status < 500 and reply.status != HTTPStatus.REQUEST_TIMEOUT:
        raise _refusals.refusal(reply, gone)
    if reply.status not in (HTTPStatus.OK, HTTPStatus.CREATED):
        raise _unknown("didn't say whether it was done", reply)
    try:
        return read(reply.json()["data"])
    except (SourceError, *inventory.UNREADABLE):
        raise _unknown("accepted it, but gave no details that could be read", reply) from None


def _confirmed(reply: outbound.Reply, read: Callable[[Json], Quote]) -> Quote:
    if not (quote := _outcome(reply, read, QUOTE_GONE)).confirmed:
        raise _unknown("accepted it, but hasn't confirmed it", reply)
    return quote


def _unknown(what: str, reply: outbound.Reply) -> OutcomeUnknown:
    return OutcomeUnknown(f"Duffel {what} ({_refusals.summary(reply)}).")
