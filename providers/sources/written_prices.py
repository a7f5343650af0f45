"""What one adult pays, from a price as guides and maps write it. Anything doubtful is unknown."""

import re

from babel import numbers

from providers.money import Money, parse_amount

_MAX_TEXT = 300
# What a sign means where that currency is the country's own, and failing that, anywhere.
_LOCAL_SIGNS = {
    "$": "USD CAD AUD NZD SGD HKD TWD FJD BSD BZD BMD KYD NAD",
    "£": "GBP EGP GIP",
    "¥": "JPY CNY",
    "kr": "DKK NOK SEK ISK",
    "rs": "INR LKR NPR PKR MUR",
    "fr": "CHF",
    "r": "ZAR",
    "dh": "MAD AED",
    "dirham": "MAD AED",
    "lei": "RON MDL",
    "pesos": "MXN ARS CLP COP PHP UYU",
    "元": "CNY TWD",
}
_SIGNS = {
    sign: group.split()[0]
    for group in (
        *("EUR € euro euros", "GBP £", "USD $ us$", "JPY yen 円", "CNY yuan rmb", "INR ₹", "KRW ₩ won"),
        *("THB ฿ baht", "VND ₫ dong", "PHP ₱", "ILS ₪", "TRY ₺ tl", "RUB ₽ руб", "UAH ₴ грн", "PLN zł"),
        *("CZK kč", "HUF ft", "MYR rm", "IDR rp", "BRL r$", "TWD nt$", "HKD hk$", "SGD s$", "MXN m$ mx$"),
        *("AUD a$ au$", "CAD c$ ca$", "NZD nz$", "ARS ar$", "EGP le", "GEL ₾ lari", "PEN soles"),
    )
    for sign in group.split()[1:]
}
_PESO_COUNTRIES = frozenset({"MX", "AR", "CL", "CO", "UY", "DO", "CU", "BR"})  # where "$" may be either
_NUMBER = r"\d+(?:[.,]\d+| \d{3}\b)*"
_SIGN = "|".join(map(re.escape, sorted({*_SIGNS, *_LOCAL_SIGNS}, key=len, reverse=True))) + "|(?-i:[A-Z]{3})"
_AMOUNT = re.compile(
    rf"(?<!\w)(?:(?P<before>{_SIGN})\.? ?)?(?P<low>{_NUMBER})"
    rf"(?: ?[-–—] ?(?:{_SIGN})?(?P<high>{_NUMBER}))?(?: ?(?P<after>{_SIGN})(?!\w))?",
    re.IGNORECASE,
)
_PLAIN = (
    "around|about|approx|approximately|ca?|admission|entry|entrance|fee|tickets?|per|person|pp|for|an?|is"
)
_ADULT = "adults?|general|regular|standard|full|price|foreigners?"
_MEAL = "mains?|courses?|dishes|entrees|meals?|set|good|lunch|dinner|menu|most|average"
_REDUCED = re.compile(
    r"child|kid|student|senior|concession|reduced|discount|youth|under|over|famil|group|member|resident"
    r"|local|citizen|pensioner|\bages?\b|\byears?\b|\bpass\b|\bcard\b",
    re.IGNORECASE,
)
_FREE = re.compile(
    r"(?:(?:admission|entry|entrance)(?: is|:)? )?(?:free|no charge)"
    r"(?: (?:admission|entry|entrance|of charge|to enter|for all))?[.!]?",
    re.IGNORECASE,
)
_EXTRA = re.compile(r"donation|\btours?\b|parking|audio|(?:special|temporary) exhibit", re.IGNORECASE)


def read_price(text: str, country: str, *, meal: bool = False) -> Money | None:
    """A meal's price may be a range, of which this is the middle."""
    if len(text) > _MAX_TEXT:
        return None
    text = re.sub(r"(?i)/ ?(?=adult|person|child)", " per ", text)
    text = re.sub(r"(?i) ?depending on [a-z ]+$", "", text)
    parts = [part.strip() for part in re.split(r"[;()/]|,(?!\d)|(?<=\w{3})\. ", text) if part.strip()]
    if not parts:
        return None
    first, *rest = parts
    if _FREE.fullmatch(first):
        free = not meal and all(_EXTRA.search(part) for part in rest)
        return Money.of(0, own) if free and (own := _own_currency(country)) else None
    adults = [
        part for part in parts if re.search(r"(?i)\b(adults?|foreigners?)\b", part) and _AMOUNT.search(part)
    ]
    if adults:
        # A first part that names something else may be what the adult's price is for.
        about_entry = adults[0] == first or _REDUCED.search(first) or "foreigner" in adults[0].lower()
        others = [part for part in rest if part not in adults and re.search(r"(?i)foreign|tourist", part)]
        return _amount(adults[0], country, meal) if len(adults) == 1 and about_entry and not others else None
    if all(_REDUCED.search(part) or _EXTRA.search(part) or "free" in part.lower() for part in rest):
        # In "€5 (students)", the second part says whose price the first is.
        labelled = rest and not re.search(rf"(?i)free|{_EXTRA.pattern}|\d", rest[0])
        return None if labelled else _amount(first, country, meal)
    return None


def _amount(part: str, country: str, meal: bool) -> Money | None:
    match = _AMOUNT.search(part)
    if match is None or (match["high"] and not meal):
        return None
    allowed = f"{_PLAIN}|{_ADULT}|{_MEAL}" if meal else f"{_PLAIN}|{_ADULT}"
    said = f"{part[: match.start()]} {part[match.end() :]}"
    if re.sub(rf"(?i)\b(?:{allowed})\b|[\s.:~]", "", said):
        return None
    currency = _currency(match["before"] or match["after"] or "", country)
    if currency is None:
        return None
    try:
        low, high = (parse_amount(match[end] or match["low"], currency) for end in ("low", "high"))
    except ValueError:
        return None
    return (low + high) / 2 if low <= high else None


def _currency(written: str, country: str) -> str | None:
    sign, own = written.lower(), _own_currency(country)
    if not sign or own in _LOCAL_SIGNS.get(sign, "").split():
        return own
    if sign == "$" and country in _PESO_COUNTRIES:
        return None
    return _SIGNS.get(sign) or (written if written in (own, "USD", "EUR", "GBP") else None)


def _own_currency(country: str) -> str | None:
    return next(iter(numbers.get_territory_currencies(country)[-1:]), None)
