"""Which sources the settings choose. Nothing here asks an outside one."""

import pytest
from django.core.exceptions import ImproperlyConfigured

from providers import gateway
from providers.queries import RatesQuery
from providers.results import Status
from providers.sources import registry
from tests.providers.test_gateway import STAYS
from tests.servers import run_voyager

ONLINE = {"VOYAGER_OFFLINE": False}
NAMED = {"VOYAGER_EXPERIENCES_SOURCE": "Starter, overpass"}


@pytest.mark.parametrize(
    ("given", "kind", "names"),
    [
        ({}, "flights", "sample"),
        ({"DUFFEL_API_TOKEN": "t"}, "stays", "duffel"),
        ({"DUFFEL_API_TOKEN": "t", "SERPAPI_API_KEY": "k"}, "flights", "serpapi"),
        ({"SERPAPI_API_KEY": "k", "VOYAGER_STAYS_SOURCE": "sample"}, "stays", "sample"),
        ({}, "experiences", "starter"),
        (ONLINE, "experiences", "starter wikivoyage"),
        (ONLINE | {"GOOGLE_PLACES_API_KEY": "k"}, "experiences", "google_places"),
        (ONLINE | NAMED, "experiences", "starter overpass"),
        (NAMED, "experiences", "starter"),
        (NAMED | {"OVERPASS_BASE_URL": "http://127.0.0.1:1"}, "experiences", "starter overpass"),
        ({"FRANKFURTER_BASE_URL": "http://127.0.0.1:1"}, "rates", ""),
        (ONLINE, "rates", "frankfurter"),
        (ONLINE, "unquoted_stays", "wikivoyage"),
        (ONLINE | {"VOYAGER_FORECAST_SOURCE": "none"}, "forecast", ""),
        (ONLINE, "web", ""),
        ({"TAVILY_API_KEY": "k"}, "web", "tavily"),
    ],
)
def test_settings_choose_the_sources(settings, given, kind, names):
    for name, value in given.items():
        setattr(settings, name, value)
    assert registry.names_for(kind) == tuple(names.split())


@pytest.mark.parametrize(
    ("named", "message"),
    [
        ("yelp", "can't be 'yelp'. Choose from: google_places, starter"),
        ("google_places", "needs GOOGLE_PLACES_API_KEY"),
        ("starter,google_places", "Google's terms"),
        ("a-key-in-the-wrong-place", "can't be that"),
    ],
)
def test_a_setting_that_cannot_be_followed_is_refused(settings, named, message):
    settings.VOYAGER_EXPERIENCES_SOURCE = named
    with pytest.raises(ImproperlyConfigured, match=message):
        registry.check_settings()


def test_a_wrong_setting_stops_the_start_with_one_line():
    run = run_voyager("doctor", VOYAGER_FLIGHTS_SOURCE="duffel")
    assert (run.returncode, run.stderr) == (
        1,
        "VOYAGER_FLIGHTS_SOURCE names duffel, which needs DUFFEL_API_TOKEN.\n",
    )


@pytest.mark.django_db
def test_a_duffel_test_token_sends_stays_to_sample_data_and_says_so(settings):
    assert not gateway.search(STAYS).remarks
    settings.DUFFEL_API_TOKEN = "duffel_test_abc"
    result = gateway.search(STAYS)
    assert (result.status, result.source, result.synthetic) == (Status.FOUND, "sample", True)
    assert "test token" in result.remarks[0]


@pytest.mark.django_db
def test_a_kind_with_no_source_fails_rather_than_finding_nothing():
    assert not registry.is_available(RatesQuery())
    assert gateway.search(RatesQuery()).status is Status.FAILED
