"""Reading a place out of a pasted map link. The link is only ever read as text, never opened."""

import re
import unicodedata
from dataclasses import dataclass
from urllib.parse import parse_qsl, unquote, unquote_plus, urlsplit

from providers.geo import Position
from trips.planning.plan import PlanError

LONGEST_LINK = 4000
_SHORT = re.compile(r"goo\.gl/|\bg\.co/|share\.google/|maps\.apple(\.com)?/p/|(osm|openstreetmap)\.org/go/")
_LINK = re.compile(
    r"(https?://|geo:|\b(www|maps)\.\w+\.\w|\b(goo\.gl|google\.[a-z.]+|\w+\.(com|org))/)\S+", re.IGNORECASE
)
_MAP_HOST = re.compile(r"(^|\.)(google\.[a-z.]{2,6}|maps\.apple\.com|openstreetmap\.org|osm\.org)$")
_NUMBER = r"([-+]?\d{1,3}(?:\.\d+)?)"
_PAIR = re.compile(rf"(?:loc:)?\s*{_NUMBER}\s*[,;\s]\s*{_NUMBER}(?:\s*\((.*)\))?")
_COMMA_PAIR = re.compile(r"([-+]?\d{1,3}),(\d+)[,;]?\s*[;\s]\s*([-+]?\d{1,3}),(\d+)")
_ANGLE = (
    r"(\d{1,3}(?:\.\d+)?)\s*°?\s*(?:(\d{1,2}(?:\.\d+)?)\s*['′’]\s*)?(?:(\d{1,2}(?:\.\d+)?)\s*[\"″”′]+\s*)?"
)
_COMPASS = re.compile(rf"{_ANGLE}([NS])[\s,;]*{_ANGLE}([EW])", re.IGNORECASE)
_GOOGLE_PIN = re.compile(rf"!3d{_NUMBER}!4d{_NUMBER}")
_VIEW = re.compile(rf"(?:/@|map=[\d.]+/){_NUMBER}[,/]{_NUMBER}")
_GOOGLE_NAME = re.compile(r"/maps/(?:place|search)/([^/@]+)")
_PLACE_KEYS = ("coordinate", "q", "query", "destination", "daddr", "ll")


@dataclass(frozen=True)
class Marked:
    name: str = ""
    position: Position | None = None


def is_link(text: str) -> bool:
    """As against a name."""
    bare = _bare(text)
    has_decimals = _COMMA_PAIR.fullmatch(bare) or ("." in bare and _PAIR.fullmatch(bare))
    return bool(_LINK.search(text) or _COMPASS.fullmatch(bare) or has_decimals)


def read_link(text: str) -> Marked:
    """A position, a name or both, from Google Maps, Apple Maps, OpenStreetMap, geo: or bare coordinates."""
    text = unicodedata.normalize("NFC", text)
    if _SHORT.search(text.lower()):
        raise PlanError(
            "That is a short link, which doesn't say where the place is, and Voyager doesn't open links. "
            "Open it in a browser, then paste the long address, or the coordinates."
        )
    if link := _LINK.search(text):
        marked = _geo(link[0]) if link[0].lower().startswith("geo:") else _web(link[0])
    else:
        marked = Marked(position=_coordinates(_bare(text)))
    if not (marked.position or marked.name):
        raise PlanError(
            "I found no place in that. Paste a place's address from Google Maps, Apple Maps or "
            "OpenStreetMap, or coordinates such as 41.4036, 2.1744."
        )
    return marked


def _bare(text: str) -> str:
    return text.replace("−", "-").strip("()[] ")


def _geo(link: str) -> Marked:
    point, _, query = unquote(link[4:]).partition("?")
    asked = dict(parse_qsl(query)).get("q", "")
    own = _coordinates(",".join(point.split(";")[0].split(",")[:2]))
    return Marked(_name([asked]), _coordinates(asked) or (None if own == Position(0, 0) else own))


def _web(link: str) -> Marked:
    try:
        parts = urlsplit(link if "://" in link else f"https://{link}")
    except ValueError:
        return Marked()
    if not _MAP_HOST.search(parts.hostname or ""):
        return Marked()
    query, link = dict(parse_qsl(parts.query)), unquote(link)
    said = [
        *map(unquote_plus, _GOOGLE_NAME.findall(parts.path)),
        *(query.get(key, "") for key in _PLACE_KEYS),
    ]
    # The place's own pin comes before the middle of the view, which can be streets away.
    positions = [
        *map(",".join, _GOOGLE_PIN.findall(link)[-1:]),
        f"{query.get('mlat')},{query.get('mlon')}",
        *said,
        *map(",".join, _VIEW.findall(link)),
        query.get("center", ""),
    ]
    position = next(filter(None, map(_coordinates, positions)), None)
    return Marked(_name([query.get("name", ""), *said]), position)


def _name(candidates: list[str]) -> str:
    for text in candidates:
        pair = _PAIR.fullmatch(text)
        name = (pair[3] or "") if pair else "" if _COMPASS.fullmatch(text) else text
        if name.strip() and not name.startswith(("place_id:", "data=")):
            return " ".join("".join(filter(str.isprintable, name)).split())
    return ""


def _coordinates(text: str) -> Position | None:
    if pair := _COMMA_PAIR.fullmatch(text):
        lat, lon = float(f"{pair[1]}.{pair[2]}"), float(f"{pair[3]}.{pair[4]}")
    elif pair := _PAIR.fullmatch(text):
        lat, lon = float(pair[1]), float(pair[2])
    elif pair := _COMPASS.fullmatch(text):
        lat, lon = _degrees(*pair.groups("0")[:4]), _degrees(*pair.groups("0")[4:])
    else:
        return None
    if abs(lat) > 90 or abs(lon) > 180:
        raise PlanError("Those coordinates are off the globe. Latitude comes first, and goes up to 90.")
    return Position(lat, lon)


def _degrees(degrees: str, minutes: str, seconds: str, side: str) -> float:
    angle = float(degrees) + float(minutes) / 60 + float(seconds) / 3600
    return round(-angle if side in "SWsw" else angle, 6)
