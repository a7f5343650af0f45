"""Duffel's searches for flights and stays, in API version 2. For orders, see duffel_orders.py."""

import itertools
import re
from datetime import UTC, datetime, timedelta
from decimal import Decimal

import airportsdata

from providers import atlas
from providers.geo import Position
from providers.queries import Cabin, Party
from tests.standins import inventory
from tests.standins.base import Response, StandIn
from tests.standins.duffel_orders import Orders, error

LIVE_TOKEN = "duffel_live_" + "Kq7x" * 10
TEST_TOKEN = "duffel_test_" + "Zr2m" * 10
CITIES = {code: list(city["airports"]) for code, city in airportsdata.load_iata_macs().items()}
# Brand, price against the lowest, checked bags, and the fee for a change if one is allowed.
FARES = (("Light", Decimal(1), 0, None), ("Standard", Decimal("1.2"), 1, "60.00"))


class DuffelStandIn(Orders, StandIn):
    """`token` is the one in `environment`; both kinds are accepted. Prices are in the account's `currency`,
    and last for `lifetime`. `edit(entries)` may change a search's offers or results in place."""

    def __init__(self, token=LIVE_TOKEN):
        super().__init__()
        self.token, self.currency, self.lifetime = token, "GBP", timedelta(minutes=30)
        self.nothing, self.stays_enabled, self.edit = False, True, None
        self.searches, self._serial = {}, itertools.count(1)

    @property
    def environment(self):
        return {"DUFFEL_API_TOKEN": self.token, "DUFFEL_BASE_URL": self.url}

    def refusal(self, reason):
        return error(422, "validation_error", "validation_required", reason)

    def answer(self, request):
        token = request.headers.get("Authorization", "").removeprefix("Bearer ")
        if token not in (LIVE_TOKEN, TEST_TOKEN):
            return error(401, "authentication_error", "access_token_not_found", "The token is not valid.")
        self.require(request.headers.get("Duffel-Version") == "v2", "Duffel-Version must be v2.")
        self.require(request.headers.get("Accept") == "application/json", "Only JSON is served.")
        if request.method == "POST" and (request.body or not request.path.endswith("/actions/confirm")):
            self.require(request.headers.get_content_type() == "application/json", "Only JSON is read.")
            self.require(set(request.json()) == {"data"}, "The body must be wrapped in `data`.")
        routes = {
            ("POST", "/air/offer_requests"): self._request_offers,
            ("GET", "/air/offers"): self._list_offers,
            ("POST", "/stays/search"): self._search_stays,
        }
        act = routes.get((request.method, request.path), self._answer_about_orders)
        return act(request, live=token == LIVE_TOKEN)

    def _id(self, prefix):
        return f"{prefix}_0000B{next(self._serial):017}"

    def _expiry(self):
        return f"{datetime.now(UTC) + self.lifetime:%Y-%m-%dT%H:%M:%S.%fZ}"

    def _found(self, entries):
        entries = [] if self.nothing else entries
        if self.edit:
            self.edit(entries)
        return entries

    def _leg(self, asked):
        codes = asked.get("origin"), asked.get("destination")
        self.require(
            all(re.fullmatch("[A-Z]{3}", str(code)) for code in codes), "A slice takes one code a side."
        )
        self.require(inventory.day(asked.get("departure_date")), "`departure_date` must be a date.")
        sides = (sorted(CITIES.get(code, [code]), key=atlas.airport_size, reverse=True) for code in codes)
        return (*sides, inventory.day(asked["departure_date"]))

    def _request_offers(self, request, live):
        search = request.json()["data"]
        self.require(2000 <= int(request.params.get("supplier_timeout", 20000)) <= 60000, "Bad timeout.")
        self.require(search.get("slices") and search.get("passengers"), "Slices and passengers are required.")
        self.require(search.get("cabin_class", "economy") in set(Cabin), "Unknown `cabin_class`.")
        self.require(search.get("max_connections", 1) in (0, 1, 2), "`max_connections` is 0, 1 or 2.")
        for who in search["passengers"]:
            child = set(who) == {"age"} and who["age"] in range(18)
            self.require(child or who == {"type": "adult"}, "A passenger has a type or an age, not both.")
        legs = [self._leg(asked) for asked in search["slices"]]
        route = None if live else "{origin}-{destination}".format(**search["slices"][0])
        if route == "STN-LHR":
            return error(504, "airline_error", "airline_timeout", "The airline did not answer in time.")
        passengers = [
            {"id": self._id("pas"), "type": None, "age": None, **who} for who in search["passengers"]
        ]
        ages = tuple(who["age"] for who in passengers if not who["type"])
        party, cabin = Party(len(passengers) - len(ages), ages), Cabin(search.get("cabin_class", "economy"))
        tickets = inventory.flights(legs, party, cabin, search.get("max_connections") == 0, self.currency)
        offers = [self._offer(ticket, fare, passengers, live) for ticket in tickets for fare in FARES]
        made = {"id": self._id("orq"), "live_mode": live, "passengers": passengers}
        self.searches[made["id"]] = self._found([] if route == "PVD-RAI" else offers)
        if request.params.get("return_offers", "true") == "true":
            made["offers"] = self.searches[made["id"]]
        return Response({"data": made}, 201)

    def _list_offers(self, request, live):
        orders = {
            "total_amount": lambda offer: Decimal(offer.get("total_amount") or 0),
            "total_duration": _minutes,
        }
        limit, order = int(request.params.get("limit", 50)), request.params.get("sort", "total_amount")
        self.require(request.params.get("offer_request_id") in self.searches, "No such offer request.")
        self.require(1 <= limit <= 200 and order in orders, "Bad `limit` or `sort`.")
        offers = sorted(self.searches[request.params["offer_request_id"]], key=orders[order])
        after = "g2wAAAAC" if len(offers) > limit else None
        return Response({"data": offers[:limit], "meta": {"limit": limit, "before": None, "after": after}})

    def _offer(self, ticket, fare, passengers, live):
        brand, factor, bags, fee = fare
        change = {"allowed": bool(fee), "penalty_amount": fee, "penalty_currency": fee and self.currency}
        return {
            "id": self._id("off"),
            "live_mode": live,
            "expires_at": self._expiry(),
            "total_amount": str((ticket.price * factor).amount),
            "total_currency": self.currency,
            "owner": _carrier(ticket.journeys[0].segments[0]),
            "passengers": passengers,
            "conditions": {"refund_before_departure": None, "change_before_departure": change},
            "slices": [
                {
                    "fare_brand_name": brand,
                    "duration": f"PT{way.minutes // 60}H{way.minutes % 60}M",
                    "segments": [_segment(segment, passengers, bags) for segment in way.segments],
                }
                for way in ticket.journeys
            ],
        }

    def _alternatives(self, slices, offer):
        """Sets of slices to which an order for `offer` could be changed."""
        legs, cabin = [self._leg(asked) for asked in slices], Cabin(slices[0]["cabin_class"])
        tickets = inventory.flights(legs, Party(), cabin, False, self.currency)
        return [self._offer(ticket, FARES[-1], offer["passengers"], True)["slices"] for ticket in tickets]

    def _search_stays(self, request, live):
        if not self.stays_enabled:
            said = b"This feature is not enabled for your account."
            return Response(said, 403, {"Content-Type": "text/plain"})
        search = request.json()["data"]
        dates = [inventory.day(search.get(name)) for name in ("check_in_date", "check_out_date")]
        self.require(all(dates) and dates[0] < dates[1], "Check-out must be a date after check-in.")
        self.require(isinstance(search.get("rooms"), int) and search["rooms"] > 0, "`rooms` is required.")
        guests = search.get("guests") or []
        ages = [guest.get("age") for guest in guests if guest.get("type") == "child"]
        adults = guests.count({"type": "adult"})
        self.require(adults and adults + len(ages) == len(guests), "Guests are adults or children.")
        self.require(all(age in range(18) for age in ages), "A child needs an age.")
        location = search.get("location", {})
        self.require(location.get("radius") and "geographic_coordinates" in location, "Where?")
        centre = Position(*(location["geographic_coordinates"][key] for key in ("latitude", "longitude")))
        town = atlas.nearest_town(centre)
        offers = inventory.stays(town, *dates, adults, ages, search["rooms"], self.currency) if town else []
        return Response({"data": {"results": self._found([self._result(offer) for offer in offers])}})

    def _result(self, offer):
        due = {None: None, 4: "24.50", 5: "42.00"}.get(offer.stars, "0.00")
        coordinates = {"latitude": offer.position.lat, "longitude": offer.position.lon}
        return {
            "id": self._id("srr"),
            "expires_at": self._expiry(),
            "cheapest_rate_total_amount": str(offer.price.amount),
            "cheapest_rate_currency": self.currency,
            "cheapest_rate_due_at_accommodation_amount": due,
            "cheapest_rate_due_at_accommodation_currency": "EUR",
            "accommodation": {
                "name": offer.name,
                "rating": offer.stars,
                "review_score": offer.rating and offer.rating * 2,
                "amenities": [{"type": kind, "description": kind.title()} for kind in offer.amenities]
                or None,
                "check_in_information": {"check_in_after_time": "14:00", "check_out_before_time": "11:30"},
                "location": {"address": {"line_one": "1 High Street"}, "geographic_coordinates": coordinates},
            },
        }


def _minutes(offer):
    lengths = (re.findall(r"(\d+)([DHM])", way.get("duration") or "") for way in offer.get("slices", []))
    return sum(int(count) * {"D": 1440, "H": 60, "M": 1}[unit] for parts in lengths for count, unit in parts)


def _carrier(segment):
    return {"iata_code": segment.number[:2], "name": segment.airline}


def _airport(airport):
    return {
        "type": "airport",
        "iata_code": airport.code,
        "name": airport.name,
        "city_name": airport.city,
        "iata_country_code": airport.country,
        "latitude": airport.position.lat,
        "longitude": airport.position.lon,
        "time_zone": airport.zone,
    }


def _segment(segment, passengers, bags):
    def seat(passenger):
        counts = (0, 0) if passenger["age"] in (0, 1) else (bags, 1)
        baggages = [{"type": "checked", "quantity": counts[0]}, {"type": "carry_on", "quantity": counts[1]}]
        return {"passenger_id": passenger["id"], "cabin_class": segment.cabin, "baggages": baggages}

    return {
        "origin": _airport(segment.origin),
        "destination": _airport(segment.destination),
        "departing_at": f"{segment.departs:%Y-%m-%dT%H:%M:%S}",
        "arriving_at": f"{segment.arrives:%Y-%m-%dT%H:%M:%S}",
        "marketing_carrier": _carrier(segment),
        "operating_carrier": _carrier(segment),
        "marketing_carrier_flight_number": segment.number[2:].strip().zfill(4),
        "aircraft": None,
        "stops": [],
        "passengers": [seat(passenger) for passenger in passengers],
    }
