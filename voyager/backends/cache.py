"""The cache in Redis or, while Redis is away, in this process. Rate limits then count for each process."""

import logging
from collections.abc import Callable
from functools import cache
from time import monotonic
from typing import Any

from django.core.cache.backends.base import BaseCache
from django.core.cache.backends.locmem import LocMemCache
from django.core.cache.backends.redis import RedisCache
from redis import RedisError

logger = logging.getLogger(__name__)

PATIENCE_SECONDS = 2
REST_SECONDS = 5  # between tries, so that a Redis which hangs doesn't slow every request


class _Stores:
    def __init__(self, url: str) -> None:
        timeouts = dict.fromkeys(("socket_timeout", "socket_connect_timeout"), PATIENCE_SECONDS)
        # Each thread holds a connection only for one command, so the threads are limit enough.
        self._redis = RedisCache(url, {"OPTIONS": timeouts | {"max_connections": 10_000}})
        self._local = LocMemCache(url, {"OPTIONS": {"MAX_ENTRIES": 10_000}})
        self._next_try: float | None = None

    def call(self, method: str, *args: Any, **kwargs: Any) -> Any:
        if self._next_try is None or monotonic() >= self._next_try:
            try:
                result = getattr(self._redis, method)(*args, **kwargs)
            except RedisError as error:
                if self._next_try is None:
                    logger.warning("Redis is away (%s), so this process caches alone.", type(error).__name__)
                self._next_try = monotonic() + REST_SECONDS
            else:
                if self._next_try is not None:
                    self._next_try = None
                    self._local.clear()
                    logger.info("The cache is in Redis again.")
                return result
        return getattr(self._local, method)(*args, **kwargs)


# Django makes a backend for each request, and each would open a connection of its own.
_stores_at = cache(_Stores)


def _passed_on(method: str) -> Callable[..., Any]:
    return lambda self, *args, **kwargs: self._stores.call(method, *args, **kwargs)


class RedisOrLocalCache(BaseCache):
    def __init__(self, url: str, params: dict[str, Any]) -> None:
        super().__init__(params)
        self._stores = _stores_at(url)

    add = _passed_on("add")
    get = _passed_on("get")
    set = _passed_on("set")
    touch = _passed_on("touch")
    incr = _passed_on("incr")
    delete = _passed_on("delete")
    get_many = _passed_on("get_many")
    set_many = _passed_on("set_many")
    delete_many = _passed_on("delete_many")
    clear = _passed_on("clear")
