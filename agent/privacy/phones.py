"""Phone numbers: with a country code, called one, or in a shape that little else has."""

import re
from collections.abc import Iterator

import phonenumbers

from agent.privacy import context
from agent.privacy.spans import Kind, Span

_START = r"(?<![\w/=#+])(?<!\d[.,:-])(?<![A-Za-z]-)"
# A group of digits that doesn't begin a date, a time or a price.
_GROUP = r"(?!\d{4}-\d\d-\d\d(?!-?\d)|\d\d?/\d\d?/\d)\d{1,15}+(?!\w|:\d\d|,\d{3}\b)"
_GROUPS = rf"{_GROUP}(?:[ ()./-]{{1,3}}{_GROUP}){{0,7}}"
_INTERNATIONAL = re.compile(rf"(?<![\w+])\(?\+ ?{_GROUPS}|{_START}(?=00 ?[1-9]){_GROUPS}")
_NATIONAL = re.compile(rf"{_START}\(?(?=0[1-9]){_GROUPS}")
_NORTH_AMERICAN = re.compile(
    rf"{_START}(?:1[ .-]?)?(?:\([2-9]\d\d\)[ -]?|[2-9]\d\d[ .-]?)[2-9]\d\d[ .-]?\d{{4}}(?!\w|[.,-]\d)"
)
_CALLED = re.compile(
    r"\b(?:(?:tele|cell)?phone|tel|telefon|teléfono|téléphone|mobile|mob|cell|fax|whatsapp|call|ring|text|sms"
    r"|(?:reach|contact)(?: (?:me|us|him|her|them))?|(?:my|his|her|our|their) number)"
    rf"(?: (?:me|us|him|her|them|number|no|is|on|at|back)){{0,4}}[\s:#=.]{{0,4}}(\(?{_GROUPS})",
    re.IGNORECASE,
)
_DATE = re.compile(
    r"(?<![\d.-])(?:[0-3]?\d([ ./-])[0-3]?\d\1(?:(?:19|20)\d\d(?!\d)|\d\d(?:$|(?!\1)\D))"
    r"|[0-3]\d([./])[0-3]\d\.? ?- ?[0-3]\d\2[0-3]\d)"
)
_CLOCK = r"[0-2]\d[0-5][05]"
_TIMES = re.compile(rf"(?:{_CLOCK} ?- ?|\d{{4}} {_CLOCK} ){_CLOCK}\b")
_ROUND_FIGURES = re.compile(r"\d\d0 \d\d0 \d\d\d0")


def find(text: str) -> Iterator[Span]:
    for match in _INTERNATIONAL.finditer(text):
        if length := _international_length(match[0]):
            start, end = match.start(), match.start() + length
            if "+" in match[0] or not context.is_reference(text, start, end):
                yield Span(start, end, Kind.PHONE)
    for match in _CALLED.finditer(text):
        if length := _length_with(match[1], range(7, 13)):
            yield Span(match.start(1), match.start(1) + length, Kind.PHONE)
    for start, end in _by_shape(text):
        if not context.is_reference(text, start, end) and not context.is_price(text, start, end):
            yield Span(start, end, Kind.PHONE)


def _by_shape(text: str) -> Iterator[tuple[int, int]]:
    for match in _NORTH_AMERICAN.finditer(text):
        if not _ROUND_FIGURES.fullmatch(match[0]):
            yield match.span()
    for match in _NATIONAL.finditer(text):
        if length := _length_with(match[0], range(10, 13)):
            yield match.start(), match.start() + length


def _beginnings(run: str, digits: range) -> list[str]:
    """Each beginning of whole groups that has so many digits. A number is often followed by another."""
    beginnings = (run[: group.end()] for group in re.finditer(r"\d+", run))
    return [each for each in beginnings if sum(map(str.isdecimal, each)) in digits]


def _length_with(run: str, digits: range) -> int:
    if _DATE.match(run.lstrip("(")) or _TIMES.match(run.lstrip("(")):
        return 0
    beginnings = _beginnings(run, digits)
    while len(beginnings) > 1 and re.search(r"\d{3} \d\d?$", beginnings[-1]):
        beginnings.pop()  # the 2 of "07700 900123 2 adults"
    return len(beginnings[-1]) if beginnings else 0


def _international_length(run: str) -> int:
    """The longest beginning that is in a country's numbering plan, or else the longest of a fitting size."""
    if re.fullmatch(r"\(?\+\d{1,3}\.\d{1,7}|\+\d{1,3}(?:[ .]000)+", run):
        return 0  # a coordinate, or a sum
    fit, length = max(((_fit(each), len(each)) for each in _beginnings(run, range(8, 18))), default=(0, 0))
    return length if fit else 0


def _fit(written: str) -> int:
    try:
        number = phonenumbers.parse(re.sub("^00", "+", written))
    except phonenumbers.NumberParseException:
        return 0
    return phonenumbers.is_possible_number(number) + phonenumbers.is_valid_number(number)
