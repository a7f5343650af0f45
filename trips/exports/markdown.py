"""A trip as Markdown."""

import re
from collections.abc import Iterable, Iterator

from trips.exports.document import SMALL_PRINT, Document
from trips.exports.entries import Entry
from trips.exports.text import printable

# `$` would start maths on GitHub. At the start of a line, the last three make a list or a rule.
_MARKUP = re.compile(r"[\\`*_\[\]<>|~#&$]|^[-+=]")
_LIST_NUMBER = re.compile(r"^(\d+)(?=[.)](\s|$))")


def markdown_of(document: Document) -> bytes:
    return ("\n\n".join(filter(None, _blocks(document))) + "\n").encode()


def _escaped(text: str) -> str:
    return _LIST_NUMBER.sub(r"\1\\", _MARKUP.sub(r"\\\g<0>", printable(text).strip()))


def _blocks(document: Document) -> Iterator[str]:
    yield f"# {_escaped(document.title)}"
    yield _escaped(" · ".join(filter(None, (document.dates, document.travellers))))
    yield _bullets(" · ".join(filter(None, (p.name, p.dates, p.nights))) for p in document.places)
    yield f"> {_escaped(document.notice)}" if document.notice else ""
    for day in document.days if document.entries else ():
        yield f"## {_escaped(' · '.join(filter(None, (day.heading, day.places))))}"
        yield "\n".join(map(_entry, day.entries)) or "Nothing planned."
    for title, entries in (("Ideas with no day yet", document.ideas), ("On no set day", document.undated)):
        if entries:
            yield from (f"## {title}", "\n".join(map(_entry, entries)))
    if document.notes:
        yield from ("## Notes", *map(_escaped, document.notes))
    yield from _budget(document)
    for title, lines in document.checks:
        yield from (f"## {title}", _bullets(lines))
    yield from ("---", _escaped(f"{SMALL_PRINT} {document.credits}"))


def _bullets(lines: Iterable[str], indent: str = "") -> str:
    return "\n".join(f"{indent}- {_escaped(line)}" for line in lines if line.strip())


def _entry(entry: Entry) -> str:
    is_whole = entry.part == "whole"
    title = _escaped(entry.title) if entry.minor else f"**{_escaped(entry.title)}**"
    facts = map(_escaped, (*entry.facts, entry.price, entry.booked.lower() if is_whole else ""))
    below = (
        f"Reference: {entry.reference}" if entry.reference and is_whole else "",
        *entry.details,
        entry.about,
        *entry.note.splitlines(),
        *entry.warnings,
        f"Price from {entry.source_url}" if entry.source_url and is_whole else "",
    )
    line = "- " + " · ".join(filter(None, (entry.time, title, *facts)))
    return "\n".join(filter(None, (line, _bullets(below, "  "))))


def _budget(document: Document) -> Iterator[str]:
    costs = document.costs
    yield "## Budget"
    if costs.total:
        rows = [(row.name, row.quoted, row.estimated, row.total) for row in (*costs.rows, costs.total)]
        rows += [("For each person", "", "", costs.per_person)] if costs.per_person else []
        head = f"| Category | {'Quoted or sample' if costs.synthetic else 'Quoted'} | Estimated | Total |"
        lines = (f"| {' | '.join(map(_escaped, row))} |" for row in rows)
        yield "\n".join((head, "|---|--:|--:|--:|", *lines))
    yield f"**{_escaped(costs.verdict)}**"
    yield _bullets(costs.notes)
