"""Where the traveller is, and when: the reading of a plan on which all the rules work.

Stops say where the traveller means to be. Flights and ground legs say when they really are, and they win.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from itertools import pairwise

from providers.offers import Experience
from providers.places import Place
from trips.planning.checks.common import DAY, finish, length, night_of
from trips.planning.checks.hops import (
    DAY_TRIP_KM,
    MOST_LEGS_TO_ARRANGE,
    REACH_KM,
    Hop,
    Somewhere,
    hops_of,
    km_apart,
)
from trips.planning.plan import Item, Kind, Plan, Stop, days_between

TOWN_KM = 20
LONGEST_EVENT_MINUTES = 12 * 60  # anything longer of kind "other" is a pass or a hire, not an appointment
SLEEPER_MINUTES = 6 * 60
EARLY_CHECK_IN_HOUR = 6

Rank = tuple[int, int]  # sorts sojourns and legs in the order of travel


@dataclass(frozen=True, kw_only=True, eq=False)
class Sojourn:
    """Time spent in one place: at home, at a stop, or between two legs."""

    place: Somewhere | None
    rank: Rank
    stop: Stop | None = None
    is_home: bool = False
    first_day: date = date.min
    last_day: date = date.max
    since: datetime | None = None
    until: datetime | None = None
    nights: tuple[date, ...] = ()  # those that need a bed

    def holds(self, item: Item) -> bool:
        """Whether the traveller is here when the item starts."""
        day = item.first_day
        if day is None or not self.first_day <= day <= self.last_day:
            return False
        start = item.starts_at
        return not (start and ((self.since and start < self.since) or (self.until and start >= self.until)))

    def can_use(self, night: date) -> bool:
        """Whether a room here is slept in, if only for a few hours after landing or before leaving."""
        if self.since and self.since.hour < EARLY_CHECK_IN_HOUR and night == self.since.date() - DAY:
            return True
        return night in self.nights or self.first_day <= night < self.last_day


@dataclass(frozen=True)
class Course:
    plan: Plan
    items: tuple[Item, ...]  # in order of time
    hops: tuple[Hop, ...]
    sojourns: tuple[Sojourn, ...]
    outings: tuple[Item, ...]  # legs that are part of no hop
    events: tuple[Item, ...]  # whatever takes the traveller's time: activities, legs and appointments
    settings: Mapping[str, Sojourn]  # by id, the sojourn of each activity that is possible where it is

    def of_kind(self, *kinds: Kind) -> list[Item]:
        return [item for item in self.items if item.kind in kinds]

    @property
    def at_stops(self) -> list[Sojourn]:
        return [sojourn for sojourn in self.sojourns if sojourn.stop]

    def is_misplaced(self, item: Item) -> bool:
        if item.is_transport or not (
            self.sojourns and item.first_day and (item.is_activity or item.position)
        ):
            return False
        return item.id not in self.settings

    def is_in_another_town(self, item: Item, sojourn: Sojourn) -> bool:
        km = km_apart(item.position, sojourn.place)
        if km is None or km <= TOWN_KM:
            return False
        others = (km_apart(item.position, stop.place) for stop in self.plan.stops)
        return any(other is not None and other <= TOWN_KM and other < km / 2 for other in others)

    def can_sleep_at(self, stay: Item, sojourn: Sojourn) -> bool:
        km = km_apart(stay.position, sojourn.place)
        if km is None:
            return not sojourn.is_home
        return km <= DAY_TRIP_KM and not self.is_in_another_town(stay, sojourn)

    def is_arranged_outing(self, item: Item, sojourn: Sojourn) -> bool:
        """Whether a source lists it as visited from this stop, or a leg of that day goes there."""
        source, place = item.offer, sojourn.place
        if isinstance(source, Experience) and isinstance(place, Place) and source.place_id == place.id:
            return source.position == item.position
        ends = (leg.destination for leg in self.outings if leg.first_day == item.first_day)
        return any((km := km_apart(item.position, end)) is not None and km <= 2 * TOWN_KM for end in ends)


def course_of(plan: Plan) -> Course:
    items = tuple(sorted(plan.items, key=_by_time))
    hops = hops_of(plan)
    moving = {leg.id for hop in hops for leg in hop.legs}
    settings: dict[str, Sojourn] = {}
    course = Course(
        plan=plan,
        items=items,
        hops=hops,
        sojourns=tuple(_sojourns(plan, hops)),
        outings=tuple(item for item in items if item.is_transport and item.id not in moving),
        events=tuple(filter(_is_event, items)),
        settings=settings,
    )
    for item in course.events:
        if not item.is_transport and (setting := _setting(item, course)):
            settings[item.id] = setting
    return course


def nights_between(first: date, end: date) -> tuple[date, ...]:
    return days_between(first, end)[:-1]


def nights_of(stay: Item) -> tuple[date, ...]:
    return nights_between(stay.first_day, stay.last_day) if stay.first_day and stay.last_day else ()


def _by_time(item: Item) -> tuple[date, float, str]:
    return item.first_day or date.max, item.starts_at.timestamp() if item.starts_at else 0, item.id


def _is_event(item: Item) -> bool:
    if item.kind is Kind.OTHER:
        return item.starts_at is not None and (length(item) or 0) <= LONGEST_EVENT_MINUTES
    return item.kind is not Kind.STAY


def _setting(item: Item, course: Course) -> Sojourn | None:
    possible = []
    for sojourn in course.sojourns:
        if not sojourn.holds(item):
            continue
        km = km_apart(item.position, sojourn.place)
        if km is None:
            if not sojourn.is_home:
                possible.append((float(REACH_KM), sojourn))
        elif not sojourn.stop:
            if km <= 2 * TOWN_KM and not course.is_in_another_town(item, sojourn):
                possible.append((km + TOWN_KM, sojourn))  # a stop has the better claim
        elif (
            km <= TOWN_KM
            or (km <= REACH_KM and not course.is_in_another_town(item, sojourn))
            or course.is_arranged_outing(item, sojourn)
        ):
            possible.append((km, sojourn))
    return min(possible, key=lambda pair: pair[0])[1] if possible else None


def _sojourns(plan: Plan, hops: Sequence[Hop]) -> Iterator[Sojourn]:
    if not hops:
        return
    home, first, last = plan.brief.origin, plan.stops[0], plan.stops[-1]
    day, instant, _ = _departure(hops[0].legs, first.arrive)
    yield Sojourn(place=home, rank=(0, -1), is_home=True, last_day=day, until=instant)
    for index, hop in enumerate(hops):
        for number, (one, other) in enumerate(pairwise(hop.legs), start=1):
            if one.first_day and other.first_day and not other.transfer:
                rank = index, 2 * number - 1
                days = one.last_day or one.first_day, other.first_day
                before = hop.legs[max(0, number - MOST_LEGS_TO_ARRANGE) : number]
                after = hop.legs[number : number + MOST_LEGS_TO_ARRANGE]
                yield _between(one.destination, rank, before, after, days)
        if index == len(plan.stops):
            break
        stop = plan.stops[index]
        if index and not hop.legs and plan.stops[index - 1].depart < stop.arrive:
            yield _between(None, (index, 0), [], [], (plan.stops[index - 1].depart, stop.arrive))
        legs_out = hops[index + 1].legs
        yield _between(stop.place, (index + 1, -1), hop.legs, legs_out, (stop.arrive, stop.depart), stop)
    day, instant, _ = _arrival(hops[-1].legs, last.depart)
    yield Sojourn(place=home, rank=(len(hops), -1), is_home=True, first_day=day, since=instant)


def _between(
    place: Somewhere | None,
    rank: Rank,
    legs_in: Sequence[Item],
    legs_out: Sequence[Item],
    planned: tuple[date, date],
    stop: Stop | None = None,
) -> Sojourn:
    first_day, since, first_night = _arrival(legs_in, planned[0])
    last_day, until, end_night = _departure(legs_out, planned[1])
    return Sojourn(
        place=place,
        rank=rank,
        stop=stop,
        first_day=first_day,
        last_day=last_day,
        since=since,
        until=until,
        nights=nights_between(first_night, end_night),
    )


def _arrival(legs: Sequence[Item], planned: date) -> tuple[date, datetime | None, date]:
    """The day of arriving, the last known instant on the way, and the first night."""
    instant = max(filter(None, map(finish, legs)), default=None)
    if not legs or legs[-1].first_day is None:
        return planned, instant, planned
    leg = legs[-1]
    if arrives := finish(leg):
        return arrives.date(), arrives, night_of(arrives)
    day = leg.last_day or legs[-1].first_day
    if instant and day <= instant.date():
        # An untimed transfer follows the flight at once.
        done = instant + timedelta(minutes=leg.minutes or 0)
        return instant.date(), instant, night_of(done)
    return day, instant, planned if day <= planned <= day + _days_under_way(leg) * DAY else day


def _days_under_way(leg: Item) -> int:
    """How many nights a leg with no times might take."""
    if leg.minutes is None:
        return 2 if leg.kind is Kind.FLIGHT else 1
    return -(-leg.minutes // (24 * 60)) if leg.minutes >= SLEEPER_MINUTES else 0


def _departure(legs: Sequence[Item], planned: date) -> tuple[date, datetime | None, date]:
    """The day of leaving, the first known instant on the way, and the first night that isn't spent here."""
    instant = min((leg.starts_at for leg in legs if leg.starts_at), default=None)
    day = (legs[0].first_day if legs else None) or planned
    return day, instant, min(day, night_of(instant)) if instant else day
