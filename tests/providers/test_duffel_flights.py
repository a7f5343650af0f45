import json
from dataclasses import replace
from datetime import UTC, date, datetime

import pytest

from providers.facts import Remark
from providers.money import Money
from providers.offers import Condition, FlightOffer
from providers.queries import Cabin, FlightLeg, FlightQuery, Party
from providers.sources.base import SourceError
from providers.sources.duffel import DuffelFlights
from tests.standins.duffel import TEST_TOKEN, DuffelStandIn, error

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.fixture
def duffel(settings):
    with DuffelStandIn() as standin:
        standin.configure(settings)
        yield standin


def search(origins="JFK", destinations="BCN", *, back=False, **changes):
    sides = tuple(origins.split()), tuple(destinations.split())
    legs = (FlightLeg(*sides, date(2027, 5, 3)), FlightLeg(*sides[::-1], date(2027, 5, 10)))
    query = FlightQuery(legs=legs[: 1 + back], party=Party(2), currency="USD")
    found = DuffelFlights().search(replace(query, **changes))
    offers = [offer for offer in found if isinstance(offer, FlightOffer)]
    return offers, " ".join(fact.text for fact in found if isinstance(fact, Remark))


def serve(duffel, recorded):
    def swap(entries):
        entries[:] = recorded

    duffel.edit = swap


def only_one(duffel, change):
    """Leave one offer, with a checked bag, and change it and its first flight."""

    def edit(entries):
        entries[:] = [entries[1]]
        change(entries[0], entries[0]["slices"][0]["segments"][0])

    duffel.edit = edit


def test_the_recorded_search(duffel, shared_data):
    recorded = json.loads((shared_data / "replies/duffel/offer_request_live_spirit.json").read_text())
    serve(duffel, recorded["data"]["offers"])
    offers, remarks = search("ATL", "FLL", back=True)
    # Nine pairs of fares, each sent twice: the same in everything, but $52 dearer.
    assert (len({offer.id for offer in offers}), remarks) == (9, "")
    assert max(offer.price for offer in offers) == Money.of("411.98", "USD")
    (offer,) = (offer for offer in offers if offer.reference == "off_0000AwEE7m8BBniD5q3b3D")
    assert (offer.price, offer.checked_bags, offer.cabin_bags) == (Money.of("171.98", "USD"), 0, 0)
    assert (offer.changes, offer.refunds) == (Condition(True, Money.of(198, "USD")), Condition(False))
    assert (offer.journeys[0].segments[0].number, offer.journeys[0].minutes) == ("NK 207", 111)
    assert offer.receipt.expires_at == datetime(2025, 7, 17, 15, 43, 51, 119104, UTC)
    assert (offer.receipt.synthetic, offer.fare, offer.remarks) == (False, "Value", ("Fare: Value.",))
    assert {("Fare: Value out, First back.",), ("Fare: First out, Value back.",)} < {
        o.remarks for o in offers
    }


def test_the_recorded_journey_of_two_days_with_unknown_conditions(duffel, shared_data):
    serve(duffel, [json.loads((shared_data / "replies/duffel/offer_live_jal_multi_day.json").read_text())])
    (offer,), _ = search("SFO", "BLR", back=True)
    assert (offer.journeys[0].minutes, offer.stops) == (46 * 60 + 30, 2)
    assert (offer.price, offer.changes, offer.refunds) == (Money.of("1233.46", "USD"), None, None)


def test_offers_are_listed_apart_in_duffels_currency(duffel):
    offers, _ = search(back=True, party=Party(1, (1, None, 15)))
    request = duffel.requests[0]
    assert request.params["return_offers"] == "false"
    assert request.json()["data"]["passengers"] == [{"type": "adult"}, {"age": 1}, {"age": 8}, {"age": 15}]
    assert {offer.price.currency for offer in offers} == {"GBP"}
    assert {(offer.checked_bags, offer.cabin_bags) for offer in offers} == {(0, 1), (1, 1)}
    assert "8 years old" in offers[0].remarks[-1]
    assert "JFK+to+BCN+on+2027-05-03" in offers[0].link


def test_ids_outlast_a_search_and_a_price_but_tell_fares_apart(duffel):
    def dearer(entries):
        for entry in entries:
            entry["total_amount"] = "1" + entry["total_amount"].zfill(8)

    first, _ = search(nonstop=True)
    duffel.edit = dearer
    second, _ = search(nonstop=True)
    assert {offer.id for offer in first} == {offer.id for offer in second}
    assert not {offer.reference for offer in first} & {offer.reference for offer in second}
    assert len(first) == 2 * len({offer.journeys for offer in first}) > 0


def test_a_quick_flight_is_found_behind_many_cheaper_ones(duffel):
    def crowd(entries):
        slow, quick = (
            next(e for e in entries if (len(e["slices"][0]["segments"]) == 1) == n) for n in (0, 1)
        )
        entries[:] = [quick, *({**slow, "id": f"off_{n}", "total_amount": "10.00"} for n in range(100))]

    duffel.edit = crowd
    assert [offer.stops == 0 for offer in search()[0]] == [False, True]


def test_airports_that_share_a_city_are_searched_by_its_code(duffel):
    offers, remarks = search("LHR LGW", "BCN GRO")
    (asked,) = duffel.requests[0].json()["data"]["slices"]
    assert (asked["origin"], asked["destination"]) == ("LON", "BCN")
    assert {offer.journeys[0].origin.code for offer in offers} == {"LHR", "LGW"}
    assert "flights that use GRO aren't included" in remarks


def test_test_data_is_synthetic_whatever_the_airline(duffel, settings):
    only_one(duffel, lambda offer, flight: offer.update(live_mode=False, owner={"name": "British Airways"}))
    assert search()[0][0].receipt.synthetic
    assert not DuffelFlights().synthetic
    settings.DUFFEL_API_TOKEN, duffel.edit = TEST_TOKEN, None
    assert DuffelFlights().synthetic
    assert "test offers" in DuffelFlights().probe()
    assert search("PVD", "RAI") == ([], "")
    with pytest.raises(SourceError):
        search("STN", "LHR")


def test_the_cabin_is_the_one_that_came(duffel):
    only_one(duffel, lambda offer, flight: flight["passengers"][1].update(cabin_class="economy"))
    (offer,), _ = search(back=True, cabin=Cabin.BUSINESS)
    assert (offer.journeys[0].segments[0].cabin, offer.cabin) == (Cabin.ECONOMY, "mixed")


@pytest.mark.parametrize(
    ("baggages", "checked"),
    [([{"type": "checked", "quantity": 3}], 1), ([{"type": "checked", "quantity": 0}], 0), (None, None)],
)
def test_bags_are_the_least_that_anyone_has_on_any_flight(duffel, baggages, checked):
    only_one(duffel, lambda offer, flight: flight["passengers"][1].update(baggages=baggages))
    assert search(back=True)[0][0].checked_bags == checked


def test_a_technical_stop_is_a_stop(duffel):
    def refuel(offer, flight):
        stop = {"airport": {"iata_code": "PDL"}, "arriving_at": "2027-05-03T19:00:00"}
        flight |= {"departing_at": "2027-05-03T10:00:00", "arriving_at": "2027-05-04T01:00:00"}
        flight |= {
            "destination": {"iata_code": "BCN"},
            "stops": [stop | {"departing_at": "2027-05-03T19:45:00"}],
        }
        offer["slices"][0]["segments"] = [flight]

    only_one(duffel, refuel)
    (offer,), _ = search()
    assert (offer.stops, offer.minutes) == (1, 9 * 60)
    assert "The stop at PDL is part of one flight." in offer.remarks
    assert search(nonstop=True)[0] == []


def test_an_airport_newer_than_the_atlas_is_read_from_the_reply(duffel):
    only_one(duffel, lambda offer, flight: flight["destination"].update(iata_code="0Q0"))
    (offer,), _ = search()
    assert offer.journeys[0].segments[0].destination.code == "0Q0"


def test_a_bad_offer_is_counted_once(duffel):
    duffel.edit = lambda entries: entries[0].update(slices=[])
    offers, remarks = search()
    assert offers
    assert remarks == "1 offer couldn't be read, and is left out."


@pytest.mark.parametrize(
    ("refusal", "said"),
    [
        (error(401, "authentication_error", "expired_access_token", "…"), "Check DUFFEL_API_TOKEN"),
        (error(422, "validation_error", "invalid_date", "…", source={"field": "departure_date"}), "a date"),
        (error(422, "airline_error", "unknown", "…", source=None), "status 422"),
    ],
)
def test_refusals_are_explained(duffel, refusal, said):
    duffel.fault = refusal
    with pytest.raises(SourceError, match=said):
        search()
