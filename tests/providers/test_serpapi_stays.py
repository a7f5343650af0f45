import json
from dataclasses import replace
from datetime import date, time

import pytest

from providers import atlas
from providers.money import Money
from providers.offers import RoomType, StayOffer
from providers.queries import Amenity, Party, StayQuery
from providers.sources.serpapi import SerpApiStays
from tests.standins.base import Response
from tests.standins.serpapi import SerpApiStandIn

pytestmark = pytest.mark.django_db


@pytest.fixture
def serpapi(settings):
    with SerpApiStandIn() as standin:
        standin.configure(settings)
        yield standin


@pytest.fixture
def replay(serpapi, shared_data):
    def serve(name):
        serpapi.fault = Response(
            json.loads((shared_data / f"replies/serpapi_hotels/{name}.json").read_text())
        )

    return serve


def search(town, **changes):
    dates = {"check_in": date(2027, 3, 13), "check_out": date(2027, 3, 24)}
    query = StayQuery(place=atlas.find(town).place, party=Party(2), currency="USD", **dates)
    found = SerpApiStays().search(replace(query, **changes))
    return {offer.name: offer for offer in found if isinstance(offer, StayOffer)}


def test_the_recorded_hotels(replay):
    replay("lucknow_3_nights")
    offers = search("Lucknow")
    hyatt = offers["Hyatt Regency Lucknow"]
    assert (len(offers), sum(offer.price is None for offer in offers.values())) == (20, 2)
    assert (hyatt.price, hyatt.stars, hyatt.rating) == (Money.of(322, "USD"), 5, 4.3)
    assert (hyatt.check_in_time, hyatt.check_out_time) == (time(14), time(11))  # it lists "12:00 AM"
    assert set(hyatt.amenities) == {"pool", "wifi", "air_conditioning", "gym", "spa", "parking"}
    assert all(
        offer.link.startswith("http") and "batchexecute" not in offer.link for offer in offers.values()
    )


def test_only_a_free_breakfast_counts(replay):
    replay("london_11_nights")
    served = {name for name, offer in search("London").items() if "breakfast" in offer.amenities}
    assert served == {"Residence Inn London Kensington", "Hotel Riu Plaza London Victoria"}


def test_a_recorded_rental_has_its_total_and_what_it_lacks(replay):
    replay("london_11_nights")
    rental = search("London")["APlaceToStay Central London Apartment, Zone 1 COV"]
    assert (rental.price, rental.room_type) == (Money.of(1102, "USD"), RoomType.ENTIRE_PLACE)
    assert (rental.allows_pets, rental.allows_children, rental.step_free) == (False, False, False)


def test_a_rental_is_never_multiplied_and_must_sleep_everyone(replay):
    replay("london_11_nights")
    offers = search("London", party=Party(4), rooms=2).values()
    rentals = {offer.name: offer.price.amount for offer in offers if offer.room_type is RoomType.ENTIRE_PLACE}
    assert rentals == {"Lavish Villa in Acton": 2039}


def test_the_recorded_single_property(replay):
    replay("goa_single_property")
    (offer,) = search("Panaji", name="Radisson Candolim Goa").values()
    assert (offer.name, offer.price.amount, offer.remarks) == ("Radisson Hotel Goa Candolim", 87, ())
    assert not search("Panaji", name="Taj Fort Aguada")
    assert not search("Lisbon", name="Radisson")


@pytest.mark.parametrize(
    ("asked", "found"),
    [
        ("the arts", ["Hôtel Arts Barcelona"]),
        ("Hotel Casa Bonay", []),
        ("Casa Bonay", ["Casa Bonay Suites"]),
        ("Hotel Barcelona", []),
        ("W", ["W Barcelona"]),
        ("Ritz", []),
    ],
)
def test_a_named_hotel_is_never_substituted(serpapi, asked, found):
    names = (
        "Hôtel Arts Barcelona",
        "Arts Hostel",
        "Casa Bonay Suites",
        "W Barcelona",
        "Moritz Hotel Barcelona",
    )
    properties = [{"name": name} for name in names]
    serpapi.fault = Response({"search_metadata": {"status": "Success"}, "properties": properties})
    offers = search("Barcelona", name=asked)
    assert list(offers) == found
    assert all(bool(offer.remarks) == (name == "Casa Bonay Suites") for name, offer in offers.items())


def test_amenities_are_asked_for_and_checked(serpapi):
    every, with_pool = search("Barcelona"), search("Barcelona", amenities=(Amenity.POOL,))
    assert "pool" in serpapi.requests[1].params["q"]
    assert set() < set(with_pool) == {name for name in every if Amenity.POOL in every[name].amenities}


@pytest.mark.parametrize(
    ("party", "rooms", "room", "count"),
    [(Party(4), 2, Party(2), 2), (Party(4, (0, 5, 9)), 1, Party(2, (9, 5)), 2), (Party(11), 6, Party(2), 6)],
)
def test_several_rooms_are_an_estimate_from_one(serpapi, party, rooms, room, count):
    one = search("Barcelona", party=room)
    hotels = [offer for offer in search("Barcelona", party=party, rooms=rooms).values() if offer.stars]
    assert hotels
    for offer in hotels:
        assert (offer.price, offer.rooms, offer.party) == (one[offer.name].price * count, count, party)
        assert offer.receipt.estimated
        assert not one[offer.name].receipt.estimated
        assert f"{count} times the price of a room for {room.size}" in offer.remarks[-1]


def test_a_baby_is_sent_as_one_year_old(serpapi):
    assert search("Barcelona", party=Party(1, (0, None)))
    assert [serpapi.requests[0].params[name] for name in ("adults", "children_ages")] == ["1", "8,1"]


def test_strange_fields_are_dropped_one_by_one(serpapi):
    odd = {"name": "Casa\x00 Mia", "link": "javascript:alert(1)", "gps_coordinates": {"latitude": 400}}
    odd |= {
        "total_rate": {"extracted_lowest": 0},
        "overall_rating": "good",
        "amenities": [None, "Pool table"],
    }
    serpapi.fault = Response({"search_metadata": {"status": "Success"}, "properties": [odd]})
    offer = search("Barcelona")["Casa Mia"]
    assert (offer.price, offer.position, offer.rating, offer.amenities) == (None, None, None, ())
    assert offer.link.startswith("https://www.booking.com/searchresults.html?ss=Casa+Mia")


def test_the_recorded_free_cancellation(replay):
    replay("london_11_nights")
    (offer,) = (offer for offer in search("London").values() if offer.refundable is not None)
    assert (offer.refundable, offer.free_cancellation_until.isoformat()) == (
        True,
        "2027-03-13T00:00:00+00:00",
    )


@pytest.mark.parametrize(
    ("rate", "day", "refundable", "deadline"),
    [(90, "Dec 30", True, "2026-12-30T23:59:00+01:00"), (90, "soon", True, None), (120, "Mar 1", None, None)],
)
def test_free_cancellation_counts_only_at_the_price_shown(serpapi, rate, day, refundable, deadline):
    seller = {"rate_per_night": {"extracted_lowest": rate}, "free_cancellation": True}
    seller |= {"free_cancellation_until_date": day, "free_cancellation_until_time": "11:59\u202fPM"}
    house = {"name": "Casa", "rate_per_night": {"extracted_lowest": 90}, "prices": [None, seller]}
    serpapi.fault = Response({"search_metadata": {"status": "Success"}, "properties": [house]})
    offer = search("Barcelona")["Casa"]
    until = offer.free_cancellation_until
    assert (offer.refundable, until and until.isoformat()) == (refundable, deadline)
