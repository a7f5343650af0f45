"""A trip as plain text, for a terminal."""

import re
from collections.abc import Iterator, Sequence
from datetime import datetime

from providers.offers import StayOffer
from trips.details import restricted_in
from trips.planning import words
from trips.planning.budget import LEFT_OUT, budget_of
from trips.planning.checks import check, to_confirm
from trips.planning.findings import Level
from trips.planning.plan import Item, Kind, Plan
from trips.planning.provenance import warnings_on

SAMPLE_NOTICE = "Prices marked “sample” are made up to show how the trip could look. They can't be booked."


def render(plan: Plan, *, now: datetime) -> str:
    sections = [_heading(plan), *_days(plan), _ideas(plan), _budget(plan), *_findings(plan, now)]
    if any(item.receipt.synthetic for item in plan.items):
        sections.append([SAMPLE_NOTICE])
    if credits := dict.fromkeys(credit for offer in restricted_in(plan) for credit in offer.credits):
        sections.append([f"Places from {words.listing(credits)}."])
    return "\n\n".join("\n".join(map(printable, lines)) for lines in sections if lines)


def printable(line: str) -> str:
    """Text from a person, a model or a provider must not steer the terminal."""
    return re.sub(r"[\x00-\x1f\x7f-\x9f]", " ", line)


def _heading(plan: Plan) -> list[str]:
    lines = [plan.title or "Trip"]
    start = f" from {plan.brief.origin.name}" if plan.brief.origin else ""
    lines.append(f"  {words.party(plan.brief.party)}{start}")
    for stop in plan.stops:
        dates = words.span(stop.arrive, stop.depart, year=True)
        lines.append(f"  {stop.place.full_name}, {dates} ({words.count(stop.nights, 'night')})")
    return lines


def _days(plan: Plan) -> Iterator[list[str]]:
    for day in plan.days if plan.items else ():
        lines = [f"  {_times(item):<15}{_entry(item)}" for item in plan.items if item.first_day == day]
        yield [words.day(day), *(lines or ["  Nothing planned"])]


def _times(item: Item) -> str:
    """Each end in the time of its own place."""
    if item.kind is Kind.STAY:
        return "Check in"
    if item.starts_at is None:
        return "Time not set"
    if item.ends_at is None:
        return f"{item.starts_at:%H:%M}"
    days_later = (item.ends_at.date() - item.starts_at.date()).days
    return f"{item.starts_at:%H:%M}–{item.ends_at:%H:%M}" + (f"{days_later:+}" if days_later else "")


def _entry(item: Item) -> str:
    parts = [f"Flight {item.title}" if item.kind is Kind.FLIGHT else item.title]
    if item.kind is Kind.STAY and item.last_day:
        if isinstance(item.offer, StayOffer) and item.offer.area:
            parts.append(item.offer.area)
        parts.append(f"until {words.day(item.last_day)}")
    elif item.minutes and item.starts_at is None:
        parts.append(f"about {words.duration(item.minutes)}")
    return ", ".join(parts) + (f"  ({price})" if (price := _price(item)) else "") + _warnings(item)


def _warnings(item: Item) -> str:
    return "" if item.journey else "".join(f"\n{'':<17}{warning}" for warning in warnings_on(item.offer))


def _price(item: Item) -> str:
    if item.price is None:
        return "price unknown"
    if item.journey:
        return "in the same ticket"
    if not item.price.amount:
        return "free" if item.kind is Kind.VISIT else ""
    if item.receipt.synthetic:
        return f"{item.price}, sample"
    found_at = f", from {item.receipt.url}" if item.receipt.url else ""
    return (f"about {item.price}" if item.receipt.estimated else str(item.price)) + found_at


def _ideas(plan: Plan) -> list[str]:
    return _titled("Ideas with no day yet", [idea.title for idea in plan.ideas])


def _budget(plan: Plan) -> list[str]:
    if not plan.items:
        return []
    budget = budget_of(plan)
    rows = [(words.label(line.category).capitalize(), line.total) for line in budget.lines]
    if rows:
        rows.append(("Total", budget.total))
        rows += [("For each person", budget.per_person)] if budget.travellers > 1 else []
    table = [f"  {name:<17}{amount!s:>12}" for name, amount in rows]
    return ["Budget", *table, f"  {budget.verdict}", f"  Not counted: {LEFT_OUT}."]


def _findings(plan: Plan, now: datetime) -> Iterator[list[str]]:
    findings = check(plan, now=now) if plan.items else ()
    for title, level in (("Errors", Level.ERROR), ("Warnings", Level.WARNING)):
        yield _titled(title, [finding.message for finding in findings if finding.level is level])
    yield _titled("Confirm before you go", [entry.message for entry in to_confirm(plan, findings)])


def _titled(title: str, entries: Sequence[str]) -> list[str]:
    return [title, *(f"  - {entry}" for entry in entries)] if entries else []
