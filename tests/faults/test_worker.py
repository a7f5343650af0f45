"""A worker that is killed with an email in its hands."""

from contextlib import contextmanager

import pytest
from celery import Celery
from django.conf import settings
from django.utils import timezone

from tests import services
from tests.faults.kit import eventually, kill, needs_services, worker
from tests.standins.smtp import mail_server
from trips import changes
from trips.exports import outbox
from trips.models import QueuedEmail

pytestmark = [needs_services, pytest.mark.django_db(transaction=True)]


def test_the_next_worker_sends_what_never_left_and_reports_what_may_have(user, tmp_path):
    access = changes.create(user)

    @contextmanager
    def next_worker():
        QueuedEmail.objects.update(due_at=timezone.now())  # to save waiting for the last one's time to end
        with Celery(broker=redis.url, set_as_current=False) as beat:
            beat.send_task(settings.CELERY_BEAT_SCHEDULE["send emails"]["task"])
        environment = {"REDIS_URL": redis.url, "EMAIL_URL": f"smtp://127.0.0.1:{smtp.port}"}
        with worker(tmp_path / "worker.log", "--pool", "solo", **environment) as process:
            yield process

    def kill_one_at(verb):
        smtp.stalls_at = verb
        smtp.stalled.clear()
        with next_worker() as process:
            eventually(smtp.stalled.is_set)
            kill(process)
        smtp.stalls_at = None

    with services.redis() as redis, mail_server() as smtp:
        outbox.add(access, "ana@example.com")
        kill_one_at("greeting")
        assert not smtp.messages
        kill_one_at("DATA")
        outbox.add(access, "ben@example.com")
        with next_worker():
            eventually(lambda: not QueuedEmail.objects.exists())

    assert [message["To"] for message in smtp.messages] == ["ana@example.com", "ben@example.com"]
    [notice] = access.trip.notices.filter(recipient=user)
    assert "ana@example.com was cut off as it left" in notice.text
