"""The details that are known by their shape. This needs no database, so the log formatter uses it too.

Every repeat in this package's patterns is bounded, or possessive and anchored, so the time taken is linear.
"""

import re
from collections.abc import Iterator

from agent.privacy import payments, phones
from agent.privacy.spans import Kind, Span, replace

# One character for one, so that positions hold.
_PLAIN = str.maketrans(
    dict.fromkeys("\t\u00a0\u2007\u2009\u200b\u202f\u2060\u3000", " ")
    | dict.fromkeys("\u00ad‐‑‒–−", "-")
    | {chr(0xFEE0 + code): chr(code) for code in range(0x21, 0x7F)}  # full-width forms
    | {"’": "'"}
)
# Thai, Japanese, Chinese and Korean, whose words can touch a number or an address.
_UNSPACED = re.compile("[\u0e00-\u0e7f\u3040-\u9fff\uac00-\ud7af]")
_LETTER = r"A-Za-z0-9À-ɏͰ-ӿ"
_EMAIL = re.compile(
    rf"(?<![{_LETTER}_.%+'-])['.]*+([{_LETTER}_.%+'-]++"
    rf"(?:(?:@|%40| ?[\[(]at[\])] ?)"
    rf"(?:[{_LETTER}-]{{1,63}}+(?:\.| ?[\[(]dot[\])] ?)){{1,8}}[A-Za-zа-я]{{2,24}}+"
    rf"| (?:at|@) [a-z0-9-]{{1,63}}+ dot (?:com|org|net|co dot [a-z]{{2}})\b))"
)
_PASSPORT_NUMBER = (
    r"(?!\d\d?[a-z]{3}\d)(?:(?-i:[A-Z]{1,2}) ?\d{6,9}|\d{3} \d{3} \d{3}|\d\d \d\d \d{6}"
    r"|(?=(?:[a-z]{0,7}\d){2})[a-z0-9]{6,12})(?![\w/-]|[.,]\d)"
)
_PASSPORT = re.compile(
    r"\b(?:passports?|passeport|pasaporte|passaporto|reisepass(?:nummer)?|travel document)"
    r"(?:'s|[\s:#=.,-]{0,3}(?:numbers?|num|nos?|nr|id|details|is|are|was|now|it's|reads|\([a-z ]{2,20}\)"
    r"|(?:for|of)(?: [^\W\d]{1,20}| \[Passenger \d{1,4}\]){1,3}(?= is|:))(?![a-z])){0,5}[\s:#=.(\"-]{0,6}"
    rf"({_PASSPORT_NUMBER}(?:(?:, | and |, and )(?:(?:his|hers|mine) is )?"
    rf"(?=[a-z]{{0,2}}\d{{6}}){_PASSPORT_NUMBER}){{0,8}})",
    re.IGNORECASE,
)
_PASSPORT_AFTER = re.compile(rf"\b({_PASSPORT_NUMBER}) is (?:my|his|her|the) passport", re.IGNORECASE)
_MACHINE_READABLE = re.compile(
    r"(?<![A-Z0-9<])(?:P[A-Z<][A-Z<]{3}[A-Z]{1,30}<[A-Z<]{8,40}|[A-Z0-9<]{9}\d[A-Z<]{3}\d{7}[MFX<][A-Z0-9<]{7,23})"
)


def plain(text: str) -> str:
    return text if text.isascii() else _UNSPACED.sub(" ", text.translate(_PLAIN))


def find(text: str) -> Iterator[Span]:
    """In text that is `plain`. Of two readings of the same stretch, the first stands."""
    for pattern, kind in ((_EMAIL, Kind.EMAIL), (_PASSPORT, Kind.PASSPORT), (_PASSPORT_AFTER, Kind.PASSPORT)):
        yield from (Span(*match.span(1), kind) for match in pattern.finditer(text))
    yield from (Span(*match.span(), Kind.PASSPORT) for match in _MACHINE_READABLE.finditer(text))
    yield from payments.ibans(text)
    yield from payments.cards(text)
    yield from phones.find(text)


def redact(text: str) -> str:
    return replace(text, find(plain(text))).text
