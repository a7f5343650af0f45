"""The one way in which expenses are written, for forms and tools alike."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date
from decimal import Context, Decimal

from providers.money import Money
from providers.queries import RatesQuery
from providers.sources import registry
from trips.access import Access
from trips.expenses.arithmetic import allocate
from trips.expenses.models import Expense, Share
from trips.expenses.people import editing
from trips.models import Trip
from trips.planning.budget import Category
from trips.planning.conditions import with_rates
from trips.planning.plan import Plan, PlanError
from trips.searches import Searches

MOST_EXPENSES = 1000
TOO_MUCH = Decimal(10) ** 11
LOWEST_RATE, HIGHEST_RATE = Decimal("1e-8"), Decimal(10) ** 7
DELETED = "Someone has deleted that expense."


@dataclass(frozen=True)
class Exchange:
    into: str
    rate: Decimal
    source: str = ""


@dataclass(frozen=True, kw_only=True)
class Entry:
    kind: str
    title: str = ""
    category: str = Category.OTHER
    day: date
    payer: int
    money: Money
    exchange: Exchange
    split: str = Expense.Split.EQUAL
    weights: Mapping[int, Decimal]  # by person


def ledger_currency(trip: Trip) -> str:
    """The trip's currency as it was at the first expense."""
    return trip.expenses.values_list("ledger_currency", flat=True).first() or trip.stored_plan.currency


def todays_rate(plan: Plan, searches: Searches, currency: str, into: str) -> Exchange:
    """This may ask a provider, so call it with no transaction open."""
    if currency == into:
        return Exchange(into, Decimal(1))
    latest = searches([RatesQuery()], listed=False) if registry.is_available(RatesQuery()) else []
    rates = with_rates(plan, latest, renew=True).rates
    theirs, ours = rates.rate(currency), rates.rate(into)
    if not (theirs and ours):
        raise PlanError(
            f"There is no exchange rate from {currency} to {into}. Enter one with the expense, "
            "in the Expenses tab."
        )
    oldest = min((each for each in (theirs, ours) if each.currency != "EUR"), key=lambda each: each.as_of)
    rate = Context(prec=6).divide(ours.per_euro, theirs.per_euro)
    return Exchange(into, rate, f"{oldest.source[:100]}, {oldest.as_of}")


def add(access: Access, entry: Entry, key: str) -> Expense:
    """The same key again gives the same expense."""
    trip = access.trip
    with editing(access):
        if earlier := trip.expenses.filter(key=key).first():
            return earlier
        if trip.expenses.count() >= MOST_EXPENSES:
            raise PlanError(f"A trip holds {MOST_EXPENSES:,} expenses and payments at most.")
        return _write(access, Expense(trip=trip, key=key), entry)


def change(access: Access, expense_id: str, version: int | None, entry: Entry) -> Expense:
    with editing(access):
        expense = _as_seen(access, expense_id, version)
        expense.version += 1
        return _write(access, expense, entry)


def delete(access: Access, expense_id: str, version: int | None) -> None:
    with editing(access):
        _as_seen(access, expense_id, version).delete()


def convert_all(access: Access, old: str, exchange: Exchange) -> None:
    """Keep the ledger in another currency. What was paid in that one counts at its face value."""
    with editing(access):
        if ledger_currency(access.trip) != old:
            raise PlanError("Someone has just changed the currency. Look again.")
        expenses = list(access.trip.expenses.prefetch_related("shares"))
        for expense in expenses:
            is_own = expense.currency == exchange.into
            expense.rate = Decimal(1) if is_own else _stored(expense.rate * exchange.rate)
            expense.rate_source = "" if is_own else f"Converted from {old}"
            expense.ledger_currency, expense.version = exchange.into, expense.version + 1
            expense.saved_by = access.user
        shares = [
            share
            for each in expenses
            for share in _shares(each, {share.person_id: share.weight for share in each.shares.all()})
        ]
        fields = ["rate", "rate_source", "ledger_currency", "version", "saved_by"]
        Expense.objects.bulk_update(expenses, fields, batch_size=100)
        Share.objects.filter(expense__trip=access.trip).delete()
        Share.objects.bulk_create(shares)


def _as_seen(access: Access, expense_id: str, version: int | None) -> Expense:
    expense = access.trip.expenses.filter(pk=expense_id).first()
    if expense is None:
        raise PlanError(DELETED)
    if expense.version != version:
        who = expense.saved_by.display_name if expense.saved_by else "Someone"
        raise PlanError(
            f"{who} changed this while you had it open: it is now “{expense.title or 'Payment'}”, "
            f"{expense.money}. Your change wasn't saved. Open it again to see theirs."
        )
    return expense


def _write(access: Access, expense: Expense, entry: Entry) -> Expense:
    _check(access.trip, entry)
    expense.kind, expense.title, expense.category = entry.kind, entry.title, entry.category
    expense.day, expense.payer_id, expense.split = entry.day, entry.payer, entry.split
    expense.amount, expense.currency = entry.money.amount, entry.money.currency
    expense.ledger_currency, expense.rate = entry.exchange.into, _stored(entry.exchange.rate)
    expense.rate_source, expense.saved_by = entry.exchange.source, access.user
    shares = _shares(expense, entry.weights)
    expense.save()
    expense.shares.all().delete()
    Share.objects.bulk_create(shares)
    return expense


def _check(trip: Trip, entry: Entry) -> None:
    if entry.money.amount <= 0:
        raise PlanError("The amount must be more than zero. For money that came back, record a refund.")
    if not entry.weights or min(entry.weights.values()) <= 0:
        raise PlanError("Choose who it was for. Each of them needs a part above zero.")
    if max(entry.money.amount, *entry.weights.values()) >= TOO_MUCH:
        raise PlanError("That amount is too large.")
    involved = {entry.payer, *entry.weights}
    if trip.people.filter(pk__in=involved).count() != len(involved):
        raise PlanError("One of those people is no longer in the list.")
    if entry.kind == Expense.Kind.PAYMENT and (len(entry.weights), len(involved)) != (1, 2):
        raise PlanError("A payment goes from one person to another.")
    if entry.exchange.into != ledger_currency(trip):
        raise PlanError("The currency of the balances has just changed. Close this and open it again.")
    parts = Money(sum(entry.weights.values(), Decimal(0)), entry.money.currency)
    if entry.split == Expense.Split.EXACT and parts != entry.money:
        side = "less" if parts < entry.money else "more"
        raise PlanError(
            f"The parts add up to {parts}, which is {abs(entry.money - parts)} {side} than {entry.money}."
        )


def _stored(rate: Decimal) -> Decimal:
    """To no more digits than SQLite keeps."""
    if not LOWEST_RATE <= rate <= HIGHEST_RATE:
        raise PlanError(f"A rate lies between {LOWEST_RATE:f} and {HIGHEST_RATE:,}.")
    return round(Context(prec=12).plus(rate), 12)


def _shares(expense: Expense, weights: Mapping[int, Decimal]) -> list[Share]:
    value = Money(expense.amount * expense.rate * expense.sign, expense.ledger_currency)
    if abs(value.amount) >= TOO_MUCH:
        raise PlanError("That amount is too large at that rate.")
    return [
        Share(expense=expense, person_id=person, weight=weights[person], part=part.amount)
        for person, part in allocate(value, weights).items()
    ]
