"""A trip while it is under way: which day it is there, what is next, and when to leave for it.

The whole trip is cut into stretches of time with one answer each, so that a page with no connection has only
to pick the stretch that it is in.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, date, datetime, time, timedelta, tzinfo
from itertools import pairwise
from zoneinfo import ZoneInfo

from providers.geo import Position
from providers.queries import Mode
from trips.planning.plan import Item, Kind, Plan, days_between
from trips.planning.schedule.transit import margin_before
from trips.planning.travel import Hop, hop

_SAME_SPOT_KM, _LONGEST_HOP_KM = 0.05, 200
_LONGEST_JOURNEY = timedelta(days=3)  # an item further than this from the stops has a wrong date
_DAY = timedelta(days=1)


@dataclass(frozen=True, kw_only=True)
class Step:
    """Something with a time. All of its times are on the clock of the place where it starts."""

    item: Item
    starts_at: datetime
    be_there_at: datetime  # earlier than the start, for an airport or a station
    hop: Hop | None  # None where the place before it is unknown, or the same
    from_stay: bool

    @property
    def leave_at(self) -> datetime | None:
        return self.be_there_at - timedelta(minutes=self.hop.minutes) if self.hop else None


@dataclass(frozen=True, kw_only=True)
class Outlook:
    since: datetime
    until: datetime
    day: date
    current: Item | None
    next: Step | None  # perhaps on a later day
    untimed: tuple[Item, ...]  # the day's journeys and check-ins that have no time


def outlook_at(plan: Plan, now: datetime) -> Outlook | None:
    """None before and after the trip."""
    return next((each for each in outlooks(plan) if each.since <= now < each.until), None)


def outlooks(plan: Plan) -> list[Outlook]:
    if not (days := _days_away(plan)):
        return []
    clocks, steps = _clocks(plan), list(_steps(plan))
    turns = {
        datetime.combine(day, time.min, zone).astimezone(UTC)
        for zone in {zone for _, zone in clocks}
        for day in (*days, days[-1] + _DAY)
    }
    turns |= {since.astimezone(UTC) for since, _ in clocks[1:]}
    turns |= {at.astimezone(UTC) for step in steps for at in (step.starts_at, step.item.ends_at) if at}
    found: list[Outlook] = []
    for since, until in pairwise(sorted(turns)):
        day = since.astimezone(next(zone for start, zone in reversed(clocks) if start <= since)).date()
        if days[0] <= day <= days[-1]:
            outlook = _outlook(plan, steps, day, since, until)
            if found and replace(found[-1], since=since, until=until) == outlook:
                outlook = replace(outlook, since=found.pop().since)
            found.append(outlook)
    return found


def _outlook(plan: Plan, steps: Sequence[Step], day: date, since: datetime, until: datetime) -> Outlook:
    begun = (step.item for step in reversed(steps) if step.starts_at <= since)
    return Outlook(
        since=since,
        until=until,
        day=day,
        current=next((item for item in begun if item.ends_at and since < item.ends_at), None),
        next=next((step for step in steps if since < step.starts_at), None),
        untimed=tuple(i for i in plan.items if i.start == day and (i.is_transport or i.kind is Kind.STAY)),
    )


def _days_away(plan: Plan) -> tuple[date, ...]:
    if not plan.stops:
        return plan.days
    first, last = plan.stops[0].arrive - _LONGEST_JOURNEY, plan.stops[-1].depart + _LONGEST_JOURNEY
    days = [day for stop in plan.stops for day in (stop.arrive, stop.depart)]
    days += [day for i in plan.items for day in (i.first_day, i.last_day) if day and first <= day <= last]
    return days_between(min(days), max(days))


def _clocks(plan: Plan) -> list[tuple[datetime, tzinfo]]:
    """From when each zone is the traveller's. Once a journey has begun, they are on its destination's."""
    legs = [item for item in plan.items if item.is_transport]
    changes: list[tuple[datetime, tzinfo]] = []
    for leg in legs:
        named = leg.destination and leg.destination.zone
        zone = ZoneInfo(named) if named else leg.ends_at and leg.ends_at.tzinfo
        if leg.starts_at and zone:
            changes.append((leg.starts_at, zone))
    for stop in plan.stops:
        is_reached = any(leg.ends_at and abs(leg.ends_at.date() - stop.arrive) <= _DAY for leg in legs)
        if stop.place.zone:
            zone = ZoneInfo(stop.place.zone)
            if not (is_reached and any(zone == other for _, other in changes)):
                changes.append((datetime.combine(stop.arrive, time(12), zone), zone))
    changes.sort(key=lambda change: change[0])
    return [(datetime.min.replace(tzinfo=UTC), _first_clock(plan, legs)), *changes]


def _first_clock(plan: Plan, legs: Sequence[Item]) -> tzinfo:
    latest = plan.stops[0].arrive + _DAY if plan.stops else date.max  # a day later, over the date line
    setting_out = [leg.origin for leg in legs[:1] if leg.first_day and leg.first_day <= latest]
    places = (*setting_out, *(stop.place for stop in plan.stops))
    zones = (ZoneInfo(place.zone) for place in places if place and place.zone)
    offsets = (item.starts_at.tzinfo for item in plan.items if item.starts_at)
    return next(zones, None) or next(offsets, None) or UTC


def _steps(plan: Plan) -> Iterator[Step]:
    """The plan must be in order, as `settle` leaves it."""
    wanted = plan.brief.requirements
    day: date | None = None
    here: Position | None = None
    bed: Position | None = None
    for item in plan.items:
        if item.first_day and item.first_day != day:
            day = item.first_day
            here = bed = _slept_at(plan, day)
        start, end = _ends_of(item)
        if item.starts_at and item.kind is not Kind.STAY:
            # A journey sets out from the stay, where the bags are.
            origin = (bed or here) if item.is_transport else here
            way = None
            if origin and start and _SAME_SPOT_KM < origin.km_to(start) < _LONGEST_HOP_KM:
                way = hop(origin, start, no_driving=wanted.no_driving, step_free=wanted.step_free)
            is_waiting = bool(origin and start and origin.km_to(start) <= _SAME_SPOT_KM)  # a connection
            is_own_way = item.transfer or item.mode is Mode.CAR
            margin = margin_before(item) if item.is_transport and not (is_waiting or is_own_way) else 0
            yield Step(
                item=item,
                starts_at=item.starts_at,
                be_there_at=item.starts_at - timedelta(minutes=margin),
                hop=way,
                from_stay=origin is not None and origin == bed,
            )
        if item.is_transport and not item.transfer:
            bed = None
        if item.kind is Kind.STAY:
            here = bed = end
        elif item.is_transport or (item.starts_at and not item.placeholder):
            here = end


def _slept_at(plan: Plan, morning: date) -> Position | None:
    stays = plan.of_kind(Kind.STAY)
    return next(
        (s.position for s in stays if s.first_day and s.last_day and s.first_day < morning <= s.last_day),
        None,
    )


def _ends_of(item: Item) -> tuple[Position | None, Position | None]:
    if item.kind is Kind.FLIGHT:
        origin, destination = item.origin, item.destination
        return origin.position if origin else None, destination.position if destination else None
    if item.kind is Kind.GROUND or item.placeholder:
        return None, None  # a leg's ends are towns, not stations
    return item.position, item.position
