"""A trip as plain text, for a terminal or an email."""

import re
from collections.abc import Iterator, Sequence
from datetime import datetime

from trips.exports.document import Document, document_of
from trips.exports.entries import Entry
from trips.planning.plan import Plan

_TIME_WIDTH = 16


def render(plan: Plan, *, now: datetime) -> str:
    return text_of(document_of(plan, now=now, kept=False))


def text_of(document: Document) -> str:
    sections = [
        _heading(document),
        *_days(document),
        _titled("On no set day", [_summary(entry) for entry in document.undated]),
        _titled("Ideas with no day yet", [_with_note(idea) for idea in document.ideas]),
        ["Notes", *(f"  {line}" for line in document.notes)] if document.notes else [],
        _budget(document),
        *(_titled(heading, lines) for heading, lines in document.checks),
        [line for line in (document.notice, document.credits) if line],
    ]
    return "\n\n".join("\n".join(map(printable, lines)) for lines in sections if lines)


def printable(line: str) -> str:
    """Text from a person, a model or a provider must not steer the terminal."""
    return re.sub(r"[\x00-\x1f\x7f-\x9f]", " ", line)


def _heading(document: Document) -> list[str]:
    return [
        document.title,
        f"  {document.travellers}",
        *(f"  {p.name}, {p.dates}" + (f" ({p.nights})" if p.nights else "") for p in document.places),
    ]


def _days(document: Document) -> Iterator[list[str]]:
    for day in document.days if document.entries else ():
        lines = [line for entry in day.entries for line in _entry(entry)]
        yield [day.heading, *(lines or ["  Nothing planned"])]


def _entry(entry: Entry) -> Iterator[str]:
    yield f"  {entry.time:<{_TIME_WIDTH}}{_summary(entry, note=False)}"
    reference = f"Reference: {entry.reference}" if entry.reference and entry.part == "whole" else ""
    for line in filter(None, (reference, *entry.note.splitlines(), *entry.warnings)):
        yield f"  {'':<{_TIME_WIDTH}}{line}"


def _summary(entry: Entry, *, note: bool = True) -> str:
    booked = entry.booked.lower() if entry.part == "whole" else ""
    line = ", ".join(filter(None, (entry.title, *entry.facts, booked)))
    if entry.price:
        line += f"  ({entry.price}" + (f", from {entry.source_url})" if entry.source_url else ")")
    if note:
        line += "".join(f"  {part}" for part in (entry.reference, entry.note) if part)
    return line


def _with_note(idea: Entry) -> str:
    return f"{idea.name}: {idea.note}" if idea.note else idea.name


def _budget(document: Document) -> list[str]:
    if not document.entries:
        return []
    costs = document.costs
    rows = [(row.name, row.total) for row in (*costs.rows, costs.total) if row]
    rows += [("For each person", costs.per_person)] if costs.per_person else []
    table = [f"  {name:<17}{amount:>12}" for name, amount in rows]
    return ["Budget", *table, *(f"  {line}" for line in (costs.verdict, *costs.notes))]


def _titled(title: str, entries: Sequence[str]) -> list[str]:
    return [title, *(f"  - {entry}" for entry in entries)] if entries else []
