"""Duffel's errors about orders, in our own words. Its own can quote a passenger, so none is passed on."""

import re

from providers.orders import OfferGone, OrderRefused
from providers.outbound import Reply
from providers.sources.base import SourceError
from providers.sources.inventory import UNREADABLE, Json, listed, part

OFFER_GONE = "The airline no longer sells this fare. Search again for today's flights."
QUOTE_GONE = "The airline's quote has lapsed. Ask again for a new one."
ALREADY_CANCELLED = "This booking has already been cancelled with the airline."
NOT_CHANGEABLE = "This booking can't be changed through Duffel. Ask the airline."
NOT_CANCELLABLE = "This booking can't be cancelled through Duffel. Ask the airline."

_PRICE_MOVED = "The airline changed the price at the last moment. Ask again to see the new one."
_BY_CODE = {
    "payment_amount_does_not_match_order_amount": _PRICE_MOVED,
    "price_changed": _PRICE_MOVED,
    "insufficient_balance": "The Duffel balance is too low to pay for this. Ask whoever runs this Voyager.",
    "already_cancelled": ALREADY_CANCELLED,
    "order_not_changeable": NOT_CHANGEABLE,
    "order_not_cancellable": NOT_CANCELLABLE,
}
_BY_STATUS = {
    401: "Duffel didn't accept the token. Ask whoever runs this Voyager to check DUFFEL_API_TOKEN.",
    403: "The Duffel token isn't allowed to do this. It needs read and write access.",
    429: "Duffel has had too many requests. Try again in a minute.",
}
_PASSENGER_FIELDS = {
    "title": "title",
    "gender": "gender",
    "given_name": "given name",
    "family_name": "family name",
    "born_on": "date of birth",
    "email": "email address",
    "phone_number": "phone number",
    **dict.fromkeys(
        ("identity_documents", "unique_identifier", "issuing_country_code", "expires_on"), "passport"
    ),
}


def codes_of(reply: Reply) -> list[str]:
    codes = (error.get("code") for error in _errors(reply))
    return [code for code in codes if isinstance(code, str) and re.fullmatch("[a-z_]{1,60}", code)]


def refusal(reply: Reply, gone: str) -> OrderRefused:
    """`gone` is what to say if the thing asked about has lapsed, or isn't there."""
    codes = codes_of(reply)
    if reply.status in (404, 410) or any(
        code.endswith(("_expired", "no_longer_available")) for code in codes
    ):
        return OfferGone(gone)
    fields = (_PASSENGER_FIELDS.get(str(part(error, "source").get("field"))) for error in _errors(reply))
    reasons = (
        _BY_STATUS.get(reply.status),
        *map(_BY_CODE.get, codes),
        *(
            f"The airline didn't accept a passenger's {field}. Check it and try again."
            for field in fields
            if field
        ),
    )
    return OrderRefused(next(filter(None, reasons), f"Duffel refused the request ({summary(reply)})."))


def summary(reply: Reply) -> str:
    """What Duffel's support asks for."""
    request = part(_body(reply), "meta").get("request_id") or reply.headers.get("x-request-id")
    named = [f"request {request}"] if re.fullmatch(r"[\w-]{1,60}", str(request or ""), re.ASCII) else []
    return ", ".join([f"status {reply.status}", *codes_of(reply)[:3], *named])


def _body(reply: Reply) -> Json:
    try:
        return dict(reply.json().items())
    except (SourceError, *UNREADABLE):
        return {}


def _errors(reply: Reply) -> list[Json]:
    return [error for error in listed(_body(reply).get("errors")) if isinstance(error, dict)]
