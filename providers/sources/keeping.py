"""What a source has read about a whole town, kept so that each search by name needn't fetch it again."""

import hashlib
import threading
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from typing import Any, TypeVar

from django.core.cache import cache

from providers.services import SERVICES

T = TypeVar("T")

KEEP_SECONDS = 6 * 60 * 60
_locks: defaultdict[str, threading.Lock] = defaultdict(threading.Lock)


def kept(service: str, name: str, read: Callable[[], T]) -> T:
    """One thread reads and the others wait for it, as when a draft asks for sights and stays at once."""
    with _locks[_key(service, name)]:
        found = recall(service, [name])
        if not found:
            found = {name: read()}
            keep(service, found)
    value: T = found[name]
    return value


def recall(service: str, names: Iterable[str]) -> dict[str, Any]:
    by_key = {_key(service, name): name for name in names}
    return {by_key[key]: value for key, value in cache.get_many(by_key).items()}


def keep(service: str, values: Mapping[str, object]) -> None:
    cache.set_many({_key(service, name): value for name, value in values.items()}, KEEP_SECONDS)


def _key(service: str, name: str) -> str:
    return f"{service}:1:{hashlib.sha256(f'{SERVICES[service].base_url} {name}'.encode()).hexdigest()}"
