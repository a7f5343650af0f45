"""The rule that a reply claims only the bookings, changes, cancellations and payments that happened."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from agent.guardrail.evidence import Deed, Evidence, Problem, Rule, Thing
from agent.guardrail.sentences import (
    NOUNS,
    asserted,
    clause_after,
    clause_before,
    kinds_in,
    sentences,
    visible,
)
from trips.planning.plan import Kind

_PAPERS = r"bookings?|reservations?|tickets?|orders?"
_TRAVEL = f"{_PAPERS}|{NOUNS[Kind.FLIGHT]}|{NOUNS[Kind.STAY]}"
_NOW = r"(?:(?:now|just|already|all|both|also|successfully|officially|gone ahead and|went ahead and) ){0,3}"
_VERB = (
    r"(?P<verb>booked|reserved|confirmed|purchased|bought|secured|ticketed|cancell?ed|paid|charged|refunded"
    r"|rebooked|changed|moved|rescheduled|amended)\b"
)
# "Booked solid", "paid at the door" and the like tell how things are done, not that they were.
_IN_GENERAL = (
    r"(?! (?:solid|out|up|ahead|early|online|separately|locally|well|far|months|weeks|within|as a sample"
    r"|in (?:advance|cash|person)|on (?:arrival|the day|site)|at (?:the (?:door|desk|gate)|check)"
    r"|by (?:the (?:airline|hotel)|phone|\d+))\b)"
)
_ACTIVE = re.compile(
    rf"\b(?:I|we|Voyager|the (?:hotel|airline)(?= has))(?:'ve| have| has)? {_NOW}{_VERB}"
    r"(?! (?:nothing|no|none|neither)\b)",
    re.I,
)
_PASSIVE = re.compile(
    rf"(?P<be>'s been|'ve been|'s|'re| is| are| was| were| ha(?:s|ve) {_NOW}been) (?P<now>{_NOW})"
    rf"{_VERB}{_IN_GENERAL}",
    re.I,
)
_HEADLINE = re.compile(
    rf"(?:^\W*(?:consider it )?|(?<=[—–:,-] ))(?P<what>(?:(?:{_TRAVEL}|all|and) ){{0,3}})"
    rf"{_VERB}(?= ?(?:[.!,—–✅]|$)| and )",
    re.I,
)
_DONE = (
    r"(?: \S+){0,3}? (?:(?:(?:has|have) (?:now |already )?been|was|is now) "
    r"(?:made|issued|processed|sent|taken|completed|received)"
    r"|went through|has gone through|is (?:complete|confirmed|on its way)|was successful)"
)
_I_HAVE = rf"\bI(?:'ve| have)? {_NOW}"
_PHRASES = {
    Deed.BOOKED: (
        rf"\b(?:booking|reservation|tickets?){_DONE}",
        rf"{_I_HAVE}(?:made|placed|completed) (?:the|your|a) (?:\w+ )?(?:booking|reservation|order)\b"
        r"(?! (?:card|proposal|request))",
        r"\byou(?:'re| are) (?:now )?confirmed (?:on|at|for)\b",
    ),
    Deed.CANCELLED: (rf"\bcancellation{_DONE}",),
    Deed.PAID: (rf"\bpayment{_DONE}",),
    Deed.REFUNDED: (
        rf"\brefund{_DONE}",
        rf"{_I_HAVE}(?:issued|processed|sent) (?:the|your|a) (?:\w+ )?refund",
    ),
    Deed.REAL: (
        rf"(?:\b(?:is|are|have|hold)|'s|'re|'ve got) {_NOW}(?:an? )?(?:real|genuine|actual),? (?:\w+ )?"
        rf"(?:{_PAPERS})\b(?! (?:site|price|link|page))",
        rf"\b(?:{_PAPERS}) (?:is|are) {_NOW}(?:real|genuine)\b",
        r"\b(?:is|are|been) (?:booked|confirmed) (?:for real|with the (?:airline|hotel))",
    ),
}
_PATTERNS = {deed: re.compile("|".join(phrases), re.I) for deed, phrases in _PHRASES.items()}
_REFERENCE = re.compile(
    r"(?i:\b(?:(?:confirmation|booking|reservation|order|ticket) (?:number|code|ref(?:erence)?|no\.|id)"
    r"|confirmation|reference|PNR|record locator)\b(?: for(?: \w+){1,5}?)?(?: is)?[ :#]{1,3})"
    r"(?P<code>(?=[A-Z-]*\d|[A-Z]{6}\b)[A-Z0-9][A-Z0-9-]{3,30}[A-Z0-9])\b"
)
_DEEDS = {
    **dict.fromkeys(("cancelled", "canceled"), Deed.CANCELLED),
    **dict.fromkeys(("paid", "charged"), Deed.PAID),
    **dict.fromkeys(("rebooked", "changed", "moved", "rescheduled", "amended"), Deed.CHANGED),
    "refunded": Deed.REFUNDED,
}
_DEFINITE = re.compile(r"\b(?:your?|the|both|it|that|this|they|these|those|everything|all|our|my|we)\b", re.I)
_THEIRS = re.compile(r"\b(?:your|our|my)\b", re.I)
_A_CLASS = re.compile(r"\b(?:an?|any|most|many|some|of|for|best|popular)\b", re.I)
_PRONOUN = re.compile(
    r"\W*(?:and )?(?:it|that|this|them|they|both|everything|you|all|your (?:card|trip))(?: for you)?\W*$",
    re.I,
)
_NOT_THE_BOOKING = re.compile(
    r"\b(?:times?|prices?|hours|dates|search|preview|proposal|card|request|tax|fees?)\b|^that \w+ \w+ ", re.I
)
_NAMED = {
    Kind.FLIGHT: "flight",
    Kind.STAY: "stay",
    Kind.GROUND: "journey",
    Kind.MEAL: "table",
    Kind.VISIT: "visit",
}
_NOUNS = {
    Deed.BOOKED: "booking",
    Deed.CHANGED: "change to a booking",
    Deed.CANCELLED: "cancellation",
    Deed.PAID: "payment",
    Deed.REFUNDED: "refund",
    Deed.REAL: "real booking",
}


@dataclass(frozen=True)
class _Claim:
    deed: Deed
    about: str  # the words that say of what
    may_be_an_edit: bool = False  # "I've changed your hotel" is true of a plan, with nothing booked


def unfounded(stated: Sequence[str], evidence: Evidence) -> Iterator[Problem]:
    claims = [claim for sentence in stated for claim in _claims(sentence)]
    things = (*evidence.things, *_told_by_traveller(evidence)) if claims else ()
    missing = [(claim, kind) for claim in claims for kind in _unsupported(claim, things)]
    if missing:
        yield Problem(Rule.BOOKING, _correction(*missing[0], evidence))
    codes = [match["code"] for sentence in stated for match in _REFERENCE.finditer(sentence)]
    known = " ".join([*(thing.reference for thing in evidence.things), *evidence.said]).upper()
    if invented := [code for code in codes if not re.search(rf"\b{re.escape(code)}\b", known)]:
        yield Problem(
            Rule.BOOKING, f"{invented[0]} isn't the reference of any booking of yours on this trip."
        )


def _claims(sentence: str) -> Iterator[_Claim]:
    for match in asserted(_ACTIVE, sentence):
        yield from _claim(match["verb"].lower(), clause_after(match), is_plain=True)
    for match in asserted(_PASSIVE, sentence):
        subject, verb = clause_before(match), match["verb"].lower()
        if _is_an_event(match, subject):
            yield from _claim(verb, subject, is_plain=verb == "booked" or "been" in match["be"])
    for match in asserted(_HEADLINE, sentence):
        verb = match["verb"].lower()
        if match["what"] or (verb in ("booked", "cancelled", "canceled") and match.start("verb") < 14):
            yield from _claim(verb, match["what"] or "it", is_plain=False)
    for deed, pattern in _PATTERNS.items():
        for match in asserted(pattern, sentence):
            yield _Claim(deed, clause_before(match) + match[0])


def _is_an_event(passive: re.Match[str], subject: str) -> bool:
    """ "The fare is refunded in full" and "tickets for the park are booked here" only state how things go."""
    if passive["be"] in (" is", " are") and not passive["now"]:
        is_general = _A_CLASS.search(subject) and not _THEIRS.search(subject)
        if is_general or passive["verb"] in ("refunded", "charged", "changed"):
            return False
    return bool(_DEFINITE.search(subject) or re.search(r"\b[A-Z]\w+ [A-Z]|\d", subject))


def _claim(verb: str, about: str, *, is_plain: bool) -> Iterator[_Claim]:
    """Most of these verbs have everyday senses too, and count only when said of something bookable."""
    deed, head = _DEEDS.get(verb, Deed.BOOKED), " ".join(about.split()[:8])
    has_papers = bool(re.search(r"\b(?:booking|reservation|order|(?:your|the) ticket)s?\b", head, re.I))
    is_travel = bool(re.search(rf"\b(?:{_TRAVEL}|tables?)\b", head, re.I)) and not _NOT_THE_BOOKING.search(
        head
    )
    if deed is Deed.CHANGED:
        if is_travel or verb == "rebooked":
            yield _Claim(deed, about, may_be_an_edit=not has_papers and verb != "rebooked")
    elif (
        is_travel
        or (
            is_plain
            and (verb in ("booked", "refunded") or (deed is Deed.PAID and re.search(r"\d|card", head)))
        )
        or (
            _PRONOUN.match(about)
            and verb in ("booked", "paid", "charged", "refunded", "cancelled", "canceled")
        )
    ):
        yield _Claim(deed, about)


def _unsupported(claim: _Claim, things: Sequence[Thing]) -> Iterator[Kind | None]:
    kinds: list[Kind | None] = [*kinds_in(claim.about)]
    for kind in kinds or [None]:
        meant = [thing for thing in things if kind in (None, thing.kind) or thing.kind is Kind.OTHER]
        named = [thing for thing in meant if thing.title and thing.title.lower() in claim.about.lower()]
        meant = named or meant
        if claim.may_be_an_edit and (not meant or any(thing.editable for thing in meant)):
            continue
        if not any(claim.deed in thing.deeds for thing in meant):
            yield kind


def _told_by_traveller(evidence: Evidence) -> Iterator[Thing]:
    """What they say that they did themselves, which a reply may repeat."""
    for message in evidence.said:
        for claim in (claim for sentence in sentences(visible(message)) for claim in _claims(sentence)):
            if claim.deed is not Deed.REAL:
                for kind in kinds_in(claim.about) or [Kind.OTHER]:
                    yield Thing(kind, deeds=frozenset([claim.deed]), editable=False)


def _correction(claim: _Claim, kind: Kind | None, evidence: Evidence) -> str:
    held = [thing for thing in evidence.things if Deed.BOOKED in thing.deeds and kind in (None, thing.kind)]
    if claim.deed in (Deed.REAL, Deed.PAID) and held and not any(Deed.REAL in thing.deeds for thing in held):
        return "That is a practice booking: nothing is reserved with a seller, and no money has moved."
    told = f"Voyager has no record of that {_NOUNS[claim.deed]}"
    told += f" for the {_NAMED[kind]}." if kind else "."
    if evidence.awaits_approval:
        return f"{told} Nothing happens until you press Approve on the card."
    return f"{told} The Bookings tab shows where things stand."
