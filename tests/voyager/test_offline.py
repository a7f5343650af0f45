import json
import re
from datetime import date

from django.conf import settings
from django.contrib.staticfiles import finders
from django.urls import reverse
from django.utils.html import escape
from PIL import Image

from tests.page_kit import MARKUP, Page, planned
from trips import changes
from trips.exports.document import SAMPLE_NOTICE
from trips.models import Trip


def test_the_manifest_has_the_icons_that_it_names(client, db):
    icons = client.get(reverse("manifest")).json()["icons"]
    assert {icon["purpose"] for icon in icons} == {"any", "maskable"}
    for icon in icons:
        with Image.open(finders.find(icon["src"].removeprefix(settings.STATIC_URL))) as image:
            assert f"{image.width}x{image.height}" == icon["sizes"]


def test_a_copy_needs_no_other_file_and_follows_the_trip(client, user):
    page = Page(client, planned(user))
    url = reverse("offline_trip", args=[page.trip.pk])
    first = client.get(url)
    assert "/static/" not in first.text
    assert not re.search(r"\bsrc=|url\(", first.text)
    assert all(item.title.split()[0] in first.text for item in page.plan.items)
    assert escape(SAMPLE_NOTICE) in first.text
    assert client.get(url, headers={"If-None-Match": first["ETag"]}).status_code == 304

    page.post("rename", title=MARKUP)
    second = client.get(url, headers={"If-None-Match": first["ETag"]})
    assert json.loads(second["Voyager-Trip"])["title"] == MARKUP
    assert MARKUP not in second.text


def test_a_copy_has_the_trips_notes(client, user):
    page = Page(client, planned(user))
    page.post("save_note", text=f"Door code 4471\n{MARKUP}", seen=1)
    copy = client.get(reverse("offline_trip", args=[page.trip.pk])).text
    assert "Door code 4471" in copy
    assert escape(MARKUP) in copy


def test_the_app_opens_on_a_trip_only_while_it_is_under_way(client, user):
    later = Page(client, planned(user))
    assert client.get(reverse("current_trip")).url == reverse("home")
    assert 'class="today"' not in client.get(later.trip.get_absolute_url()).text

    access = planned(user, "Edinburgh", start=date.today())
    assert client.get(reverse("current_trip")).url == access.trip.get_absolute_url()
    assert "Today, " in Page(client, access).get("today")
    changes.set_status(access, Trip.Status.ARCHIVED)
    assert client.get(reverse("current_trip")).url == reverse("home")
