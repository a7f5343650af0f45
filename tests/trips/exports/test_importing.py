import json
from html import unescape

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse
from django.utils import timezone

from providers.money import Money
from tests.page_kit import MARKUP, Page, planned
from tests.trips.exports.files import bare, encoded, with_item
from trips.access import access_trip
from trips.exports.tripfile import MAX_BYTES, dump, read
from trips.models import Trip
from trips.planning.budget import budget_of
from trips.views.panels import TABS
from trips.views.tripfile import IMPORTS_A_MINUTE

EUR_30 = {"amount": "30", "currency": "EUR"}
HUGE = {"amount": "999999999999", "currency": "JOD"}
STRANGERS = {
    "bare": bare(),
    "nothing": {"format": 1, "stops": []},
    "no stops": bare(stops=[]),
    "open dates": bare(stops=[{"name": "Rome"}]),
    "unknown town": bare(stops=[{"name": "Nowhereton", "arrive": "2027-05-10", "nights": 7}], origin="Xyzzy"),
    "odd ids": bare(
        title="x" * 300,
        items=[
            {"id": id_, "kind": "visit", "title": MARKUP, "start": "2027-05-11", "price": EUR_30}
            for id_ in ("allowance-food", "a/b?c#d", '"]', "東京", 7, 7)
        ],
    ),
    "huge": bare(
        budget={"amount": 0, "currency": "VND"},
        items=[
            {"kind": kind, "title": "Dear", "start": "2027-05-11", "price": HUGE, "minutes": 129_600}
            for kind in ("flight", "ground", "stay", "visit", "meal", "other")
        ],
    ),
    "undated": bare(
        items=[{"kind": kind, "title": "Thing"} for kind in ("flight", "stay", "visit", "other")]
    ),
    "own allowance": with_item(kind="other", allowance="food", price=EUR_30),
}


def upload(client, data):
    return client.post(reverse("import_trip"), {"file": SimpleUploadedFile("trip.json", data)}, follow=True)


@pytest.fixture
def bring(client, user):
    """The page of a trip imported from a document, with what the traveller was told as `told`."""

    def imported(document):
        client.force_login(user)
        response = upload(client, encoded(document))
        page = Page(client, access_trip(user, response.context["trip"].pk))
        page.told = unescape(response.text)
        return page

    return imported


@pytest.fixture
def own_file(client, user):
    page = Page(client, planned(user))
    return json.loads(client.get(page.url("trip_file")).content)


def test_a_download_is_named_after_the_trip(client, user):
    page = Page(client, planned(user))
    page.post("rename", title='東京の旅 / "x"')
    response = client.get(page.url("trip_file"))
    assert response["Content-Disposition"].endswith("%E6%9D%B1%E4%BA%AC%E3%81%AE%E6%97%85-x.json")
    assert read(response.content) == page.plan


def test_voyagers_own_file_comes_back_whole_and_as_the_files_word(bring, own_file):
    page = bring(own_file)
    again = json.loads(page.get("trip_file"))
    for name in ("total", "verdict", "findings", "brief", "stops", "rates"):
        assert again[name] == own_file[name], name
    assert [(i["id"], i["price"]) for i in again["items"]] == [
        (i["id"], i["price"]) for i in own_file["items"]
    ]
    assert "Imported; the file says “Sample data”" in page.tab("days")
    assert "sample-notice" in page.told
    assert "isn't in this trip's" in page.post("select", id=own_file["items"][0]["offer"]["id"])
    assert bring(again).plan == page.plan


def test_a_booking_is_kept_in_place_as_a_claim(bring):
    claim = {"booked": True, "reference": "ABC123", "source": "duffel", "expires_at": "2099-01-01T00:00Z"}
    page = bring(with_item(start="2027-05-11T10:00", price=EUR_30, **claim))
    (item,) = page.plan.items
    assert (item.booked, item.pinned, item.reference, item.receipt.expires_at) == (
        False,
        True,
        "ABC123",
        None,
    )
    assert "The file says that you booked Thing" in page.told
    assert "Booked, says the file" in page.tab("days")
    assert "Imported; the file says “Duffel”" in page.tab("days")
    assert json.loads(page.get("trip_file"))["items"][0]["booked"] is True


def test_a_sample_cannot_be_passed_off_as_a_quote(bring, own_file):
    flight = own_file["items"][0]
    flight |= {"source": "duffel", "synthetic": False}
    flight["offer"]["reference"] = "off_123"
    item = bring(own_file).plan.item(flight["id"])
    assert (item.receipt.synthetic, item.offer.reference) == (True, "")
    assert bring(with_item(source="sample", price=EUR_30)).plan.items[0].receipt.synthetic


def test_edited_prices_hold_and_strange_photos_go(bring, own_file):
    one, other = [item for item in own_file["items"] if item["kind"] == "visit" and item["price"]][:2]
    one["price"], other["price"] = {"amount": "777", "currency": "EUR"}, None
    one["offer"]["photo"] = {"url": "https://example.com/a.jpg", "credit": "", "link": ""}
    plan = bring(own_file).plan
    assert (plan.item(one["id"]).price, plan.item(other["id"]).price) == (Money.of(777, "EUR"), None)
    assert plan.item(one["id"]).offer.photo is None


@pytest.mark.parametrize("name", STRANGERS)
def test_a_strangers_file_keeps_its_total_and_works_everywhere(bring, name):
    plan, page = read(encoded(STRANGERS[name])), bring(STRANGERS[name])
    assert budget_of(page.plan).verdict == budget_of(plan).verdict
    assert len({item.id for item in page.plan.items}) == len(plan.items)
    assert all(page.tab(tab).strip() for tab in TABS)
    assert page.client.get(reverse("home")).status_code == 200
    assert read(encoded(dump(page.plan, now=timezone.now()))).items == page.plan.items


def test_missing_allowances_are_mentioned(bring):
    assert "no daily allowance for food or local transport, so none was added" in bring(bare()).told


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (encoded(bare(format=2)), "format: 2 is newer"),
        (encoded(with_item(title="a\x00b")), "items[0].title: has a character"),
        (encoded(with_item(source_url="javascript:alert(1)")), "items[0].source_url"),
        (encoded(with_item(price={"amount": 1e30, "currency": "EUR"})), "items[0].price"),
        (encoded(bare())[:-20], "isn't valid JSON at line 1"),
        (b" " * (MAX_BYTES + 1), "the limit is 5 MB"),
        (b"", "is empty"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_changes_nothing(client, user, data, cause):
    client.force_login(user)
    assert cause in unescape(upload(client, data).text)
    assert not Trip.objects.exists()


def test_imports_need_a_file_and_are_limited(client, user):
    client.force_login(user)
    assert "Choose a trip file" in client.post(reverse("import_trip")).text
    for _ in range(IMPORTS_A_MINUTE):
        upload(client, b"{}")
    assert "files a minute" in upload(client, encoded(bare())).text


def test_an_overnight_journey_need_not_say_where_it_goes(client, user):
    night = {"kind": "ground", "title": "Sleeper", "start": "2027-05-09T21:00", "end": "2027-05-10T08:00"}
    stop = {"name": "Barcelona", "country": "ES", "arrive": "2027-05-10", "depart": "2027-05-12"}
    client.force_login(user)
    page = upload(client, encoded({"format": 1, "stops": [stop], "items": [night]}))
    assert "Arrive at your destination" in page.text
