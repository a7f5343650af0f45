import sys
from datetime import timedelta

import pytest
from celery.schedules import crontab
from django.contrib.sessions.models import Session
from django.utils import timezone

from tests.servers import TEST_REDIS_URL, running, this_installation, wait_for
from voyager.serving.background import run_due_jobs

pytestmark = pytest.mark.django_db(transaction=True)
DAY = timedelta(days=1)


def add_session(key, lifetime):
    Session.objects.create(session_key=key, expire_date=timezone.now() + lifetime)


def sessions():
    return set(Session.objects.values_list("session_key", flat=True))


def test_the_server_runs_a_job_when_it_is_due():
    last_runs = {}
    add_session("current", DAY)
    run_due_jobs(last_runs, now=0)
    add_session("expired", -DAY)
    run_due_jobs(last_runs, now=60)
    assert sessions() == {"current", "expired"}
    run_due_jobs(last_runs, now=DAY.total_seconds())
    assert sessions() == {"current"}


@pytest.mark.skipif(not TEST_REDIS_URL, reason="A Celery worker needs VOYAGER_TEST_REDIS_URL.")
def test_a_celery_worker_runs_the_same_job(tmp_path, settings):
    from voyager.celery import app

    add_session("current", DAY)
    add_session("expired", -DAY)
    worker = [sys.executable, "-m", "tests.guarded", "celery.__main__", "-A", "voyager", "worker", "-c", "1"]
    log = tmp_path / "worker.log"

    with running(worker, log, **this_installation()) as process:
        app.send_task(settings.CELERY_BEAT_SCHEDULE["clear expired sessions"]["task"])
        wait_for(lambda: "expired" not in sessions(), process, log)
    assert sessions() == {"current"}


def test_the_server_runs_a_job_at_its_time_of_day_even_if_it_looks_late(settings):
    job = {"task": "voyager.tasks.clear_expired_sessions", "schedule": crontab(hour=4, minute=30)}
    settings.CELERY_BEAT_SCHEDULE = {"off-peak": job}
    last_runs, ran = {}, []
    for hours in (3, 4.49, 4.52, 4.54, 28, 29):
        add_session(str(hours), -DAY)
        run_due_jobs(last_runs, now=hours * 3600)
        ran += [] if sessions() else [hours]
    assert ran == [4.52, 29]
