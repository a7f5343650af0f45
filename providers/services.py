"""The outside services that sources call, and how each is set up."""

import ipaddress
import math
from dataclasses import dataclass
from urllib.parse import urlsplit

from django.conf import settings

_SHORTEST_SECRET = 8  # hiding anything shorter would mangle ordinary text


@dataclass(frozen=True)
class Service:
    name: str
    label: str
    key_setting: str = ""  # a service with a key has a quota too
    reading_posts: tuple[str, ...] = ()  # paths at which a POST only reads, so that it can be sent again
    attempts: int = 3
    longest_silence: float = math.inf  # seconds; set where an answer is quick, so that a hang shows early

    @property
    def url_setting(self) -> str:
        return f"{self.name.upper()}_BASE_URL"

    @property
    def base_url(self) -> str:
        return str(getattr(settings, self.url_setting)).rstrip("/")

    @property
    def key(self) -> str:
        return str(getattr(settings, self.key_setting)) if self.key_setting else ""

    @property
    def is_barred(self) -> bool:
        """Offline, a keyless service may be reached only on this machine."""
        return bool(settings.VOYAGER_OFFLINE) and not self.key_setting and not _is_loopback(self.base_url)


SERVICES = {
    service.name: service
    for service in (
        Service("serpapi", "SerpApi", "SERPAPI_API_KEY"),
        Service("duffel", "Duffel", "DUFFEL_API_TOKEN", ("/air/offer_requests", "/stays/search")),
        Service(
            "google_places",
            "Google Places",
            "GOOGLE_PLACES_API_KEY",
            ("/v1/places:searchText",),
            longest_silence=6,
        ),
        Service("tavily", "Tavily", "TAVILY_API_KEY", ("/search",)),
        Service("wikivoyage", "Wikivoyage", longest_silence=4),
        Service("overpass", "Overpass", attempts=1),  # when it is busy, it asks not to be tried again
        Service("frankfurter", "Frankfurter", longest_silence=4),
        Service("open_meteo", "Open-Meteo", longest_silence=4),
    )
}


def label_of(source_name: str) -> str:
    return SERVICES[source_name].label if source_name in SERVICES else source_name


def without_keys(text: str) -> str:
    for key in (settings.ANTHROPIC_API_KEY, *(service.key for service in SERVICES.values())):
        if len(key) >= _SHORTEST_SECRET:
            text = text.replace(key, "[hidden]")
    return text


def _is_loopback(url: str) -> bool:
    host = urlsplit(url).hostname or ""
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"
