"""MediaWiki's query API as Wikivoyage serves it. Any town of the atlas has an invented guide.

Put wikitext in `pages` to serve your own, or None for a page that doesn't exist.
"""

import threading

from providers import atlas
from tests.standins.base import Response, StandIn

SIGHTS = [
    ("{town} Cathedral", "M-Sa 9AM-5PM, Su 1-5PM", "Free", "The iconic seat of the bishop, begun in 1240."),
    ("Museum of Fine Art", "Tu-Su 10:00-18:00", "Adults 12, children free", "Five centuries of painting."),
    (
        "Old Citadel",
        "Apr-Oct: daily 09:00-19:00; Nov-Mar: daily 10:00-16:00",
        "8",
        "Ramparts with great views.",
    ),
    ("Botanic Garden", "Daily 08:00-18:00", "Free", "Glasshouses around a lily pond."),
    ("Maritime Museum", "W-M 10:00-17:00", "9", "Ship models and a history of the port."),
    ("Weavers' Square", "24 hours daily", "Free", "Arcades and gabled houses."),
    ("Governor's Palace", "Varies with the season", "Ask at the gate", "State rooms and a mirrored hall."),
    ("Signal Hill Lookout", "", "", "The whole town lies below."),
    ("Corn Market", "Tu-Sa 07:00-14:00", "", "Cheese, fruit and flowers under an iron roof."),
    ("Riverside Park", "", "Free", "Lawns and a boating lake, good for kids."),
]
RESTAURANTS = [
    ("The Copper Pot", "Daily 12:00-15:00, 18:00-22:30", "Mains 14-22", "Stews and roasts."),
    ("Green Table", "M-Sa 11:30-22:00", "15", "Vegan cooking in a courtyard."),
    ("Trattoria del Ponte", "Tu-Su 18:00-23:00", "", "Italian, with pizza from a wood oven."),
]
BEDS = [
    ("Lantern Hostel", "", "Dorm beds from 25", "Bunks near the station."),
    ("Hotel Meridian", "", "Doubles from 110", "Quiet rooms on the square."),
]


def listing(template, name, **fields):
    return "* {{" + " | ".join([template, f"name={name}", *(f"{k}={v}" for k, v in fields.items())]) + "}}\n"


def article(place, body):
    return f"{body}\n{{{{geo|{place.position.lat}|{place.position.lon}}}}}\n{{{{usablecity}}}}"


def invented(place):
    text = f"'''{place.name}''' is known for {place.name} Cathedral and the Museum of Fine Art.\n"
    for template, rows in (("see", SIGHTS), ("eat", RESTAURANTS), ("sleep", BEDS)):
        text += f"=={template.title()}==\n"
        for n, (name, hours, price, content) in enumerate(rows):
            name = name.format(town=place.name)
            lat, lon = place.position.lat + 0.002 * (n % 4), place.position.lon + 0.003 * (n % 3 - 1)
            fields = {"hours": hours, "price": price, "image": f"{name}.jpg" if n < 3 else ""}
            text += listing(template, name, lat=lat, long=lon, **fields, content=content)
    return article(place, text)


class WikivoyageStandIn(StandIn):
    def __init__(self):
        super().__init__()
        self.nothing = False
        self.pages, self.redirects = {}, {}
        self.metadata = {}  # a file's extmetadata, by its title
        self.photo_fault = None  # a Response
        self.most_at_once = self._at_once = 0
        self._lock = threading.Lock()

    @property
    def environment(self):
        return {
            "WIKIVOYAGE_BASE_URL": self.url,
            "VOYAGER_EXPERIENCES_SOURCE": "starter,wikivoyage",
            "VOYAGER_UNQUOTED_STAYS_SOURCE": "wikivoyage",
        }

    def refusal(self, reason):
        return Response({"error": {"code": "badvalue", "info": reason}})

    def respond(self, request):
        with self._lock:
            self._at_once += 1
            self.most_at_once = max(self.most_at_once, self._at_once)
        try:
            return super().respond(request)
        finally:
            with self._lock:
                self._at_once -= 1

    def answer(self, request):
        params = request.params
        titles = params.get("titles", "").split("|")
        self.require((request.method, request.path) == ("GET", "/w/api.php"), "No such endpoint")
        self.require("voyager" in request.headers.get("User-Agent", "").lower(), "Set a User-Agent")
        self.require(params.get("action") == "query", "Unrecognised action")
        self.require((params.get("format"), params.get("formatversion")) == ("json", "2"), "Wrong format")
        self.require(all(titles) and len(titles) <= 50, "Give 1 to 50 titles")
        self.require(self._at_once <= 3, "More than three requests at once")
        if params.get("prop") == "imageinfo":
            self.require({"url", "extmetadata"} <= set(params.get("iiprop", "").split("|")), "Missing iiprop")
            self.require(params.get("iiurlwidth") in ("250", "330", "500", "960"), "Not a standard width")
            if self.photo_fault:
                return self.photo_fault
            describe = self._file
        else:
            asked = (params.get("prop"), params.get("rvprop"), params.get("rvslots"))
            self.require(asked == ("revisions", "content", "main"), "Ask for the main slot's content")
            describe = self._page
        normal = {title: (title[0].upper() + title[1:]).replace("_", " ") for title in titles}
        moved = {
            t: self.redirects[t] for t in normal.values() if t in self.redirects and "redirects" in params
        }
        query = {
            "normalized": [{"from": old, "to": new} for old, new in normal.items() if old != new],
            "redirects": [{"from": old, "to": new} for old, new in moved.items()],
            "pages": [describe(title) for title in sorted({moved.get(t, t) for t in normal.values()})],
        }
        return Response({"batchcomplete": True, "query": {key: rows for key, rows in query.items() if rows}})

    def _page(self, title):
        text = None if self.nothing else self.pages[title] if title in self.pages else self._invented(title)
        if text is None:
            return {"ns": 0, "title": title, "missing": True}
        slot = {"contentmodel": "wikitext", "contentformat": "text/x-wiki", "content": text}
        return {"pageid": len(text), "ns": 0, "title": title, "revisions": [{"slots": {"main": slot}}]}

    def _invented(self, title):
        if self.pages or "/" in title:
            return None
        match = atlas.find(title.replace(" (", ", ").rstrip(")"))
        place = match.place if match else None
        return invented(place) if place and place.name == title.partition(" (")[0] else None

    def _file(self, title):
        name = "".join(char if char.isascii() and char.isalnum() else "_" for char in title[5:])
        credit = {
            "Artist": {"value": '<a href="//commons.wikimedia.org/wiki/User:Example">Example</a>'},
            "LicenseShortName": {"value": "CC BY-SA 4.0"},
        }
        info = {
            "thumburl": f"https://upload.wikimedia.org/wikipedia/commons/thumb/0/00/{name}/500px-{name}",
            "descriptionurl": f"https://commons.wikimedia.org/wiki/File:{name}",
            "extmetadata": self.metadata.get(title, credit),
        }
        shared = {"missing": True, "known": True, "imagerepository": "shared"}
        return {"ns": 6, "title": title, **shared, "imageinfo": [info]}
