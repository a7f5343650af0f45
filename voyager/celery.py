"""The Celery application: `celery -A voyager worker` and `celery -A voyager beat`."""

import logging
import logging.config
import os
from contextlib import ExitStack
from time import monotonic
from typing import Any

from celery import Celery, signals
from django.conf import settings

from agent import log_context
from voyager import occupancy

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "voyager.settings")

app = Celery("voyager")
app.config_from_object("django.conf:settings", namespace="CELERY")
app.set_default()  # for the threads that answer requests
app.autodiscover_tasks()

logger = logging.getLogger("voyager.jobs")

_IDS_HEADER = "log_ids"


def _log_as_the_server_does(loglevel: int | None, **signal: Any) -> None:
    """With a receiver for this signal, Celery sets up no handlers or formats of its own."""
    logging.config.dictConfig(settings.LOGGING)
    if loglevel and loglevel <= logging.INFO:
        logging.getLogger().setLevel(logging.INFO)


def _send_ids(headers: dict[str, Any], **signal: Any) -> None:
    headers[_IDS_HEADER] = dict(log_context.current())


def _begin_job(task: Any, task_id: str, **signal: Any) -> None:
    ids = ExitStack()
    ids.enter_context(log_context.bound(**(task.request.get(_IDS_HEADER) or {}) | {"job_id": task_id}))
    task.request.log_scope = (monotonic(), ids)


def _end_job(task: Any, state: str | None, **signal: Any) -> None:
    began, ids = task.request.log_scope
    with ids:
        milliseconds = round((monotonic() - began) * 1000)
        fields = {"job": task.name, "outcome": (state or "interrupted").lower(), "duration_ms": milliseconds}
        logger.info("Job ended", extra={"fields": fields})


signals.worker_init.connect(lambda **signal: occupancy.join(), weak=False)
signals.setup_logging.connect(_log_as_the_server_does)
signals.before_task_publish.connect(_send_ids)
signals.task_prerun.connect(_begin_job)
signals.task_postrun.connect(_end_job)
