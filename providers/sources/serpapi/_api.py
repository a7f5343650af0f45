"""SerpApi's calls, and what its refusals mean."""

from dataclasses import dataclass

from django.conf import settings

from providers import outbound
from providers.sources.base import QuotaSpent, SourceError
from providers.sources.inventory import Json, misshapen, part

NAME = "serpapi"
TITLE = "SerpApi"
FALLBACK_CURRENCY = "USD"
TIMEOUT_SECONDS = 30
LOOKUP_TIMEOUT_SECONDS = 60  # for the flights back, which Google is slow to list


class _UnsupportedCurrency(SourceError):
    pass


@dataclass(frozen=True)
class Page:
    body: Json
    currency: str  # of its prices, which don't say
    empty: bool


def search(params: Json, currency: str) -> Page:
    """One search, in dollars if Google doesn't quote in the currency."""
    try:
        body = _get("/search.json", {**params, "currency": currency, "hl": "en"}, metered=True)
    except _UnsupportedCurrency:
        if currency == FALLBACK_CURRENCY:
            raise
        return search(params, FALLBACK_CURRENCY)
    status, error = part(body, "search_metadata").get("status"), body.get("error")
    empty = "returned any results" in str(error)
    if not empty and (error or status == "Error"):
        raise SourceError("SerpApi couldn't get an answer from Google. Try again in a moment.")
    if not empty and status != "Success":
        raise misshapen(TITLE)
    return Page(body, currency, empty)


def describe_account() -> str:
    """The call is free. Its reply holds the key and an email address, so only the count is read."""
    left = _get("/account.json", {}, metered=False).get("total_searches_left")
    if not isinstance(left, int):
        raise misshapen(TITLE)
    return f"The key works, and the account has {left:,} searches left."


def _get(path: str, params: Json, *, metered: bool) -> Json:
    params = {**params, "api_key": settings.SERPAPI_API_KEY}
    timeout = LOOKUP_TIMEOUT_SECONDS if "departure_token" in params else TIMEOUT_SECONDS
    reply = outbound.request(NAME, "GET", path, params=params, timeout=timeout, metered=metered)
    if reply.status != 200:
        raise _refusal(reply.status, reply.text.casefold())
    if not isinstance(body := reply.json(), dict):
        raise misshapen(TITLE)
    return body


def _refusal(status: int, said: str) -> SourceError:
    if status == 429 and "run out of searches" in said:
        return QuotaSpent("The SerpApi account has run out of searches.")
    if status == 400 and "currency" in said:
        return _UnsupportedCurrency("SerpApi doesn't quote prices in that currency.")
    if status == 400 and "past" in said:
        return SourceError("SerpApi can't search a date that has passed.")
    reasons = {
        401: "SerpApi didn't accept the key. Check SERPAPI_API_KEY.",
        403: "The SerpApi account isn't allowed to make this search.",
        429: "SerpApi has had too many searches this hour. Try again later.",
    }
    return SourceError(reasons.get(status, f"SerpApi refused the search (status {status})."))
