"""Duffel's flight search: one call asks the airlines, and others list what they offered."""

from collections.abc import Sequence
from datetime import timedelta
from functools import cache, partial
from typing import Any

import airportsdata
from django.utils import timezone

from providers import outbound
from providers.facts import Fact, Remark
from providers.offers import FlightOffer
from providers.queries import FlightLeg, FlightQuery, Party
from providers.sources import inventory
from providers.sources.base import SourceError
from providers.sources.duffel import _api
from providers.sources.duffel._offers import read_offer
from providers.sources.inventory import Json

# The cheapest offers alone may hold no nonstop. All of them run to megabytes.
LISTS = {"total_amount": 60, "total_duration": 20}
MOST_TRAVELLERS = 9
AIRLINE_TIMEOUT_MS = 20_000


class DuffelFlights:
    name = _api.NAME

    @property
    def synthetic(self) -> bool:
        return _api.in_test_mode()

    def search(self, query: FlightQuery) -> Sequence[FlightOffer | Fact]:
        if query.party.size > MOST_TRAVELLERS:
            raise SourceError(f"Airlines price at most {MOST_TRAVELLERS} travellers at once.")
        offers, unreadable = inventory.read_each(
            _listed(_request(query)), partial(read_offer, query=query), _api.TITLE
        )
        answers = inventory.cheapest_first(offer for offer in offers if _answers(offer, query))
        return [*answers, *_not_searched(query, offers), *inventory.skipped(unreadable)]

    def probe(self) -> str:
        leg = FlightLeg(("LHR",), ("JFK",), timezone.localdate() + timedelta(days=45))
        found = self.search(FlightQuery(legs=(leg,), party=Party(), nonstop=True, currency="USD"))
        count = sum(isinstance(offer, FlightOffer) for offer in found)
        return f"Found {count} {'test' if self.synthetic else 'live'} offers from LHR to JFK."


def _request(query: FlightQuery) -> str:
    children = ({"age": age} for age in inventory.ages(query.party))
    search = {
        "slices": [
            {
                "origin": _code(leg.origins),
                "destination": _code(leg.destinations),
                "departure_date": str(leg.day),
            }
            for leg in query.legs
        ],
        "passengers": [*[{"type": "adult"}] * query.party.adults, *children],
        "cabin_class": query.cabin.value,
        "max_connections": 0 if query.nonstop else 2,
    }
    params = {"return_offers": "false", "supplier_timeout": AIRLINE_TIMEOUT_MS}
    made = _api.call("POST", "/air/offer_requests", params=params, data=search)
    if not isinstance(made, dict) or not isinstance(made.get("id"), str):
        raise inventory.misshapen(_api.TITLE)
    return str(made["id"])


def _listed(request_id: str) -> list[Any]:
    def page(order: str) -> list[Any]:
        params: Json = {"offer_request_id": request_id, "sort": order, "limit": LISTS[order]}
        if not isinstance(entries := _api.call("GET", "/air/offers", params=params), list):
            raise inventory.misshapen(_api.TITLE)
        return entries

    cheapest, quickest = outbound.together([partial(page, order) for order in LISTS])
    if isinstance(cheapest, SourceError):
        raise cheapest
    if isinstance(quickest, SourceError):
        return cheapest
    return cheapest + [entry for entry in quickest if entry not in cheapest]


@cache
def _cities() -> dict[str, frozenset[str]]:
    return {code: frozenset(city["airports"]) for code, city in airportsdata.load_iata_macs().items()}


def _code(airports: tuple[str, ...]) -> str:
    """A slice takes one code: the city's if the main airport shares it with another, or else its own."""
    shared = (code for code, own in _cities().items() if airports[0] in own and len(own & set(airports)) > 1)
    return next(shared, airports[0])


def _answers(offer: FlightOffer, query: FlightQuery) -> bool:
    """A city's code brings in all its airports, and a limit on connections lets technical stops through."""
    return not (query.nonstop and offer.stops) and all(
        way.origin.code in leg.origins and way.destination.code in leg.destinations
        for way, leg in zip(offer.journeys, query.legs, strict=True)
    )


def _not_searched(query: FlightQuery, offers: list[FlightOffer]) -> list[Remark]:
    sides = [side for leg in query.legs for side in (leg.origins, leg.destinations)]
    covered = {code for side in sides for code in _cities().get(_code(side), side[:1])}
    covered |= {
        end.code for offer in offers for way in offer.journeys for end in (way.origin, way.destination)
    }
    left = dict.fromkeys(code for side in sides for code in side if code not in covered)
    said = f"Duffel searches one city at a time, so flights that use {' or '.join(left)} aren't included."
    return [Remark(text=said)] if left else []
