"""What every source promises, through the gateway: the built-in ones, and each live one on its stand-in."""

import logging
from contextlib import nullcontext
from dataclasses import dataclass, replace
from datetime import date, timedelta

import pytest
from django.core.cache import cache

from providers import atlas, gateway
from providers.models import Search
from providers.offers import Experience, FlightOffer, GroundOffer, StayOffer
from providers.queries import (
    ExperienceQuery,
    FlightLeg,
    FlightQuery,
    ForecastQuery,
    GroundQuery,
    OfferQuery,
    Party,
    RatesQuery,
    StayQuery,
    WebQuery,
)
from providers.results import Status
from providers.sources.registry import kind_of
from tests.standins.base import Response
from tests.standins.duffel import DuffelStandIn
from tests.standins.frankfurter import FrankfurterStandIn
from tests.standins.google_places import GooglePlacesStandIn
from tests.standins.open_meteo import OpenMeteoStandIn
from tests.standins.overpass import OverpassStandIn
from tests.standins.serpapi import SerpApiStandIn
from tests.standins.tavily import TavilyStandIn
from tests.standins.wikivoyage import WikivoyageStandIn

pytestmark = pytest.mark.django_db(transaction=True)

OUT, BACK = date.today() + timedelta(days=100), date.today() + timedelta(days=107)
FAMILY = Party(2, (7,))
BARCELONA, MADRID = atlas.find("Barcelona").place, atlas.find("Madrid").place
THERE = FlightLeg(("SFO",), ("BCN",), OUT)
ONE_WAY = FlightQuery(legs=(THERE,), party=FAMILY, currency="USD")
ROUND_TRIP = replace(ONE_WAY, legs=(THERE, FlightLeg(("BCN",), ("SFO",), BACK)))
OPEN_JAW = replace(ONE_WAY, legs=(THERE, FlightLeg(("MAD",), ("SFO",), BACK)))
STAY = StayQuery(place=BARCELONA, check_in=OUT, check_out=BACK, party=Party(4), rooms=2, currency="USD")
SIGHTS = ExperienceQuery(place=BARCELONA)


@dataclass(frozen=True)
class Case:
    source: str
    query: object
    standin: type | None = None

    def __str__(self):
        return f"{self.source}-{kind_of(self.query)}"


INVENTORIES = {"sample": None, "serpapi": SerpApiStandIn, "duffel": DuffelStandIn}
CASES = [
    *(Case(name, query, standin) for name, standin in INVENTORIES.items() for query in (ONE_WAY, STAY)),
    Case(
        "estimate", GroundQuery(origin=BARCELONA, destination=MADRID, day=OUT, party=FAMILY, currency="USD")
    ),
    Case("starter", SIGHTS),
    Case("google_places", SIGHTS, GooglePlacesStandIn),
    Case("wikivoyage", SIGHTS, WikivoyageStandIn),
    Case("wikivoyage", replace(STAY, unquoted=True), WikivoyageStandIn),
    Case("overpass", SIGHTS, OverpassStandIn),
    Case("frankfurter", RatesQuery(), FrankfurterStandIn),
    Case("open_meteo", ForecastQuery(place=BARCELONA), OpenMeteoStandIn),
    Case("tavily", WebQuery(text="Barcelona festivals in May"), TavilyStandIn),
]
TICKETS = [
    Case(name, query, standin) for name, standin in INVENTORIES.items() for query in (ROUND_TRIP, OPEN_JAW)
]
LIVE = [case for case in CASES if case.standin]


@pytest.fixture
def service(case, settings):
    with case.standin() if case.standin else nullcontext() as standin:
        if standin:
            standin.configure(settings)
        setattr(settings, f"VOYAGER_{kind_of(case.query).upper()}_SOURCE", case.source)
        yield standin


def check_flight(offer, query):
    assert offer.party == query.party
    for journey, leg in zip(offer.journeys, query.legs, strict=True):
        assert journey.origin.code in leg.origins
        assert journey.destination.code in leg.destinations
        assert journey.departs.date() == leg.day
        instants = [at for segment in journey.segments for at in (segment.departs, segment.arrives)]
        assert all(at.tzinfo for at in instants)
        assert instants == sorted(instants)
        assert 11 * 60 < journey.minutes < 48 * 60


def check_stay(offer, query):
    assert (offer.check_in, offer.check_out, offer.rooms) == (query.check_in, query.check_out, query.rooms)
    assert not (query.unquoted and offer.price)
    assert offer.position is None or offer.position.km_to(query.place.position) < 60
    assert offer.rating is None or 0 < offer.rating <= 5


def check_ground(offer, query):
    assert (offer.origin, offer.destination, offer.day) == (query.origin, query.destination, query.day)
    assert offer.minutes > 0
    assert offer.receipt.estimated


def check_experience(offer, query):
    assert offer.name
    assert offer.place_id == query.place.id
    assert offer.minutes > 0
    assert 1 <= offer.prominence <= 5


CHECKS = {
    FlightOffer: check_flight,
    StayOffer: check_stay,
    GroundOffer: check_ground,
    Experience: check_experience,
}


@pytest.mark.parametrize("case", [*CASES, *TICKETS], ids=str)
def test_what_is_found_answers_the_query_and_has_a_receipt(case, service):
    result = gateway.search(case.query)

    assert (result.status, result.source) == (Status.FOUND, case.source)
    assert result.offers or result.facts
    assert len({offer.id for offer in result.offers}) == len(result.offers)
    for offer in result.offers:
        CHECKS[type(offer)](offer, case.query)
        assert offer.receipt.source == case.source
        assert offer.receipt.fetched_at
        assert offer.receipt.synthetic == (case.source == "sample")
        assert offer.link.startswith(("https://", "http://"))
        assert offer.price is None or offer.price.amount >= (0 if isinstance(offer, Experience) else 1)
    assert gateway.load(Search.objects.get(pk=result.search_id)).offers == result.offers


@pytest.mark.parametrize("case", CASES, ids=str)
def test_the_same_things_have_the_same_ids_next_time(case, service):
    first = gateway.search(case.query)
    Search.objects.all().delete()
    cache.clear()

    again = gateway.search(case.query)

    assert not again.cached
    assert [offer.id for offer in again.offers] == [offer.id for offer in first.offers]


@pytest.mark.parametrize("case", [case for case in LIVE if isinstance(case.query, OfferQuery)], ids=str)
def test_finding_nothing_is_no_failure(case, service):
    service.nothing = True

    assert gateway.search(case.query).status is Status.EMPTY


@pytest.mark.parametrize("fault", ["down", "dropped", "throttled", "malformed", "misshapen", "echo"])
@pytest.mark.parametrize("case", LIVE, ids=str)
def test_a_fault_is_a_failure_that_offers_nothing_and_shows_no_key(case, fault, service, caplog):
    caplog.set_level(logging.DEBUG)
    keys = [value for name, value in service.environment.items() if name.endswith(("_KEY", "_TOKEN"))]
    echo = Response({"error": f"Bad request with {keys}", "errors": [{"message": f"{keys}"}]}, 400)
    service.fault = echo if fault == "echo" else fault

    result = gateway.search(case.query)

    assert (result.status, result.offers) == (Status.FAILED, ())
    assert result.problem
    assert not [record for record in caplog.records if record.levelno >= logging.ERROR]
    kept = f"{result} {caplog.text} {list(Search.objects.values())}"
    assert not [key for key in keys if key in kept]


@pytest.mark.parametrize("case", LIVE, ids=str)
def test_a_failure_is_not_remembered_as_the_answer(case, service):
    service.fault = "malformed"
    gateway.search(case.query)
    service.fault = None

    assert gateway.search(case.query).status is Status.FOUND
