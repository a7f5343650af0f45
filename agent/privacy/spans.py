"""The stretches of a text that are to go, and what stands in their place."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

from trips.planning.words import listing


class Kind(StrEnum):
    """The values are stored in `Turn.redacted`."""

    NAME = "name"
    EMAIL = "email"
    PHONE = "phone"
    CARD = "card"
    IBAN = "iban"
    PASSPORT = "passport"


MARKS = {
    Kind.NAME: "[name]",  # one that several passengers share
    Kind.EMAIL: "[email]",
    Kind.PHONE: "[phone number]",
    Kind.CARD: "[card details]",
    Kind.IBAN: "[IBAN]",
    Kind.PASSPORT: "[passport number]",
}
_WORDS = {
    Kind.NAME: "a passenger's name",
    Kind.EMAIL: "an email address",
    Kind.PHONE: "a phone number",
    Kind.CARD: "card details",
    Kind.IBAN: "a bank account number",
    Kind.PASSPORT: "a passport number",
}
PASSENGER = r"\[Passenger [0-9]{1,4}\]"
PLACEHOLDER = re.compile("|".join([PASSENGER, *map(re.escape, MARKS.values())]))


class Span(NamedTuple):
    start: int
    end: int
    kind: Kind
    mark: str = ""  # where it isn't the kind's own


@dataclass(frozen=True)
class Redacted:
    text: str
    kinds: list[str]


def in_words(kinds: Iterable[str]) -> str:
    return listing(_WORDS[Kind(kind)] for kind in kinds)


def replace(text: str, spans: Iterable[Span]) -> Redacted:
    """Spans that overlap go together, under the mark of the one that starts first."""
    pieces, kinds, done = [], set(), 0
    for span in sorted(spans, key=lambda span: (span.start, -span.end)):
        if span.start >= done:
            pieces += [text[done : span.start], span.mark or MARKS[span.kind]]
            kinds.add(span.kind)
        done = max(done, span.end)
    return Redacted("".join(pieces) + text[done:], [kind.value for kind in Kind if kind in kinds])
