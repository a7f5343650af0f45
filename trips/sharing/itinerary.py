"""All that a public link shows. These types are the allow-list: the page is given nothing else.

No text that a traveller typed is copied in, since any of it may name a person or a home. Names come from the
trip's stops and from offers, and everything else is said in fixed words.
"""

from dataclasses import dataclass, replace
from datetime import date

from providers.geo import Position
from providers.offers import Experience, StayOffer, is_restricted
from trips.exports.entries import entry_of
from trips.planning import words
from trips.planning.plan import Item, Kind, Plan, Stop
from trips.planning.settle import in_order

_LUNCH_FROM, _DINNER_FROM = 11, 16


@dataclass(frozen=True, kw_only=True)
class Line:
    kind: Kind
    title: str
    symbol: str  # a kind, a mode or a category
    time: str = ""
    about: str = ""
    position: Position | None = None
    number: int | None = None  # on its pin
    sample: bool = False
    from_google: bool = False
    credits: tuple[str, ...] = ()


@dataclass(frozen=True)
class Town:
    name: str
    nights: int
    position: Position | None


@dataclass(frozen=True)
class Day:
    date: date
    towns: tuple[Town, ...]  # more than one on a day of moving on
    lines: tuple[Line, ...]


@dataclass(frozen=True)
class Itinerary:
    title: str
    dates: str
    towns: tuple[Town, ...]
    days: tuple[Day, ...]

    @property
    def has_samples(self) -> bool:
        return any(line.sample for day in self.days for line in day.lines)

    @property
    def credits(self) -> list[str]:
        return sorted({credit for day in self.days for line in day.lines for credit in line.credits})


def itinerary_of(plan: Plan) -> Itinerary:
    plan = in_order(plan)
    lines: dict[date, list[Line]] = {day: [] for day in plan.days}
    for item in plan.items:
        if item.first_day and item.kind is not Kind.OTHER:
            lines[item.first_day].append(_line(item, plan))
    days = (
        Day(day, tuple(_town(s) for s in plan.stops if s.arrive <= day <= s.depart), _numbered(found))
        for day, found in lines.items()
    )
    towns = tuple(map(_town, plan.stops))
    return Itinerary(
        title=words.listing(dict.fromkeys(town.name for town in towns)) or "A trip",
        dates=words.span(min(lines), max(lines), year=True) if lines else "",
        towns=towns,
        days=tuple(day for day in days if day.towns or day.lines),
    )


def _town(stop: Stop) -> Town:
    return Town(stop.place.name, stop.nights, stop.place.position)


def _line(item: Item, plan: Plan) -> Line:
    entry, offer = entry_of(item, plan, (), "en_US"), item.offer
    line = Line(
        kind=item.kind, title=_fixed_words(item, plan), symbol=item.mode or item.kind, time=entry.time
    )
    if isinstance(offer, StayOffer):
        line = replace(line, title=f"Check in at {offer.name}", position=item.position)
    elif is_restricted(offer):
        # Google's terms: named with a credit, and never on another maker's map.
        return replace(line, title=offer.name, from_google=True)
    elif isinstance(offer, Experience) and item.kind is Kind.VISIT:
        line = replace(line, title=offer.name, symbol=offer.category, about=offer.description)
        line = replace(line, position=entry.position)
    elif isinstance(offer, Experience) and not item.placeholder:
        line = replace(line, title=f"{line.title} at {offer.name}", position=entry.position)
    else:
        return replace(line, sample=item.is_sample)
    return replace(line, sample=item.is_sample, credits=() if item.is_sample else entry.credits)


def _fixed_words(item: Item, plan: Plan) -> str:
    if item.is_transport:
        return _journey(item, plan)
    if item.kind is not Kind.MEAL:
        return "Check in" if item.kind is Kind.STAY else "Private plans"
    if item.starts_at is None:
        return "A meal"
    hour = item.starts_at.hour
    return "Breakfast" if hour < _LUNCH_FROM else "Lunch" if hour < _DINNER_FROM else "Dinner"


def _journey(item: Item, plan: Plan) -> str:
    """By the stop that it leads to: its own ends would say where the travellers live."""
    if item.transfer:
        return "Transfer"
    how = "Flight" if item.kind is Kind.FLIGHT else "Journey"
    by = f" by {item.mode}" if item.mode and item.kind is Kind.GROUND else ""
    days = (item.first_day, item.last_day)
    if stop := next((stop for day in days for stop in plan.stops if stop.arrive == day), None):
        return f"{how} to {stop.place.name}{by}"
    is_last = plan.stops and item.first_day and item.first_day >= plan.stops[-1].depart
    return f"{how} home{by}" if is_last else f"{how}{by}"


def _numbered(lines: list[Line]) -> tuple[Line, ...]:
    numbers = iter(range(1, len(lines) + 1))
    return tuple(
        replace(line, number=next(numbers)) if line.position and line.kind is not Kind.STAY else line
        for line in lines
    )
