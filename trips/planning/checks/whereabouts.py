"""wrong_place, for activities and stays."""

from collections.abc import Iterator

from trips.planning import words
from trips.planning.checks.common import distance, move, search_again
from trips.planning.checks.course import Course, Sojourn, nights_of
from trips.planning.checks.hops import DAY_TRIP_KM, REACH_KM, km_apart
from trips.planning.findings import Finding, Level, Rule
from trips.planning.plan import Item, Kind

FAR_STAY_KM = 50


def misplaced_activities(course: Course) -> Iterator[Finding]:
    for item in course.events:
        if course.is_misplaced(item):
            yield Finding(Rule.WRONG_PLACE, Level.ERROR, _why_not(item, course), (item.id,), move(item))
        elif (sojourn := course.settings.get(item.id)) and sojourn.place:
            km = km_apart(item.position, sojourn.place) or 0
            if km > DAY_TRIP_KM and not course.is_arranged_outing(item, sojourn):
                message = f"{item.title} is {distance(km)} from {sojourn.place.name}: far for a day trip."
                yield Finding(Rule.WRONG_PLACE, Level.WARNING, message, (item.id,))
    if not course.plan.stops and any(item.first_day for item in course.items):
        message = "The trip has no stops with dates, so places, nights and transport aren't checked."
        yield Finding(Rule.WRONG_PLACE, Level.UNCHECKED, message)
    for place in (course.plan.brief.origin, *(stop.place for stop in course.plan.stops)):
        if place and place.position is None:
            message = f"Voyager doesn't know where {place.name} is, so distances there aren't checked."
            yield Finding(Rule.WRONG_PLACE, Level.UNCHECKED, message)


def misplaced_stays(course: Course) -> Iterator[Finding]:
    for stay in course.of_kind(Kind.STAY):
        nights = nights_of(stay)
        then = [sojourn for sojourn in course.at_stops if any(map(sojourn.can_use, nights))]
        if not then or stay.position is None:
            continue
        usable = [s for s in course.sojourns if course.can_sleep_at(stay, s) and any(map(s.can_use, nights))]
        nearest = min(usable or then, key=lambda sojourn: km_apart(stay.position, sojourn.place) or 0)
        km = km_apart(stay.position, nearest.place) or 0
        if nearest.place and (not usable or km > FAR_STAY_KM):
            yield Finding(
                Rule.WRONG_PLACE,
                Level.WARNING if usable else Level.ERROR,
                f"{stay.title} is {distance(km)} from {nearest.place.name}, where you are on those nights.",
                (stay.id,),
                search_again(stay, f"Find a stay in {nearest.place.name}"),
            )


def _why_not(item: Item, course: Course) -> str:
    assert item.first_day
    day = item.first_day
    when = words.day(day) + (f" at {item.starts_at:%H:%M}" if item.starts_at else "")
    planned = f"{item.title} is planned for {when}"

    def remoteness(sojourn: Sojourn) -> tuple[int, int]:
        days_away = max(0, (sojourn.first_day - day).days, (day - sojourn.last_day).days)
        return round(km_apart(item.position, sojourn.place) or 0), days_away

    own = min(course.at_stops, key=remoteness)
    assert own.place
    if remoteness(own)[0] > REACH_KM or own.holds(item):
        there = next((sojourn for sojourn in course.at_stops if sojourn.holds(item)), own)
        assert there.place
        km = km_apart(item.position, there.place) or 0
        return f"{planned}, but it is {distance(km)} from {there.place.name}."
    if day < own.first_day or (item.starts_at and own.since and item.starts_at < own.since):
        clock = f" at {own.since:%H:%M}" if own.since and own.since.date() == own.first_day else ""
        return f"{planned}, before you reach {own.place.name} on {words.day(own.first_day)}{clock}."
    clock = f" at {own.until:%H:%M}" if own.until and own.until.date() == own.last_day else ""
    return f"{planned}, after you leave {own.place.name} on {words.day(own.last_day)}{clock}."
