"""The one model from which every export is drawn. It is pure: no database, no source, no clock."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date, datetime

from providers import places
from providers.money import Money
from trips.details import without_details
from trips.exports.entries import Entry, ending_of, entry_of
from trips.planning import memos, words
from trips.planning.brief import UnlistedPlace
from trips.planning.budget import LEFT_OUT, Budget, budget_of
from trips.planning.checks import check, to_confirm
from trips.planning.findings import Level
from trips.planning.plan import Kind, Plan
from trips.planning.setting_out import early_starts
from trips.planning.settle import in_order

SAMPLE_NOTICE = "Anything marked “sample” is made up, to show how the trip could look. Nobody sells it."
PRACTICE_NOTICE = "A practice booking or a test order reserves nothing, and nothing was paid for it."
SMALL_PRINT = "Times are local. Prices are for the whole party, and “about” marks an estimate."


@dataclass(frozen=True)
class Day:
    date: date
    number: int  # from 1
    heading: str  # "Monday 10 May"
    places: str  # "Tokyo to Kyoto"
    entries: tuple[Entry, ...]


@dataclass(frozen=True)
class Place:
    name: str  # "Barcelona, Catalonia, Spain"
    dates: str  # "10 to 17 May 2027"
    nights: str  # "7 nights"
    country: str | None


@dataclass(frozen=True)
class Row:
    """A line of the budget. An empty string is nothing of that sort."""

    name: str
    quoted: str
    estimated: str
    total: str


@dataclass(frozen=True, kw_only=True)
class Costs:
    rows: tuple[Row, ...]  # by category
    total: Row | None  # None while nothing has a price
    per_person: str  # empty for one traveller
    ceiling: str
    verdict: str
    synthetic: bool
    notes: tuple[str, ...]  # sentences: what the total leaves out, and the rates behind it
    sum: Money


@dataclass(frozen=True, kw_only=True)
class Document:
    title: str
    dates: str  # "9 to 17 May 2027", or empty
    party: str
    origin: str
    places: tuple[Place, ...]
    entries: tuple[Entry, ...]  # every item once, in the plan's order
    days: tuple[Day, ...]
    ideas: tuple[Entry, ...]
    notes: tuple[str, ...]  # the travellers' own on the whole trip, line by line
    costs: Costs
    errors: tuple[str, ...]
    warnings: tuple[str, ...]
    to_confirm: tuple[str, ...]
    notice: str  # empty unless something is a sample
    credits: str  # a sentence, or empty
    made_at: datetime
    locale: str

    @property
    def travellers(self) -> str:
        return f"{self.party} from {self.origin}" if self.origin else self.party

    @property
    def travel(self) -> tuple[Entry, ...]:
        return tuple(entry for entry in self.entries if entry.kind in (Kind.FLIGHT, Kind.GROUND))

    @property
    def stays(self) -> tuple[Entry, ...]:
        return tuple(entry for entry in self.entries if entry.kind is Kind.STAY)

    @property
    def undated(self) -> tuple[Entry, ...]:
        """In the total but on no day: the allowances, above all."""
        return tuple(entry for entry in self.entries if entry.first_day is None)

    @property
    def checks(self) -> tuple[tuple[str, tuple[str, ...]], ...]:
        """Each list that has anything in it, under its heading."""
        lists = {"Errors": self.errors, "Warnings": self.warnings, "Confirm before you go": self.to_confirm}
        return tuple((heading, lines) for heading, lines in lists.items() if lines)


def document_of(plan: Plan, *, now: datetime, locale: str = "en_US", kept: bool = True) -> Document:
    """`kept` is false only for what is shown and gone: that alone may hold the details of Google's places."""
    plan = in_order(without_details(plan) if kept else plan)
    findings = check(plan, now=now) if plan.items else ()
    entries = tuple(entry_of(item, plan, findings, locale) for item in plan.items)
    ideas = tuple(entry_of(idea, plan, (), locale) for idea in plan.ideas)
    credits = dict.fromkeys(credit for entry in (*entries, *ideas) for credit in entry.credits)
    days = plan.days
    notes = [*plan.notes.splitlines(), *(line for memo in plan.memos for line in memos.lines_of(memo))]
    return Document(
        title=plan.title or words.listing(stop.place.name for stop in plan.stops) or "Trip",
        dates=words.span(days[0], days[-1], year=True) if days else "",
        party=words.party(plan.brief.party),
        origin=plan.brief.origin.name if plan.brief.origin else "",
        places=_places(plan),
        entries=entries,
        days=_days(plan, entries),
        ideas=ideas,
        notes=tuple(line for line in notes if line.strip()),
        costs=_costs(plan, locale),
        errors=tuple(finding.message for finding in findings if finding.level is Level.ERROR),
        warnings=tuple(finding.message for finding in findings if finding.level is Level.WARNING),
        to_confirm=tuple(entry.message for entry in to_confirm(plan, findings)),
        notice=_notice((*entries, *ideas)),
        credits=f"Sources: {'; '.join(credits)}." if credits else "",
        made_at=now,
        locale=locale,
    )


def _places(plan: Plan) -> tuple[Place, ...]:
    def place(where: places.Place | UnlistedPlace, dates: str, nights: int | None) -> Place:
        return Place(where.full_name, dates, words.count(nights, "night") if nights else "", where.country)

    dated = tuple(
        place(stop.place, words.span(stop.arrive, stop.depart, year=True), stop.nights) for stop in plan.stops
    )
    return dated or tuple(place(each.place, "Dates open", each.nights) for each in plan.brief.destinations)


def _days(plan: Plan, entries: Sequence[Entry]) -> tuple[Day, ...]:
    on: dict[date, list[Entry]] = {day: [] for day in plan.days}
    early = early_starts(plan)
    # The plan is in order of time, so what ends on a day comes before what starts on it.
    for item, entry in zip(plan.items, entries, strict=True):
        if item.first_day:
            on[item.first_day].append(entry)
        if item.last_day and (ending := ending_of(entry, item, early.get(item.last_day))):
            on[item.last_day].append(ending)
    days = []
    for number, (day, found) in enumerate(on.items(), 1):
        towns = " to ".join(stop.place.name for stop in plan.stops if stop.arrive <= day <= stop.depart)
        # An item in the wrong year must not print hundreds of empty days.
        if found or towns:
            days.append(Day(day, number, words.day(day), towns, tuple(found)))
    return tuple(days)


def _costs(plan: Plan, locale: str) -> Costs:
    budget = budget_of(plan)

    def row(name: str, quoted: Money, estimated: Money) -> Row:
        parts = (part.format(locale) if part.amount else "" for part in (quoted, estimated))
        return Row(name, next(parts), next(parts), (quoted + estimated).format(locale))

    known = not budget.is_unknown
    return Costs(
        rows=tuple(row(words.label(x.category).capitalize(), x.quoted, x.estimated) for x in budget.lines),
        total=row("Total", budget.quoted, budget.estimated) if known else None,
        per_person=budget.per_person.format(locale) if known and budget.travellers > 1 else "",
        ceiling=budget.ceiling.format(locale) if budget.ceiling else "",
        verdict=budget.verdict,
        synthetic=budget.synthetic,
        notes=tuple(_cost_notes(plan, budget, locale)),
        sum=budget.total,
    )


def _cost_notes(plan: Plan, budget: Budget, locale: str) -> Iterator[str]:
    if budget.unpriced:
        yield f"No price known: {', '.join(dict.fromkeys(item.title for item in budget.unpriced))}."
    for item in budget.unconverted:
        if item.price:
            yield f"{item.title} costs {item.price.format(locale)}, and there is no rate to {plan.currency}."
    yield f"Not counted: {LEFT_OUT}."
    currencies = {item.price.currency for item in plan.items if item.price and item.price.amount}
    for currency in sorted(currencies - {plan.currency}):
        old, new = plan.rates.rate(currency), plan.rates.rate(plan.currency)
        if old and new:
            as_of, sources = min(old.as_of, new.as_of), words.listing(dict.fromkeys((old.source, new.source)))
            worth = f"{new.per_euro / old.per_euro:.5g}"
            day = words.span(as_of, as_of, year=True)
            yield f"1 {currency} = {worth} {plan.currency} on {day} ({sources})."


def _notice(entries: Sequence[Entry]) -> str:
    if any(entry.rehearsal for entry in entries):
        return f"{SAMPLE_NOTICE} {PRACTICE_NOTICE}"
    return SAMPLE_NOTICE if any(entry.sample for entry in entries) else ""
