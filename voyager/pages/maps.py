"""Where the map's script and tiles come from."""

import re
from dataclasses import dataclass
from importlib.metadata import distribution
from pathlib import Path

from django.core.exceptions import ImproperlyConfigured

# Only the files of django-leaflet are used. As an installed app, it would look for GDAL.
LEAFLET_FILES = Path(str(distribution("django-leaflet").locate_file("leaflet/static")))

_OSM_TILES = "https://tile.openstreetmap.org/{z}/{x}/{y}.png"
_OSM_CREDIT = "© OpenStreetMap contributors"
_OSM_CREDIT_URL = "https://www.openstreetmap.org/copyright"
_ORIGIN = re.compile(r"https?://(\{s\}\.)?[\w.-]+(:\d+)?(?=/)", re.ASCII)


@dataclass(frozen=True)
class Tiles:
    url: str
    origin: str  # as a content security policy names it
    credit: str
    credit_url: str


def tiles(url: str, credit: str, credit_url: str, *, offline: bool) -> Tiles | None:
    if url.lower() == "none" or (offline and not url):
        return None
    url = url or _OSM_TILES
    origin = _ORIGIN.match(url)
    if not origin or not {"z", "x", "y"} <= set(re.findall(r"\{-?(\w+)\}", url)) <= set("zxysr"):
        raise ImproperlyConfigured(f"VOYAGER_MAP_TILES must be “none” or an address like {_OSM_TILES}")
    link = credit_url or ("" if credit else _OSM_CREDIT_URL)
    return Tiles(url, origin[0].replace("{s}", "*"), credit or _OSM_CREDIT, link)
