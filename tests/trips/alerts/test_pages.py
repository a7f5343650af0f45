import logging
from html import unescape

from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from tests.page_kit import MARKUP, Page, joined
from tests.trips.alerts.conftest import flight, hotel_costs, next_day, stay, trip_for
from trips.alerts import watching
from trips.alerts.models import Watch
from voyager.logs import Formatter


def save(page, item, **data):
    url = reverse("alerts:save", args=[page.access.trip.pk])
    return unescape(page.client.post(url, {"id": item.id, **data}).text)


def test_a_viewer_keeps_a_watch_of_their_own(access, serpapi, stranger, monkeypatch):
    owner, viewer = Page(Client(), access), Page(Client(), joined(access, stranger, "viewer"))
    assert "Watch the price" in viewer.tab("days")
    for typed, told in {
        "cheap": "not an amount",
        "0": "more than nothing",
        "90,000": "It is already",
    }.items():
        assert told in save(viewer, stay(access), target=typed)
    assert "told when it is $12.50 or less" in save(viewer, stay(access), target="12,50")
    monkeypatch.setattr(watching, "MOST_WATCHES", 1)
    assert "prices at once" in save(viewer, flight(access))
    assert ("Watching ·" in viewer.tab("days"), "Watching ·" in owner.tab("days")) == (True, False)

    Watch.objects.update(title=MARKUP)
    hotel_costs(serpapi, 12)
    next_day()
    serpapi.nothing = True
    next_day()
    html = viewer.client.get("/alerts/").text
    assert MARKUP not in html
    for words in ("lowest $12,", "Not found at the last check", "Last checked just now", "Dropped on"):
        assert words in html
    assert "Nothing yet" in owner.client.get("/alerts/").text
    url = reverse("alerts:change", args=[Watch.objects.get().pk])
    assert owner.client.post(url, {"stop": 1}).status_code == 404
    assert "Stopped watching" in save(viewer, stay(access), stop=1)
    assert not Watch.objects.exists()


def test_the_list_takes_no_more_queries_for_more_watches(access, client):
    client.force_login(access.user)
    counts = []
    for each in (access, trip_for(access.user)):
        watching.start(each, stay(each).id)
        with CaptureQueriesContext(connection) as queries:
            client.get("/alerts/")
        counts.append(len(queries))
    assert counts[0] == counts[1]


def test_the_page_says_why_a_sample_can_t_be_watched(client, user):
    page = Page(client, access := trip_for(user))
    assert "No alerts for sample prices" in page.tab("stays")
    sheet = client.get(reverse("alerts:sheet", args=[access.trip.pk]), {"id": stay(access).id})
    assert "they are made up" in sheet.text
    assert "they are made up" in save(page, stay(access))
    assert not Watch.objects.exists()


def test_unsubscribing_takes_one_post_and_no_sign_in(access, serpapi, smtp, settings):
    settings.VOYAGER_SITE_URL = "https://voyager.holidays-of-a-rather-long-name.example"
    watch = watching.start(access, stay(access).id)
    hotel_costs(serpapi, 20)
    next_day()
    (message,) = smtp.messages
    link = dict(message.raw_items())["List-Unsubscribe"].strip().removeprefix("<").removesuffix(">")
    assert message["List-Unsubscribe-Post"] == "List-Unsubscribe=One-Click"
    assert link in message.get_content()
    assert link.partition("=")[2] not in Formatter().format(logging.makeLogRecord({"msg": f"GET {link}"}))

    visitor, path = Client(enforce_csrf_checks=True), link.removeprefix(settings.VOYAGER_SITE_URL)
    assert "Stop the emails" in visitor.get(path).text
    assert visitor.post(path[:-2]).status_code == 404
    assert Watch.objects.get(pk=watch.pk).by_email
    assert visitor.post(path, {"List-Unsubscribe": "One-Click"}).status_code == 200
    hotel_costs(serpapi, 10)
    assert +next_day() == {"priced": 1, "drops": 1}
    assert not watching.start(access, flight(access).id).by_email
