"""Finding amounts of money in text, however they are written."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal

from providers.money import parse_amount
from providers.rates import CURRENCIES

_DOLLARS = "USD CAD AUD NZD SGD HKD MXN TWD ARS CLP COP BRL"
_NAMES = {
    "$|dollar|dollars|bucks|dólares|dollari": _DOLLARS,
    "us$|us dollars|u.s. dollars": "USD",
    "c$|ca$|canadian dollars": "CAD",
    "a$|au$|australian dollars": "AUD",
    "nz$": "NZD",
    "hk$": "HKD",
    "s$": "SGD",
    "mx$": "MXN",
    "nt$": "TWD",
    "r$|reais": "BRL",
    "€|euro|euros|eur|евро|ユーロ": "EUR",
    "usd|ドル|美元": "USD",
    "£|pounds|quid|gbp": "GBP",
    "¥|￥": "JPY CNY",
    "jp¥|yen|円": "JPY",
    "cn¥|yuan|rmb|元": "CNY",
    "₹|rupees|rs|rs.": "INR LKR NPR PKR",
    "₩|korean won|원": "KRW",
    "francs|swiss francs|franken": "CHF",
    "pesos": "MXN PHP ARS CLP COP",
    "kr|kr.|kronor|kroner|krónur": "SEK NOK DKK ISK",
    "฿|baht": "THB",
    "zł|zloty|złoty": "PLN",
    "kč|koruna": "CZK",
    "forint|forints": "HUF",
    "₺|lira": "TRY",
    "₫|dong": "VND",
    "₪|shekels": "ILS",
    "₱": "PHP",
    "rp|rupiah": "IDR",
    "dirhams": "AED MAD",
    "rand": "ZAR",
}
_THREE_DECIMALS = ("BHD", "JOD", "KWD", "OMR", "TND")
_UNITS = {name: frozenset(codes.split()) for names, codes in _NAMES.items() for name in names.split("|")}
_UNITS |= {code.lower(): frozenset([code]) for code in (*CURRENCIES, *_THREE_DECIMALS)}


def _either(names: list[str]) -> str:
    return "|".join(map(re.escape, sorted(names, key=len, reverse=True)))


_SPELLED = [name for names in _NAMES for name in names.split("|")]
_SIGNS = [name for name in _SPELLED if not name.isalpha() and " " not in name]
_BEFORE = re.compile(
    rf"(?<![A-Za-z])((?i:{_either([*_SIGNS, 'rs', 'rp', 'kr', 'eur', 'usd'])})|[A-Z]{{3}}) ?$"
)
_AFTER = re.compile(rf" ?(?:de )?((?i:{_either(_SPELLED)})|[A-Z]{{3}})(?![A-Za-z'\d])")
_SCALES = {"k": 3, "grand": 3, "thousand": 3, "m": 6, "million": 6, "lakh": 5, "lakhs": 5, "万": 4, "만": 4}
_DIGITS = r"\d{1,3}(?: \d{3}(?![\d:])){1,3}(?:[.,]\d\d?(?!\d))?|\d+(?:[.,']\d+){0,5}"
_SCALE = r"(?:[kKmM]| ?(?:grand|thousand|million|lakhs?))(?![A-Za-z])|[万만]"
_FIGURE = re.compile(
    rf"(?=\d)(?<![\d:])(?P<low>{_DIGITS})(?P<low_scale>{_SCALE})?"
    rf"(?:(?P<joint> ?[-–—] ?| to | and | à | a | bis )(?P<high>{_DIGITS})(?P<high_scale>{_SCALE})?)?"
)
_DATE_OR_TIME = re.compile(r"\d(?:\d{3}-\d\d-\d\d(?:T[\d:.+Z-]+)?|\d?:\d\d)")
_ROUTE = re.compile(r"\b[A-Z]{3}(?: ?[-–→] ?| to )[A-Z]{3}\b")  # MAD is also Madrid's airport
_MONTH = r"(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]{0,6}\b"
_COUNTED = re.compile(
    rf"[ -]?(?:%|{_MONTH}|(?:nights?|days?|weeks?|people|adults?|kids?|children|stars?|stops?|hours?|h"
    r"|min\w*|km|kg|miles?|years?|rooms?|items?|of us)\b)"
)
_LUGGAGE = re.compile(r"\b(?:weigh\w*|kg|kilos?|lbs?|bags?|luggage|baggage|carrier|suitcases?)\b", re.I)

_ONES = "one two three four five six seven eight nine"
_TEENS = "ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen"
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_WORDS = dict(zip(f"{_ONES} {_TEENS} {_TENS}".split(), (*range(1, 20), *range(20, 100, 10)), strict=True))
_WORD = f"(?:{_either([*_WORDS, 'hundred', 'thousand', 'grand'])})"
_IN_WORDS = re.compile(
    rf"\b(?:a (?=hundred|thousand|grand)|{_either([*_WORDS])})"
    rf"(?:(?:[ -]|(?<=d) and )?{_WORD}){{0,7}}\b",
    re.I,
)


@dataclass(frozen=True)
class Amount:
    value: Decimal
    currencies: frozenset[str]  # all that its sign could mean; none for a bare number
    written: str = ""  # for an end of a range, the whole range
    before: str = ""
    after: str = ""
    in_range: bool = False


def in_digits(text: str) -> str:
    """ "Two hundred and fifty" as "250"."""

    def digits(match: re.Match[str]) -> str:
        total = 0
        for word in re.findall(_WORD, match[0].lower()):
            if word == "hundred":
                total += (total % 1000 or 1) * 100 - total % 1000
            else:
                total = total + _WORDS[word] if word in _WORDS else (total or 1) * 1000
        return str(total) if total else match[0]

    return _IN_WORDS.sub(digits, text)


def amounts_in(text: str, *, bare: bool = False) -> Iterator[Amount]:
    """With `bare`, also numbers that have no currency and count nothing else."""
    text = _DATE_OR_TIME.sub("#", text.replace("\xa0", " ").replace("\u202f", " ").replace("’", "'"))
    text = _ROUTE.sub("#", text)
    position = taken = 0
    while figure := _FIGURE.search(text, position):
        sign = _BEFORE.search(text, max(taken, figure.start() - 5), figure.start())
        leading = _currencies(sign)
        ends = _ends(figure, led=bool(leading))
        position = (
            figure.end("low_scale" if figure["low_scale"] else "low") if len(ends) == 1 else figure.end()
        )
        unit = _AFTER.match(text, position)
        trailing = _currencies(unit)
        if leading and not leading & trailing:
            trailing = frozenset()
        start = sign.start() if sign and leading else figure.start()
        end = unit.end() if unit and trailing else position
        currencies = leading & trailing or leading or trailing
        if not currencies and not bare:
            continue
        if (not currencies or text[start : start + 3].isalpha()) and _COUNTED.match(text, end):
            continue  # "7 nights", or "to MAD 9 May"
        before, written, after = text[max(0, start - 80) : start], text[start:end], text[end : end + 40]
        is_in_word = not leading and before[-1:].isascii() and before[-1:].isalpha()
        if is_in_word or (written.endswith("pounds") and _LUGGAGE.search(before[-40:] + after)):
            continue
        if re.match(r"[ -](?:coins?|notes?|bills?|banknotes?)\b", after):
            continue
        taken = end
        for digits, scale in ends:
            if (value := _value(digits, scale, currencies)) is not None:
                yield Amount(value, currencies, written, before, after, len(ends) > 1)


def _currencies(unit: re.Match[str] | None) -> frozenset[str]:
    return _UNITS.get(unit[1].lower(), frozenset()) if unit else frozenset()


def _ends(figure: re.Match[str], *, led: bool) -> list[tuple[str, str | None]]:
    """One figure, or the two of a range. In "$90 - 3 nights" and "day 2 - 90 €" the other isn't money."""
    low, high = (figure["low"], figure["low_scale"]), (figure["high"], figure["high_scale"])
    if not figure["high"] or _COUNTED.match(figure.string, figure.end()):
        return [low]
    if (
        figure["joint"] == " and "
        and "between" not in figure.string[max(0, figure.start() - 16) : figure.start()]
    ):
        return [low]
    top = _value(*high, frozenset())
    for first in ((low[0], low[1] or high[1]), low):  # "3-4k", or else "800-1.2k"
        bottom = _value(*first, frozenset())
        if bottom and top and bottom < top <= bottom * (20 if led else 5):
            return [first, high]
    return [low]


def _value(digits: str, scale: str | None, currencies: frozenset[str]) -> Decimal | None:
    has_mills = not currencies.isdisjoint(_THREE_DECIMALS)
    try:
        value = parse_amount(digits, "KWD" if has_mills else "USD").amount
    except ValueError:
        return None
    return value * 10 ** _SCALES[scale.strip().lower()] if scale else value
