from decimal import Decimal
from fractions import Fraction
from itertools import combinations

from hypothesis import example, given, settings
from hypothesis import strategies as st

from providers.money import Money
from trips.expenses.arithmetic import Posting, allocate, balances, settle

PLACES = {"JPY": 0, "EUR": 2, "JOD": 3}
currencies = st.sampled_from(sorted(PLACES))
units = st.integers(-(10**11), 10**11)
people = st.integers(1, 16)
weights = st.dictionaries(people, st.decimals("0.01", "1000", places=2), min_size=1)
unhurried = settings(deadline=None)


def money(minor, currency):
    return Money(Decimal(minor).scaleb(-PLACES[currency]), currency)


@unhurried
@given(units, currencies, weights)
@example(16321, "EUR", {1: Decimal(1), 2: Decimal(1)})
@example(1000, "JPY", dict.fromkeys((1, 2, 3), Decimal(1)))
def test_parts_add_up_and_are_fair_and_a_full_refund_cancels_them(minor, currency, shares):
    parts = allocate(money(minor, currency), shares)
    assert sum(part.minor_units for part in parts.values()) == minor
    for person, part in parts.items():
        assert abs(part.minor_units - minor * Fraction(shares[person]) / Fraction(sum(shares.values()))) < 1
    refunded = allocate(money(-minor, currency), shares)
    assert not any((parts[person] + refunded[person]).amount for person in shares)


@unhurried
@given(st.dictionaries(people, st.integers(1, 10**9), min_size=1), currencies)
def test_exact_amounts_are_kept(minors, currency):
    exact = {person: money(minor, currency) for person, minor in minors.items()}
    total = Money.sum(exact.values(), currency)
    assert allocate(total, {person: part.amount for person, part in exact.items()}) == exact


@unhurried
@given(st.lists(st.tuples(people, units, weights), max_size=8), currencies)
def test_balances_sum_to_zero_and_settling_clears_them(expenses, currency):
    postings = [Posting(payer, allocate(money(minor, currency), shares)) for payer, minor, shares in expenses]
    owed = balances(postings, currency)
    assert sum(each.minor_units for each in owed.values()) == 0
    transfers = settle(owed)
    assert len(transfers) < max(1, len(owed))
    assert all(owed[each.giver].amount < 0 < owed[each.taker].amount for each in transfers)
    paid = [Posting(each.giver, {each.taker: each.money}) for each in transfers]
    assert not any(each.amount for each in balances([*postings, *paid], currency).values())


def fewest(debts):
    """By trying every group that the first person could settle within."""
    if not debts:
        return 0
    first, *rest = debts
    return min(
        size + fewest([debt for at, debt in enumerate(rest) if at not in group])
        for size in range(len(debts))
        for group in combinations(range(len(rest)), size)
        if first + sum(rest[at] for at in group) == 0
    )


@unhurried
@given(st.lists(st.integers(-9, 9), max_size=7))
@example([-9, 5, 4, -6, -2])
def test_a_small_group_gets_the_fewest_transfers(debts):
    debts = [*debts, -sum(debts)]
    assert len(settle({at: money(debt, "JPY") for at, debt in enumerate(debts)})) == fewest(debts)
