"""Exchange rates, each with its date and source."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date
from decimal import Decimal

from providers.money import Money


@dataclass(frozen=True)
class Rate:
    currency: str
    per_euro: Decimal
    as_of: date
    source: str


def _table(text: str, as_of: date, source: str) -> dict[str, Rate]:
    pairs = (entry.split(":") for entry in text.split())
    return {currency: Rate(currency, Decimal(rate), as_of, source) for currency, rate in pairs}


_BUNDLED = _table(
    """EUR:1 AUD:1.6532 BRL:6.5611 CAD:1.5711 CHF:0.9186 CNY:7.2905 CZK:24.455 DKK:7.4746 GBP:0.83673
    HKD:8.5772 HUF:372.28 IDR:19932.94 ILS:3.6643 INR:101.6395 ISK:137.2 JPY:174.01 KRW:1475.51 MXN:21.0528
    MYR:4.5101 NOK:10.7285 NZD:2.0079 PHP:69.851 PLN:4.4588 RON:5.3483 SEK:11.2375 SGD:1.4124 THB:37.242
    TRY:55.3405 USD:1.0939 ZAR:19.1513""",
    date(2026, 11, 23),
    "European Central Bank",
) | _table(
    # The ECB publishes none of these. The first five follow from their pegs to the dollar.
    """AED:4.017 JOD:0.7756 QAR:3.982 SAR:4.102 OMR:0.4206 ARS:1700 CLP:1040 COP:4200 CRC:550 EGP:55 KES:142
    LKR:340 MAD:10.5 PEN:3.8 TWD:34.5 VND:28800""",
    date(2026, 11, 23),
    "model-written approximation",
)
CURRENCIES = tuple(sorted(_BUNDLED))


@dataclass(frozen=True)
class Rates:
    """The rates that one trip has used, so that its total stays put. Others come from the bundled table."""

    kept: tuple[Rate, ...] = ()

    def rate(self, currency: str) -> Rate | None:
        return next((rate for rate in self.kept if rate.currency == currency), _BUNDLED.get(currency))

    def convert(self, money: Money, currency: str) -> Money | None:
        if money.currency == currency:
            return money
        if not money.amount:
            return Money(money.amount, currency)
        old, new = self.rate(money.currency), self.rate(currency)
        return Money(money.amount / old.per_euro * new.per_euro, currency) if old and new else None

    def keeping(self, currencies: Iterable[str]) -> "Rates":
        """Just the rates of these currencies, fixed as they are now."""
        return Rates(tuple(filter(None, map(self.rate, sorted(set(currencies))))))
