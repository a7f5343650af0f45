"""The expenses as CSV. Each person's column adds up to their balance."""

import csv
import io
from decimal import Decimal

from babel.numbers import get_decimal_symbol

from trips.expenses.arithmetic import balances
from trips.expenses.ledger import Ledger
from trips.expenses.models import Expense
from trips.exports.spreadsheet import safe_text
from trips.planning import words


def csv_of(ledger: Ledger, locale: str) -> bytes:
    comma = get_decimal_symbol(locale) == ","
    people = [standing.person for standing in ledger.standings]

    def number(value: Decimal) -> str:
        return f"{value:f}".replace(".", "," if comma else ".")

    out = io.StringIO()
    writer = csv.writer(out, delimiter=";" if comma else ",")
    columns = ("Date", "Kind", "Category", "What", "Paid by", "For", "Amount", "Currency", "Rate")
    writer.writerow((*columns, f"Spent in {ledger.currency}", *(safe_text(each.name) for each in people)))
    for expense in reversed(ledger.entries):
        is_cost = expense.kind != Expense.Kind.PAYMENT
        moved = balances([expense.posting], ledger.currency)
        writer.writerow(
            (
                expense.day,
                expense.get_kind_display(),
                words.label(expense.category).capitalize() if is_cost else "",
                safe_text(expense.title),
                safe_text(expense.payer.name),
                safe_text(", ".join(safe_text(share.person.name) for share in expense.shares.all())),
                number(expense.money.amount * expense.sign),
                expense.currency,
                number(expense.rate.normalize()),
                number(expense.value.amount) if is_cost else "",
                *(number(moved[each.pk].amount) if each.pk in moved else "" for each in people),
            )
        )
    totals = (ledger.spent, *(standing.balance for standing in ledger.standings))
    writer.writerow(("", "Total", *[""] * (len(columns) - 2), *(number(each.amount) for each in totals)))
    return out.getvalue().encode("utf-8-sig")
