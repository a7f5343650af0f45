"""Telling what an English sentence asserts from what it denies, asks, offers or supposes."""

import re
from collections.abc import Iterator
from itertools import islice

from trips.planning.plan import Kind

NOUNS = {
    Kind.FLIGHT: r"flights?|airfares?|plane tickets?|seats?",
    Kind.STAY: r"hotels?|stays?|rooms?|accommodation|apartments?|hostels?|guesthouses?|lodging",
    Kind.GROUND: r"trains?|bus(?:es)?|ferry|ferries|transfers?",
    Kind.MEAL: r"tables?|restaurants?|dinners?|lunch",
    Kind.VISIT: r"tours?|class(?:es)?|museums?|visits?",
}
_NOUN = re.compile("|".join(rf"\b(?P<{kind}>{nouns})\b" for kind, nouns in NOUNS.items()), re.I)
_AND = re.compile(r"\b(?:and|&) (?:(?:the|your|a|both) )?$", re.I)
_LINK = re.compile(r"\[([^\[\]\n]*)\]\([^\s()]*\)|https?://\S+")
_END = re.compile(r"(?<=[.!?])[\"”)]?\s+|\n+")
_BREAK = re.compile(r"[;:—–(]|, | - |\b(?:but|so|though|although|while|because|since)\b", re.I)
_SUPPOSING = re.compile(
    r"\b(?:if|once|when|whenever|until|till|unless|after|before|whether|as soon as|as long as|in case"
    r"|according to"
    r"|assum\w+|suppos\w+|provided|(?:make|be) sure|ensure|check that|and then|claim(?:s|ed|ing)?"
    r"|(?:approve|press|click|tap|choose|select|use)\b.{0,60}\b(?:and|then)"
    r"|(?:you|I) (?:said|say|mentioned|told)"
    r"|(?:page|note|description|text|site|policy|it) (?:says|said|tells))\b",
    re.I,
)
_DENYING = re.compile(
    r"n't\b|\b(?:not|no|nothing|none|never|neither|nor|cannot|without|rather than|instead of"
    r"|wrong(?:ly)?|mistaken(?:ly)?|would|could|might|usually|often|typically|normally|generally)\b",
    re.I,
)
_PROVISO = re.compile(r"\b(?:only|once|if|unless|until|as soon as|(?:when|after) you)\b", re.I)
_REASSURING = re.compile(r"\bno (?:problem|worries)\b|\bdon't worry\b", re.I)


def visible(markdown: str) -> str:
    """The words that a reader sees, without addresses and emphasis."""
    text = _LINK.sub(lambda link: link[1] or "", markdown).replace("’", "'")
    return re.sub(r"[^\S\n]+", " ", re.sub(r"[*`\\]|(?<!\w)_+|_+(?!\w)", "", text))


def sentences(text: str) -> list[str]:
    return [bare for part in _END.split(text) if (bare := part.strip(' -+>#"“”'))]


def asserted(pattern: re.Pattern[str], sentence: str) -> Iterator[re.Match[str]]:
    """The matches that the sentence states as fact."""
    for match in islice(pattern.finditer(sentence), 10):
        before, rest = sentence[: match.start()][-300:], clause_after(match)
        is_quoted = before.count('"') % 2 or before.count("“") > before.count("”")
        if not (
            is_quoted
            or rest.endswith("?")
            or _SUPPOSING.search(re.split(r"[;—]|\bbut\b", before)[-1])
            or _DENYING.search(_REASSURING.sub("", clause_before(match)))
            or _PROVISO.search(rest)
        ):
            yield match


def clause_before(match: re.Match[str]) -> str:
    return _BREAK.split(match.string[: match.start()][-300:])[-1]


def clause_after(match: re.Match[str]) -> str:
    return _BREAK.split(match.string[match.end() :][:300])[0]


def kinds_in(phrase: str) -> list[Kind]:
    """What a phrase is about: both in "your flight and hotel", the first in "a hotel near the museum"."""
    nouns = enumerate(_NOUN.finditer(phrase))
    return [Kind(noun.lastgroup or "") for n, noun in nouns if not n or _AND.search(phrase[: noun.start()])]
