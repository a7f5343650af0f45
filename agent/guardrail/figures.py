"""The rule that every amount in a reply comes from somewhere."""

import re
from collections.abc import Iterator, Sequence
from decimal import Decimal
from functools import lru_cache
from itertools import combinations, islice

from agent.guardrail.amounts import Amount, amounts_in, in_digits
from agent.guardrail.evidence import Evidence, Problem, Rule
from providers.money import Money
from trips.planning import words

MOST_CHECKED = 60
MOST_NAMED = 3
# How far a rounded figure may be from its source, as a share of the source.
PLAIN, ROUGH, BOUND = Decimal("0.01"), Decimal("0.1"), Decimal("0.2")

_ROUGHLY = re.compile(
    r"(?:[~≈約约]|\b(?:about|around|roughly|approx\w*\.?|nearly|almost|some|close to|near|circa|ca\.|just"
    r"|barely|call it|between|environ|près de|unos|unas|alrededor de|cerca de|etwa|rund|ungefähr|ongeveer))"
    r" ?(?:\w+ )?$",
    re.I,
)
_OR_SO = re.compile(r" ?(?:or so|-?ish|give or take|ほど|くらい|左右)|(?: ?[-–] ?| to )\D{1,3}\d")
_RANGE_END = re.compile(r"\d\S{0,2}(?: ?[-–] ?| to | and )$")
_AT_MOST = re.compile(r"\b(?:under|below|less than|up to|within|no more than|shy of) $", re.I)
_AT_LEAST = re.compile(r"\b(?:over|above|more than|at least|upwards of) $", re.I)
_EACH = re.compile(
    r"\b(?:each|apiece|pp|p\.p)\b|(?:\b(?:per|an?|por|par|pro) |/ ?)(?:person|head|adult|travell?er)", re.I
)
_NIGHTLY = re.compile(
    r"(?:\b(?:per|a|each|por|par|pro) |/ ?)(?:night|day|noche|nuit|nacht)|\bnightly|\bdaily", re.I
)
_FOR_ALL = re.compile(r"\bfor (?:the )?(?:\d+|both|all|you|family)\b|\b(?:in all|in total|altogether)", re.I)
# What no search prices, so that a figure for it is a guess even if it is near some other price.
_EXTRA = re.compile(
    r"\b(taxi|cab|uber|shuttle|metro|subway|tram|parking|petrol|toll|tip|coffee|beer|wine|drink|cocktail"
    r"|snack|souvenir|e?sim|visa|insurance|tax|bag|upgrade|rental|pass)(?:e?s)?\b",
    re.I,
)
_NOT_ITS_PRICE = re.compile(
    r"\b(?:left|leaves?|leaving|spare|remain\w*|budget of|total|inclu\w+|exclu\w+|with|without|before|plus"
    r"|flights?|fares?)\b",
    re.I,
)


def unsourced(reply: str, evidence: Evidence) -> Iterator[Problem]:
    stated = [amount for amount in islice(amounts_in(in_digits(reply)), MOST_CHECKED) if amount.value]
    if not stated:
        return
    doubted = {amount: readings(amount, evidence) for amount in stated}
    guesses = {amount for amount in stated if _is_for_an_unpriced_extra(amount, evidence)}
    twins: dict[Amount, Money] = {}  # the same number in another currency
    for source, may_round in _sources(evidence):
        for amount, factors in list(doubted.items()):
            if source.currencies and source.currencies.isdisjoint(amount.currencies):
                if source.value == amount.value and len(source.currencies) == 1:
                    twins.setdefault(amount, Money(source.value, min(source.currencies)))
            elif amount.value == source.value or (
                may_round
                and amount not in guesses
                and any(is_fair(amount, source.value * factor) for factor in factors)
            ):
                del doubted[amount]
        if not doubted:
            return
    sound = [amount for amount in stated if amount not in doubted]
    if wrong := [amount for amount in doubted if not _is_worked_out(amount, sound)]:
        yield Problem(Rule.AMOUNT, _correction(wrong, twins))


def _is_for_an_unpriced_extra(amount: Amount, evidence: Evidence) -> bool:
    head = re.split(r"[.!?;,] |\n|\d\S* and ", amount.before)[-1]
    tail = re.match(r"(?: \w+){0,2} (?:for|on) (?:\w+ ){0,2}\w+", amount.after)
    clause = head + (tail[0] if tail else "")
    if not (extras := _EXTRA.findall(clause)) or _NOT_ITS_PRICE.search(clause):
        return False
    named = re.compile(rf"\b(?:{'|'.join(extras)})(?:e?s)?\b", re.I)
    return not (
        any(named.search(thing.title) for thing in evidence.things)
        or any(named.search(text) and _priced(text) for text in (*evidence.said, *evidence.texts))
    )


def readings(amount: Amount, evidence: Evidence) -> set[Decimal]:
    """What a source may have been multiplied by, going by words such as "each" and "a night"."""
    near = re.split(r"[.;,\d]", amount.before[-40:])[-1] + " " + re.split(r"[;,]|\. ", amount.after)[0]
    factors = {Decimal(1)}
    if _EACH.search(near):
        factors.add(Decimal(1) / evidence.travellers)
    if _NIGHTLY.search(near):
        factors |= {factor / nights for factor in factors for nights in evidence.nights if nights}
    if _FOR_ALL.search(amount.after):
        factors |= {Decimal(count) for count in (evidence.travellers, *evidence.nights)}
    return factors


def is_fair(amount: Amount, true: Decimal) -> bool:
    """Whether the amount is the true figure, or an honest rounding of it."""
    gap = abs(amount.value - true)
    if gap < Decimal("0.01"):
        return True
    if amount.value % 1 or gap > true * BOUND:
        return False
    step = _step(int(amount.value))
    if gap <= Decimal("0.5") or (gap < 1 and true >= 20) or (gap <= min(step / 2, true * PLAIN)):
        return True
    if gap >= step:
        return False
    if _AT_MOST.search(amount.before):
        return true < amount.value
    if _AT_LEAST.search(amount.before):
        return true > amount.value
    return _is_rough(amount) and gap <= true * (ROUGH if gap <= step / 2 else ROUGH / 3)


def _step(value: int) -> Decimal:
    """What it looks rounded to: 100 for 3,600, and 50 for 3,650."""
    digits = str(value).rstrip("0")
    return Decimal(5 if digits.endswith("5") and len(digits) > 1 else 1).scaleb(len(str(value)) - len(digits))


def _is_rough(amount: Amount) -> bool:
    return bool(
        amount.in_range
        or amount.written.lower().endswith("k")
        or _ROUGHLY.search(amount.before)
        or _RANGE_END.search(amount.before)
        or _OR_SO.match(amount.after)
    )


def _sources(evidence: Evidence) -> Iterator[tuple[Amount, bool]]:
    """Lazily, since most replies are settled by the first few. A rounding may not be rounded again."""
    for money in dict.fromkeys(evidence.amounts):
        yield Amount(abs(money.amount), frozenset([money.currency])), True
    for message in evidence.said:
        for amount in amounts_in(in_digits(message), bare=True):
            yield amount, bool(amount.currencies)
    seen = set()
    for texts, may_round in ((evidence.texts, True), (evidence.replies, False)):
        for text in texts:
            for amount in _priced(text):
                if (amount.value, amount.currencies) not in seen:
                    seen.add((amount.value, amount.currencies))
                    yield amount, may_round


@lru_cache(maxsize=4096)
def _priced(text: str) -> tuple[Amount, ...]:
    """Each turn of a conversation goes over the same results again."""
    return tuple(amounts_in(text))


def _is_worked_out(amount: Amount, sound: Sequence[Amount]) -> bool:
    """As the sum or difference of other amounts in the reply, which the reader can check."""
    values = {other.value for other in sound if other.currencies & amount.currencies}
    results = [result for a, b in combinations(values, 2) for result in (a + b, abs(a - b))]
    return any(is_fair(amount, result) for result in (*results, sum(values, Decimal(0))))


def _correction(wrong: Sequence[Amount], twins: dict[Amount, Money]) -> str:
    named = list(dict.fromkeys(amount.written for amount in wrong))
    more = [words.count(len(named) - MOST_NAMED, "other amount")] if len(named) > MOST_NAMED else []
    listed = words.listing([*named[:MOST_NAMED], *more], "or")
    told = f"Voyager found no source for {listed} in your trip or its searches."
    if len(wrong) == 1 and wrong[0] in twins:
        return f"{told} Check the currency: it did find {twins[wrong[0]]}."
    return f"{told} Go by the cards and the Budget tab, or check with the seller."
