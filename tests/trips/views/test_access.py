import pytest
from django.test import Client
from django.urls import reverse

from tests.page_kit import Page, planned
from trips import changes
from trips.urls import urlpatterns
from trips.views.panels import TABS

READS = {"panel", "compare", "sheet", "revisions", "budget", "preview", "listing", "more", "weather"}
READS |= {"trip_file", "export_sheet", "export", "today", "nearby", "memory", "destinations"}
WRITES = [pattern.name for pattern in urlpatterns if pattern.name not in READS]


def test_another_trips_cards_are_out_of_reach(page, stranger):
    theirs = planned(stranger, "Rome", budget={"amount": 100}).trip
    listing, preview = theirs.listings.get(search__kind="stays"), theirs.previews.first()
    assert page.client.get(page.url("listing", listing.pk)).status_code == 404
    assert page.client.get(page.url("preview", preview.pk)).status_code == 404
    assert "isn't in this trip's" in page.post("select", id=listing.offer_ids[0])
    assert "no such preview" in page.post("apply_preview", id=preview.pk)


@pytest.mark.parametrize("junk", ["", "\x00", "²", "9" * 30])
def test_nonsense_gets_a_message_and_changes_nothing(page, junk):
    names = ("id", "day", "time", "number", "seen", "remedy", "status", "kind", "stop", "mode", "departs")
    not_edits = {"email_trip", "open_feed", "close_feed"}
    for name in (
        set(WRITES) - not_edits - {"delete", "undo", "remove", "search", "save_allowances", "refresh_prices"}
    ):
        assert "snack-error" in page.post(name, **dict.fromkeys(names, junk)), name
    assert page.trip.revision == 1


def test_an_empty_trip_has_every_tab_and_refuses_edits_kindly(client, user):
    page = Page(client, changes.create(user))
    assert "Where would you like to go?" in page.tab("days")
    assert all(page.tab(name).strip() for name in TABS)
    assert "nothing to undo" in page.post("undo")
    assert "Where would you like to go?" in page.post("search", kind="stays")


def test_the_admin_shows_a_trip_but_cannot_edit_it(page, django_user_model):
    staff = Client()
    staff.force_login(django_user_model.objects.create_superuser("admin@example.com"))
    url = reverse("admin:trips_trip_change", args=[page.trip.pk])
    assert "Barcelona" in staff.get(reverse("admin:trips_trip_changelist"), {"q": "barc"}).text
    assert "Drafted the trip" in staff.get(url).text
    assert staff.post(url, {"status": "saved"}).status_code == 403
    staff.post(reverse("admin:trips_trip_delete", args=[page.trip.pk]), {"post": "yes"})
    assert not page.access.user.trips.exists()
