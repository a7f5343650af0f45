"""From the trip file to a plan."""

import re
from collections.abc import Sequence
from dataclasses import fields, replace
from datetime import date, datetime, time, timedelta
from itertools import count

from pydantic import ValidationError

from providers import atlas
from providers.offers import FlightOffer, Receipt
from providers.places import Place
from providers.queries import Party
from providers.rates import Rates
from trips.exports.tripfile.decoding import TripFileError, decode, path_text
from trips.exports.tripfile.places import Map, on_local_clock, place_of
from trips.exports.tripfile.sanity import require_sane
from trips.exports.tripfile.schema import FORMAT, ItemEntry, TripEntry, stop_label
from trips.planning.brief import MAX_DAYS, MAX_TRAVELLERS, Brief, Destination, Requirements, UnlistedPlace
from trips.planning.plan import Item, Kind, Memo, Plan, Stop

STRAY_DAYS = 400  # an item in the wrong year is for the checker to find; beyond that, the file is broken
_PLAINER = {"missing": "is missing", "model_type": "should be an object", "tuple_type": "should be a list"}


def read(data: bytes) -> Plan:
    """The plan in a trip file, or `TripFileError`. Any `total` and `findings` in it are ignored."""
    trip = _validated(decode(data))
    places: list[Place | UnlistedPlace] = []
    home = place_of(trip.origin) if trip.origin else None
    for entry in trip.stops:
        places.append(place_of(entry, [place for place in places if isinstance(place, Place)]))
    stops = _stops(trip, places)
    ids = _ids([*trip.items, *trip.ideas])
    items = _items(trip.items, ids[: len(trip.items)], "items", Map(home, stops))
    ideas = _items(trip.ideas, ids[len(trip.items) :], "ideas", Map(home, stops))
    _require_one_trip(stops, items)
    party = Party(trip.travellers.adults, trip.travellers.children)
    if party.size > MAX_TRAVELLERS:
        raise TripFileError(f"travellers: the limit is {MAX_TRAVELLERS} people.")
    brief = _brief(trip, places, stops, items)
    return Plan(
        title=trip.title,
        brief=replace(brief, origin=home, party=party, budget=trip.budget, requirements=trip.requirements),
        stops=stops,
        items=items,
        ideas=tuple(replace(idea, start=None, end=None) for idea in ideas),
        declined=trip.declined,
        notes=trip.notes,
        memos=tuple(Memo(**dict(memo)) for memo in trip.memos),
        prices=trip.prices,
        home_currency=trip.currency,
        rates=Rates(trip.rates),
    )


def _validated(document: dict[str, object]) -> TripEntry:
    version = str(document.get("format", "")).strip().removesuffix(".0")
    if re.fullmatch(r"[0-9]{1,9}", version) and int(version) > FORMAT:
        raise TripFileError(
            f"format: {version} is newer than this Voyager reads ({FORMAT}). Upgrade Voyager."
        )
    if version != str(FORMAT):
        raise TripFileError(f"format: {'should be' if version else 'is missing. A trip file has'} {FORMAT}.")
    # A misspelt requirement would otherwise be dropped, and the plan would seem to meet it.
    if isinstance(wanted := document.get("requirements"), dict):
        for name in sorted(wanted.keys() - {field.name for field in fields(Requirements)}):
            raise TripFileError(f"{path_text(('requirements', name))}: Voyager has no such requirement.")
    try:
        trip = TripEntry.model_validate(document)
    except ValidationError as error:
        fault = error.errors()[0]
        message = _PLAINER.get(fault["type"]) or re.sub("^(Value error,|Input) ", "", fault["msg"])
        if fault["type"] == "too_long":
            message = (
                f"has {fault['ctx']['actual_length']} entries, and the limit is {fault['ctx']['max_length']}"
            )
        elif fault["type"] == "union_tag_invalid":  # pydantic's own words repeat the value, however long
            message = f"its {fault['ctx']['discriminator']} should be one of {fault['ctx']['expected_tags']}"
        raise TripFileError(f"{path_text(fault['loc'])}: {message.rstrip('.')}.") from None
    for name in ("requirements", "brief", "rates"):
        require_sane(getattr(trip, name), (name,))
    for index, stated in enumerate(trip.prices):
        require_sane(stated, ("prices", index))
    return trip


def _stops(trip: TripEntry, places: Sequence[Place | UnlistedPlace]) -> tuple[Stop, ...]:
    if not any(entry.arrive or entry.depart for entry in trip.stops):
        return ()
    stops: list[Stop] = []
    for index, (entry, place) in enumerate(zip(trip.stops, places, strict=True)):
        arrive, depart = entry.arrive, entry.depart
        if arrive and not depart and entry.nights is not None:
            depart = arrive + timedelta(days=entry.nights)
        if not (arrive and depart):
            raise TripFileError(f"stops[{index}].{'depart' if arrive else 'arrive'}: is missing.")
        if depart < arrive:
            raise TripFileError(f"stops[{index}].depart: is before arrive.")
        # One day back is a flight over the date line.
        if stops and (stops[-1].depart - arrive).days > 1:
            raise TripFileError(f"stops[{index}].arrive: is before the stop that comes before it is left.")
        stops.append(Stop(place=place, arrive=arrive, depart=depart))
    if (days := (stops[-1].depart - stops[0].arrive).days) > MAX_DAYS:
        raise TripFileError(f"stops: the trip lasts {days} days, and the limit is {MAX_DAYS}.")
    return tuple(stops)


def _brief(
    trip: TripEntry, places: Sequence[Place | UnlistedPlace], stops: Sequence[Stop], items: Sequence[Item]
) -> Brief:
    """As saved, unless the stops were written or edited by hand: then they are what the traveller wants."""
    brief = trip.brief or Brief()
    if stops and trip.brief_stops == [stop_label(stop) for stop in stops]:
        return brief
    nights = [stay.nights for stay in stops or trip.stops]
    saved = {destination.place.id: destination for destination in brief.destinations}
    destinations = []
    for index, (place, length) in enumerate(zip(places, nights, strict=True)):
        if isinstance(place, Place):
            destinations.append(replace(saved.get(place.id) or Destination(place=place), nights=length))
        elif not stops:
            raise TripFileError(
                f"stops[{index}]: Voyager doesn't know this place. Add its dates or lat and lon."
            )
    if not stops:
        unchanged = [(d.place, d.nights) for d in brief.destinations] == list(
            zip(places, nights, strict=True)
        )
        return brief if unchanged else replace(brief, destinations=tuple(destinations))
    arrive = stops[0].arrive
    days = (item.first_day for item in items if item.is_transport and item.first_day)
    start = min((day for day in days if 0 <= (arrive - day).days <= 2), default=arrive)
    return replace(
        brief,
        destinations=tuple(destinations),
        keep_order=True,
        start=start,
        arrive=arrive,
        end=stops[-1].depart,
        nights=None,
    )


def _ids(entries: Sequence[ItemEntry]) -> list[str]:
    """Each entry's own, or a new one where it has none or was pasted from another."""
    given = {entry.id for entry in entries}
    fresh = (id_ for number in count(1) if (id_ := f"item-{number}") not in given)
    ids: dict[str, None] = {}
    for entry in entries:
        ids[entry.id if entry.id and entry.id not in ids else next(fresh)] = None
    return list(ids)


def _items(entries: Sequence[ItemEntry], ids: Sequence[str], key: str, places: Map) -> tuple[Item, ...]:
    items = [_item(entry, ids[index], (key, index), places) for index, entry in enumerate(entries)]
    legs = sorted((item for item in items if item.is_transport), key=lambda leg: str(leg.start))
    items = [_with_local_times(item, places, legs) for item in items]
    for index, item in enumerate(items):
        if _ends_before_it_starts(item):
            raise TripFileError(f"{key}[{index}].end: is before start.")
    return tuple(items)


def _item(entry: ItemEntry, id_: str, path: tuple[str, int], places: Map) -> Item:
    require_sane(entry.offer, (*path, "offer"))
    if isinstance(entry.offer, FlightOffer) and entry.journey >= len(entry.offer.journeys):
        raise TripFileError(f"{path_text(path)}.journey: the offer has no such journey.")
    origin, destination = entry.origin, entry.destination
    route = re.search(r"\b([A-Z]{3}) ?(?:to|-|–|→|->) ?([A-Z]{3})\b", entry.title)
    if (
        entry.kind is Kind.FLIGHT
        and not (origin or destination)
        and route
        and all(map(atlas.airport, route.groups()))
    ):
        origin, destination = route.groups()
    return Item(
        id=id_,
        kind=entry.kind,
        title=entry.title,
        start=entry.start,
        end=entry.end,
        price=entry.price,
        receipt=Receipt(
            source=entry.source,
            fetched_at=entry.fetched_at,
            url=entry.source_url or "",
            expires_at=entry.expires_at,
            estimated=entry.estimated,
            synthetic=entry.synthetic,
        ),
        booked=entry.booked and not entry.booking_claimed,
        booking_claimed=entry.booked and entry.booking_claimed,
        reference=entry.reference,
        service=entry.service,
        ticket=entry.ticket,
        pinned=entry.pinned,
        chosen=entry.chosen,
        note=entry.note,
        position=entry.position,
        opening_hours=entry.opening_hours,
        minutes=entry.minutes,
        placeholder=entry.placeholder,
        origin=places.end(origin, entry.from_place, entry.kind),
        destination=places.end(destination, entry.to_place, entry.kind),
        mode=entry.mode,
        transfer=entry.transfer,
        allowance=entry.allowance,
        offer=entry.offer,
        journey=entry.journey,
    )


def _with_local_times(item: Item, places: Map, legs: Sequence[Item]) -> Item:
    def local(moment: datetime | date | None, *, leaving: bool) -> datetime | date | None:
        if not isinstance(moment, datetime):
            return moment
        if item.is_transport:
            return on_local_clock(moment, places.zones_of_leg(item, moment.date(), legs, leaving=leaving))
        if item.kind is not Kind.STAY:
            return on_local_clock(moment, places.zones_at(item.position, item.starts_at or moment, legs))
        if moment.time() == time():
            return moment.date()  # a date, from a program that can only write instants
        clock = on_local_clock(moment, places.zones_at(item.position, moment, legs))
        # Checking in at 01:00 takes the room for the night before.
        return (clock - timedelta(hours=5) if leaving else clock).date()

    return replace(item, start=local(item.start, leaving=True), end=local(item.end, leaving=False))


def _ends_before_it_starts(item: Item) -> bool:
    if item.starts_at and item.ends_at:
        return item.ends_at < item.starts_at
    if not (item.first_day and item.last_day):
        return False
    return (item.first_day - item.last_day).days > (item.kind is Kind.FLIGHT)


def _require_one_trip(stops: Sequence[Stop], items: Sequence[Item]) -> None:
    anchor = stops[0].arrive if stops else next((item.first_day for item in items if item.first_day), None)
    for index, item in enumerate(items):
        for name, day in (("start", item.first_day), ("end", item.last_day)):
            if anchor and day and abs((day - anchor).days) > STRAY_DAYS + MAX_DAYS:
                raise TripFileError(f"items[{index}].{name}: {day} is more than a year from the trip.")
