"""Amounts of money: exact, in one currency, and rounded to that currency's own minor unit."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from decimal import ROUND_DOWN, ROUND_HALF_UP, Decimal
from functools import cache, lru_cache

from babel import Locale, numbers

MAX_AMOUNT = Decimal(10) ** 12


@cache
def _minor_unit(currency: str) -> Decimal:
    if not numbers.is_currency(currency):
        raise ValueError(f"{currency[:20]!r} is not a currency code. Use one such as USD, EUR or JPY.")
    return Decimal(1).scaleb(-numbers.get_currency_precision(currency))


@lru_cache(maxsize=4096)
def _formatted(amount: Decimal, currency: str, locale: str) -> str:
    if amount != amount.to_integral_value():
        return numbers.format_currency(amount, currency, locale=locale)
    pattern = Locale.parse(locale).currency_formats["standard"].pattern.replace(".00", "")
    return numbers.format_currency(amount, currency, pattern, locale, currency_digits=False)


@dataclass(frozen=True)
class Money:
    amount: Decimal
    currency: str

    def __post_init__(self) -> None:
        if not self.amount.is_finite() or self.amount.copy_abs() >= MAX_AMOUNT * 10**9:
            raise ValueError("The amount is not a usable number.")
        amount = self.amount.quantize(_minor_unit(self.currency), ROUND_HALF_UP)
        object.__setattr__(self, "amount", amount or abs(amount))  # never "-0"

    @classmethod
    def of(cls, amount: int | str | Decimal, currency: str) -> "Money":
        return cls(Decimal(amount), currency)

    @classmethod
    def sum(cls, parts: Iterable["Money"], currency: str) -> "Money":
        nothing = cls.of(0, currency)
        return cls(sum(map(nothing._amount_of, parts), nothing.amount), currency)

    def __add__(self, other: "Money") -> "Money":
        return Money(self.amount + self._amount_of(other), self.currency)

    def __sub__(self, other: "Money") -> "Money":
        return Money(self.amount - self._amount_of(other), self.currency)

    def __mul__(self, factor: int | Decimal) -> "Money":
        return Money(self.amount * factor, self.currency)

    def __truediv__(self, divisor: int) -> "Money":
        """A rounded average, for showing. Shares that must add up come from `split`."""
        return Money(self.amount / divisor, self.currency)

    def __abs__(self) -> "Money":
        return Money(abs(self.amount), self.currency)

    def __lt__(self, other: "Money") -> bool:
        return self.amount < self._amount_of(other)

    def __le__(self, other: "Money") -> bool:
        return self.amount <= self._amount_of(other)

    def __str__(self) -> str:
        return self.format()

    @property
    def minor_units(self) -> int:
        return int(self.amount / _minor_unit(self.currency))

    def split(self, ways: int) -> tuple["Money", ...]:
        """Near-equal shares that add up exactly, larger ones first."""
        share, extra = divmod(self.minor_units, ways)
        unit = _minor_unit(self.currency)
        return tuple(Money((share + (index < extra)) * unit, self.currency) for index in range(ways))

    def rounded(self, digits: int = 2, *, down: bool = False) -> "Money":
        """To so many significant digits, for figures that are only rough."""
        step = Decimal(1).scaleb(max(0, self.amount.adjusted() + 1 - digits))
        return Money(self.amount.quantize(step, ROUND_DOWN if down else ROUND_HALF_UP), self.currency)

    def format(self, locale: str = "en_US") -> str:
        """As a person writes it: "$4,000", but "$12.50"."""
        return _formatted(self.amount, self.currency, locale)

    def _amount_of(self, other: "Money") -> Decimal:
        if other.currency != self.currency:
            raise ValueError(f"Convert {other.currency} before combining it with {self.currency}.")
        return other.amount


_AMOUNT_FORMS = [
    re.compile(r"(?P<whole>\d+)(?:[.,](?P<fraction>\d{1,2}))?"),
    re.compile(r"(?P<whole>[1-9]\d{0,2}(?:,\d{2,3})*,\d{3})(?:\.(?P<fraction>\d{1,3}))?"),
    re.compile(r"(?P<whole>[1-9]\d{0,2}(?:\.\d{3})+)(?:,(?P<fraction>\d{1,3}))?"),
]
_THREE_DECIMALS = re.compile(r"(?P<whole>\d+)\.(?P<fraction>\d{3})")


def parse_amount(text: str, currency: str) -> Money:
    """Read an amount typed in any common style: 1,150.32, 1.150,32, 1 150,32 or 12,50."""
    digits = re.sub(r"[\s'’]", "", text) if len(text) <= 40 else ""
    # "1.234" is a thousand and more, except in the currencies that have three decimals.
    forms = [_THREE_DECIMALS, *_AMOUNT_FORMS] if _minor_unit(currency) == Decimal("0.001") else _AMOUNT_FORMS
    for form in forms:
        if match := form.fullmatch(digits):
            amount = Decimal(f"{re.sub('[.,]', '', match['whole'])}.{match['fraction'] or 0}")
            # After rounding, which can carry it over.
            if (money := Money(min(amount, MAX_AMOUNT), currency)).amount >= MAX_AMOUNT:
                raise ValueError("That amount is too large. It must be under a trillion.")
            return money
    raise ValueError(f"“{text[:40]}” is not an amount. Write a number, such as 1,150.32.")
