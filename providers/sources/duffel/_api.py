"""Duffel's calls, and what its refusals mean."""

from datetime import UTC, datetime
from typing import Any

from django.conf import settings

from providers import outbound
from providers.sources import inventory
from providers.sources.base import SourceError
from providers.sources.inventory import Json

NAME = "duffel"
TITLE = "Duffel"
TIMEOUT_SECONDS = 40

_FIELD_NAMES = {
    "departure_date": "a date",
    "check_in_date": "the check-in date",
    "check_out_date": "the check-out date",
    "origin": "an airport",
    "destination": "an airport",
    "passengers": "the travellers",
    "age": "a child's age",
    "guests": "the guests",
    "rooms": "the number of rooms",
}


def in_test_mode() -> bool:
    return str(settings.DUFFEL_API_TOKEN).startswith("duffel_test_")


def headers() -> dict[str, str]:
    return {
        "Authorization": f"Bearer {settings.DUFFEL_API_TOKEN}",
        "Duffel-Version": "v2",
        "Accept": "application/json",
    }


def call(method: str, path: str, *, params: Json | None = None, data: Json | None = None) -> Any:
    """The reply's `data`. Only a search counts against the quota: reading its offers is free."""
    reply = outbound.request(
        NAME,
        method,
        path,
        params=params,
        headers=headers(),
        json=None if data is None else {"data": data},
        timeout=TIMEOUT_SECONDS,
        metered=method == "POST",
    )
    if reply.status not in (200, 201):
        raise SourceError(_refusal(path, reply))
    body = reply.json()
    if not isinstance(body, dict) or body.get("data") is None:
        raise inventory.misshapen(TITLE)
    return body["data"]


def instant(value: object) -> datetime | None:
    try:
        moment = datetime.fromisoformat(str(value))
    except ValueError:
        return None
    return moment if moment.tzinfo else moment.replace(tzinfo=UTC)


def _refusal(path: str, reply: outbound.Reply) -> str:
    if reply.status == 403 and path.startswith("/stays/"):
        return "This Duffel account can't search stays. Ask Duffel to turn Stays on."
    reasons = {
        401: "Duffel didn't accept the token. Check DUFFEL_API_TOKEN.",
        403: "The Duffel token isn't allowed to search. It needs read and write access.",
        429: "Duffel has had too many searches. Try again in a minute.",
    }
    if reply.status in reasons:
        return reasons[reply.status]
    try:
        field = reply.json()["errors"][0]["source"]["field"]
        return f"Duffel didn't accept {_FIELD_NAMES[field]} in the search."
    except (SourceError, *inventory.UNREADABLE):
        return f"Duffel refused the search (status {reply.status})."
