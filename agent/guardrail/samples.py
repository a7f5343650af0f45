"""The rule that a sample price is never called real."""

import re
from collections.abc import Iterator, Sequence

from agent.guardrail.amounts import amounts_in
from agent.guardrail.evidence import Evidence, Problem, Quote, Rule
from agent.guardrail.figures import is_fair, readings
from agent.guardrail.sentences import asserted, kinds_in
from trips.planning.plan import Kind

CORRECTION = "Those are sample prices, made up to show how the trip could look. Nobody sells at them."

_REAL = r"(?:real[- ]time|real|live|actual|genuine)"
_PRICE = r"(?:prices?|fares?|rates?|quotes?|pricing|offers?)"
_CALLED_REAL = re.compile(
    rf"(?:\b(?:is|are|found|pulled|got|checked|based on|uses|using)|'s|'re|\d,) "
    r"(?:(?:all|an?|the|today's|current) ){0,2}"
    rf"{_REAL},? (?:(?:bookable|current|airline|hotel|flight|market) )?{_PRICE}\b"
    rf"|\b(?:{_PRICE}|figures?|totals?)(?: \S+){{0,3}}? (?:is|are) (?:all |both )?{_REAL}\b"
    r"(?! (?:music|places?|bargain|value))"
    rf"|\b{_REAL} {_PRICE}(?: \w+){{0,3}}?(?: is| are| of| start at|:) (?=\D{{0,8}}\d)"
    rf"|\b(?:this|that|these|those|it|they|{_PRICE})"
    r"(?: (?:is|are) not|'s not|'re not| isn't| aren't) (?:just )?(?:a )?samples?\b",
    re.I,
)


def passed_off(stated: Sequence[str], evidence: Evidence) -> Iterator[Problem]:
    for sentence in stated:
        if any(asserted(_CALLED_REAL, sentence)):
            meant = _meant(sentence, evidence)
            if meant and all(quote.sample for quote in meant):
                yield Problem(Rule.SAMPLE, CORRECTION)
                return


def _meant(sentence: str, evidence: Evidence) -> list[Quote]:
    """The prices that the sentence gives, or else all those of the kind that it speaks of."""
    if amounts := list(amounts_in(sentence)):
        return [
            quote
            for amount in amounts
            for factor in readings(amount, evidence)
            for quote in evidence.quotes
            if quote.price.currency in amount.currencies and is_fair(amount, quote.price.amount * factor)
        ]
    kinds = kinds_in(sentence) or [Kind.FLIGHT, Kind.STAY]
    return [quote for quote in evidence.quotes if quote.kind in kinds]
