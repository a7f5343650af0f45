"""A plan laid out as days, with the travel between one thing and the next."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from datetime import date, datetime
from typing import Literal

from providers.geo import Position
from providers.money import Money
from providers.offers import Journey, is_restricted
from providers.places import Place
from trips.planning import words
from trips.planning.findings import Finding, Level
from trips.planning.plan import Endpoint, Item, Kind, Plan
from trips.planning.schedule.hours import open_spans
from trips.planning.setting_out import early_starts
from trips.planning.travel import Hop, hop
from trips.views.directions import Spot, directions

# Any further is a fault for the checks to report, not a way across town.
LONGEST_HOP_KM = 200

Part = Literal["whole", "arrival", "check-out"]


@dataclass
class Entry:
    item: Item
    part: Part = "whole"  # a stay, or a journey that ends on a later day, has a second entry
    converted: Money | None = None  # where its price is in another currency
    findings: Sequence[Finding] = ()
    hours: str = ""  # on its own day
    early_start: str = ""  # on a check-out that a flight brings forward
    hop: Hop | None = None  # from the place before
    way: tuple[Spot, Spot] | None = None  # the two ends of that hop
    number: int | None = None  # on its pin
    can_go: tuple[str, ...] = ()  # "earlier" or "later", among the day's visits and meals

    @property
    def key(self) -> str:
        return f"{self.part}-{self.item.id}"

    @property
    def on_map(self) -> Position | None:
        item = self.item
        return None if item.placeholder or item.is_transport or is_restricted(item.offer) else item.position

    @property
    def directions(self) -> str:
        return directions(*self.way, self.hop.mode) if self.way and self.hop else ""

    @property
    def at(self) -> datetime | None:
        return self.item.starts_at if self.part == "whole" else self.item.ends_at

    @property
    def journey(self) -> Journey | None:
        return self.item.flown

    @property
    def minutes(self) -> int | None:
        start, end = self.item.starts_at, self.item.ends_at
        return int((end - start).total_seconds() // 60) if start and end else self.item.minutes

    @property
    def days_later(self) -> int:
        first, last = self.item.first_day, self.item.last_day
        return (last - first).days if first and last else 0


@dataclass
class Day:
    date: date
    places: str
    at_stop: bool
    entries: list[Entry] = field(default_factory=list)


def entries_for(items: Sequence[Item], plan: Plan, findings: Sequence[Finding]) -> list[Entry]:
    beside: dict[str, list[Finding]] = defaultdict(list)
    for finding in findings:
        for item_id in _shown_beside(finding):
            beside[item_id].append(finding)

    def converted(price: Money | None) -> Money | None:
        return plan.convert(price) if price and price.currency != plan.currency else None

    return [
        Entry(item, "whole", converted(item.price), beside[item.id], hours_on(item, plan, item.first_day))
        for item in items
    ]


def days_of(plan: Plan, findings: Sequence[Finding]) -> list[Day]:
    days = {day: Day(day, _places_on(plan, day), plan.stop_on(day) is not None) for day in plan.days}
    early = early_starts(plan)
    # The plan is in order of time, so what ends on a day comes before what starts on it.
    for entry in entries_for(plan.items, plan, findings):
        item = entry.item
        if item.first_day:
            days[item.first_day].entries.append(entry)
        if item.last_day and entry.days_later > 0 and (item.is_transport or item.kind is Kind.STAY):
            part: Part = "arrival" if item.is_transport else "check-out"
            days[item.last_day].entries.append(Entry(item, part, early_start=early.get(item.last_day, "")))
    for day in days.values():
        _add_hops(day, plan)
        number_pins(day.entries)
        _add_moves(day)
    return list(days.values())


def number_pins(entries: Sequence[Entry]) -> None:
    pinned = (entry for entry in entries if entry.on_map and entry.item.kind is not Kind.STAY)
    for number, entry in enumerate(pinned, start=1):
        entry.number = number


def stay_before(plan: Plan, day: date) -> Item | None:
    """Where the traveller wakes up."""
    for stay in plan.of_kind(Kind.STAY):
        if stay.first_day and stay.last_day and stay.first_day < day <= stay.last_day:
            return stay
    return None


def _shown_beside(finding: Finding) -> Iterator[str]:
    """One about many items shows once; an unknown about many is left to the list of things to confirm."""
    if len(finding.item_ids) <= 2:
        yield from finding.item_ids
    elif finding.level is not Level.UNCHECKED:
        repaired = finding.repair.item_id if finding.repair else ""
        yield repaired if repaired in finding.item_ids else finding.item_ids[0]


def hours_on(item: Item, plan: Plan, day: date | None) -> str:
    stop = plan.stop_on(day) if day else None
    if not (day and stop and isinstance(stop.place, Place)):
        return ""
    spans = open_spans(item.opening_hours, stop.place, day)
    if not spans:
        return "" if spans is None else "Closed that day"
    times = ["–".join("{:02}:{:02}".format(*divmod(minute, 60)) for minute in span) for span in spans]
    return "Open all day" if times == ["00:00–24:00"] else f"Open {words.listing(times)}"


def _places_on(plan: Plan, day: date) -> str:
    return " to ".join(stop.place.name for stop in plan.stops if stop.arrive <= day <= stop.depart)


def _add_moves(day: Day) -> None:
    activities = [entry for entry in day.entries if entry.item.is_activity]
    for entry in activities:
        ends = {"earlier": activities[0], "later": activities[-1]}
        if not entry.item.is_fixed:
            entry.can_go = tuple(way for way, end in ends.items() if entry is not end)


def _add_hops(day: Day, plan: Plan) -> None:
    wanted = plan.brief.requirements
    stay = stay_before(plan, day.date)
    here = _spot(stay, day) if stay else None
    for entry in day.entries:
        if entry.item.placeholder:
            continue
        start, end = _ends_of(entry, day)
        if here and start and 0.05 < here.position.km_to(start.position) < LONGEST_HOP_KM:
            entry.way = here, start
            entry.hop = hop(
                here.position, start.position, no_driving=wanted.no_driving, step_free=wanted.step_free
            )
        here = end


def _ends_of(entry: Entry, day: Day) -> tuple[Spot | None, Spot | None]:
    item = entry.item
    if item.kind is Kind.GROUND:
        return None, None  # its ends are towns, not stations
    if item.kind is Kind.FLIGHT:
        return _airport(item.origin) if entry.part == "whole" else None, _airport(item.destination)
    return _spot(item, day), _spot(item, day)


def _spot(item: Item, day: Day) -> Spot | None:
    name = f"{item.title}, {day.places}"
    return Spot(name, item.position, is_restricted(item.offer)) if item.position else None


def _airport(end: Endpoint | None) -> Spot | None:
    return Spot(end.name, end.position) if end and end.position else None
