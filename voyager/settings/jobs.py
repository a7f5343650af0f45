"""Background and periodic jobs. Celery runs them when there is a Redis, and otherwise the server does."""

from datetime import timedelta
from typing import Any

from voyager import environment as env
from voyager.settings.base import VOYAGER_DATA_DIR
from voyager.settings.storage import REDIS_URL

CELERY_BROKER_URL = REDIS_URL or "memory://"
CELERY_BROKER_CONNECTION_MAX_RETRIES = None  # a worker outlasts any outage of Redis
CELERY_TASK_ALWAYS_EAGER = not REDIS_URL
CELERY_TASK_IGNORE_RESULT = True
CELERY_BEAT_SCHEDULE_FILENAME = str(VOYAGER_DATA_DIR / "beat-schedule")
CELERY_BEAT_SCHEDULE: dict[str, dict[str, Any]] = {
    "clear expired sessions": {"task": "voyager.tasks.clear_expired_sessions", "schedule": timedelta(days=1)},
    "prune": {"task": "voyager.tasks.prune", "schedule": timedelta(days=1)},
    "fetch guides": {"task": "voyager.tasks.fetch_guides", "schedule": timedelta(minutes=1)},
    "check prices": {"task": "trips.alerts.tasks.check_prices", "schedule": timedelta(minutes=15)},
    "reconcile bookings": {"task": "trips.bookings.tasks.reconcile", "schedule": timedelta(minutes=1)},
    "send emails": {"task": "trips.tasks.send_emails", "schedule": timedelta(minutes=1)},
}
VOYAGER_WARM_LIMIT = env.number("VOYAGER_WARM_LIMIT", 20)
if _warm_at := env.clock("VOYAGER_WARM_AT"):
    from celery.schedules import crontab

    CELERY_BEAT_SCHEDULE["warm the cache"] = {
        "task": "voyager.tasks.warm_cache",
        "schedule": crontab(hour=_warm_at.hour, minute=_warm_at.minute),
    }
