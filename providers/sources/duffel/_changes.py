"""Moving a ticket's journeys to other days: what to ask for, and which of the airline's answers to take."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import date
from itertools import pairwise

from django.utils import timezone

from providers.offers import FlightOffer, Journey
from providers.orders import OrderRefused
from providers.sources import inventory, links
from providers.sources.base import offer_id
from providers.sources.duffel import _api, _offers, _quotes, _refusals
from providers.sources.inventory import Json, listed, part

Moves = Mapping[int, date]  # the new day of each journey that moves, by its position


def moves_for(offer: FlightOffer, days: Sequence[date]) -> Moves:
    pairs = enumerate(zip(offer.journeys, days, strict=True))
    moves = {index: day for index, (way, day) in pairs if day != way.departs.date()}
    if not moves:
        raise OrderRefused("The flights are on those days already.")
    if list(days) != sorted(days):
        raise OrderRefused("The flight back can't leave before the flight out.")
    return moves


def slices_to_swap(order: Json, offer: FlightOffer, moves: Moves) -> Json:
    remove, add = [], []
    for index, day in moves.items():
        way = offer.journeys[index]
        held = _along(way, order["slices"])
        if not held:
            raise OrderRefused("The airline's booking no longer has these flights. Ask the airline.")
        if held.get("changeable") is False:
            raise OrderRefused(_refusals.NOT_CHANGEABLE)
        remove.append({"slice_id": held["id"]})
        add.append(
            {
                "origin": way.origin.code,
                "destination": way.destination.code,
                "departure_date": str(day),
                "cabin_class": way.segments[0].cabin.value,
            }
        )
    return {"remove": remove, "add": add}


def best(entries: list[Json], order: Json, offer: FlightOffer, moves: Moves) -> Json:
    """The same cabin and no more stops if possible; then the cheapest; then the nearest in time of day."""

    def rank(entry: Json) -> tuple[object, ...]:
        new = changed_ticket(entry, order, offer, moves)
        pairs = list(zip(new.journeys, offer.journeys, strict=True))
        return (
            new.cabin != offer.cabin,
            any(now.stops > was.stops for now, was in pairs),
            inventory.amount_of(new.price),
            sum(abs(now.departs.hour - was.departs.hour) for now, was in pairs),
        )

    ranked = []
    for entry in entries:
        try:
            ranked.append((rank(entry), entry))
        except inventory.UNREADABLE:
            continue
    if not ranked:
        raise OrderRefused("The airline offers no flights to change to on those days. Try others.")
    return min(ranked, key=lambda pair: pair[0])[1]


def changed_ticket(entry: Json, order: Json, offer: FlightOffer, moves: Moves) -> FlightOffer:
    """The whole ticket after a change, priced at all that will have been paid for it."""
    journeys, flights = list(offer.journeys), []
    for index, day in moves.items():
        added = _along(journeys[index], entry["slices"]["add"])
        journeys[index] = _offers.read_journey(added, journeys[index].segments[0].cabin)
        flights += added["segments"]
        if journeys[index].departs.date() != day:
            raise ValueError("It leaves on another day.")
    if any(later.departs <= earlier.arrives for earlier, later in pairwise(journeys)):
        raise ValueError("Its journeys overlap.")
    amount, paid = _quotes.change_in(entry).amount, offer.price
    total = paid + amount if paid and amount and paid.currency == amount.currency else None
    checked, cabin = _offers.read_bags(flights, order)
    changes, refunds = _offers.read_conditions(entry)
    query = _offers.query_for(journeys, offer.party)
    outdated = _offers.read_remarks([flight for way in order["slices"] for flight in way["segments"]])
    kept = [_along(way, order["slices"]) for index, way in enumerate(journeys) if index not in moves]
    flights += [flight for way in kept for flight in listed(way.get("segments"))]
    return replace(
        offer,
        id=offer_id("f", _api.NAME, offer.id, inventory.flights_of(journeys)),
        receipt=replace(offer.receipt, fetched_at=timezone.now(), expires_at=None),
        link=links.flight_search(replace(query, currency=paid.currency) if paid else query),
        remarks=(*(said for said in offer.remarks if said not in outdated), *_offers.read_remarks(flights)),
        journeys=tuple(journeys),
        price=total if total and total.amount > 0 else None,
        checked_bags=_fewer(offer.checked_bags, checked),
        cabin_bags=_fewer(offer.cabin_bags, cabin),
        changes=changes or offer.changes,
        refunds=refunds or offer.refunds,
    )


def _along(way: Journey, slices: list[Json]) -> Json:
    """The slice between the same airports, or an empty one. After a change they may come in any order."""
    for each in slices:
        first, last = part(each["segments"][0], "origin"), part(each["segments"][-1], "destination")
        if (first.get("iata_code"), last.get("iata_code")) == (way.origin.code, way.destination.code):
            return each
    return {}


def _fewer(before: int | None, stated: int | None) -> int | None:
    return before if before is None or stated is None else min(before, stated)
