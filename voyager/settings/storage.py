"""The database, the cache and the channel layer: embedded by default, PostgreSQL and Redis by URL."""

from typing import Any

import environ

from voyager import environment as env
from voyager.settings.base import VOYAGER_DATA_DIR

DATABASES: dict[str, dict[str, Any]] = {
    "default": environ.Env.db_url_config(env.text("DATABASE_URL"))
    if env.text("DATABASE_URL")
    else {"ENGINE": "django.db.backends.sqlite3", "NAME": VOYAGER_DATA_DIR / "voyager.sqlite3"}
}
_options = DATABASES["default"].setdefault("OPTIONS", {})
if DATABASES["default"]["ENGINE"].endswith("sqlite3"):
    # Concurrent writers need all three, or they fail with "database is locked".
    _options.update(init_command="PRAGMA journal_mode=WAL", timeout=20, transaction_mode="IMMEDIATE")
else:
    DATABASES["default"]["ENGINE"] = "voyager.backends.postgresql"
    _options.setdefault("connect_timeout", 5)
    _options["pool"] = {
        "min_size": 2,
        "max_size": env.number("VOYAGER_DATABASE_POOL", 10),
        # Left to go on, the pool's tries to reconnect get minutes apart. The next caller starts them afresh.
        "reconnect_timeout": 2,
    }

REDIS_URL = env.text("REDIS_URL")
CACHES: dict[str, dict[str, Any]]
CHANNEL_LAYERS: dict[str, dict[str, Any]]
if REDIS_URL:
    CACHES = {"default": {"BACKEND": "voyager.backends.cache.RedisOrLocalCache", "LOCATION": REDIS_URL}}
    CHANNEL_LAYERS = {
        "default": {"BACKEND": "voyager.backends.layer.RedisLayer", "CONFIG": {"url": REDIS_URL}}
    }
else:
    CACHES = {
        "default": {
            "BACKEND": "django.core.cache.backends.locmem.LocMemCache",
            # The default of 300 would evict rate-limit counters.
            "OPTIONS": {"MAX_ENTRIES": 10_000},
        }
    }
    CHANNEL_LAYERS = {
        "default": {"BACKEND": "channels.layers.InMemoryChannelLayer", "CONFIG": {"capacity": 1000}}
    }
