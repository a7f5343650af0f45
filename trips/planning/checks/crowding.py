"""duplicate and too_full."""

from collections import defaultdict
from collections.abc import Hashable, Iterator
from datetime import date

from trips.planning import words
from trips.planning.brief import Pace
from trips.planning.checks.common import ids, length, remove, shelve
from trips.planning.checks.course import Course
from trips.planning.findings import Finding, Level, Rule
from trips.planning.matching import name_key
from trips.planning.plan import Item, Kind

LIMITS = {Pace.RELAXED: (6 * 60, 4), Pace.BALANCED: (8 * 60, 6), Pace.PACKED: (10 * 60, 8)}  # minutes, visits
WAKING_MINUTES = 16 * 60
SAME_VENUE_KM = 1


def duplicates(course: Course) -> Iterator[Finding]:
    """A restaurant may well be visited twice, so meals don't count."""
    seen: dict[Hashable, Item] = {}
    hop_of = {leg.id: index for index, hop in enumerate(course.hops) for leg in hop.legs}
    for item in course.events:
        if item.kind is Kind.VISIT and not item.placeholder:
            setting = course.settings.get(item.id)
            key: Hashable = name_key(item.title), setting.place if setting else None
        elif item.is_transport and item.origin and item.destination:
            when = hop_of.get(item.id, item.start)
            key = item.origin.name, item.destination.name, when
        else:
            continue
        first = seen.setdefault(key, item)
        if first is item:
            continue
        apart = first.position.km_to(item.position) if first.position and item.position else 0
        if apart <= SAME_VENUE_KM:
            days = dict.fromkeys(words.day(day) for day in (first.first_day, item.first_day) if day)
            message = f"{item.title} is in the plan twice" + (f", on {words.listing(days)}." if days else ".")
            yield Finding(Rule.DUPLICATE, Level.WARNING, message, ids((first, item)), remove(item, first))


def full_days(course: Course) -> Iterator[Finding]:
    pace = course.plan.brief.pace
    most_minutes, most_visits = LIMITS[pace]
    days: dict[date, list[Item]] = defaultdict(list)
    for item in course.events:
        if item.first_day:
            days[item.first_day].append(item)
    for day, events in days.items():
        visits = [item for item in events if item.kind is Kind.VISIT]
        minutes = sum(length(visit) or 0 for visit in visits)
        travel = sum(leg.minutes or 0 for leg in events if leg.is_transport and not leg.starts_at)
        load = words.count(len(visits), "visit") + (f" ({words.duration(minutes)})" if minutes else "")
        # One long visit, such as a theme park, is a day out rather than a crowded day.
        if len(visits) > most_visits or (len(visits) > 1 and minutes > most_minutes):
            message = f"{words.day(day)} has {load}: a lot at a {pace} pace."
        elif visits and travel and minutes + travel > WAKING_MINUTES:
            message = f"{words.day(day)} has {load} as well as {words.duration(travel)} of travel."
        else:
            continue
        spare = shelve(*sorted(visits, key=lambda visit: (visit.chosen, -visits.index(visit))))
        yield Finding(Rule.TOO_FULL, Level.WARNING, message, ids(visits), spare)
