from celery import shared_task

from trips.bookings import reconciling


@shared_task  # type: ignore[untyped-decorator]
def reconcile() -> None:
    reconciling.reconcile()
