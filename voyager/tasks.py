from django.conf import settings
from django.core.management import call_command

from trips import guiding
from trips.warming import Warmer
from voyager import retention
from voyager.celery import app


@app.task  # type: ignore[untyped-decorator]
def clear_expired_sessions() -> None:
    call_command("clearsessions")


@app.task  # type: ignore[untyped-decorator]
def prune() -> None:
    retention.prune()


@app.task  # type: ignore[untyped-decorator]
def warm_cache() -> None:
    Warmer(settings.VOYAGER_WARM_LIMIT, unattended=True).warm_likely()


@app.task  # type: ignore[untyped-decorator]
def fetch_guides() -> None:
    guiding.prepare()
