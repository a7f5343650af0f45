"""Dates, lengths and lists as a traveller says them. Months are always spelled out."""

from collections.abc import Iterable
from datetime import date

from providers.queries import Party


def day(when: date) -> str:
    """Such as "Monday 10 May"."""
    return f"{when:%A} {when.day} {when:%B}"


def span(first: date, last: date, *, year: bool = False) -> str:
    """Such as "10 to 17 May" or "28 April to 3 May"."""
    end = f"{last.day} {last:%B}" + (f" {last.year}" if year else "")
    if first == last:
        return end
    if (first.year, first.month) == (last.year, last.month):
        return f"{first.day} to {end}"
    return (
        f"{first.day} {first:%B}"
        + (f" {first.year}" if year and first.year != last.year else "")
        + f" to {end}"
    )


def duration(minutes: int) -> str:
    """Such as "45 min", "2 h" or "10 h 05"."""
    hours, rest = divmod(minutes, 60)
    if not hours:
        return f"{rest} min"
    return f"{hours} h {rest:02}" if rest else f"{hours} h"


def count(number: int, singular: str, plural: str = "") -> str:
    return f"{number} {singular if number == 1 else plural or singular + 's'}"


def listing(parts: Iterable[str], conjunction: str = "and") -> str:
    *rest, last = list(parts) or [""]
    return f"{', '.join(rest)} {conjunction} {last}" if rest else last


def party(travellers: Party) -> str:
    adults = count(travellers.adults, "adult")
    if not travellers.children:
        return adults
    ages = listing(str(age) for age in travellers.children if age is not None)
    return f"{adults} and {count(len(travellers.children), 'child', 'children')}" + (
        f" ({ages})" if ages else ""
    )


def label(value: str) -> str:
    """An enum's value, such as "premium_economy", as words."""
    return value.replace("_", " ")
