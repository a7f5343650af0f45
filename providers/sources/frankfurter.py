"""Exchange rates from Frankfurter, which needs no key."""

from collections.abc import Sequence
from datetime import date
from decimal import Decimal
from typing import Any

from babel import numbers

from providers import outbound
from providers.facts import Fact, RateTable, Remark
from providers.queries import RatesQuery
from providers.rates import Rate
from providers.sources.base import SourceError

CREDIT = "Frankfurter"
_SMALLEST, _LARGEST = Decimal("1e-6"), Decimal("1e9")  # beyond any currency, and safe to divide by


class Frankfurter:
    name = "frankfurter"
    synthetic = False

    def search(self, query: RatesQuery) -> Sequence[Fact]:
        rates, skipped = _latest()
        if not rates:
            return ()
        remarks = [Remark(text=f"Exchange rates that couldn't be read: {skipped}.")] if skipped else []
        euro = Rate("EUR", Decimal(1), max(rate.as_of for rate in rates), CREDIT)
        table = {rate.currency: rate for rate in (*rates, euro)}
        return [RateTable(rates=tuple(table[currency] for currency in sorted(table))), *remarks]

    def probe(self) -> str:
        rates, _ = _latest()
        if not rates:
            raise SourceError("Frankfurter answered with no rates.")
        return f"{len(rates)} exchange rates, the newest from {max(rate.as_of for rate in rates)}"


def _latest() -> tuple[list[Rate], int]:
    """The rates, and how many more were unreadable. Version 2, as the first has only the ECB's currencies."""
    reply = outbound.request("frankfurter", "GET", "/v2/rates", params={"base": "EUR"})
    if reply.status == 429:
        raise SourceError("Frankfurter is getting too many requests. Try again later.")
    if reply.status != 200:
        raise SourceError(f"Frankfurter refused the request (status {reply.status}).")
    rows = reply.json()
    rates = list(filter(None, map(_rate, rows))) if isinstance(rows, list) else []
    if not rates and rows != []:
        raise SourceError("Frankfurter's answer couldn't be read.")
    return rates, len(rows) - len(rates)


def _rate(row: Any) -> Rate | None:
    try:
        rate = Rate(row["quote"], Decimal(str(row["rate"])), date.fromisoformat(row["date"]), CREDIT)
        sound = row["base"] == "EUR" and _SMALLEST <= rate.per_euro <= _LARGEST
    except (KeyError, TypeError, ValueError, ArithmeticError):
        return None
    return rate if sound and numbers.is_currency(rate.currency) else None
