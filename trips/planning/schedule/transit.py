"""When the traveller reaches each stop and must leave it, going by the plan's transport."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, datetime, timedelta

from providers.geo import Position
from providers.places import Place
from trips.planning.plan import Endpoint, Item, Kind, Plan, Stop
from trips.planning.schedule.clock import HOUR, MINUTE, instant
from trips.planning.travel import hop

_INTERNATIONAL_MARGIN, _DOMESTIC_MARGIN, _STATION_MARGIN = 3 * HOUR, 2 * HOUR, 30
_AFTER_LANDING, _AFTER_ALIGHTING = 60, 15
_SETTING_OUT, _HOME_BY = 9 * HOUR, 21 * HOUR  # for a leg with a length but no time
_ASSUMED_ARRIVAL, _ASSUMED_DEPARTURE = 15 * HOUR, 12 * HOUR  # where not even the length is known
_LONG_FLIGHT, _LONG_FLIGHT_KM = timedelta(hours=6), 4500
_KM_FOR_A_DAY = 200  # in matching a leg to a change of stop, being a day out is as bad as this far out
_IN_TOWN_KM = 10


@dataclass(frozen=True, kw_only=True)
class Presence:
    """The time at one stop, from reaching the stay to setting out from it."""

    stop: Stop
    place: Place
    begins: datetime
    ends: datetime
    tired: bool  # from a long flight
    away: frozenset[date]  # days with a journey of the traveller's own in the middle of the stay


def presences(plan: Plan) -> list[Presence]:
    changes, outings = _legs_by_change(plan)
    away = frozenset(day for leg in outings for day in (leg.first_day, leg.last_day) if day)
    found = []
    for index, stop in enumerate(plan.stops):
        if not isinstance(place := stop.place, Place):
            continue
        inward, onward = changes[index], changes[index + 1]
        begins, ends = _arrival(plan, index, place, inward), _departure(plan, index, place, onward)
        if not (stop.nights or inward or onward) and len(plan.stops) == 1:  # a day out, with no travel
            begins, ends = instant(stop.arrive, 0, place.zone), instant(stop.arrive, _HOME_BY, place.zone)
        tired = any(map(_is_long_flight, inward))
        found.append(Presence(stop=stop, place=place, begins=begins, ends=ends, tired=tired, away=away))
    return found


def base(plan: Plan, stop: Stop, place: Place, night: date) -> Position:
    """The stay for that night, or the stop's nearest night; else the centre."""
    night = max(stop.arrive, min(night, stop.depart - timedelta(days=1)))
    for stay in plan.of_kind(Kind.STAY):
        first, last = stay.first_day, stay.last_day
        if stop.nights and stay.position and first and last and first <= night < last:
            # A booked stay can be left over from a town that is no longer the stop.
            return stay.position if stay.position.km_to(place.position) < 100 else place.position
    return place.position


def hop_minutes(plan: Plan, a: Position | None, b: Position | None) -> int:
    """An hour where an end is unknown."""
    if a is None or b is None:
        return HOUR
    needs = plan.brief.requirements
    return hop(a, b, no_driving=needs.no_driving, step_free=needs.step_free).minutes


def _is_long_flight(leg: Item) -> bool:
    if leg.kind is Kind.FLIGHT and leg.starts_at and leg.ends_at:
        return leg.ends_at - leg.starts_at >= _LONG_FLIGHT
    start, end = (leg.origin and leg.origin.position), (leg.destination and leg.destination.position)
    return bool(leg.kind is Kind.FLIGHT and start and end and start.km_to(end) >= _LONG_FLIGHT_KM)


def _legs_by_change(plan: Plan) -> tuple[list[list[Item]], list[Item]]:
    """The legs into each stop and then those home, each in order; and the legs that change no stop."""
    sides = list(zip((None, *plan.stops), (*plan.stops, None), strict=True))
    changes: list[list[Item]] = [[] for _ in sides]
    outings: list[Item] = []
    for leg in plan.items:
        if leg.is_transport and leg.start:
            index = min(range(len(sides)), key=lambda index: _mismatch(leg, *sides[index]))
            belongs = leg.kind is Kind.FLIGHT or leg.transfer or _days_out(leg, *sides[index]) <= 1
            (changes[index] if belongs else outings).append(leg)
    for legs, (left, reached) in zip(changes, sides, strict=True):
        legs.sort(
            key=lambda leg: (
                _in_town(leg.destination, reached) - _in_town(leg.origin, left) if not leg.starts_at else 0,
                leg.starts_at.timestamp() if leg.starts_at else 0,
                leg.first_day,
            )
        )
    return changes, outings


def _days_out(leg: Item, left: Stop | None, reached: Stop | None) -> int:
    first = leg.first_day or date.min
    last = max(leg.last_day or first, first + timedelta(minutes=_SETTING_OUT + (leg.minutes or 0)))
    early = (left.depart - last).days if left else 0
    late = (first - reached.arrive).days if reached else 0
    return max(0, early, late)


def _mismatch(leg: Item, left: Stop | None, reached: Stop | None) -> float:
    ends = (_km(leg.origin, left), _km(leg.destination, reached))
    known = [min(km, 2 * _KM_FOR_A_DAY) for km in ends if km is not None]
    return _days_out(leg, left, reached) * _KM_FOR_A_DAY + (sum(known) / len(known) if known else 100)


def _km(end: Endpoint | None, stop: Stop | None) -> float | None:
    if end and stop and end.position and stop.place.position:
        return end.position.km_to(stop.place.position)
    return 0 if end and stop and end.name == stop.place.name else None


def _in_town(end: Endpoint | None, stop: Stop | None) -> bool:
    return (km := _km(end, stop)) is not None and km < _IN_TOWN_KM


def _arrival(plan: Plan, index: int, place: Place, legs: Sequence[Item]) -> datetime:
    stop = plan.stops[index]
    clock = None
    for leg in legs:
        day = leg.first_day or stop.arrive
        if leg.ends_at:
            clock = leg.ends_at + MINUTE * (_AFTER_LANDING if leg.kind is Kind.FLIGHT else _AFTER_ALIGHTING)
        elif minutes := _length(plan, leg):
            if clock is None or clock.date() < day:
                zone = leg.origin.zone if leg.origin else None
                clock = instant(day, _SETTING_OUT, zone or place.zone)
            clock = (leg.starts_at or clock) + MINUTE * minutes
        else:
            assumed = instant(leg.last_day or day, _ASSUMED_ARRIVAL, place.zone)
            clock = max(
                assumed, clock or assumed, leg.starts_at + MINUTE * 3 * HOUR if leg.starts_at else assumed
            )
    if clock is None:
        before = plan.stops[index - 1].place.position if index else None
        on_the_way = min(hop_minutes(plan, before, place.position), 12 * HOUR)
        return instant(stop.arrive, max(_ASSUMED_ARRIVAL, _SETTING_OUT + on_the_way), place.zone)
    clock += MINUTE * _access(plan, legs[-1], legs[-1].destination, base(plan, stop, place, stop.arrive))
    return max(clock, instant(stop.arrive, 0, place.zone))


def _departure(plan: Plan, index: int, place: Place, legs: Sequence[Item]) -> datetime:
    stop, homeward = plan.stops[index], index == len(plan.stops) - 1
    clock = None
    for leg in reversed(legs):
        day = leg.first_day or stop.depart
        if leg.starts_at:
            clock = leg.starts_at - MINUTE * margin_before(leg)
        elif (minutes := _length(plan, leg)) and (clock or homeward):
            latest = instant(day, _HOME_BY, place.zone)
            leave = min(clock or latest, latest) - MINUTE * minutes
            clock = leave if clock else max(leave, instant(day, _SETTING_OUT, place.zone))
        else:
            assumed = instant(day, _ASSUMED_DEPARTURE if homeward else _SETTING_OUT, place.zone)
            clock = min(clock or assumed, assumed)
    if clock is None:
        return instant(stop.depart, _ASSUMED_DEPARTURE if homeward else _SETTING_OUT, place.zone)
    return clock - MINUTE * _access(plan, legs[0], legs[0].origin, base(plan, stop, place, stop.depart))


def _length(plan: Plan, leg: Item) -> int | None:
    """Of a ground leg with no times."""
    if leg.transfer and not leg.minutes and leg.origin and leg.destination:
        return hop_minutes(plan, leg.origin.position, leg.destination.position)
    return leg.minutes if leg.kind is Kind.GROUND else None


def _access(plan: Plan, leg: Item, end: Endpoint | None, stay: Position) -> int:
    """Between the stay and where a leg starts or ends. A transfer goes to the door."""
    if leg.transfer or not (leg.starts_at or leg.ends_at or leg.minutes):
        return 0
    return hop_minutes(plan, end.position if end else None, stay)


def margin_before(leg: Item) -> int:
    """Minutes to allow at the airport or the station."""
    if leg.kind is not Kind.FLIGHT:
        return _STATION_MARGIN
    if leg.flown:
        segments = leg.flown.segments
        if len({end.country for segment in segments for end in (segment.origin, segment.destination)}) == 1:
            return _DOMESTIC_MARGIN
    return _INTERNATIONAL_MARGIN
