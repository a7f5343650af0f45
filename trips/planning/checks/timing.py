"""overlap, travel_time and airport_margin: whether one thing can follow another."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime, time, timedelta

from providers import atlas
from providers.geo import Position
from trips.planning import words
from trips.planning.checks.common import distance, finish, have, ids, is_open_meal, minutes_between, move
from trips.planning.checks.course import Course, Rank
from trips.planning.checks.hops import REACH_KM
from trips.planning.findings import Finding, Level, Rule
from trips.planning.plan import Item, Kind

NEXT_DOOR_KM = 0.4
STATION_KM = 5  # a ground leg names a town; its station could be this far from the middle
# (minutes to get going, km/h as the crow flies): brisk walk, taxi, motorway, fast train, plane.
FAST_WAYS = ((0, 6), (5, 30), (15, 90), (35, 250), (120, 800))

TOP_SPEED_KMH = {Kind.FLIGHT: 1300, Kind.GROUND: 350}

CHECK_IN_MINUTES = 60
ADVISED_MINUTES = {True: 120, False: 90}  # by whether the flight is international
LANDING_MINUTES = 30
CONNECTION_MINUTES = 45
LEG_TOLERANCE = 0.8  # an untimed leg's length is an estimate
FIRST_DEPARTURE, EASY_DEPARTURE = time(5), time(7)
LONGEST_DAY_LEG_MINUTES = 12 * 60


@dataclass(frozen=True)
class _Event:
    item: Item
    start: datetime
    end: datetime
    rank: Rank | None  # None where it could be on either side of a leg

    def position(self, *, at_end: bool) -> Position | None:
        if not self.item.is_transport:
            return self.item.position
        endpoint = self.item.destination if at_end else self.item.origin
        return endpoint.position if endpoint else None


@dataclass(frozen=True)
class _Gap:
    """The time between two events, and the travel that it must hold."""

    before: _Event
    after: _Event
    free: int  # minutes, less whatever is done on the way at no known place
    km: float
    legs: Sequence[Item]  # untimed ones that are travelled in it

    @property
    def travel(self) -> int:
        """The least that is believable."""
        if leg_minutes := sum(leg.minutes or 0 for leg in self.legs):
            return round(leg_minutes * LEG_TOLERANCE)
        km = self.km - STATION_KM * sum(e.item.kind is Kind.GROUND for e in (self.before, self.after))
        return 0 if km <= NEXT_DOOR_KM else int(min(setup + km / kmh * 60 for setup, kmh in FAST_WAYS))

    def finding(self, rule: Rule, level: Level, message: str) -> Finding:
        pair = self.before.item, self.after.item
        return Finding(rule, level, message, ids((*pair, *self.legs)), move(*reversed(pair)))


def clashes(course: Course) -> Iterator[Finding]:
    events = _events(course)
    yield from _overlaps(events)
    yield from _too_quick(events)
    yield from _connections([event for event in events if not course.is_misplaced(event.item)], course)


def _too_quick(events: Sequence[_Event]) -> Iterator[Finding]:
    """A leg that outruns any aircraft or train has a mistyped time, or one in the wrong zone."""
    for event in events:
        leg, start, end = event.item, event.position(at_end=False), event.position(at_end=True)
        if leg.is_transport and leg.ends_at and start and end:
            km, minutes = start.km_to(end), minutes_between(event.start, event.end)
            if km - 2 * STATION_KM > TOP_SPEED_KMH[leg.kind] * minutes / 60:
                message = (
                    f"{leg.title} can't cover {distance(km)} in {words.duration(minutes)}. Check its times."
                )
                yield Finding(Rule.TRAVEL_TIME, Level.ERROR, message, (leg.id,))


def _overlaps(events: Sequence[_Event]) -> Iterator[Finding]:
    """One clash for each item, with whatever ends last, keeps the list short however many pile up."""
    other: _Event | None = None
    for event in events:
        if other and other.end > event.start:
            message = (
                f"{event.item.title} starts at {event.start:%H:%M} on {words.day(event.start)}, "
                f"before {other.item.title} ends at {other.end:%H:%M}."
            )
            pair = other.item, event.item
            yield Finding(Rule.OVERLAP, Level.ERROR, message, ids(pair), move(*reversed(pair)))
        if other is None or event.end > other.end:
            other = event


def _connections(events: Sequence[_Event], course: Course) -> Iterator[Finding]:
    untimed = [(rank, leg) for rank, leg in _ranked_legs(course) if not leg.starts_at]
    worst: dict[tuple[str, bool], Finding] = {}
    for gap in _gaps(events, untimed):
        if finding := _judge(gap):
            # A flight gets one finding on each side, however many things crowd it.
            landing = gap.before.item.kind is Kind.FLIGHT
            key = (gap.before if landing else gap.after).item.id, landing
            if key not in worst or (finding.level is Level.ERROR and worst[key].level is not Level.ERROR):
                worst[key] = finding
    yield from worst.values()
    for rank, leg in untimed:
        yield from _room_in_the_day(leg, rank, events)


def unknowns(course: Course) -> Iterator[Finding]:
    for item in course.events:
        if item.kind is Kind.FLIGHT and not (item.starts_at and finish(item)):
            message = f"The times of {item.title} aren't known, so the hours around it aren't checked."
            if item.starts_at or item.ends_at:
                end, side = ("lands", "after") if item.starts_at else ("leaves", "before")
                message = f"It isn't known when {item.title} {end}, so the hours {side} it aren't checked."
            yield Finding(Rule.AIRPORT_MARGIN, Level.UNCHECKED, message, (item.id,))
    legs = [leg for leg in course.of_kind(Kind.GROUND) if not leg.starts_at and not leg.transfer]
    venues = [item for item in course.of_kind(Kind.VISIT, Kind.MEAL, Kind.STAY) if not is_open_meal(item)]
    untimed = [item for item in venues if item.is_activity and not (item.starts_at and finish(item))]
    unplaced = [item for item in venues if item.position is None]
    for items, lack in (
        (legs, "no departure time yet. Look up the timetable."),
        (untimed, "no set times, so clashes aren't checked."),
        (unplaced, "no known position, so the way there isn't checked."),
    ):
        if items:
            yield Finding(Rule.TRAVEL_TIME, Level.UNCHECKED, f"{have(items)} {lack}", ids(items))


def _ranked_legs(course: Course) -> list[tuple[Rank, Item]]:
    return [((i, 2 * j), leg) for i, hop in enumerate(course.hops) for j, leg in enumerate(hop.legs)]


def _events(course: Course) -> list[_Event]:
    ranks = {leg.id: rank for rank, leg in _ranked_legs(course)}
    ranks |= {
        item.id: setting.rank
        for item in course.events
        if item.position and (setting := course.settings.get(item.id)) and setting.place
        if setting.place.position
    }
    events = (
        _Event(item, item.starts_at, finish(item) or item.starts_at, ranks.get(item.id))
        for item in course.events
        if item.starts_at
    )
    return sorted(events, key=lambda event: (event.start, event.end))


def _gaps(events: Sequence[_Event], untimed: Sequence[tuple[Rank, Item]]) -> Iterator[_Gap]:
    """Between neighbours, and across any events with no position, which use up time but not distance."""
    anchor: _Event | None = None  # the last event that fixed the traveller's place
    previous: _Event | None = None
    busy = 0
    for event in events:
        fixes_place = event.item.is_transport or event.item.position is not None
        if previous and previous.end <= event.start:
            if previous is not anchor or not fixes_place:
                yield _Gap(previous, event, minutes_between(previous.end, event.start), 0, ())
            if anchor and fixes_place:
                here, there = anchor.position(at_end=True), event.position(at_end=False)
                ends = anchor.rank, event.rank
                legs = [leg for rank, leg in untimed if ends[0] and ends[1] and ends[0] < rank < ends[1]]
                free = max(0, minutes_between(anchor.end, event.start) - busy)
                yield _Gap(anchor, event, free, here.km_to(there) if here and there else 0, legs)
        if previous and event.end < previous.end:
            continue  # wholly inside another, which `_overlaps` reports
        previous = event
        if fixes_place:
            anchor, busy = event, 0
        else:
            busy += minutes_between(event.start, event.end)


def _judge(gap: _Gap) -> Finding | None:
    before, after = gap.before.item, gap.after.item
    if after.kind is Kind.FLIGHT:
        return _before_flight(gap)
    if before.kind is Kind.FLIGHT:
        if before.ends_at is None or gap.free >= LANDING_MINUTES + gap.travel:
            return None
        message = (
            f"{after.title} starts at {gap.after.start:%H:%M} on {words.day(gap.after.start)}, "
            f"too soon after you land at {gap.before.end:%H:%M}. Leaving the airport and getting there "
            f"takes at least {words.duration(LANDING_MINUTES + gap.travel)}."
        )
        return gap.finding(Rule.AIRPORT_MARGIN, Level.ERROR, message)
    if gap.before.rank and gap.after.rank and gap.after.rank < gap.before.rank and gap.km > 4 * STATION_KM:
        message = f"{after.title} comes after {before.title}, but is in the town that you have left by then."
        return gap.finding(Rule.WRONG_PLACE, Level.ERROR, message)
    stated = sum(leg.minutes or 0 for leg in gap.legs)
    if gap.free >= max(gap.travel, stated):
        return None
    need = f"The journey takes about {words.duration(stated)}"
    if not stated:
        need = f"They are {distance(gap.km)} apart, which takes at least {words.duration(gap.travel)}"
    allowed = f"only {words.duration(gap.free)}" if gap.free else "no time"
    message = (
        f"There is {allowed} to get from {before.title} to {after.title} on {words.day(gap.after.start)}."
    )
    level = Level.ERROR if gap.free < gap.travel else Level.WARNING
    return gap.finding(Rule.TRAVEL_TIME, level, f"{message} {need}.")


def _before_flight(gap: _Gap) -> Finding | None:
    before, flight = gap.before.item, gap.after.item
    margin, least = gap.free - gap.travel, CHECK_IN_MINUTES
    if before.kind is Kind.FLIGHT:
        if before.ends_at is None or gap.km > REACH_KM:
            return None  # unchecked, or the wrong airport: other rules say so
        if gap.km < 1:
            least = CONNECTION_MINUTES
        else:
            margin -= LANDING_MINUTES
    if margin >= max(ADVISED_MINUTES.values()) or margin >= (advised := ADVISED_MINUTES[_is_abroad(flight)]):
        return None
    left = f"at most {words.duration(margin)}" if margin > 0 else "no time"
    message = (
        f"After {before.title} you have {left} at the airport before {flight.title} leaves at "
        f"{gap.after.start:%H:%M} on {words.day(gap.after.start)}. Allow {words.duration(advised)}."
    )
    return gap.finding(Rule.AIRPORT_MARGIN, Level.ERROR if margin < least else Level.WARNING, message)


def _is_abroad(flight: Item) -> bool:
    """Taken to be so unless both airports are known to be in one country."""
    if journey := flight.flown:
        return journey.origin.country != journey.destination.country
    one, other = (atlas.airport(end.name) if end else None for end in (flight.origin, flight.destination))
    return not (one and other and one.country == other.country)


def _room_in_the_day(leg: Item, rank: Rank, events: Sequence[_Event]) -> Iterator[Finding]:
    """An untimed leg must fit before the day's first activity beyond it, and after the last before it."""
    if not leg.minutes or leg.transfer:
        return
    that_day = [(event.rank, event) for event in events if event.rank and event.start.date() == leg.first_day]
    before = [event for own, event in that_day if own < rank]
    after = [event for own, event in that_day if own > rank]
    journey, takes = timedelta(minutes=leg.minutes), f"{leg.title} takes about {words.duration(leg.minutes)}"
    if after and not before and after[0].item.is_activity:
        first = after[0]
        easy, earliest = (
            datetime.combine(first.start.date(), clock, first.start.tzinfo)
            for clock in (EASY_DEPARTURE, FIRST_DEPARTURE)
        )
        if first.start - journey < easy:
            level = Level.ERROR if first.start - journey * LEG_TOLERANCE < earliest else Level.WARNING
            message = (
                f"{takes}, so you would have to leave by {first.start - journey:%H:%M} "
                f"for {first.item.title} at {first.start:%H:%M} on {words.day(first.start)}."
            )
            yield Finding(Rule.TRAVEL_TIME, level, message, (leg.id, first.item.id), move(first.item))
    elif before and not after and before[-1].item.is_activity and leg.minutes <= LONGEST_DAY_LEG_MINUTES:
        last = before[-1]
        if (last.end + journey - timedelta(minutes=1)).date() > (leg.last_day or last.start.date()):
            message = f"{takes}, so after {last.item.title} you would arrive at {last.end + journey:%H:%M}."
            yield Finding(Rule.TRAVEL_TIME, Level.WARNING, message, (last.item.id, leg.id), move(last.item))
