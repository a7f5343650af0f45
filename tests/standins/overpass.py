"""The Overpass API. It answers with `elements`, or else with invented places in the box asked for."""

import re
from urllib.parse import parse_qs

from tests.standins.base import Response, StandIn

_BOX = r"\((-?[\d.]+),(-?[\d.]+),(-?[\d.]+),(-?[\d.]+)\)"
_FILTER = r'\[!?[\w:]+(?:=\w+|~"[^"]+")?\]'
_QUERY = re.compile(rf"\[out:json\]\[timeout:\d+\];(?:nwr{_BOX}(?:{_FILTER})+;out tags center \d+;)+")

PLACES = [
    {
        "name": "Maritime Museum",
        "tourism": "museum",
        "opening_hours": "We-Mo 10:00-17:30",
        "wheelchair": "yes",
    },
    {"name": "Clock Tower", "tourism": "attraction", "wikidata": "Q900001", "fee": "yes", "charge": "5 EUR"},
    {"name": "Heron Park", "leisure": "park", "opening_hours": "sunrise-sunset", "fee": "no"},
    {"name": "Saffron", "amenity": "restaurant", "cuisine": "indian", "diet:vegan": "yes"},
]


class OverpassStandIn(StandIn):
    def __init__(self):
        super().__init__()
        self.nothing = False
        self.elements = None
        self.remark = None

    @property
    def environment(self):
        return {"OVERPASS_BASE_URL": self.url, "VOYAGER_EXPERIENCES_SOURCE": "starter,overpass"}

    def refusal(self, reason):
        status = 406 if "User-Agent" in reason else 400
        return Response(
            f"<html><p>Error: {reason}</p></html>".encode(), status, {"Content-Type": "text/html"}
        )

    def answer(self, request):
        self.require((request.method, request.path) == ("POST", "/api/interpreter"), "No such endpoint")
        self.require("Voyager" in request.headers.get("User-Agent", ""), "A missing or stock User-Agent")
        (query,) = parse_qs(request.body.decode()).get("data", [""])
        self.require(_QUERY.fullmatch(query), "parse error")
        south, west, north, east = map(float, re.search(_BOX, query).groups())
        self.require(-90 <= south < north <= 90 and -180 <= west < east <= 180, "A box out of order")
        elements = self.elements
        if elements is None:
            elements = _invented((south + north) / 2, (west + east) / 2)
        body = {"version": 0.6, "generator": "Overpass API", "elements": [] if self.nothing else elements}
        return Response(body | ({"remark": self.remark} if self.remark else {}))


def _invented(lat, lon):
    elements = []
    for n, tags in enumerate(PLACES):
        at = {"lat": round(lat + 0.002 * n, 7), "lon": round(lon + 0.001, 7)}
        shape = {"type": "node", **at} if n % 2 else {"type": "way", "center": at}
        elements.append({"id": int(abs(lat * lon) * 1000) * 10 + n, **shape, "tags": tags})
    return elements
