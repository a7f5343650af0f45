"""Google Places (New): Text Search and Place Details. Every place is invented, around the point asked for."""

import hashlib
import re

from tests.standins.base import Response, StandIn

KEY = "AIzaStandInKeyForGooglePlaces0123456789"
# Found in nothing but this stand-in's details, so that tests can look for them where they must not be.
MARKS = {
    "summary": "Quillwort",
    "opens": "08:37",
    "closes": "22:43",
    "position": "7319",  # the last digits of every coordinate
    "rating": 4.37,
    "price": "23.5",
}
FIELDS = {
    *("id", "name", "attributions", "displayName", "formattedAddress", "location", "types", "primaryType"),
    *("businessStatus", "googleMapsUri", "photos", "timeZone", "utcOffsetMinutes", "accessibilityOptions"),
    *("rating", "userRatingCount", "priceLevel", "priceRange", "regularOpeningHours", "currentOpeningHours"),
    *("websiteUri", "editorialSummary", "reviews", "goodForChildren", "servesVegetarianFood"),
}
_BODY = {"textQuery", "pageSize", "pageToken", "languageCode", "includedType", "minRating", "locationBias"}
_NAMES = (
    "Amber",
    "Heron",
    "Lantern",
    "Juniper",
    "Mariners",
    "Saffron",
    "Weavers",
    "Comet",
    "Orchard",
    "Tern",
)
_SIGHTS = {"museum": "Museum", "church": "Church", "park": "Park", "historical_landmark": "Tower"}
_RESTAURANTS = {"seafood_restaurant": "Grill", "italian_restaurant": "Kitchen"}


def period(day, opens, closes, close_day=None):
    def point(day, clock):
        return {"day": day, "hour": int(clock[:2]), "minute": int(clock[3:])}

    return {"open": point(day, opens), "close": point(day if close_day is None else close_day, closes)}


def error(code, status, message):
    return Response({"error": {"code": code, "message": message, "status": status}}, code)


class GooglePlacesStandIn(StandIn):
    """`listed` holds every place handed out, by id: edit one to change it. `reply` replaces a search's."""

    def __init__(self):
        super().__init__()
        self.nothing, self.reply, self.listed = False, None, {}

    @property
    def environment(self):
        return {"GOOGLE_PLACES_API_KEY": KEY, "GOOGLE_PLACES_BASE_URL": self.url}

    def refusal(self, reason):
        return error(400, "INVALID_ARGUMENT", reason)

    def answer(self, request):
        if request.headers["X-Goog-Api-Key"] != KEY:
            return self.refusal("API key not valid. Please pass a valid API key.")
        mask = (request.headers["X-Goog-FieldMask"] or "").split(",")
        if (request.method, request.path) == ("POST", "/v1/places:searchText"):
            self.require(set(mask) <= {f"places.{field}" for field in FIELDS}, f"Bad field mask: {mask}")
            fields = [field.removeprefix("places.") for field in mask]
            places = [_masked(place, fields) for place in self._search(request.json())]
            return Response({"places": places} if places else {})
        asked = re.fullmatch(r"/v1/places/([\w-]+)", request.path)
        self.require(request.method == "GET" and asked, f"No such method: {request.path}")
        self.require(set(mask) <= FIELDS, f"Bad field mask: {mask}")
        if asked[1] not in self.listed:
            return error(404, "NOT_FOUND", "The provided Place ID is no longer valid.")
        return Response(_masked(self.listed[asked[1]], mask))

    def _search(self, body):
        self.require(body.keys() <= _BODY, f"Unknown name among {list(body)}")
        self.require(body.get("textQuery", "").strip(), "Empty text_query.")
        self.require(1 <= body.get("pageSize", 20) <= 20, "pageSize must be from 1 to 20.")
        anywhere = {"circle": {"center": {"latitude": 48.86, "longitude": 2.34}, "radius": 1}}
        circle = body.get("locationBias", anywhere)["circle"]
        centre = circle["center"]
        self.require(0 <= circle["radius"] <= 50_000, "The radius must be at most 50000.")
        self.require(abs(centre["latitude"]) <= 90 and abs(centre["longitude"]) <= 180, "Bad centre.")
        if self.nothing or self.reply is not None:
            return self.reply or []
        text = body["textQuery"].split(" in ")[0].casefold()
        kinds = _RESTAURANTS if "restaurant" in text else _SIGHTS
        town = [self._place(n, some, centre) for some in (_SIGHTS, _RESTAURANTS) for n in range(20)]
        # Like the real one, it answers a name that it doesn't know with something else.
        found = [place for place in town if place["displayName"]["text"].casefold() == text]
        found += [place for place in town if place["primaryType"] in kinds and place not in found]
        return found[: body.get("pageSize", 20)]

    def _place(self, number, kinds, centre):
        kind = list(kinds)[(number + number // len(_NAMES)) % len(kinds)]
        name = f"{_NAMES[number % len(_NAMES)]} {kinds[kind]}"
        digest = hashlib.sha256(f"{name} {centre}".encode()).hexdigest()
        north, east = (int(digest[at : at + 2], 16) / 10_000 - 0.012 for at in (0, 2))
        place = {
            "id": f"ChIJ{digest[:23]}",
            "displayName": {"text": name, "languageCode": "en"},
            "location": {
                "latitude": float(f"{centre['latitude'] + north:.3f}{MARKS['position']}"),
                "longitude": float(f"{centre['longitude'] + east:.3f}{MARKS['position']}"),
            },
            "primaryType": kind,
            "types": [kind, "restaurant" if kinds is _RESTAURANTS else "tourist_attraction", "establishment"],
            "businessStatus": "OPERATIONAL",
            "rating": MARKS["rating"],
            "userRatingCount": 90_000 // (number + 1) ** 2,
            "editorialSummary": {
                "text": f"{MARKS['summary']} carvings & a shady yard.",
                "languageCode": "en",
            },
            "regularOpeningHours": {
                "periods": [
                    period(day, MARKS["opens"], MARKS["closes"]) for day in range(7) if day != 1 or number % 3
                ]
            },
        }
        if kinds is _RESTAURANTS:
            low, high = ({"currencyCode": "EUR", "units": units} for units in ("17", "30"))
            place |= {
                "priceRange": {"startPrice": low, "endPrice": high},
                "servesVegetarianFood": number % 2 == 0,
            }
        return self.listed.setdefault(place["id"], place)


def _masked(place, fields):
    return {field: value for field, value in place.items() if field in fields}
