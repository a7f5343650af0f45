"""What a plan costs."""

from dataclasses import dataclass
from enum import StrEnum

from providers.money import Money
from trips.planning.plan import Allowance, Item, Kind, Plan

LEFT_OUT = (
    "insurance, visas, checked bags, city taxes, tips, shopping, and getting to your airport or station"
)


class Category(StrEnum):
    TRAVEL = "travel"
    STAYS = "stays"
    ACTIVITIES = "activities"
    FOOD = "food"
    LOCAL_TRANSPORT = "local_transport"
    OTHER = "other"


_CATEGORIES: dict[Kind | Allowance, Category] = {
    Kind.FLIGHT: Category.TRAVEL,
    Kind.GROUND: Category.TRAVEL,
    Kind.STAY: Category.STAYS,
    Kind.VISIT: Category.ACTIVITIES,
    Kind.MEAL: Category.FOOD,
    Kind.OTHER: Category.OTHER,
    Allowance.FOOD: Category.FOOD,
    Allowance.LOCAL_TRANSPORT: Category.LOCAL_TRANSPORT,
}


@dataclass(frozen=True)
class Line:
    category: Category
    quoted: Money
    estimated: Money

    @property
    def total(self) -> Money:
        return self.quoted + self.estimated


@dataclass(frozen=True, kw_only=True)
class Budget:
    lines: tuple[Line, ...]  # the categories that have a known price
    quoted: Money
    estimated: Money
    ceiling: Money | None
    travellers: int
    unpriced: tuple[Item, ...]
    unconverted: tuple[Item, ...]  # priced in a currency with no known rate, so left out of the total
    synthetic: bool
    extras: tuple[Item, ...]  # in the total but on no day, such as what a cancellation didn't refund

    @property
    def total(self) -> Money:
        return self.quoted + self.estimated

    @property
    def per_person(self) -> Money:
        return self.total / self.travellers

    @property
    def remaining(self) -> Money | None:
        return self.ceiling - self.total if self.ceiling else None

    @property
    def is_over(self) -> bool:
        return self.ceiling is not None and self.ceiling < self.total

    @property
    def is_unknown(self) -> bool:
        return not self.lines

    @property
    def verdict(self) -> str:
        """One sentence, and only as sure as the prices behind it."""
        if self.is_unknown:
            return "The cost is unknown: nothing has a price yet."
        missing = len(self.unpriced) + len(self.unconverted)
        rough = self.synthetic or self.estimated.amount > 0
        total = self.total.rounded(3, down=bool(missing)) if rough else self.total
        if self.ceiling and (self.ceiling in (total, self.total) or (self.ceiling < total) != self.is_over):
            total = self.total  # rounding would hide which side of the budget it is on
        sentence = f"{'At least' if missing else 'About' if rough else 'In all'} {total}"
        if self.synthetic:
            sentence += " on sample prices"
        if self.ceiling:
            gap, side = self.ceiling - total, "over" if self.is_over else "under"
            if self.ceiling == self.total:
                sentence += f", all of your {self.ceiling} budget"
            elif rough and abs(gap.amount) < 1:
                sentence += f", just {side} your {self.ceiling} budget"
            else:
                sentence += f", {'roughly ' if rough else ''}{abs(gap)} {side} your {self.ceiling} budget"
        if missing:
            sentence += f", before {missing} item{'s' * (missing > 1)} with no known cost"
        return sentence + "."


def budget_of(plan: Plan) -> Budget:
    priced: list[tuple[Item, Money]] = []
    unconverted = []
    for item in plan.items:
        if item.price is None:
            continue
        if converted := plan.convert(item.price):
            priced.append((item, converted))
        else:
            unconverted.append(item)

    def line(category: Category) -> Line | None:
        costs = [(item, cost) for item, cost in priced if category_of(item) is category]
        quoted = Money.sum((cost for item, cost in costs if not item.receipt.estimated), plan.currency)
        estimated = Money.sum((cost for item, cost in costs if item.receipt.estimated), plan.currency)
        return Line(category, quoted, estimated) if costs else None

    lines = tuple(filter(None, map(line, Category)))
    return Budget(
        lines=lines,
        quoted=Money.sum((line.quoted for line in lines), plan.currency),
        estimated=Money.sum((line.estimated for line in lines), plan.currency),
        ceiling=plan.brief.budget,
        travellers=plan.brief.party.size,
        unpriced=tuple(item for item in plan.items if item.price is None),
        unconverted=tuple(unconverted),
        synthetic=any(item.receipt.synthetic for item, _ in priced),
        extras=tuple(item for item, _ in priced if category_of(item) is Category.OTHER and not item.start),
    )


def category_of(item: Item) -> Category:
    return _CATEGORIES[item.allowance or item.kind]
