from django.core.management import call_command

from voyager.celery import app


@app.task  # type: ignore[untyped-decorator]
def clear_expired_sessions() -> None:
    call_command("clearsessions")
