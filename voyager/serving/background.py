"""What the server does beside answering requests."""

import importlib
import logging
import time
from datetime import UTC, datetime, timedelta
from typing import Any

import holidays
from django.conf import settings
from django.db import connections
from django.utils import timezone
from django.utils.module_loading import import_string

from agent.engines.offline.reading import Setting
from agent.engines.offline.understanding import understand
from providers import atlas
from providers.atlas import roads
from providers.atlas.sights import starter_cities
from providers.queries import FlightLeg, FlightQuery, Party
from providers.sources.sample import SampleFlights
from voyager import collector
from voyager.pages import rendering

logger = logging.getLogger(__name__)


def warm_up() -> None:
    """Load what is slow to load, so that the first traveller doesn't wait for it."""
    understand(
        "Ten days in Paris and Rome from Oslo in June, 2 adults, €5,000", Setting(timezone.localdate())
    )
    if paris := atlas.find("Paris"):
        roads.is_small_island(roads.Point.of(paris.place))
    starter_cities()
    leg = FlightLeg(("OSL",), ("CDG",), timezone.localdate())
    SampleFlights().search(FlightQuery(legs=(leg,), party=Party(), currency="USD"))
    holidays.country_holidays("FR")
    rendering.preload()
    if settings.ANTHROPIC_API_KEY:
        importlib.import_module("agent.engines.claude.api")
    collector.settle()


def run_periodic_jobs() -> None:
    """Stand in for Celery's beat and worker when there is no Redis."""
    last_runs: dict[str, float] = {}
    while True:
        time.sleep(60)
        run_due_jobs(last_runs, now=time.time())


def run_due_jobs(last_runs: dict[str, float], *, now: float) -> None:
    for name, job in settings.CELERY_BEAT_SCHEDULE.items():
        schedule = job["schedule"]
        if not isinstance(schedule, timedelta):
            last_runs.setdefault(name, now)  # a job with a time of day waits for it
        if name in last_runs and not _is_due(schedule, last_runs[name], now):
            continue
        last_runs[name] = now
        try:
            import_string(job["task"])()
        except Exception:
            logger.exception("The job %r failed.", name)
        finally:
            connections.close_all()


def _is_due(schedule: Any, last_run: float, now: float) -> bool:
    """`schedule` is an interval, or a Celery crontab of hours and minutes."""
    if isinstance(schedule, timedelta):
        return now - last_run >= schedule.total_seconds()
    minutes = range(int(last_run // 60) + 1, int(now // 60) + 1)
    since = (datetime.fromtimestamp(minute * 60, UTC) for minute in minutes)
    return any(moment.hour in schedule.hour and moment.minute in schedule.minute for moment in since)
