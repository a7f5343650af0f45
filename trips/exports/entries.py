"""One item of a plan, in the words that every export uses for it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import date, datetime, timedelta
from typing import Literal
from urllib.parse import urlencode
from zoneinfo import ZoneInfo

from providers import atlas
from providers.geo import Position
from providers.money import Money
from providers.offers import Experience, GroundOffer, Journey, StayOffer, is_restricted
from trips.exports.booked import booked_as, is_rehearsal
from trips.planning import words
from trips.planning.budget import Category, category_of
from trips.planning.findings import Finding, Level
from trips.planning.plan import Endpoint, Item, Kind, Plan
from trips.planning.provenance import claimed_source, source_name, terms, warnings_on

Part = Literal["whole", "arrival", "check-out"]
Basis = Literal["quoted", "estimated", "sample", "unknown"]

_NOT_SOURCES = frozenset({"traveller", "unverified", "allowance", "estimate"})


@dataclass(frozen=True, kw_only=True)
class Entry:
    """Its strings are plain text, ready to show once the format has escaped them."""

    item_id: str
    kind: Kind
    part: Part = "whole"  # a stay, or a journey that ends on a later day, shows again on its last day
    name: str  # "Hotel Neri"
    title: str  # "Check in at Hotel Neri"
    time: str  # from and to, each on its own place's clock, with any "+1"; empty if not set
    first_day: date | None
    last_day: date | None
    starts_at: datetime | None
    ends_at: datetime | None
    start_zone: str | None  # IANA names, where they are known
    end_zone: str | None
    minutes: int | None = None  # how long it takes, where its times don't say
    route: str = ""  # "SFO → BCN"
    facts: tuple[str, ...] = ()  # short phrases: "2 h", "Gothic Quarter"
    details: tuple[str, ...] = ()  # whole lines: each flight of a journey, the terms of a fare
    about: str = ""
    note: str = ""
    reference: str = ""
    warnings: tuple[str, ...] = ()  # sentences that go wherever its price does
    problems: tuple[str, ...] = ()  # the checker's errors and warnings about it
    booked: str = ""  # "Booked", "Practice booking" or "Test order"
    rehearsal: bool = False  # its booking holds nothing
    sample: bool = False  # made up, even if the traveller has given it a real price
    minor: bool = False  # a meal with no venue, a check-out, an arrival
    price: str = ""  # "$2,140, sample", "about €15 (≈ $16.41)", "price unknown"
    cost: Money | None = None  # as quoted
    converted: Money | None = None  # in the plan's currency
    basis: Basis = "unknown"
    category: Category = Category.OTHER
    source: str = ""
    credits: tuple[str, ...] = ()  # those from outside that it draws on
    source_url: str = ""
    location: str = ""  # for a person, or a map's search box
    position: Position | None = None
    directions: str = ""  # a link for a map app


def entry_of(item: Item, plan: Plan, findings: Sequence[Finding], locale: str) -> Entry:
    offer, journey, location = item.offer, item.flown, _location(item, plan)
    position = _position(item)
    target = f"{position.lat:.5f},{position.lon:.5f}" if position else location
    return Entry(
        item_id=item.id,
        kind=item.kind,
        name=item.title,
        title=_title(item),
        time=_time(item),
        first_day=item.first_day,
        last_day=item.last_day,
        starts_at=item.starts_at,
        ends_at=item.ends_at,
        start_zone=_zone(item.starts_at, item.origin, plan),
        end_zone=_zone(item.ends_at, item.destination, plan),
        minutes=item.minutes,
        route=f"{item.origin.name} → {item.destination.name}" if item.origin and item.destination else "",
        facts=tuple(filter(None, _facts(item, journey))),
        details=(*_flights(journey), *_fare_terms(item)),
        about=offer.description if isinstance(offer, Experience) else "",
        note=item.note,
        reference=item.reference,
        warnings=() if item.journey else tuple(warnings_on(offer)),
        problems=tuple(
            finding.message
            for finding in findings
            if finding.level is not Level.UNCHECKED and item.id in finding.item_ids
            if len(finding.item_ids) <= 2  # one about many items is left to the list of checks
        ),
        booked=booked_as(item) if item.booked else "",
        rehearsal=item.booked and is_rehearsal(item),
        sample=item.is_sample,
        minor=item.placeholder and not offer,
        price=_price(item, plan, locale),
        cost=item.price,
        converted=plan.convert(item.price) if item.price else None,
        basis=_basis(item),
        category=category_of(item),
        source=source_name(item.receipt.source),
        credits=_credits(item),
        source_url=item.receipt.url if item.receipt.url.startswith(("https://", "http://")) else "",
        location=location,
        position=position,
        directions=_directions(target),
    )


def ending_of(entry: Entry, item: Item, early_start: str | None) -> Entry | None:
    """The check-out, or the arrival on a later day."""
    if not (item.first_day and item.last_day and item.first_day < item.last_day):
        return None
    bare = replace(
        entry, minor=True, facts=(), details=(), about="", note="", warnings=(), problems=(), price=""
    )
    if item.kind is Kind.STAY:
        by = (f"by {item.offer.check_out_time:%H:%M}",) if isinstance(item.offer, StayOffer) else ()
        return replace(
            bare,
            part="check-out",
            title=f"Check out of {item.title}",
            facts=(*by, early_start) if early_start else by,
        )
    if not item.is_transport:
        return None
    where = _place_name(item.destination, item) if item.destination else ""
    return replace(
        bare,
        part="arrival",
        title=f"Arrive at {where}" if where else f"Arrive: {item.title}",
        time=f"{item.ends_at:%H:%M}" if item.ends_at else "",
        location=where,
        position=None,
        directions="",
    )


def _title(item: Item) -> str:
    if item.kind is Kind.STAY:
        return f"Check in at {item.title}"
    is_plain = item.kind is Kind.FLIGHT and not {"flight", "fly"} & set(item.title.lower().split())
    return f"Flight {item.title}" if is_plain else item.title


def _time(item: Item) -> str:
    if item.starts_at is None:
        return ""
    if item.ends_at is None:
        return f"{item.starts_at:%H:%M}"
    days_later = (item.ends_at.date() - item.starts_at.date()).days
    return f"{item.starts_at:%H:%M}–{item.ends_at:%H:%M}" + (f" {days_later:+}" if days_later else "")


def _zone(moment: datetime | None, end: Endpoint | None, plan: Plan) -> str | None:
    """The likeliest of the trip's zones that shows this very time: a wrong name would move the instant."""
    if moment is None:
        return None
    stop = plan.stop_on(moment.date())
    places = [end, stop and stop.place, *(each.place for each in plan.stops), plan.brief.origin]
    zones = (place.zone for place in places if place and place.zone)
    return next((z for z in zones if moment.astimezone(ZoneInfo(z)).utcoffset() == moment.utcoffset()), None)


def _facts(item: Item, journey: Journey | None) -> Iterator[str]:
    offer = item.offer
    yield item.service
    yield "sample, with a real price" if item.is_sample and not item.receipt.synthetic else ""
    if item.booking_claimed and not item.booked:
        yield f"{booked_as(item).lower()}, says the imported file"
    if item.kind is Kind.STAY:
        if item.first_day and item.last_day and item.first_day < item.last_day:
            nights = words.count((item.last_day - item.first_day).days, "night")
            yield f"{nights}, until {words.day(item.last_day)}"
        if isinstance(offer, StayOffer):
            yield from (offer.area, words.count(offer.rooms, "room"), f"from {offer.check_in_time:%H:%M}")
        return
    if item.starts_at and item.ends_at:
        if item.is_transport:
            yield words.duration((item.ends_at - item.starts_at) // timedelta(minutes=1))
    elif item.minutes:
        yield f"about {words.duration(item.minutes)}"
    if journey:
        yield words.count(journey.stops, "stop") if journey.stops else "nonstop"
        yield words.label(journey.segments[0].cabin)
    if isinstance(offer, GroundOffer):
        yield offer.service
    if isinstance(offer, Experience):
        yield "book ahead" if offer.book_ahead and not item.booked else ""
        yield "you choose the venue" if item.placeholder else ""


def _flights(journey: Journey | None) -> Iterator[str]:
    for flight in journey.segments if journey else ():
        days_later = (flight.arrives.date() - flight.departs.date()).days
        yield (
            f"{flight.airline} {flight.number}: {flight.origin.city} ({flight.origin.code}) "
            f"{flight.departs:%H:%M} to {flight.destination.city} ({flight.destination.code}) "
            f"{flight.arrives:%H:%M}" + (f" {days_later:+}" if days_later else "")
        )


def _fare_terms(item: Item) -> list[str]:
    found = terms(item.offer) if item.kind is Kind.FLIGHT and not item.journey else []
    return [". ".join(found) + "."] if found else []


def _credits(item: Item) -> tuple[str, ...]:
    if isinstance(item.offer, Experience) and item.offer.credits:
        return item.offer.credits
    sources = {item.receipt.source, item.offer.receipt.source} if item.offer else {item.receipt.source}
    outside = (source for source in sorted(sources) if claimed_source(source) not in _NOT_SOURCES)
    return tuple(filter(None, map(source_name, outside)))


def _basis(item: Item) -> Basis:
    if item.price is None:
        return "unknown"
    return "sample" if item.receipt.synthetic else "estimated" if item.receipt.estimated else "quoted"


def _price(item: Item, plan: Plan, locale: str) -> str:
    sample = ", sample" if item.receipt.synthetic else ""
    if item.price is None:
        return "" if item.placeholder and not item.offer else f"price unknown{sample}"
    if not item.price.amount:
        if item.journey:
            return f"in the same ticket{sample}"
        return f"free{sample}" if item.kind is Kind.VISIT else sample.lstrip(", ")
    price = item.price.format(locale)
    if item.price.currency != plan.currency and (converted := plan.convert(item.price)):
        price += f" (≈ {converted.format(locale)})"
    return f"about {price}" if item.receipt.estimated and not sample else price + sample


def _place_name(end: Endpoint, item: Item) -> str:
    airport = atlas.airport(end.name) if item.kind is Kind.FLIGHT or item.transfer else None
    return f"{airport.name} ({airport.code})" if airport and end.name.isupper() else end.name


def _location(item: Item, plan: Plan) -> str:
    if item.is_transport:
        return _place_name(item.origin, item) if item.origin else ""
    if item.placeholder or (item.kind is Kind.OTHER and not item.position):
        return ""
    stops = [stop for stop in plan.stops if item.first_day and stop.arrive <= item.first_day <= stop.depart]
    if item.kind is Kind.STAY:
        stops = stops[-1:]
    elif isinstance(item.offer, Experience):
        stops = [s for s in plan.stops if getattr(s.place, "id", None) == item.offer.place_id] or stops
    # On a day of moving on, naming the wrong town would be worse than naming none.
    return f"{item.title}, {stops[0].place.name}" if len(stops) == 1 else item.title


def _position(item: Item) -> Position | None:
    if item.kind is Kind.FLIGHT:
        return item.origin.position if item.origin else None
    # A ground leg's ends are towns, not stations.
    return None if item.is_transport or item.placeholder or is_restricted(item.offer) else item.position


def _directions(target: str) -> str:
    query = urlencode({"api": 1, "destination": target})
    return f"https://www.google.com/maps/dir/?{query}" if target else ""
