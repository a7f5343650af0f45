"""A trip as an iCalendar file."""

import hashlib
from collections import Counter
from collections.abc import Iterator
from datetime import UTC, date, datetime, timedelta
from zoneinfo import ZoneInfo

from icalendar import Calendar, Event, vDuration

from trips.exports.document import Document
from trips.exports.entries import Entry
from trips.exports.text import printable
from trips.planning.plan import Kind

REFRESH = timedelta(hours=1)
_DAY = timedelta(days=1)
_SEQUENCE_EPOCH = datetime(2026, 1, 1, tzinfo=UTC)


def ics_of(
    document: Document, *, trip_id: str = "", revision: int | None = None, changed_at: datetime | None = None
) -> bytes:
    """For a trip file, its places and year stand in for the id, and the clock for the revision."""
    changed_at = (changed_at or document.made_at).astimezone(UTC)
    if revision is None:
        revision = max(0, (changed_at - _SEQUENCE_EPOCH) // timedelta(minutes=1))
    year = document.days[0].date.year if document.days else ""
    trip = trip_id or f"{year} {[place.name for place in document.places] or document.title}"

    calendar = Calendar()
    calendar.add("prodid", "-//Voyager//Trip//EN")
    calendar.add("version", "2.0")
    calendar.add("method", "PUBLISH")
    about = (*document.notes, document.costs.verdict, document.notice, document.credits)
    calendar.calendar_name = printable(document.title)
    calendar.description = printable(" ".join(filter(None, about)))
    calendar.add("refresh-interval", vDuration(REFRESH), parameters={"VALUE": "DURATION"})
    calendar.add("x-published-ttl", "PT1H")
    for identity, event in _events(document):
        event.add("uid", f"{hashlib.sha256(f'{trip}/{identity}'.encode()).hexdigest()[:32]}@voyager")
        event.add("sequence", revision)
        event.add("dtstamp", changed_at)
        event.add("last-modified", changed_at)
        calendar.add_component(event)
    if document.days:
        # From the start of a year, so that each zone's rules begin before the first event.
        first, last = document.days[0].date, document.days[-1].date
        calendar.add_missing_timezones(date(first.year - 1, 1, 1), last + timedelta(days=366))
    calendar.subcomponents.sort(key=lambda component: component.name != "VTIMEZONE")
    return bytes(calendar.to_ical())


def _events(document: Document) -> Iterator[tuple[str, Event]]:
    seen: Counter[str] = Counter()
    for entry in document.entries:
        if entry.first_day:
            identity = _identity(entry)
            seen[identity] += 1
            yield f"{identity}/{seen[identity]}", _event(entry, entry.first_day, document)
    if document.days and not seen:
        event = Event()
        event.add("summary", printable(document.title))
        event.add("dtstart", document.days[0].date)
        event.add("dtend", document.days[-1].date + _DAY)
        event.add("transp", "TRANSPARENT")
        yield "trip", event


def _identity(entry: Entry) -> str:
    """What makes it the same thing. An item's own id won't do: it changes with each new quote."""
    what = entry.route or entry.name.casefold()
    return f"{entry.kind}/{what}" + (f"/{entry.first_day}" if entry.minor else "")  # each day has a "Lunch"


def _event(entry: Entry, first_day: date, document: Document) -> Event:
    event, is_stay = Event(), entry.kind is Kind.STAY
    title = f"Stay: {entry.name}" if is_stay else entry.title
    caveat = f" ({entry.booked.lower()})" if entry.rehearsal else " (sample)" if entry.sample else ""
    event.add("summary", printable(title + caveat))
    if entry.starts_at:
        event.add("dtstart", _in_zone(entry.starts_at, entry.start_zone))
        if entry.ends_at and entry.ends_at > entry.starts_at:
            event.add("dtend", _in_zone(entry.ends_at, entry.end_zone))
        elif entry.minutes and not entry.ends_at:
            event.add("duration", timedelta(minutes=entry.minutes))
    else:
        # The end is exclusive, so a stay covers its nights.
        last_day = entry.last_day or first_day
        event.add("dtstart", first_day)
        event.add("dtend", max(last_day if is_stay else last_day + _DAY, first_day + _DAY))
        event.add("transp", "TRANSPARENT")
    if entry.location:
        event.add("location", printable(entry.location))
    if entry.position:
        event.add("geo", (round(entry.position.lat, 6), round(entry.position.lon, 6)))
    event.add("status", "TENTATIVE" if entry.sample else "CONFIRMED")
    if description := "\n".join(map(printable, filter(None, _description(entry, document)))):
        event.add("description", description)
    return event


def _in_zone(moment: datetime, zone: str | None) -> datetime:
    """UTC where the zone is unknown, or where its clocks show that time twice and a name can't say which."""
    local = moment.astimezone(ZoneInfo(zone) if zone else UTC)
    return (
        local
        if local.replace(fold=1 - local.fold).utcoffset() == local.utcoffset()
        else local.astimezone(UTC)
    )


def _description(entry: Entry, document: Document) -> Iterator[str]:
    yield entry.booked
    yield f"Reference: {entry.reference}" if entry.reference else ""
    yield f"Local time: {entry.time}" if entry.time and entry.route else ""
    yield " · ".join(entry.facts)
    yield from (*entry.details, entry.about, *entry.note.splitlines())
    yield f"Price for the party: {entry.price}" if entry.price else ""
    yield document.notice if entry.sample else ""
    yield from (*entry.warnings, *entry.problems)
    yield f"Directions: {entry.directions}" if entry.directions and not entry.route else ""
    yield f"Source: {'; '.join(entry.credits)}" if entry.credits else ""
