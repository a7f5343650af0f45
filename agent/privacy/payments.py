"""Card numbers, with what is said beside them, and IBANs."""

import re
from collections.abc import Iterator

from agent.privacy import context
from agent.privacy.spans import Kind, Span

# Looked for at the start of every group of digits, since a card may follow another number.
_CARD = re.compile(
    r"(?<![\w/=])(?<!\d[.,])(?=(2[2-7]\d\d|[3-6]\d{3})"
    r"(\d{9,15}|[ .-]{1,3}\d{6}[ .-]{1,3}\d{4,5}|(?:[\s.-]{1,3}\d{4}){2}[\s.-]{1,3}\d{1,4})(?!\w)"
    r"([ -]\d{3}\b)?)"
)
# Called a card, it goes even if it is mistyped or oddly grouped.
_CALLED_A_CARD = re.compile(
    r"\b(?:card|cc|visa|amex|mastercard)(?: ?(?:number|num|no|nr))?(?: is)?[\s:#=.]{0,4}"
    r"(?!\d{4}-\d\d-)(\d(?:[ -]?\d){12,18})(?![\d/])",
    re.IGNORECASE,
)
_MONTH = r"(?:(?:0?[1-9]|1[0-2]) ?[/.-] ?(?:20)?\d\d|(?:0[1-9]|1[0-2])\d\d)(?![/.-]?\d)"
_SAID = r"(?: (?:date|number|code))?(?: (?:is|on|in))?[\s:#=.]{0,4}"
_BESIDE = re.compile(
    rf"\b(?:exp(?:iry|ires|iring|iration)?|valid (?:thru|through|until|to)){_SAID}"
    rf"({_MONTH}|[a-z]{{3,9}} 20\d\d\b)"
    rf"|\b(?:(?:security|verification) code|cid|on the back){_SAID}(\d{{3,4}})\b",
    re.IGNORECASE,
)
_UNLABELLED = re.compile(
    r"[\s,;|]{1,3}((?:0[1-9]|1[0-2])/(?:20)?\d\d(?![/\d])(?:[\s,;|]{1,3}\d{3,4}\b)?|\d{3}(?=[.,]?(?:\n|\Z)))"
)
_CVV = re.compile(rf"\b(?:cv[vc]2?|ccv){_SAID}(\d{{3,4}})\b", re.IGNORECASE)

_IBAN_START = re.compile(r"(?<![A-Za-z0-9])(?=([A-Za-z]{2}) ?\d\d)")
_IBAN_LENGTHS = """
    AD24 AE23 AL28 AT20 AZ28 BA20 BE16 BG22 BH22 BI27 BR29 BY28 CH21 CR22 CY28 CZ24 DE22 DJ27 DK18 DO28 EE20
    EG29 ES24 FI18 FK18 FO18 FR27 GB22 GE22 GI23 GL18 GR27 GT28 HN28 HR21 HU28 IE22 IL23 IQ23 IS26 IT27 JO30
    KW30 KZ20 LB28 LC32 LI21 LT20 LU20 LV21 LY25 MC27 MD24 ME22 MK19 MN20 MR27 MT31 MU30 NI28 NL18 NO15 OM23
    PK24 PL28 PS29 PT25 QA29 RO24 RS22 RU33 SA24 SC31 SD18 SE24 SI19 SK24 SM27 SO23 ST25 SV28 TL23 TN24 TR26
    UA29 VA22 VG24 XK20 YE30
"""
_IBANS = {
    each[:2]: re.compile(rf"(?:[ -]?[A-Za-z0-9]){{{each[2:]}}}(?![A-Za-z0-9])")
    for each in _IBAN_LENGTHS.split()
}
_FEWEST_IBAN_DIGITS = 10  # or a flight number and the words after it would pass, one time in 97


def cards(text: str) -> Iterator[Span]:
    numbers = [*_checked_cards(text), *(match.span(1) for match in _CALLED_A_CARD.finditer(text))]
    for start, end in numbers:
        yield Span(start, end, Kind.CARD)
        if unlabelled := _UNLABELLED.match(text, end):
            yield Span(start, unlabelled.end(), Kind.CARD)
        for match in _BESIDE.finditer(text, max(0, start - context.REACH), end + 2 * context.REACH):
            yield Span(*match.span(match.lastindex or 0), Kind.CARD)
    for match in _CVV.finditer(text):
        yield Span(*match.span(1), Kind.CARD)


def _checked_cards(text: str) -> Iterator[tuple[int, int]]:
    for match in _CARD.finditer(text):
        start = match.start()
        for end in (match.end(2), match.end(3)):
            if end > 0 and _passes_luhn(text[start:end]) and not context.is_reference(text, start, end):
                yield start, end
                break


def _passes_luhn(number: str) -> bool:
    digits = [int(digit) for digit in reversed(number) if digit.isdecimal()]
    return (sum(digits[::2]) + sum(sum(divmod(2 * digit, 10)) for digit in digits[1::2])) % 10 == 0


def ibans(text: str) -> Iterator[Span]:
    for start in _IBAN_START.finditer(text):
        pattern = _IBANS.get(start[1].upper())
        if pattern and (match := pattern.match(text, start.start())):
            code = re.sub("[ -]", "", match[0])
            as_number = int("".join(str(int(character, 36)) for character in code[4:] + code[:4]))
            if as_number % 97 == 1 and sum(map(str.isdigit, code)) >= _FEWEST_IBAN_DIGITS:
                yield Span(*match.span(), Kind.IBAN)
