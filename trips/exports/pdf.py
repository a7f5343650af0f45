"""A trip as a PDF to print. `itinerary.typ` lays it out, and is given every word as data."""

import json
import re
from dataclasses import asdict
from pathlib import Path
from typing import Any

from trips.exports import fonts
from trips.exports.document import SMALL_PRINT, Document
from trips.exports.entries import Entry
from trips.planning import words

_LAYOUT = Path(__file__).with_name("itinerary.typ")
_LETTER_COUNTRIES = frozenset({"US", "CA", "MX", "CL", "CO", "CR", "PH", "PR", "VE"})
# The same Han character is drawn differently in each.
_HAN_FORMS = {"JP": "JP", "KR": "KR", "CN": "SC", "SG": "SC", "TW": "TC", "HK": "HK", "MO": "HK"}
_UNPRINTABLE = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
_EMOJI_JOINERS = re.compile(r"[\ufe0e\ufe0f\u20e3\U000e0020-\U000e007f]|(?<![^\W\d])\u200d(?!\w)")


def pdf_of(document: Document) -> bytes:
    """Raises `fonts.MissingFont` rather than print a box for a letter."""
    import typst

    data = _data(document)
    lacking = fonts.require(json.dumps(data, ensure_ascii=False))
    return typst.compile(
        _LAYOUT.read_bytes(),
        font_paths=fonts.installed(),
        sys_inputs={"trip": json.dumps(_drawable(data, dict.fromkeys(map(ord, lacking))))},
        timestamp=int(document.made_at.timestamp()),
    )


def check_fonts(document: Document) -> None:
    fonts.require(json.dumps(_data(document), ensure_ascii=False))


def _drawable(value: Any, dropped: dict[int, None]) -> Any:
    if isinstance(value, str):
        text = _UNPRINTABLE.sub(" ", value.replace("\r\n", "\n"))
        return (_EMOJI_JOINERS.sub("", text.translate(dropped)) if dropped else text).strip()
    if isinstance(value, dict):
        return {key: _drawable(each, dropped) for key, each in value.items()}
    return [_drawable(each, dropped) for each in value] if isinstance(value, list | tuple) else value


def _data(document: Document) -> dict[str, Any]:
    country = document.locale.rpartition("_")[2]
    countries = [*(place.country for place in document.places), country]
    made = document.made_at.date()
    costs = asdict(document.costs)
    del costs["sum"]
    return {
        "paper": "us-letter" if country in _LETTER_COUNTRIES else "a4",
        "han": next((_HAN_FORMS[each] for each in countries if each and each in _HAN_FORMS), "SC"),
        "title": document.title,
        "subtitle": [part for part in (document.dates, document.travellers) if part],
        "places": [asdict(place) for place in document.places],
        "travel": [_entry(entry) for entry in document.travel],
        "stays": [_entry(entry) for entry in document.stays],
        "days": [
            {
                "number": d.number,
                "heading": d.heading,
                "places": d.places,
                "entries": [*map(_entry, d.entries)],
            }
            for d in (document.days if document.entries else ())
        ],
        "undated": [_entry(entry) for entry in document.undated],
        "ideas": [_entry(idea) for idea in document.ideas],
        "notes": document.notes,
        "costs": costs,
        "checks": document.checks,
        "counts": _counts(document),
        "notice": document.notice,
        "small_print": f"{SMALL_PRINT} {document.credits}",
        "made": f"Voyager, {words.span(made, made, year=True)}",
    }


def _counts(document: Document) -> str:
    counts = [
        words.count(len(lines), *nouns)
        for lines, *nouns in (
            (document.errors, "error"),
            (document.warnings, "warning"),
            (document.to_confirm, "thing to confirm", "things to confirm"),
        )
        if lines
    ]
    return words.listing(counts)


def _entry(entry: Entry) -> dict[str, Any]:
    day, is_whole = entry.first_day, entry.part == "whole"
    return {
        "kind": entry.kind,
        "name": entry.name,
        "title": entry.title,
        "date": f"{day:%a} {day.day} {day:%b}" if day else "",
        "time": entry.time,
        "minor": entry.minor,
        "booked": entry.booked if is_whole else "",
        "rehearsal": entry.rehearsal,
        "reference": entry.reference if is_whole else "",
        "facts": [fact[:1].upper() + fact[1:] for fact in entry.facts],
        "details": [line.replace(" +", "\xa0+") for line in entry.details],
        "about": entry.about,
        "found_at": entry.source_url if is_whole else "",
        "note": entry.note,
        "cautions": [*entry.warnings, *entry.problems],
        "price": entry.price,
        "sample": entry.basis == "sample",
    }
