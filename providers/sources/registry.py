"""Which source answers which kind of query."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pkgutil import resolve_name
from typing import Any

from providers.queries import Query
from providers.sources.base import Source

# By name, so that a source's tables are loaded only when it is first asked something.
_DEFAULTS = {
    "flights": "providers.sources.sample:SampleFlights",
    "stays": "providers.sources.sample:SampleStays",
    "ground": "providers.sources.overland:Overland",
    "experiences": "providers.sources.starter:StarterSights",
}
_overrides: dict[str, list[Source[Any]]] = {kind: [] for kind in _DEFAULTS}


def source_for(query: Query) -> Source[Any]:
    overrides = _overrides[query.kind]
    return overrides[-1] if overrides else _default(query.kind)


@contextmanager
def using(kind: str, source: Source[Any]) -> Iterator[None]:
    """Have `source` answer this kind of query, in every thread, for the length of the block."""
    _overrides[kind].append(source)
    try:
        yield
    finally:
        _overrides[kind].pop()


@cache
def _default(kind: str) -> Source[Any]:
    source: Source[Any] = resolve_name(_DEFAULTS[kind])()
    return source
