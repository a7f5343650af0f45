"""Trips and their page on live sources, each played by its stand-in."""

from contextlib import ExitStack
from datetime import date, timedelta
from decimal import Decimal

import pytest
from django.core.cache import cache
from django.db.models import F
from django.utils import timezone

from providers.models import Search
from tests.page_kit import Page, planned
from tests.standins.duffel import TEST_TOKEN, DuffelStandIn
from tests.standins.frankfurter import FrankfurterStandIn
from tests.standins.open_meteo import OpenMeteoStandIn
from tests.standins.serpapi import SerpApiStandIn
from tests.standins.wikivoyage import WikivoyageStandIn
from trips import drafting, listings
from trips.planning.plan import Kind, PlanError
from trips.planning.updates import BriefUpdate
from trips.searches import Searches

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.fixture
def serving(settings):
    with ExitStack() as stack:

        def serve(standin):
            stack.enter_context(standin).configure(settings)
            return standin

        yield serve


def an_hour_passes():
    hour = timedelta(hours=1)
    Search.objects.update(fetched_at=F("fetched_at") - hour, fresh_until=F("fresh_until") - hour)
    cache.clear()


def dearer(entries):
    for offer in entries:
        if "total_amount" in offer:
            offer["total_amount"] = str(Decimal(offer["total_amount"]) + 40)


def test_live_prices_show_their_source_age_and_terms_and_no_sample_notice(serving, user, client):
    serving(DuffelStandIn())
    page = Page(client, planned(user))

    travel = page.tab("travel")

    for words in ("Duffel", "just now", "Holds for", "checked bag", "Where to buy"):
        assert words in travel
    assert not any(item.receipt.synthetic for item in page.plan.items)
    assert "Sample prices" not in client.get(page.trip.get_absolute_url()).text


def test_a_test_token_gives_samples_and_says_why(serving, user, client):
    serving(DuffelStandIn(TEST_TOKEN))
    page = Page(client, planned(user))

    assert all(item.receipt.synthetic for item in page.plan.of_kind(Kind.FLIGHT, Kind.STAY))
    assert "test token" in page.tab("stays")


def test_a_dead_source_is_not_replaced_by_samples(serving, user, client):
    serving(SerpApiStandIn()).fault = "down"
    page = Page(client, planned(user, origin="New York"))

    assert not page.plan.of_kind(Kind.FLIGHT, Kind.STAY)
    assert page.plan.of_kind(Kind.VISIT)
    assert "Couldn't search" in page.tab("travel")


def test_the_page_says_when_the_quota_is_spent(serving, settings, user, client):
    serpapi = serving(SerpApiStandIn())
    planned(user)
    used = settings.VOYAGER_SERPAPI_MONTHLY_QUOTA = len(serpapi.requests)

    page = Page(client, planned(user, "Rome"))

    assert len(serpapi.requests) == used
    assert "Not searched" in page.tab("stays")
    assert "SerpApi" in client.get(page.trip.get_absolute_url()).text


def test_one_draft_cannot_spend_more_than_a_turn_may(serving, settings, user):
    serpapi = serving(SerpApiStandIn())
    settings.VOYAGER_SERPAPI_TURN_QUOTA = 6

    planned(user, "Rome", "Athens", "Lisbon", "Berlin", nights=8, budget={"amount": 100})

    assert len(serpapi.requests) <= 6


def test_refreshing_quotes_the_same_flights_again_and_keeps_the_pin(serving, user, client):
    duffel = serving(DuffelStandIn())
    page = Page(client, planned(user))
    old = page.plan.of_kind(Kind.FLIGHT)[0]
    page.post("pin", id=old.id)
    an_hour_passes()
    duffel.edit = dearer

    told = page.post("refresh_prices")

    new = page.plan.of_kind(Kind.FLIGHT)[0]
    assert (new.start, new.pinned, new.price.amount) == (old.start, True, old.price.amount + 40)
    assert f"was {old.price}, now {new.price}" in told


def test_an_outage_in_a_refresh_is_not_a_price(serving, user, client):
    duffel = serving(DuffelStandIn())
    page = Page(client, planned(user))
    before = page.plan.of_kind(Kind.FLIGHT, Kind.STAY)
    an_hour_passes()
    duffel.fault = "down"

    assert "not checked" in page.post("refresh_prices")
    assert page.plan.of_kind(Kind.FLIGHT, Kind.STAY) == before


def test_an_expired_offer_is_searched_again_and_not_quoted(serving, user):
    duffel = serving(DuffelStandIn())
    trip = planned(user).trip
    stale = listings.current(trip, ["flights"])[0].candidates[1].offer
    later = timezone.now() + timedelta(hours=1)
    an_hour_passes()
    duffel.edit, duffel.lifetime = dearer, timedelta(hours=2)

    change = drafting.select(trip.plan, stale.id, Searches(trip), later)

    assert sum(flight.price.amount for flight in change.plan.of_kind(Kind.FLIGHT)) == stale.price.amount + 40
    assert "searched again" in change.notes[0]


def test_an_expired_offer_that_has_gone_is_refused(serving, user):
    duffel = serving(DuffelStandIn())
    trip = planned(user).trip
    stale = listings.current(trip, ["flights"])[0].candidates[1].offer
    an_hour_passes()
    duffel.nothing = True

    with pytest.raises(PlanError, match="no longer on sale"):
        drafting.select(trip.plan, stale.id, Searches(trip), timezone.now() + timedelta(hours=1))


def test_with_no_keys_a_town_gets_real_sights_and_places_to_sleep(serving, user, client):
    serving(WikivoyageStandIn())
    page = Page(client, planned(user, "Ghent"))
    _, guide = listings.current(page.trip, ["stays"])
    hotel = guide.candidates[0].offer

    page.post("select", id=hotel.id)
    moved = drafting.redraft(page.plan, BriefUpdate(nights=3), Searches(page.trip), timezone.now()).plan

    assert {visit.receipt.source for visit in page.plan.of_kind(Kind.VISIT)} == {"wikivoyage"}
    assert "Wikivoyage" in page.tab("days")
    assert [(stay.title, stay.price, stay.offer.nights) for stay in moved.of_kind(Kind.STAY)] == [
        (hotel.name, None, 3)
    ]


def test_live_rates_are_used_and_the_bundled_ones_stand_in_for_them(serving, user):
    rates = serving(FrankfurterStandIn())
    rates.fault = "malformed"
    bundled = planned(user).trip.plan.rates.rate("USD")
    rates.fault = None
    live = planned(user).trip.plan.rates.rate("USD")

    assert bundled.source == "European Central Bank"
    assert "Frankfurter" in live.source


def test_the_forecast_shows_only_on_the_days_that_it_reaches(serving, user, client):
    weather = serving(OpenMeteoStandIn())
    far = Page(client, planned(user))
    assert "weather" not in far.tab("days")
    assert not weather.requests

    soon = Page(client, planned(user, start=date.today() + timedelta(days=13), nights=5))

    assert "weather" in soon.tab("days")
    assert soon.get("weather").count("<li>") == 3
