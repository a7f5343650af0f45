"""no_bed and unused_night."""

from collections.abc import Iterable, Iterator, Sequence
from datetime import date

from trips.planning import words
from trips.planning.brief import Need
from trips.planning.checks.common import DAY, finish, ids, night_of, remove, search_again
from trips.planning.checks.course import TOWN_KM, Course, Sojourn, nights_between, nights_of
from trips.planning.findings import Finding, Level, Remedy, Repair, Rule
from trips.planning.matching import name_key
from trips.planning.plan import Item, Kind

_FIND_ONE = Repair(Remedy.REDRAFT, "Find a stay")
_Stay = tuple[Item, set[date]]  # with its nights


def without_bed(course: Course) -> Iterator[Finding]:
    if course.plan.brief.lodging is Need.NOT_NEEDED:
        return
    stays = course.of_kind(Kind.STAY)
    under_way = {night for leg in course.outings for night in _nights_on(leg)}
    for sojourn in course.sojourns:
        beds = {night for stay in stays if course.can_sleep_at(stay, sojourn) for night in nights_of(stay)}
        for first, end in _runs(night for night in sojourn.nights if night not in beds | under_way):
            yield _no_bed(first, end, sojourn, course)


def unused(course: Course) -> Iterator[Finding]:
    for stay in course.of_kind(Kind.STAY) if course.sojourns else ():
        near = [sojourn for sojourn in course.sojourns if course.can_sleep_at(stay, sojourn)]
        idle = (night for night in nights_of(stay) if not any(sojourn.can_use(night) for sojourn in near))
        for first, end in _runs(idle):
            message = f"{stay.title} is paid for {_nights(first, end)}, when you aren't there."
            repair = search_again(stay, "Search for the right nights")
            yield Finding(Rule.UNUSED_NIGHT, Level.WARNING, message, (stay.id,), repair)


def doubled(course: Course) -> Iterator[Finding]:
    stays = [(stay, set(nights_of(stay))) for stay in course.of_kind(Kind.STAY)]
    for (one, nights), (other, other_nights) in _clashes(stays):
        # Eastward over the date line, one date has two nights in two places.
        shared = [night for night in nights & other_nights if not _comes_twice(night, course)]
        for first, end in _runs(sorted(shared)):
            if name_key(one.title) == name_key(other.title):
                rule, message = Rule.DUPLICATE, f"{one.title} is in the plan twice for {_nights(first, end)}."
            else:
                rule = Rule.UNUSED_NIGHT
                message = f"{one.title} and {other.title} are both paid for {_nights(first, end)}."
            spare = [stay for stay, own in ((other, other_nights), (one, nights)) if len(own) == len(shared)]
            yield Finding(rule, Level.WARNING, message, ids((one, other)), remove(*spare))


def _clashes(stays: Sequence[_Stay]) -> Iterator[tuple[_Stay, _Stay]]:
    """Each stay with the first that shares a night with it."""
    holders: dict[date, _Stay] = {}
    for stay in stays:
        if taken := stay[1] & holders.keys():
            yield holders[min(taken)], stay
        holders = dict.fromkeys(stay[1], stay) | holders


def _no_bed(first: date, end: date, sojourn: Sojourn, course: Course) -> Finding:
    plan, place = course.plan, sojourn.place
    where = f" in {place.name}" if place and (len(plan.stops) > 1 or not sojourn.stop) else ""
    dates = words.span(first, end)
    if plan.brief.lodging is Need.ARRANGED:
        message = f"You have arranged your own stay{where} for {dates}. Add it to have it checked."
        return Finding(Rule.NO_BED, Level.UNCHECKED, message)
    if undated := [stay for stay in plan.of_kind(Kind.STAY) if not (stay.first_day and stay.last_day)]:
        message = f"{undated[0].title} has no dates, so it may not cover {dates}."
        return Finding(Rule.NO_BED, Level.UNCHECKED, message, ids(undated))
    level, message = Level.ERROR, f"No stay{where} for {dates}."
    home = plan.brief.origin.position if plan.brief.origin else None
    if end - first == DAY and sojourn.since and sojourn.since.date() == end:
        level = Level.WARNING
        message = (
            f"You arrive at {sojourn.since:%H:%M} on {words.day(end)}, with no room{where} for that night."
        )
    elif end - first == DAY and not sojourn.stop:
        level, message = Level.WARNING, f"No stay{where} for {_nights(first, end)}, on your way."
    elif home and place and place.position and home.km_to(place.position) <= TOWN_KM:
        level, message = Level.WARNING, f"No stay{where} for {dates}, unless you sleep at home."
    return Finding(Rule.NO_BED, level, message, repair=_FIND_ONE)


def _comes_twice(night: date, course: Course) -> bool:
    return sum(sojourn.can_use(night) for sojourn in course.at_stops) > 1


def _nights_on(leg: Item) -> tuple[date, ...]:
    if leg.starts_at and (arrives := finish(leg)):
        return nights_between(night_of(leg.starts_at), night_of(arrives))
    return nights_of(leg)


def _nights(first: date, end: date) -> str:
    return f"the night{'s' * (end - first > DAY)} of {words.span(first, end - DAY)}"


def _runs(nights: Iterable[date]) -> list[tuple[date, date]]:
    """Consecutive nights, as dates of check-in and check-out."""
    runs: list[tuple[date, date]] = []
    for night in nights:
        first = runs.pop()[0] if runs and runs[-1][1] == night else night
        runs.append((first, night + DAY))
    return runs
