"""Recording what was spent, and who owes what."""

import re
from collections.abc import Sequence
from dataclasses import replace
from datetime import date
from decimal import Decimal
from itertools import takewhile
from typing import Annotated, Any, Literal

from pydantic import Field

from agent.guardrail.amounts import amounts_in, in_digits
from agent.models import Turn
from agent.tools.arguments import Nothing
from agent.tools.base import Card, ToolContext, ToolResult, tool
from agent.tools.companions import EVERYONE, ME, Companions, called
from providers.money import MAX_AMOUNT, Money
from trips.expenses import drawing, recording
from trips.expenses.ledger import Ledger
from trips.expenses.models import LONGEST_TITLE, Expense, Person
from trips.expenses.people import MOST_PEOPLE, editing
from trips.planning import words
from trips.planning.budget import Category
from trips.planning.plan import PlanError, Question
from trips.planning.updates import Arguments, Name

Kind, Split = Expense.Kind, Expense.Split
Figure = Annotated[Decimal, Field(gt=0, lt=MAX_AMOUNT, decimal_places=3)]

MOST_TURNS_BACK = 4
MOST_LISTED = 15
WHO_PAID, WHO_RECEIVED = "Who paid it?", "Who received the money?"
FOR_WHOM, TO_WHOM = "Who was it for: all of you, or only some?", "Who was it paid to?"
_ASKS_TO_UNDO = re.compile(r"\b(?:undo|delete|remove|scratch|cancel|wrong|mistake|take .{1,12} back)\b", re.I)


class RecordExpense(Arguments):
    kind: Literal["expense", "refund", "payment"] = Field(
        default="expense", description="A payment is from one traveller to another."
    )
    amount: Figure = Field(description="Exactly as the traveller said it.")
    currency: str | None = Field(default=None, pattern="^[A-Z]{3}$")
    what: str = Field(default="", max_length=LONGEST_TITLE)
    category: Category = Category.OTHER
    payer: Name | None = Field(default=None, description="'me' or a name. For a refund, who received it.")
    people: list[Name] = Field(
        default=[],
        max_length=MOST_PEOPLE,
        description="For whom, or to whom: names, 'me', 'everyone'.",
    )
    split: Literal["equal", "shares", "exact"] = "equal"
    parts: list[Figure] = Field(
        default=[], max_length=MOST_PEOPLE, description="Shares or amounts, in the order of people."
    )
    day: date | None = None
    new_people: list[Name] = Field(
        default=[],
        max_length=MOST_PEOPLE,
        description="Names given in answer to this tool's question.",
    )


@tool("Recording an expense", writes=True)
def record_expense(context: ToolContext, arguments: RecordExpense) -> ToolResult:
    """Note money that the traveller says was really spent, refunded or paid back. Leave out what they didn't
    say: code asks."""
    access, trip = context.access, context.access.trip
    turns = _latest_turns(context)
    asked = takewhile(lambda turn: turn.asked or "?" in turn.reply, turns[1:])
    said = "\n".join([context.message, *(each.message for each in asked if not _made_in(each))])
    money, mentions = _as_said(context, said, arguments.amount, arguments.currency)
    for part in arguments.parts if arguments.split == "exact" else ():
        _as_said(context, said, part, money.currency)
    if arguments.day and abs(arguments.day.year - context.today.year) > 5:
        raise PlanError("Nothing was recorded: check the year.")
    original = _refunded(context, arguments)
    if original and original.currency == money.currency:
        exchange = recording.Exchange(original.ledger_currency, original.rate, original.rate_source)
    else:
        into = recording.ledger_currency(trip)
        exchange = recording.todays_rate(context.plan, context.searches, money.currency, into)
    entry = recording.Entry(
        kind=arguments.kind,
        title=_title(arguments),
        category=original.category if original else arguments.category,
        day=arguments.day or context.today,
        payer=0,
        money=money,
        exchange=exchange,
        weights={},
    )
    try:
        with context.writing(), editing(access):
            company = Companions(access, said, arguments.new_people)
            entry = _with_people(entry, arguments, company, original)
            if EVERYONE in arguments.people:
                company.check_headcount(context.message)
            expense = _add_once(context, turns[0], entry, mentions)
    except Question as question:
        # Not a failure, so that the offline engine finds these arguments again when the answer comes.
        return ToolResult(str(question), {"recorded": False}, question=str(question))
    return ToolResult(
        _told(expense, company),
        {"expenses": [_view(expense, company.me)]},
        cards=(Card(kind=drawing.CARD, id=expense.pk),),
    )


@tool("Undoing an expense", writes=True)
def undo_expense(context: ToolContext, arguments: Nothing) -> ToolResult:
    """Delete what the traveller's previous message recorded, when they ask. Others: the Expenses tab."""
    made = [each for turn in _latest_turns(context)[1:2] for each in _made_in(turn)]
    if not (made and _ASKS_TO_UNDO.search(context.message)):
        raise PlanError("Nothing was deleted. Press Undo on its card, or edit it in the Expenses tab.")
    with context.writing():
        for expense in made:
            recording.delete(context.access, expense.pk, expense.version)
    return ToolResult(f"Deleted {words.listing([f'the {each.kind} of {each.money}' for each in made])}.")


@tool("Adding up the expenses")
def get_balances(context: ToolContext, arguments: Nothing) -> ToolResult:
    """What has really been spent, who owes what, and how to settle up."""
    ledger = Ledger(context.access.trip)
    me = ledger.roster.of(context.access.user.pk)
    names = {"people": [called(each, me) for each in ledger.roster.present]}
    if not ledger.entries:
        return ToolResult("No expenses have been recorded yet, so nobody owes anything.", names)
    debts = [
        f"- {'You owe' if each.giver == me else f'{each.giver.name} owes'} "
        f"{called(each.taker, me)} {each.money}"
        for each in ledger.debts
    ]
    outcome = "To settle up:\n\n" + "\n".join(debts) if debts else "Nobody owes anything."
    return ToolResult(
        f"Spending so far comes to {ledger.spent}. {outcome}",
        {
            "people": [
                {"name": called(each.person, me), "paid": str(each.paid), "share": str(each.share)}
                | {"owes" if each.balance.amount < 0 else "is_owed": str(abs(each.balance))}
                for each in ledger.standings
            ],
            "spent_on": {kind.value: str(spent) for kind, spent in ledger.by_category.items()},
            "expenses": [_view(each, me) for each in ledger.entries[:MOST_LISTED]],
            "not_listed": max(0, len(ledger.entries) - MOST_LISTED),
        },
    )


def _latest_turns(context: ToolContext) -> Sequence[Turn]:
    """This person's, starting with the one that is running."""
    turns = Turn.objects.filter(trip=context.access.trip, author=context.access.user).order_by("-pk")
    return list(turns[: MOST_TURNS_BACK + 1])


def _made_in(turn: Turn, stem: str = "") -> list[Expense]:
    made = Expense.objects.filter(trip=turn.trip_id, key__startswith=f"turn:{turn.pk}:{stem}")
    return list(made.order_by("created_at"))


def _as_said(context: ToolContext, said: str, amount: Decimal, currency: str | None) -> tuple[Money, int]:
    """The amount, and how often the traveller gave it. With no currency, it is in the last one used."""
    last = context.access.trip.expenses.order_by("created_at").last()
    usual = last.currency if last else context.plan.currency
    if currency and amount % Decimal("0.01"):  # with no code beside it, "1.234" is a thousand and more
        said = said.replace(f"{amount:f}", f"{amount:f} {currency} ")
    found = [each for each in amounts_in(in_digits(said), bare=True) if each.value == amount]
    signs = {code for each in found for code in each.currencies}
    if currency is None:
        likely = (usual, context.access.user.currency, "USD", *sorted(signs))
        currency = next(code for code in likely if not signs or code in signs)
    if not found or (signs and currency not in signs):
        raise PlanError("Nothing was recorded: that amount isn't in your message. How much was it?")
    try:
        return Money(amount, currency), len(found)
    except ValueError as error:
        raise PlanError(str(error)) from None


def _title(arguments: RecordExpense) -> str:
    what = " ".join(arguments.what.split()) or arguments.kind
    return "" if arguments.kind == "payment" else what[0].upper() + what[1:]


def _refunded(context: ToolContext, arguments: RecordExpense) -> Expense | None:
    """The expense that a refund is of, if just one has those words."""

    def stems(title: str) -> set[str]:
        return {word.removesuffix("s") for word in re.findall(r"\w+", title.casefold())} - {"the", "our"}

    if arguments.kind != "refund" or not (wanted := stems(arguments.what)):
        return None
    found = [
        each for each in context.access.trip.expenses.filter(kind=Kind.EXPENSE) if wanted <= stems(each.title)
    ]
    return found[0] if len(found) == 1 else None


def _with_people(
    entry: recording.Entry, arguments: RecordExpense, company: Companions, original: Expense | None
) -> recording.Entry:
    is_alone = len(company.roster.present) == 1 and not company.roster.unnamed
    if name := arguments.payer or (ME if is_alone else ""):
        entry = replace(entry, payer=company.one(name).pk)
    elif original:
        entry = replace(entry, payer=original.payer_id)
    else:
        raise Question(WHO_RECEIVED if entry.kind == Kind.REFUND else WHO_PAID)
    if original and not arguments.people:
        weights = {share.person_id: share.weight for share in original.shares.all()}
        return replace(
            entry, weights=weights, split=Split.EQUAL if original.split == Split.EQUAL else Split.SHARES
        )
    if not arguments.people and (entry.kind == Kind.PAYMENT or not is_alone):
        raise Question(TO_WHOM if entry.kind == Kind.PAYMENT else FOR_WHOM)
    ids = [each.pk for each in company.several(arguments.people or [ME])]
    if arguments.split == "equal" and not arguments.parts:
        return replace(entry, weights=dict.fromkeys(ids, Decimal(1)))
    if arguments.split == "equal" or not len(set(ids)) == len(arguments.people) == len(arguments.parts):
        raise PlanError(
            "Nothing was recorded: an unequal split needs each person by name, and a part for each."
        )
    return replace(entry, split=arguments.split, weights=dict(zip(ids, arguments.parts, strict=True)))


def _add_once(context: ToolContext, turn: Turn, entry: recording.Entry, mentions: int) -> Expense:
    """A retry may word it differently, so an amount counts no more often than the traveller gave it."""
    stem = f"{entry.payer}:{entry.money.minor_units}:"
    made = _made_in(turn, stem)
    for each in made:
        if each.title == entry.title and each.posting.parts.keys() == entry.weights.keys():
            return each
    if len(made) >= mentions:
        return made[-1]
    return recording.add(context.access, entry, f"turn:{turn.pk}:{stem}{len(made)}")


def _told(expense: Expense, company: Companions) -> str:
    def call(person_id: int) -> str:
        return company.call(company.roster.get(person_id))

    parts, payer = expense.posting.parts, call(expense.payer_id)
    named = words.listing([call(each) for each in parts])
    if expense.kind == Kind.PAYMENT:
        told = [f"Noted {expense.money} from {payer} to {named}."]
    elif expense.kind == Kind.REFUND:
        told = [f"Noted a refund of {expense.money} to {payer}, which lowers the cost for {named}."]
    else:
        told = [f"Noted {expense.money}, paid by {payer}, for {named}."]
    if expense.currency != expense.ledger_currency:
        told.append(f"It counts as {abs(expense.value)}, at a rate that you can correct in the Expenses tab.")
    if len(parts) > 1:
        sizes = {abs(part) for part in parts.values()}
        listed = words.listing([f"{abs(part)} for {call(each)}" for each, part in parts.items()])
        told.append(f"That is {f'{min(sizes)} each' if len(sizes) == 1 else listed}.")
    if company.added:
        told.append(
            f"I added {words.listing([each.name for each in company.added])} to those who share costs."
        )
    return " ".join(told)


def _view(expense: Expense, me: Person) -> dict[str, Any]:
    return {
        "kind": expense.kind,
        "what": expense.title,
        "day": expense.day.isoformat(),
        "money": str(expense.money),
        "payer": called(expense.payer, me),
        "people": [called(share.person, me) for share in expense.shares.all()],
    }
