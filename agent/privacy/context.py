"""What the words around a number say that it is. Each look is at a bounded stretch."""

import re

REACH = 80

_BOOKING = (
    r"(?:booking|confirmation|(?<!for )reference|ref|reservation|(?:e-?)?ticket|itinerary|order|locator|pnr"
    r"|conf|trip(?= id| number)|voucher|buchung|réservation|reserva|prenotazione)"
)
_NUMBER = r"(?:number|nummer|num|no|nr|n[°º]|code|id|ref|reference|#)"
_IS = r"(?: (?:for|with|at|from)(?: [^\W\d]+){1,4}(?= is|:))?(?: (?:is|was|are))?[\s:#=.*\"'(-]{0,12}"
_CALLED = re.compile(
    rf"\b{_BOOKING}(?:(?P<number>s?[ ._]{{0,2}}{_NUMBER})?{_IS}"
    rf"|(?: {_NUMBER})?s{_IS}(?:[\d-]{{6,20}}(?:, | and |, and )){{0,4}})"
    r"(?:\d{3} )?\Z",  # an airline's prefix
    re.IGNORECASE,
)
_CALLED_AFTER = re.compile(rf" (?:is|was) (?:my|our|the) (?:\w{{1,20}} )?{_BOOKING}\b", re.IGNORECASE)
_PAYING = re.compile(r"\b(?:card|pay|charge|visa|amex|mastercard)\b[^\n]*\Z", re.IGNORECASE)
_CURRENCY = r"(?:[$€£¥₹₩₫฿]|\b(?:USD|EUR|GBP|JPY|IDR|VND|KRW|INR|COP|CLP|HUF|Rp)\b)"
_MONEY_BEFORE = re.compile(rf"(?:{_CURRENCY}|\bbudget(?: of| is|:)?) ?\Z", re.IGNORECASE)
_MONEY_AFTER = re.compile(rf" ?(?:{_CURRENCY}|dollars|euros|rupiah|dong)(?! ?\d)", re.IGNORECASE)


def before(pattern: re.Pattern[str], text: str, position: int) -> re.Match[str] | None:
    return pattern.search(text, max(0, position - REACH), position)


def is_reference(text: str, start: int, end: int) -> bool:
    """In "pay for the booking: 4111…", it isn't the booking that has the number."""
    if called := before(_CALLED, text, start):
        return bool(called["number"]) or not before(_PAYING, text, start)
    return bool(_CALLED_AFTER.match(text, end))


def is_price(text: str, start: int, end: int) -> bool:
    return bool(before(_MONEY_BEFORE, text, start) or _MONEY_AFTER.match(text, end))
