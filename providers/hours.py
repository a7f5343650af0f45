"""Opening hours as people write them, made safe for the parser."""

import re
from functools import lru_cache

import opening_hours

_DAY = "Mo|Tu|We|Th|Fr|Sa|Su|PH"
_SPACED_DAYS = re.compile(rf"\b({_DAY}), +(?=(?:{_DAY})\b)")


def tidied(text: str) -> str:
    """The parser takes "Sa, Su 10:00-16:00" for two rules, the first of them for all of Saturday."""
    return _SPACED_DAYS.sub(r"\1,", text.strip())


@lru_cache(maxsize=300)
def parser_knows_holidays(country: str) -> bool:
    try:
        opening_hours.OpeningHours("PH", country=country)
    except opening_hours.UnknownCountryError:  # type: ignore[attr-defined]
        return False
    return True
