import io
import logging
import re
import sys
from urllib.parse import quote

import pytest
from django.test import Client
from django.utils import timezone
from icalendar import Calendar
from pypdf import PdfReader

from tests.page_kit import MARKUP
from tests.servers import TEST_REDIS_URL, running, this_installation, wait_for
from tests.standins.smtp import mail_server
from trips import changes
from trips.exports import mail, outbox
from trips.models import Notice, QueuedEmail
from trips.views import exports
from voyager.logs import Formatter


@pytest.fixture
def smtp(settings):
    with mail_server() as server:
        settings.EMAIL_URL, settings.REDIS_URL = f"smtp://127.0.0.1:{server.port}", ""
        settings.EMAIL_BACKEND = "django.core.mail.backends.smtp.EmailBackend"
        settings.EMAIL_HOST, settings.EMAIL_PORT = "127.0.0.1", server.port
        yield server


def open_feed(page):
    return re.search(r'value="http://testserver(/calendar/[^"]+)"', page.post("open_feed"))[1]


def events(response):
    return {str(event["UID"]): event for event in Calendar.from_ical(response.content).walk("VEVENT")}


def test_a_download_keeps_the_trips_name(page, settings):
    page.post("rename", title="東京の旅")
    for extension in ("ics", "csv", "md"):
        response = page.client.get(page.url("export", extension))
        assert (
            response["Content-Disposition"] == f"attachment; filename*=utf-8''{quote('東京の旅')}.{extension}"
        )
        assert "no-store" in response["Cache-Control"]
    assert page.client.get(page.url("export", "exe")).status_code == 404

    settings.VOYAGER_IGNORE_SYSTEM_FONTS = True
    refused = page.client.get(page.url("export", "pdf"))
    assert (refused.status_code, "fonts-noto-cjk" in refused.text) == (422, True)
    assert "Nothing was sent" in page.post("email_trip", address="ana@example.com")


def test_the_feed_follows_the_trip_until_it_is_turned_off(page):
    url, calendar_app = open_feed(page), Client()
    assert url == open_feed(page)
    assert f"webcal://testserver{url}" in page.get("export_sheet")
    before = events(calendar_app.get(url))
    assert before.keys() == events(page.client.get(page.url("export", "ics"))).keys()

    sight = next(item for item in page.plan.items if item.kind == "visit")
    page.post("remove", id=sight.id)
    after = events(calendar_app.get(url))
    assert [before[uid]["SUMMARY"] for uid in before.keys() - after.keys()] == [sight.title]
    assert all(event["SEQUENCE"] > before[uid]["SEQUENCE"] for uid, event in after.items())

    page.post("close_feed")
    assert open_feed(page) != url
    assert calendar_app.get(url).status_code == 404


def test_a_feed_is_limited_unlogged_and_ends_with_its_account(page, user, monkeypatch, caplog):
    url = open_feed(page)
    monkeypatch.setattr(exports, "FEED_READS_PER_HOUR", 2)
    assert Client().get(url).status_code == 200
    user.is_active = False
    user.save()
    with caplog.at_level(logging.WARNING):
        assert [Client().get(url).status_code for _ in range(2)] == [404, 429]
    lines = [Formatter().format(record) for record in caplog.records]
    assert lines == [f"{what}: /calendar/[hidden]/trip.ics" for what in ("Not Found", "Too Many Requests")]


def test_an_email_has_the_itinerary_and_both_files(page, smtp):
    page.post("rename", title=f"Świnoujście {MARKUP}")
    assert "Sent to ana@example.com" in page.post("email_trip", address="ana@example.com")
    (message,) = smtp.messages
    assert (message["To"], message["Reply-To"]) == ("ana@example.com", "traveller@example.com")
    assert f"Świnoujście {MARKUP}" in message["Subject"]
    assert message.get_body().get_content_type() == "text/plain"
    assert "on sample prices" in message.get_body().get_content()
    pdf, calendar = message.iter_attachments()
    assert re.fullmatch(r"Świnoujście .*\.pdf", pdf.get_filename())
    assert "Świnoujście" in PdfReader(io.BytesIO(pdf.get_content())).pages[0].extract_text()
    assert Calendar.from_ical(calendar.get_content()).walk("VEVENT")


def test_emails_are_validated_and_limited(page, smtp, monkeypatch):
    for bad in ("", "ana", "a@example.com, b@example.com", "a@example.com\r\nBcc: b@example.com"):
        assert "Enter one email address" in page.post("email_trip", address=bad)
    monkeypatch.setattr(mail, "SENDER_HOURLY", 3)
    monkeypatch.setattr(mail, "RECIPIENT_DAILY", 1)
    told = [page.post("email_trip", address=f"{name}@example.com") for name in "aAbc"]
    assert "enough emails" in told[1]
    assert "3 emails an hour" in told[3]
    assert [message["To"] for message in smtp.messages] == ["a@example.com", "b@example.com"]


def test_a_refused_email_is_reported_without_logging_the_address(page, smtp, caplog):
    smtp.refusing = True
    assert "couldn't be sent" in page.post("email_trip", address="ana@example.com")
    assert "SMTPRecipientsRefused" in caplog.text
    assert "ana@" not in caplog.text


def test_a_queued_email_is_tried_again_later_and_then_its_sender_is_told(user, smtp, monkeypatch):
    monkeypatch.setattr(outbox, "TRIES", 2)
    smtp.refusing = True
    outbox.add(changes.create(user), "ana@example.com")
    for tries in (1, 2):
        outbox.send_due()
        outbox.send_due()
        assert QueuedEmail.objects.get().tries == tries
        QueuedEmail.objects.update(due_at=timezone.now())
    outbox.send_due()
    assert not QueuedEmail.objects.exists()
    assert "ana@example.com couldn't be sent" in Notice.objects.get(recipient=user).text


def test_a_queued_email_is_dropped_if_its_sender_is_not_on_the_trip(user, stranger, smtp):
    outbox.add(changes.create(user), "ana@example.com")
    QueuedEmail.objects.update(sender=stranger)
    outbox.send_due()
    assert not smtp.messages
    assert not QueuedEmail.objects.exists()


@pytest.mark.skipif(not TEST_REDIS_URL, reason="A Celery worker needs VOYAGER_TEST_REDIS_URL.")
@pytest.mark.django_db(transaction=True)
def test_a_worker_sends_the_email(page, smtp, settings, tmp_path):
    settings.REDIS_URL = TEST_REDIS_URL
    assert "queued for ana@example.com" in page.post("email_trip", address="ana@example.com")
    assert not smtp.messages
    worker = [sys.executable, "-m", "tests.guarded", "celery.__main__", "-A", "voyager", "worker", "-c", "1"]
    services = this_installation() | {"EMAIL_URL": settings.EMAIL_URL}
    log = tmp_path / "worker.log"
    with running([*worker, "--loglevel", "info"], log, **services) as process:
        wait_for(lambda: smtp.messages, process, log)
    assert [message["To"] for message in smtp.messages] == ["ana@example.com"]
    assert "ana@" not in log.read_text()
