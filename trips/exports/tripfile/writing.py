"""From a plan to the trip file."""

from dataclasses import asdict
from datetime import datetime
from typing import Any

from pydantic_core import to_jsonable_python

from providers.geo import Position
from providers.places import Place
from trips.details import without_details
from trips.exports.tripfile.schema import FORMAT, stop_label
from trips.planning.brief import UnlistedPlace
from trips.planning.budget import budget_of
from trips.planning.checks import check
from trips.planning.plan import Endpoint, Item, Plan

Json = dict[str, Any]


def dump(plan: Plan, *, now: datetime) -> Json:
    """Ready for `json.dumps`, with the total and the findings as they stand at `now`."""
    plan = without_details(plan)
    brief, budget = asdict(plan.brief), budget_of(plan)
    del brief["origin"]
    document = {
        "format": FORMAT,
        "title": plan.title,
        "travellers": brief.pop("party"),
        "budget": brief.pop("budget"),
        "origin": _place(plan.brief.origin) if plan.brief.origin else None,
        "stops": _stops(plan),
        "items": [_item(item) for item in plan.items],
        "total": budget.total,
        "verdict": budget.verdict,
        "synthetic": budget.synthetic,
        "findings": check(plan, now=now),
        "ideas": [_item(idea) for idea in plan.ideas],
        "requirements": {name: value for name, value in brief.pop("requirements").items() if value},
        "brief": brief,
        "brief_stops": [stop_label(stop) for stop in plan.stops],
        "declined": plan.declined,
        "notes": plan.notes,
        "memos": plan.memos,
        "prices": plan.prices,
        "currency": plan.home_currency,
        "rates": plan.rates.kept,
    }
    ready: Json = to_jsonable_python(document)
    return ready


def _stops(plan: Plan) -> list[Json]:
    if plan.stops:
        return [
            _place(s.place) | {"arrive": s.arrive, "depart": s.depart, "nights": s.nights} for s in plan.stops
        ]
    return [
        _place(d.place) | {"arrive": None, "depart": None, "nights": d.nights}
        for d in plan.brief.destinations
    ]


def _position(position: Position | None) -> Json:
    return {"lat": position.lat, "lon": position.lon} if position else {}


def _place(place: Place | UnlistedPlace) -> Json:
    entry: Json = {"name": place.name, "country": place.country, "region": place.region}
    if isinstance(place, Place):
        entry |= _position(place.position)
        entry |= {
            "zone": place.zone,
            "id": place.id,
            "place_kind": place.kind,
            "population": place.population,
        }
    return entry


def _end(key: str, end: Endpoint | None) -> Json:
    if end is None:
        return {key: None}
    return {key: end.name, f"{key}_place": {"name": end.name, **_position(end.position), "zone": end.zone}}


def _item(item: Item) -> Json:
    entry: Json = {"id": item.id, "kind": item.kind, "title": item.title}
    if item.is_transport or item.origin or item.destination:
        entry |= _end("from", item.origin) | _end("to", item.destination)
    entry |= _position(item.position)
    if item.is_activity or item.opening_hours:
        entry["opening_hours"] = item.opening_hours
    entry |= {
        "start": item.start.isoformat() if item.start else None,
        "end": item.end.isoformat() if item.end else None,
        "price": item.price,
        "source": item.receipt.source,
        "synthetic": item.receipt.synthetic,
        "estimated": item.receipt.estimated,
        "booked": item.booked or item.booking_claimed,
    }
    if item.minutes is not None:
        entry["minutes"] = item.minutes
    optional = {
        "fetched_at": item.receipt.fetched_at,
        "source_url": item.receipt.url or None,
        "expires_at": item.receipt.expires_at,
        "booking_claimed": item.booking_claimed and not item.booked,
        "reference": item.reference,
        "service": item.service,
        "ticket": item.ticket,
        "pinned": item.pinned,
        "chosen": item.chosen,
        "note": item.note,
        "placeholder": item.placeholder,
        "mode": item.mode,
        "transfer": item.transfer,
        "allowance": item.allowance,
        "journey": item.journey,
        "offer": item.offer,
    }
    return entry | {name: value for name, value in optional.items() if value}
