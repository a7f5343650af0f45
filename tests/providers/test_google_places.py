import json
import random
from dataclasses import replace
from datetime import datetime, timedelta

import pytest
from django.db import transaction
from opening_hours import OpeningHours

from providers import atlas, details
from providers.facts import Remark
from providers.money import Money
from providers.offers import Diet, Experience, is_restricted, storable
from providers.queries import ExperienceQuery
from providers.quota import Payer, paid_by
from providers.sources.base import SourceError
from providers.sources.google_places import GooglePlaces
from providers.sources.google_places._hours import Period, osm_hours
from tests.standins.google_places import GooglePlacesStandIn, error, period

pytestmark = pytest.mark.django_db(transaction=True)
SUNDAY = datetime(2027, 5, 2)


@pytest.fixture
def google(settings):
    details.forget()
    with GooglePlacesStandIn() as standin:
        standin.configure(settings)
        yield standin
    details.forget()


def search(text="", town="Lisbon"):
    found = GooglePlaces().search(ExperienceQuery(place=atlas.find(town).place, text=text))
    offers = [each for each in found if isinstance(each, Experience)]
    return offers, " ".join(each.text for each in found if isinstance(each, Remark))


def listed(name, kind="tourist_attraction", **more):
    return {
        "id": f"ChIJ{name.encode().hex()}",
        "displayName": {"text": name},
        "primaryType": kind,
        "types": [kind],
        **more,
    }


def hours(*periods):
    return osm_hours([Period(**each) for each in periods])


@pytest.mark.parametrize(
    ("periods", "expected"),
    [
        ([], "off"),
        ([{"open": {"day": 0, "hour": 0, "minute": 0}}], "24/7"),
        ([{"open": {}}], "24/7"),
        ([{"open": {"day": 2, "hour": 9}}], None),
        ([period(0, "10:00", "14:00")], "Su 10:00-14:00"),
        ([period(1, "19:00", "00:00", 2), period(1, "12:00", "15:00")], "Mo 12:00-15:00,19:00-24:00"),
        ([period(6, "20:00", "02:00", 0)], "Sa 20:00-02:00"),
        ([period(5, "18:00", "06:00", 0)], "Fr 18:00-24:00; Sa 00:00-24:00; Su 00:00-06:00"),
        ([period(day, "09:00", "17:00") for day in (4, 2, 3, 6)], "Tu-Th 09:00-17:00; Sa 09:00-17:00"),
    ],
)
def test_periods_become_osm_hours(periods, expected):
    assert hours(*periods) == expected


def test_any_week_is_open_exactly_when_its_periods_say():
    chance, week = random.Random(1), 7 * 24
    for _ in range(150):
        shift = chance.randrange(week)
        edges = [edge + shift for edge in sorted(chance.sample(range(week), 2 * chance.randint(1, 14)))]
        spans = list(zip(edges[::2], edges[1::2], strict=True))
        text = hours(
            *(period(a // 24 % 7, f"{a % 24:02}:00", f"{b % 24:02}:00", b // 24 % 7) for a, b in spans)
        )
        parsed = OpeningHours(text)
        found = {hour for hour in range(week) if parsed.is_open(SUNDAY + timedelta(hours=hour, minutes=30))}
        assert found == {hour % week for a, b in spans for hour in range(a, b)}, text


def test_recorded_restaurants(google, shared_data):
    path = shared_data / "replies/google_places/london_restaurants_assembled.json"
    google.reply = json.loads(path.read_text())["places"]
    trading = [place for place in google.reply if place["businessStatus"] == "OPERATIONAL"]
    offers, remarks = search(town="London")
    assert (len(google.reply), len(offers), remarks) == (17, 14, "")
    for offer, place in zip(offers, trading, strict=True):
        assert (offer.reference, offer.category, offer.credits) == (
            place["id"],
            "restaurant",
            ("Google Maps",),
        )
        assert offer.description == place.get("editorialSummary", {}).get("text", "")
        assert (offer.price is None) == ("priceRange" not in place)
        assert (Diet.VEGETARIAN in offer.diets) == place.get("servesVegetarianFood", False)
        assert offer.step_free == place.get("accessibilityOptions", {}).get("wheelchairAccessibleEntrance")
        assert (offer.opening_hours is None) == ("regularOpeningHours" not in place)
        for each in place.get("regularOpeningHours", {}).get("periods", []):
            day, hour, minute = (each["open"][part] for part in ("day", "hour", "minute"))
            assert OpeningHours(offer.opening_hours).is_open(
                SUNDAY + timedelta(day, hours=hour, minutes=minute)
            )


def test_a_recorded_place_by_name(google, shared_data):
    path = shared_data / "replies/google_places/san_francisco_one_place.json"
    [place] = google.reply = json.loads(path.read_text())["places"]
    [offer], _ = search(place["displayName"]["text"], "San Francisco")
    assert (offer.rating, offer.cuisines) == (4.5, ("seafood",))
    assert offer.opening_hours.endswith("Su 11:30-14:30,17:00-21:30")
    assert search(place["displayName"]["text"], "Lisbon")[0] == []


def test_an_overview_is_sights_and_restaurants(google):
    offers, _ = search()
    meals = [offer for offer in offers if offer.category == "restaurant"]
    assert (len(google.requests), len(offers), len(meals)) == (2, 40, 20)
    assert {(meal.price, meal.receipt.estimated) for meal in meals} == {(Money.of("23.5", "EUR"), True)}
    assert (offers[0].prominence, offers[19].prominence, offers[0].price) == (5, 1, None)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Louvre", []),
        ("Picasso Museum", []),
        ("Central Park", []),
        ("Museum of Lisbon", []),
        ("central park zoo", ["Central Park Zoo"]),
        ("gulbenkian", ["Gulbenkian Museum"]),
        ("Ramiro", ["Ramiro - Seafood since 1956"]),
        ("Botin", ["Restaurante Botín"]),
    ],
)
def test_a_name_finds_that_place_or_nothing(google, text, expected):
    names = ("Café du Louvre", "Central Park Zoo", "Ramiro - Seafood since 1956", "Restaurante Botín")
    google.reply = [listed("Gulbenkian Museum", "museum"), *map(listed, names)]
    offers, remarks = search(text)
    assert [offer.name for offer in offers] == expected
    assert ("suggests: Gulbenkian Museum" in remarks) == (not expected)


@pytest.mark.parametrize("text", ["museums", "Italian restaurants", "cheap vegan dinner", "craft beer pubs"])
def test_a_kind_finds_all_that_google_offers(google, text):
    assert len(search(text)[0]) == 8


def test_a_closed_place_is_explained_and_not_replaced(google):
    google.reply = [listed("Tile Museum", businessStatus="CLOSED_TEMPORARILY"), listed("Tile Museum Annex")]
    assert search("Tile Museum") == ([], "Google Maps lists Tile Museum as temporarily closed.")


@pytest.mark.parametrize("fault", [None, error(403, "PERMISSION_DENIED", "Billing is off.")])
def test_a_generic_activity_comes_first_and_needs_no_answer(google, fault):
    google.fault = fault
    (first, *venues), remarks = search("cooking class")
    assert (first.generic, storable(first)) == (True, first)
    assert (bool(venues), "billing" in remarks) == (not fault, bool(fault))


def test_one_unreadable_place_is_counted_and_all_is_a_failure(google):
    bad = listed("Nowhere", location={"latitude": 400})
    google.reply = [bad, listed("Tile Museum", "museum")]
    offers, remarks = search("museums")
    assert (len(offers), remarks) == (1, "1 of the places from Google Maps couldn't be read.")
    google.reply = [bad]
    with pytest.raises(SourceError, match="can't read"):
        search("museums")


def test_a_wrong_key_is_named_as_the_cause(google, settings):
    assert GooglePlaces().probe().startswith("Found ")
    settings.GOOGLE_PLACES_API_KEY = "mistyped"
    with pytest.raises(SourceError, match="doesn't accept"):
        GooglePlaces().probe()
    google.rejections.clear()


def test_details_come_from_memory_and_then_from_google(google, monkeypatch):
    offers = tuple(search()[0][:3])
    stored = [storable(offer) for offer in offers]
    assert all(is_restricted(each) and each.awaiting_details and not each.position for each in stored)
    details.remember(offers)
    assert (details.complete(stored), len(google.requests)) == (offers, 2)
    later = details.monotonic() + details.HELD_SECONDS
    monkeypatch.setattr(details, "monotonic", lambda: later)
    assert (details.complete(stored), details.complete(stored), len(google.requests)) == (offers, offers, 5)


def test_a_whole_town_comes_back_for_two_calls(google):
    offers = tuple(search()[0])
    assert (details.complete(map(storable, offers)), len(google.requests)) == (offers, 4)


def test_nothing_is_fetched_in_a_transaction(google):
    stored = storable(search()[0][0])
    with transaction.atomic():
        [offer] = details.complete([stored])
    assert (offer.awaiting_details, len(google.requests)) == (True, 2)


def test_a_failure_is_explained_and_not_tried_again_at_once(google):
    stored = storable(search()[0][0])
    google.listed.clear()
    for _ in range(2):
        [offer] = details.complete([stored])
        assert "no longer lists" in offer.remarks[0]
    assert (storable(offer), len(google.requests)) == (stored, 3)


def test_a_mangled_place_id_is_not_sent(google):
    [offer] = details.complete([replace(storable(search()[0][0]), reference="not an/id")])
    assert ("isn't a place" in offer.remarks[0], len(google.requests)) == (True, 2)


def test_one_payers_spent_share_does_not_hold_up_another(google, settings):
    stored = [storable(offer) for offer in search()[0][:2]]
    settings.VOYAGER_GOOGLE_PLACES_DAILY_QUOTA = 1
    with paid_by(Payer("first")):
        details.complete(stored[:1])
        assert "today's share" in details.complete(stored)[1].remarks[0]
    with paid_by(Payer("second")):
        assert all(offer.position for offer in details.complete(stored))
