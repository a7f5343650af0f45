"""Jobs for Celery's worker."""

import logging
from typing import Any

from celery import shared_task
from kombu.exceptions import OperationalError
from redis import RedisError

from trips.exports import outbox

logger = logging.getLogger(__name__)

_BRIEFLY = {"max_retries": 0, "socket_timeout": 2, "socket_connect_timeout": 2}


@shared_task  # type: ignore[untyped-decorator]
def send_emails() -> None:
    outbox.send_due()


def hasten(task: Any) -> None:
    """Ask for a periodic job now. If Redis is away, its work waits in the database for the next run."""
    try:
        with task.app.connection_for_write(transport_options=_BRIEFLY) as broker:
            task.apply_async(connection=broker, retry=False)
    except (OperationalError, RedisError):
        logger.warning("Redis is away, so %s waits for its next run.", task.name)
