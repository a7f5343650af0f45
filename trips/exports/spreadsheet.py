"""A trip's costs as CSV that is safe to open in a spreadsheet."""

import csv
import io
import re

from babel.numbers import get_decimal_symbol

from providers.money import Money
from trips.exports.document import Document
from trips.exports.entries import Entry
from trips.exports.text import printable
from trips.planning import words

# After a separator too: a spreadsheet that expects the other separator would start a cell there.
_FORMULA = re.compile(r"^(?=[=+\-@＝＋－＠])|(?<=[;,])(?=[\s\"]*[=@＝＠]|\"*[+\-])")


def csv_of(document: Document) -> bytes:
    """Where a comma marks decimals, spreadsheets expect semicolons between the cells."""
    comma = get_decimal_symbol(document.locale) == ","
    total = document.costs.sum

    def number(money: Money | None) -> str:
        return "" if money is None else f"{money.amount:f}".replace(".", "," if comma else ".")

    out = io.StringIO()
    columns = ("Date", "Category", "Item", "Amount", "Currency", f"Amount in {total.currency}", "Basis")
    writer = csv.writer(out, delimiter=";" if comma else ",")
    writer.writerow((*columns, "Booked", "Reference", "Source", "Note"))
    for entry in document.entries:
        if entry.minor and entry.cost and not entry.cost.amount and not entry.reference:
            continue  # a meal with no venue, which the food allowance pays for
        no_rate = (
            f"No rate to {total.currency}, so not in the total." if entry.cost and not entry.converted else ""
        )
        in_fare = "In the same ticket." if entry.price.startswith("in the same ticket") else ""
        repriced = entry.sample and entry.basis == "quoted"
        writer.writerow(
            (
                entry.first_day or "",
                words.label(entry.category).capitalize(),
                safe_text(entry.name),
                number(entry.cost),
                entry.cost.currency if entry.cost else "",
                number(entry.converted),
                entry.basis,
                _booked(entry),
                safe_text(entry.reference),
                safe_text(entry.source if repriced else "; ".join(entry.credits) or entry.source),
                safe_text(
                    entry.note,
                    "A sample, with a real price." if repriced else "",
                    in_fare,
                    no_rate,
                    *entry.warnings,
                ),
            )
        )
    costs = document.costs
    bases = {entry.basis for entry in document.entries} if costs.total else ()
    basis = next((each for each in ("sample", "estimated", "quoted") if each in bases), "unknown")
    notes = safe_text(costs.verdict, document.notice, *costs.notes)
    writer.writerow(
        ("", "", "Total", "", "", number(total if costs.total else None), basis, "", "", "", notes)
    )
    # The byte-order mark tells Excel that this is UTF-8.
    return out.getvalue().encode("utf-8-sig")


def _booked(entry: Entry) -> str:
    if entry.booked:
        return entry.booked.lower() if entry.rehearsal else "yes"
    return "by you" if entry.reference and not entry.sample else "no"


def safe_text(*parts: str) -> str:
    return _FORMULA.sub("'", printable(" ".join(filter(None, parts))).strip())
