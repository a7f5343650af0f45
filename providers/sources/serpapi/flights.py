"""Google Flights. It lists outbound flights alone, and the flights back cost another search for each."""

import json
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from providers import outbound
from providers.facts import Fact, PriceInsight, Remark
from providers.flight_times import usual_days_later
from providers.money import Money
from providers.offers import FlightOffer, Receipt
from providers.queries import Cabin, FlightQuery, Party
from providers.sources import inventory, links
from providers.sources.base import QuotaSpent, SourceError, offer_id
from providers.sources.inventory import Json
from providers.sources.serpapi import _api
from providers.sources.serpapi._api import Page
from providers.sources.serpapi._options import Option, read_options

MOST_LOOKUPS = 3
MOST_TRAVELLERS = 9
INFLATED = 2  # times the outbound's own total: a known fault gives about three
_CLASSES = {Cabin.ECONOMY: 1, Cabin.PREMIUM_ECONOMY: 2, Cabin.BUSINESS: 3, Cabin.FIRST: 4}


class _NoFlightsBack(SourceError):
    """Google priced the round trip, so there are some. This is how an expired token looks."""


class SerpApiFlights:
    name = _api.NAME
    synthetic = False

    def search(self, query: FlightQuery) -> Sequence[FlightOffer | Fact]:
        if len(query.legs) not in (1, 2):
            raise SourceError("A search covers one flight out, and at most one back.")
        if query.party.size > MOST_TRAVELLERS:
            raise SourceError(f"Google Flights prices at most {MOST_TRAVELLERS} travellers at once.")
        try:
            return _search(query, _params(query), MOST_LOOKUPS)
        except _NoFlightsBack:
            # SerpApi keeps a list for an hour, which its tokens may not last.
            return _search(query, _params(query) | {"no_cache": "true"}, 1)

    def probe(self) -> str:
        return _api.describe_account()


def _search(query: FlightQuery, params: Json, lookups: int) -> list[FlightOffer | Fact]:
    page = _api.search(params, query.currency)
    options, unreadable = read_options(page, query)
    if not options:
        return [*inventory.skipped(unreadable)]
    remarks: list[Remark] = []
    if len(query.legs) == 1:
        offers = [_offer(query, page, option) for option in options]
    else:
        chosen = _worth_looking_up(options)[:lookups]
        answers = outbound.together([partial(_round_trips, query, params, page, out) for out in chosen])
        errors = [answer for answer in answers if isinstance(answer, SourceError)]
        found = [answer for answer in answers if not isinstance(answer, SourceError)]
        if not found:
            raise min(errors, key=lambda error: not isinstance(error, QuotaSpent))
        if errors:
            outbound.note_setback(_api.NAME)
        offers = [offer for trips, _ in found for offer in trips]
        unreadable += sum(count for _, count in found)
        remarks = _coverage(len(options), len(found), errors)
    return [*inventory.cheapest_first(offers), *_insight(page), *remarks, *inventory.skipped(unreadable)]


def _params(query: FlightQuery) -> Json:
    legs = [
        {
            "departure_id": ",".join(leg.origins),
            "arrival_id": ",".join(leg.destinations),
            "date": str(leg.day),
        }
        for leg in query.legs
    ]
    out, back = query.legs[0], query.legs[-1]
    route: Json = {**legs[0]}
    route["outbound_date"] = route.pop("date")
    if len(legs) == 1:
        route["type"] = 2
    elif (set(out.origins), set(out.destinations)) == (set(back.destinations), set(back.origins)):
        route |= {"type": 1, "return_date": str(back.day)}
    else:
        route = {"type": 3, "multi_city_json": json.dumps(legs, separators=(",", ":"))}
    return {
        "engine": "google_flights",
        **route,
        **_travellers(query.party),
        "travel_class": _CLASSES[query.cabin],
        "stops": 1 if query.nonstop else 0,  # 1 is nonstop, and 0 is any number
    }


def _travellers(party: Party) -> dict[str, int]:
    """To Google a child is 2 to 11, and each adult has one lap."""
    ages = inventory.ages(party)
    infants = sum(age < 2 for age in ages)
    on_laps = min(infants, party.adults)
    counts = {
        "adults": party.adults + sum(age >= 12 for age in ages),
        "children": sum(2 <= age < 12 for age in ages),
        "infants_on_lap": on_laps,
        "infants_in_seat": infants - on_laps,
    }
    return {name: count for name, count in counts.items() if count}


def _worth_looking_up(options: list[Option]) -> list[Option]:
    """The cheapest, the quickest and Google's best, each among those that land on the usual day."""

    def drawbacks(option: Option) -> tuple[bool, bool]:
        way = option.journey
        return option.price is None, way.days_later != usual_days_later(way.origin, way.destination)

    usable = [option for option in options if option.token]
    if not usable:
        raise inventory.misshapen(_api.TITLE)
    best = sorted(usable, key=drawbacks)
    cheapest = min(best, key=lambda option: (drawbacks(option), inventory.amount_of(option.price)))
    quickest = min(best, key=lambda option: (drawbacks(option), option.journey.stops, option.journey.minutes))
    chosen = list(dict.fromkeys([cheapest, quickest, best[0]]))
    # A lookup to spare goes on a lower fare that lands on another day, and is otherwise saved.
    lowest = min(best, key=lambda option: inventory.amount_of(option.price))
    return list(dict.fromkeys([*chosen, lowest]))


def _round_trips(query: FlightQuery, params: Json, page: Page, out: Option) -> tuple[list[FlightOffer], int]:
    returns, unreadable = read_options(
        _api.search(params | {"departure_token": out.token}, page.currency), query
    )
    returns = [back for back in returns if back.journey.departs > out.journey.arrives]
    if not returns:
        raise _NoFlightsBack("Google Flights listed flights out, but not the flights back. Try again.")
    offers = [_offer(query, page, out, back) for back in returns]
    lowest = min((back.price for back in returns if back.price), default=None)
    if out.price and lowest and out.price * INFLATED <= lowest:
        # Only the cheapest flights back can be the ones that the first total was for.
        offers = [_at_listed_price(offer, out.price) for offer in offers if offer.price == lowest]
    return offers, unreadable


def _at_listed_price(offer: FlightOffer, listed: Money) -> FlightOffer:
    remark = (
        f"Google listed this trip at {listed}, then at {offer.price} with its flight back. "
        "The second price is sometimes wrong, so the first is shown. Check it before you rely on it."
    )
    receipt = replace(offer.receipt, estimated=True)
    return replace(offer, price=listed, receipt=receipt, remarks=(*offer.remarks, remark))


def _offer(query: FlightQuery, page: Page, *ways: Option) -> FlightOffer:
    journeys = tuple(way.journey for way in ways)
    fare = ways[-1]  # the last leg's price and conditions are the whole ticket's
    remarks = inventory.assumed_ages(query.party)
    if not all(way.cabins_stated for way in ways):
        remarks += (inventory.CABIN_UNSTATED,)
    # The first page's address: that of a lookup has lost the search.
    address = inventory.part(page.body, "search_metadata").get("google_flights_url")
    return FlightOffer(
        id=offer_id("f", _api.NAME, inventory.flights_of(journeys), query.party, query.currency),
        receipt=Receipt(source=_api.NAME),
        link=inventory.link(address) or links.flight_search(query),
        remarks=remarks,
        journeys=journeys,
        party=query.party,
        price=fare.price,
        checked_bags=fare.checked_bags,
        cabin_bags=fare.cabin_bags,
        fare=fare.fare,
        changes=fare.changes,
        refunds=fare.refunds,
    )


def _coverage(listed: int, paired: int, errors: list[SourceError]) -> list[Remark]:
    if paired == listed:
        return []
    said = f"Google listed {listed} outbound flights. These offers pair {paired} of them with flights back."
    if errors:
        said += f" {len(errors)} more couldn't be looked up. {errors[0]}"
    return [Remark(text=said)]


def _insight(page: Page) -> list[PriceInsight]:
    insight = inventory.part(page.body, "price_insights")
    level = inventory.text(insight.get("price_level"), 20).casefold()
    ends = [
        inventory.price(end, page.currency) for end in inventory.listed(insight.get("typical_price_range"))
    ]
    low, high = ends if len(ends) == 2 else (None, None)
    return [PriceInsight(level=level, typical_low=low, typical_high=high)] if level else []
