"""`/health/` and `/ready/`, for whatever supervises the server.

They are answered before Django, so a probe needs no Host, scheme or session, and meets no rate limit.
"""

import asyncio
import json
import logging
import time
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from functools import cache
from typing import Any

from django.conf import settings
from django.db import connections
from django.db.migrations.loader import MigrationLoader

logger = logging.getLogger(__name__)

CONNECT_SECONDS = 2
ANSWER_SECONDS = 3
FRESH_SECONDS = 1.0


class _Check:
    """Run once at a time and at most once a second, however many ask, on a thread that nothing else needs."""

    def __init__(self, name: str, passes: Callable[[], bool]) -> None:
        self._name, self._passes = name, passes
        self._thread = ThreadPoolExecutor(1, thread_name_prefix="readiness")
        self._latest: Future[bool] | None = None
        self._started = 0.0
        self._problem = ""

    async def passes(self) -> bool:
        if not self._latest or (self._latest.done() and time.monotonic() - self._started >= FRESH_SECONDS):
            self._latest, self._started = self._thread.submit(self._run), time.monotonic()
        try:
            return await asyncio.wait_for(asyncio.shield(asyncio.wrap_future(self._latest)), ANSWER_SECONDS)
        except TimeoutError:
            return False

    def _run(self) -> bool:
        try:
            problem = "" if self._passes() else "is out of date"
        except Exception as error:
            problem = f"can't be used ({type(error).__name__})"  # its text may hold a password
        if problem and problem != self._problem:
            logger.warning("Not ready: %s %s.", self._name, problem)
        self._problem = problem
        return not problem


class Probes:
    def __init__(self, inner: Any) -> None:
        self.inner = inner
        ready = [_Check("the database", _database_is_migrated), _Check("Redis", _redis_answers)]
        self._checks = {"/health": [], "/ready": ready}

    async def __call__(self, scope: Any, receive: Any, send: Any) -> None:
        checks = self._checks.get(scope["path"].removesuffix("/")) if scope["type"] == "http" else None
        if checks is None:
            await self.inner(scope, receive, send)
            return
        is_well = all(await asyncio.gather(*(check.passes() for check in checks)))
        body = json.dumps({"status": "ok" if is_well else "unavailable"}).encode()
        headers = [
            (b"content-type", b"application/json"),
            (b"content-length", b"%d" % len(body)),
            (b"cache-control", b"no-store"),
        ]
        await send({"type": "http.response.start", "status": 200 if is_well else 503, "headers": headers})
        await send({"type": "http.response.body", "body": body})


def _database_is_migrated() -> bool:
    # A connection of its own, because the pool would go on trying for half a minute.
    connection = connections["default"].copy()
    if connection.vendor == "postgresql":
        connection.settings_dict["OPTIONS"].update(pool=False, connect_timeout=CONNECT_SECONDS)
    try:
        with connection.cursor() as cursor:
            cursor.execute("SELECT app, name FROM django_migrations")
            return _newest_migrations() <= set(cursor.fetchall())
    finally:
        connection.close()


@cache
def _newest_migrations() -> frozenset[tuple[str, str]]:
    return frozenset(MigrationLoader(None).graph.leaf_nodes())


def _redis_answers() -> bool:
    if settings.REDIS_URL:
        import redis  # slow to import, and an embedded server has no need of it

        with redis.Redis.from_url(
            settings.REDIS_URL, socket_connect_timeout=CONNECT_SECONDS, socket_timeout=CONNECT_SECONDS
        ) as client:
            client.ping()
    return True
