"""Splitting, balances and settling up, as pure functions. People are numbers here."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction

from providers.money import Money

# The search for the fewest transfers doubles with each person who owes or is owed.
MOST_SETTLED_EXACTLY = 12


@dataclass(frozen=True)
class Posting:
    """The payer is owed the sum of the parts, which is why balances can only sum to zero."""

    payer: int
    parts: Mapping[int, Money]


@dataclass(frozen=True)
class Transfer:
    giver: int
    taker: int
    money: Money


def allocate(total: Money, weights: Mapping[int, Decimal]) -> dict[int, Money]:
    """Parts that add up exactly, by largest remainder. A negative total mirrors the positive one."""
    units, whole = abs(total.minor_units), Fraction(sum(weights.values()))
    people = sorted(weights)
    # Ties start at a place that depends on the amount, so the odd cent isn't always the same person's.
    start = units // len(people) % len(people)
    exact = {each: units * Fraction(weights[each]) / whole for each in people[start:] + people[:start]}
    odd = units - sum(map(int, exact.values()))
    raised = sorted(exact, key=lambda each: -(exact[each] % 1))[:odd]
    unit = total.amount / units if units else Decimal(0)
    return {each: Money((int(exact[each]) + (each in raised)) * unit, total.currency) for each in people}


def balances(postings: Iterable[Posting], currency: str) -> dict[int, Money]:
    """What each person is owed. A debt is negative."""
    owed: dict[int, Decimal] = {}
    for posting in postings:
        for person, part in posting.parts.items():
            owed[posting.payer] = owed.get(posting.payer, Decimal(0)) + part.amount
            owed[person] = owed.get(person, Decimal(0)) - part.amount
    return {person: Money(amount, currency) for person, amount in owed.items()}


def settle(owed: Mapping[int, Money]) -> list[Transfer]:
    """A group that sums to zero needs one transfer fewer than its size, so the most groups need fewest."""
    unsettled = {person: money for person, money in sorted(owed.items()) if money.amount}
    groups = _groups({person: money.minor_units for person, money in unsettled.items()})
    return [each for group in groups for each in _largest_first({p: unsettled[p] for p in group})]


def _groups(owed: dict[int, int]) -> Iterator[list[int]]:
    for person in list(owed):  # an exact opposite is always best paired off
        if person in owed and (twins := [other for other in owed if owed[other] == -owed[person]]):
            del owed[person], owed[twins[0]]
            yield [person, twins[0]]
    people = list(owed)
    if len(people) > MOST_SETTLED_EXACTLY:
        yield people
        return
    # For each subset, as a bit mask: its sum, and the most groups that can be made within it.
    bits = [1 << index for index in range(len(people))]
    sums, most = [0], [0]
    for subset in range(1, 1 << len(people)):
        last = subset.bit_length() - 1
        sums.append(sums[subset ^ bits[last]] + owed[people[last]])
        most.append(max(most[subset ^ bit] for bit in bits if subset & bit) + (not sums[subset]))
    left, group = len(sums) - 1, []
    while left:
        _, index = max((most[left ^ bit], index) for index, bit in enumerate(bits) if left & bit)
        group.append(people[index])
        left ^= bits[index]
        if not sums[left]:
            yield sorted(group)
            group = []


def _largest_first(owed: dict[int, Money]) -> Iterator[Transfer]:
    while any(money.amount for money in owed.values()):
        giver, taker = min(owed, key=owed.__getitem__), max(owed, key=owed.__getitem__)
        money = min(abs(owed[giver]), owed[taker])
        if not money.amount:
            raise ValueError("Balances must sum to zero.")
        owed[giver] += money
        owed[taker] -= money
        yield Transfer(giver, taker, money)
