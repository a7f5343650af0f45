"""Which sources answer which kind of query: those that a setting names, or else the best that keys allow."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from pkgutil import resolve_name
from typing import Any

from django.conf import settings
from django.core.exceptions import ImproperlyConfigured

from providers.facts import Fact, Remark
from providers.offers import Offer
from providers.queries import Query, StayQuery
from providers.services import SERVICES
from providers.sources.base import Source

# By name, so that a source's tables are loaded only when it is first asked something.
CLASSES = {
    "flights": {
        "serpapi": "serpapi:SerpApiFlights",
        "duffel": "duffel:DuffelFlights",
        "sample": "sample:SampleFlights",
    },
    "stays": {
        "serpapi": "serpapi:SerpApiStays",
        "duffel": "duffel:DuffelStays",
        "sample": "sample:SampleStays",
    },
    "unquoted_stays": {"wikivoyage": "wikivoyage:WikivoyageStays"},
    "ground": {"estimate": "overland:Overland"},
    "experiences": {
        "google_places": "google_places:GooglePlaces",
        "starter": "starter:StarterSights",
        "wikivoyage": "wikivoyage:WikivoyageSights",
        "overpass": "overpass:Overpass",
    },
    "forecast": {"open_meteo": "open_meteo:OpenMeteo"},
    "rates": {"frankfurter": "frankfurter:Frankfurter"},
    "web": {"tavily": "tavily:Tavily"},
}
LOCAL = frozenset({"sample", "starter", "estimate"})

_OPT_IN = frozenset({"overpass"})
_ALONE = {
    "google_places": "Google's terms forbid mixing its places with others",
    "sample": "made-up prices must not stand among real ones",
    "none": "it switches every source off",
}
_overrides: dict[str, list[tuple[Source[Any], ...]]] = {kind: [] for kind in CLASSES}


class SampleStaysForTestToken:
    """Duffel's test mode has no real stays to search."""

    name = "sample"
    synthetic = True

    def search(self, query: StayQuery) -> Sequence[Offer | Fact]:
        remark = Remark(text="These stays are sample data, because the Duffel token is a test token.")
        return [*source_named("stays", "sample").search(query), remark]


def sources_for(query: Query) -> tuple[Source[Any], ...]:
    return sources_of(kind_of(query))


def is_available(query: Query) -> bool:
    kind = kind_of(query)
    return bool(_overrides[kind][-1] if _overrides[kind] else names_for(kind))


def kind_of(query: Query) -> str:
    return "unquoted_stays" if isinstance(query, StayQuery) and query.unquoted else query.kind


def sources_of(kind: str) -> tuple[Source[Any], ...]:
    if _overrides[kind]:
        return _overrides[kind][-1]
    names = names_for(kind)
    if kind == "stays" and "duffel" in names and settings.DUFFEL_API_TOKEN.startswith("duffel_test_"):
        names = tuple(name for name in names if name != "duffel")
        if not names:
            return (SampleStaysForTestToken(),)
    return tuple(source_named(kind, name) for name in names)


@cache
def source_named(kind: str, name: str) -> Source[Any]:
    source: Source[Any] = resolve_name(f"providers.sources.{CLASSES[kind][name]}")()
    return source


def names_for(kind: str) -> tuple[str, ...]:
    """Raises `ImproperlyConfigured` if the kind's setting can't be followed."""
    setting = f"VOYAGER_{kind.upper()}_SOURCE"
    named = tuple(dict.fromkeys(getattr(settings, setting, "").lower().replace(",", " ").split()))
    if not named:
        return _defaults(kind)
    for name in named:
        _check_name(setting, kind, name, alone=len(named) == 1)
    barred = {"none", *(name for name in named if name in SERVICES and SERVICES[name].is_barred)}
    return tuple(name for name in named if name not in barred)


def check_settings() -> None:
    for kind in CLASSES:
        names_for(kind)


@contextmanager
def using(kind: str, *sources: Source[Any]) -> Iterator[None]:
    """Have `sources` answer this kind of query, in every thread, for the length of the block."""
    _overrides[kind].append(sources)
    try:
        yield
    finally:
        _overrides[kind].pop()


def _defaults(kind: str) -> tuple[str, ...]:
    """The first source that has its key, or else all that need none."""
    free = []
    for name in CLASSES[kind]:
        service = SERVICES.get(name)
        if service and service.key:
            return (name,)
        if not service or not (service.key_setting or settings.VOYAGER_OFFLINE or name in _OPT_IN):
            free.append(name)
    return tuple(free)


def _check_name(setting: str, kind: str, name: str, *, alone: bool) -> None:
    choices = [*CLASSES[kind], "none"]
    if name not in choices:
        # Not quoted unless it is short, in case a key was pasted into the wrong setting.
        shown = repr(name) if len(name) <= 15 else "that"
        raise ImproperlyConfigured(f"{setting} can't be {shown}. Choose from: {', '.join(choices)}.")
    if name in _ALONE and not alone:
        raise ImproperlyConfigured(f"{setting} can't name {name} beside another source: {_ALONE[name]}.")
    service = SERVICES.get(name)
    if service and service.key_setting and not service.key:
        raise ImproperlyConfigured(f"{setting} names {name}, which needs {service.key_setting}.")
