from celery import shared_task

from trips.alerts import checking


@shared_task  # type: ignore[untyped-decorator]
def check_prices() -> None:
    checking.check_prices()
