"""A trip's expenses as they stand, and all that follows from them."""

from dataclasses import dataclass
from functools import cached_property

from providers.money import Money
from trips.expenses import arithmetic
from trips.expenses.models import Expense, Person
from trips.expenses.people import Roster
from trips.models import Trip
from trips.planning.budget import Budget, Category


@dataclass(frozen=True)
class Standing:
    person: Person
    paid: Money  # to sellers, less refunds
    share: Money
    balance: Money  # after payments between travellers; a debt is negative
    is_member: bool
    has_left: bool


@dataclass(frozen=True)
class Debt:
    giver: Person
    taker: Person
    money: Money
    key: str  # the same on everyone's page, so that two people marking it paid record one payment


@dataclass(frozen=True)
class Comparison:
    category: Category
    planned: Money | None
    spent: Money

    @property
    def left(self) -> Money | None:
        return self.planned - self.spent if self.planned else None


class Ledger:
    def __init__(self, trip: Trip) -> None:
        self._trip = trip
        self.entries = list(trip.expenses.select_related("payer").prefetch_related("shares__person"))
        self.roster = Roster(trip)  # second, so that it has whoever was added with the newest entry
        self.currency = self.entries[0].ledger_currency if self.entries else trip.stored_plan.currency
        self._costs = [each for each in self.entries if each.kind != Expense.Kind.PAYMENT]
        self._zero = Money.of(0, self.currency)

    @cached_property
    def spent(self) -> Money:
        return Money.sum((each.value for each in self._costs), self.currency)

    @cached_property
    def by_category(self) -> dict[Category, Money]:
        spent = {kind: [each.value for each in self._costs if each.category == kind] for kind in Category}
        return {kind: Money.sum(values, self.currency) for kind, values in spent.items() if values}

    @cached_property
    def balances(self) -> dict[int, Money]:
        return arithmetic.balances((each.posting for each in self.entries), self.currency)

    @cached_property
    def standings(self) -> list[Standing]:
        """Someone who has left is shown for as long as they are part of an expense."""
        paid: dict[int, Money] = {}
        shares: dict[int, Money] = {}
        for expense in self._costs:
            paid[expense.payer_id] = paid.get(expense.payer_id, self._zero) + expense.value
            for person, part in expense.posting.parts.items():
                shares[person] = shares.get(person, self._zero) + part
        return [
            Standing(
                person,
                paid.get(person.pk, self._zero),
                shares.get(person.pk, self._zero),
                self.balances.get(person.pk, self._zero),
                self.roster.is_member(person),
                self.roster.has_left(person),
            )
            for person in self.roster.people
            if person.pk in self.balances or not self.roster.has_left(person)
        ]

    @cached_property
    def debts(self) -> list[Debt]:
        payments = [each for each in self.entries if each.kind == Expense.Kind.PAYMENT]
        debts = []
        for each in arithmetic.settle(self.balances):
            stem = f"settle-{each.giver}-"  # one since edited to another payer still holds its key
            own = [paid for paid in payments if paid.payer_id == each.giver or paid.key.startswith(stem)]
            last = max(own, key=lambda payment: payment.created_at).pk if own else "first"
            key = f"{stem}{each.taker}-{each.money.minor_units}-{last}"
            debts.append(Debt(self.roster.get(each.giver), self.roster.get(each.taker), each.money, key))
        return debts

    def planned(self, money: Money) -> Money | None:
        """A figure of the plan, at the plan's own rates."""
        return self._trip.stored_plan.rates.convert(money, self.currency)

    def against(self, budget: Budget) -> list[Comparison]:
        planned = {line.category: self.planned(line.total) for line in budget.lines}
        return [
            Comparison(kind, planned.get(kind), self.by_category.get(kind, self._zero))
            for kind in Category
            if kind in planned or kind in self.by_category
        ]
