"""SerpApi's Google Flights and Google Hotels engines, and its account page."""

import hashlib
import json
import re
import threading
from datetime import UTC, datetime
from urllib.parse import quote, urlencode

from providers import atlas
from providers.offers import RoomType
from providers.queries import Cabin, Party
from tests.standins import inventory
from tests.standins.base import Response, StandIn

KEY = "5e4f" * 16
UNQUOTED_CURRENCIES = {"NPR", "TZS", "FJD"}  # Google has about seventy; these stand for the rest
COMMON = {"engine", "api_key", "currency", "hl", "gl", "no_cache", "adults", "children"}
PARAMETERS = {
    "google_flights": COMMON
    | {"departure_id", "arrival_id", "type", "outbound_date", "return_date", "travel_class", "stops"}
    | {"infants_in_seat", "infants_on_lap", "multi_city_json", "sort_by", "departure_token"},
    "google_hotels": COMMON | {"q", "check_in_date", "check_out_date", "children_ages", "sort_by"},
}
CABINS = dict(zip("1234", Cabin, strict=True))
CABIN_NAMES = dict(zip(Cabin, ("Economy", "Premium Economy", "Business Class", "First Class"), strict=True))
AMENITIES = {
    "beachfront": "Beach access",
    "pool": "Outdoor pool",
    "breakfast": "Free breakfast",
    "wifi": "Free Wi-Fi",
    "air_conditioning": "Air conditioning",
    "kitchen": "Kitchen in rooms",
    "gym": "Fitness centre",
    "spa": "Spa",
    "parking": "Parking ($)",
}


class SerpApiStandIn(StandIn):
    """`searches_left` is the account's quota. `edit(params, body)` may change a search's reply in place, or
    return a `Response` to send instead."""

    def __init__(self):
        super().__init__()
        self.nothing, self.searches_left, self.edit = False, 100_000, None
        self._counting = threading.Lock()

    @property
    def environment(self):
        return {"SERPAPI_API_KEY": KEY, "SERPAPI_BASE_URL": self.url}

    def answer(self, request):
        params = request.params
        self.require(request.method == "GET", "Only GET is served.")
        if params.get("api_key") != KEY:
            return Response({"error": "Invalid API key."}, 401)
        if request.path == "/account.json":
            account = {"api_key": KEY, "account_email": "operator@example.com"}
            return Response({**account, "total_searches_left": self.searches_left})
        self.require(request.path == "/search.json", "No such page.")
        self.require(params.get("engine") in PARAMETERS, "Unsupported engine.")
        self.require(set(params) <= PARAMETERS[params["engine"]], f"Unknown parameter among {list(params)}.")
        self.require(all(params.values()), "A parameter is empty.")
        if (currency := params.get("currency", "USD")) in UNQUOTED_CURRENCIES:
            return Response({"error": f"Unsupported `{currency}` for currency."}, 400)
        with self._counting:
            if not self.searches_left:
                return Response({"error": "Your account has run out of searches."}, 429)
            self.searches_left -= 1
        found = (self._flights if params["engine"] == "google_flights" else self._hotels)(params, currency)
        shown = {name: value for name, value in params.items() if name != "api_key"}
        body = {"search_metadata": _metadata(shown), "search_parameters": shown}
        body |= found if found and not self.nothing else no_results()
        return (self.edit and self.edit(params, body)) or Response(body)

    def _count(self, params, name, default=0):
        self.require(params.get(name, "0").isdigit(), f"`{name}` must be a whole number.")
        return int(params.get(name, default))

    def _day(self, value):
        self.require(inventory.day(value), "A date must be written YYYY-MM-DD.")
        return inventory.day(value)

    def _legs(self, params):
        kind = params.get("type", "1")
        self.require(kind in ("1", "2", "3"), "Unsupported `type`.")
        self.require(("return_date" in params) == (kind == "1"), "`return_date` goes with `type` 1.")
        self.require(("multi_city_json" in params) == (kind == "3"), "`multi_city_json` goes with `type` 3.")
        if kind == "3":
            legs = json.loads(params["multi_city_json"])
            legs = [(leg.get("departure_id"), leg.get("arrival_id"), leg.get("date")) for leg in legs]
        else:
            legs = [(params.get("departure_id"), params.get("arrival_id"), params.get("outbound_date"))]
            legs += [(legs[0][1], legs[0][0], params["return_date"])] if kind == "1" else []
        for codes in (codes for leg in legs for codes in leg[:2]):
            self.require(re.fullmatch(r"[A-Z]{3}(,[A-Z]{3})*", codes or ""), "Airports are upper-case codes.")
        legs = [(origins.split(","), ends.split(","), self._day(day)) for origins, ends, day in legs]
        self.require(legs[0][2] <= legs[-1][2], "The return is before the departure.")
        return legs

    def _flights(self, params, currency):
        legs, adults = self._legs(params), self._count(params, "adults", 1)
        children, seated, on_laps = (
            self._count(params, name) for name in ("children", "infants_in_seat", "infants_on_lap")
        )
        party = Party(adults, (8,) * (children + seated) + (1,) * on_laps)
        self.require(adults and on_laps <= adults and party.size <= 9, "Too many passengers.")
        self.require(params.get("travel_class", "1") in CABINS, "Unsupported `travel_class`.")
        self.require(params.get("stops", "0") in ("0", "1", "2", "3"), "Unsupported `stops`.")
        cabin, nonstop = CABINS[params.get("travel_class", "1")], params.get("stops") == "1"
        offers = inventory.flights(legs, party, cabin, nonstop, currency)
        tickets = {_token(params, offer): offer for offer in offers}
        if token := params.get("departure_token"):
            self.require(token in tickets and len(legs) == 2, "The token belongs to another search.")
            # The cheapest flight back makes the outbound's own total.
            own = tickets[token]
            others = [offer.journeys[1] for offer in offers if offer.journeys[1] != own.journeys[1]]
            options = [
                _option(way, own.price.amount * (10 + step) / 10, booking_token=f"Wy{step}")
                for step, way in enumerate([own.journeys[1], *list(dict.fromkeys(others))[:4]])
            ]
            return {"other_flights": options}
        kind = "departure_token" if len(legs) == 2 else "booking_token"
        options = [_option(o.journeys[0], o.price.amount, **{kind: token}) for token, o in tickets.items()]
        if not options:
            return None
        lowest = options[0]["price"]
        options.sort(key=lambda option: option["price"] / lowest + option["total_duration"] / 600)
        usual = [lowest * 9 // 10, lowest * 3 // 2]
        insights = {"lowest_price": lowest, "price_level": "typical", "typical_price_range": usual}
        return {"best_flights": options[:3], "other_flights": options[3:], "price_insights": insights}

    def _hotels(self, params, currency):
        self.require("q" in params, "Missing query `q` parameter.")
        dates = self._day(params.get("check_in_date")), self._day(params.get("check_out_date"))
        self.require(dates[0] < dates[1], "`check_out_date` must be after `check_in_date`.")
        adults, children = self._count(params, "adults", 2), self._count(params, "children")
        ages = [int(age) for age in params.get("children_ages", "").split(",") if age]
        self.require(len(ages) == children, "`children_ages` must match `children`.")
        self.require(all(1 <= age <= 17 for age in ages), "Ages run from 1 to 17.")
        self.require(adults and adults + children <= 6, "At most 6 travellers.")
        listing = re.fullmatch(r"Hotels (?:with .+? )?in (.+)", params["q"])
        name, _, where = ("", "", listing[1]) if listing else params["q"].partition(", ")
        if not (match := atlas.find(where)):
            return None
        offers = inventory.stays(match.place, *dates, adults, ages, 1, currency)
        if named := [offer for offer in offers if name and name.casefold() in offer.name.casefold()]:
            state = {"hotels_results_state": "Showing results for property details"}
            return {"search_information": state, **_property(named[0]), "address": f"1 High Street, {where}"}
        # Like Google, it answers an unknown name with other hotels.
        return {"properties": [_property(offer) for offer in offers[:20]]}


def no_results():
    return {"error": "Google hasn't returned any results for this query."}


def _metadata(params):
    search = "" if "departure_token" in params else _digest(params)
    return {
        "status": "Success",
        "created_at": f"{datetime.now(UTC):%Y-%m-%d %H:%M:%S} UTC",
        f"{params['engine']}_url": "https://www.google.com/travel/flights?" + urlencode({"tfs": search})
        if params["engine"] == "google_flights"
        else "https://www.google.com/_/TravelFrontendUi/data/batchexecute",
    }


def _digest(*parts):
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:40]


def _token(params, offer):
    search = sorted(item for item in params.items() if item[0] not in ("departure_token", "no_cache"))
    return f"Wy{_digest(search, offer.id)}+/=="


def _option(journey, price, **token):
    def end(airport, moment):
        return {"name": airport.name, "id": airport.code, "time": f"{moment:%Y-%m-%d %H:%M}"}

    flights = [
        {
            "departure_airport": end(segment.origin, segment.departs),
            "arrival_airport": end(segment.destination, segment.arrives),
            "duration": int((segment.arrives - segment.departs).total_seconds() // 60),
            "airline": segment.airline,
            "flight_number": segment.number,
            "travel_class": CABIN_NAMES[segment.cabin],
        }
        for segment in journey.segments
    ]
    return {"flights": flights, "total_duration": journey.minutes, "price": round(price), **token}


def _property(offer):
    def rate(price):
        return {"lowest": str(price.rounded(9)), "extracted_lowest": round(price.amount)}

    labels = {"Pet-friendly": offer.allows_pets, "Child-friendly": offer.allows_children}
    labels |= {"Accessible": offer.step_free} | {AMENITIES[amenity]: True for amenity in offer.amenities}
    found = {
        "type": "hotel",
        "name": offer.name,
        "link": f"https://hotels.example.com/{quote(offer.name)}",
        "property_token": f"Cho{_digest(offer.name, offer.position)}",
        "gps_coordinates": {"latitude": offer.position.lat, "longitude": offer.position.lon},
        "check_in_time": "3:00\u202fPM",
        "check_out_time": "11:00\u202fAM",
        "rate_per_night": rate(offer.nightly),
        "total_rate": rate(offer.price),
        "overall_rating": offer.rating,
        "extracted_hotel_class": offer.stars,
        "amenities": [label for label, has in labels.items() if has],
    }
    if offer.room_type is RoomType.ENTIRE_PLACE:
        found |= {"type": "vacation rental", "essential_info": ["Entire apartment", "Sleeps 6", "2 bedrooms"]}
    if offer.room_type is RoomType.SHARED_ROOM:
        found["description"] = "Relaxed hostel with mixed dorms."
    return {key: value for key, value in found.items() if value is not None}
