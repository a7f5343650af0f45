"""Jobs for Celery's worker."""

from typing import Any

from celery import shared_task
from django.http import Http404

from trips.access import access_trip
from trips.accounts.models import User
from trips.exports import mail


@shared_task(bind=True, max_retries=3, default_retry_delay=120)  # type: ignore[untyped-decorator]
def email_trip(task: Any, user_id: int, trip_id: str, address: str) -> None:
    try:
        access = access_trip(User.objects.get(pk=user_id), trip_id)
    except (User.DoesNotExist, Http404):
        return  # deleted while it waited
    if not mail.send(access, address) and task.request.retries < task.max_retries:
        raise task.retry(argsrepr="(hidden)")
