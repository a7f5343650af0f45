from datetime import date

import pytest

from providers import atlas
from providers.places import Place
from providers.queries import GroundQuery, Mode, Party
from providers.sources.overland import Overland


def place(text):
    if len(text) == 3 and (found := atlas.airport(text)):
        return Place(
            id=found.code, name=found.name, country=found.country, position=found.position, zone=found.zone
        )
    return atlas.find(text).place


def ways(origin, destination, adults=1, children=(), currency="USD"):
    query = GroundQuery(
        origin=place(origin),
        destination=place(destination),
        day=date(2027, 5, 10),
        party=Party(adults, children),
        currency=currency,
    )
    return {offer.mode: offer for offer in Overland().search(query)}


@pytest.mark.parametrize(
    ("origin", "destination", "mode", "least", "most"),
    [
        ("Berlin", "Prague", Mode.TRAIN, 3.75, 4.5),
        ("Tokyo", "Kyoto", Mode.TRAIN, 2.1, 2.4),
        ("Paris", "London", Mode.TRAIN, 2.2, 2.6),
        ("Barcelona", "Paris", Mode.TRAIN, 6, 7),
        ("Milan", "Rome", Mode.TRAIN, 2.9, 3.6),
        ("Amsterdam", "Bordeaux", Mode.TRAIN, 5.5, 7.5),
        ("Bremen", "Kiel", Mode.TRAIN, 1.75, 3),
        ("KIX", "Kyoto", Mode.TRAIN, 1, 2),
        ("Los Angeles", "Las Vegas", Mode.CAR, 3.75, 5),
        ("St. Petersburg, FL", "Rockford", Mode.CAR, 17, 22),
        ("New York", "Los Angeles", Mode.CAR, 40, 50),
        # Round the sea, not across it.
        ("Barcelona", "Rome", Mode.CAR, 13, 17),
        ("Helsinki", "Stockholm", Mode.CAR, 19, 25),
        ("Rome", "Athens", Mode.CAR, 21, 29),
    ],
)
def test_hours_are_close_to_the_real_ones(origin, destination, mode, least, most):
    assert least <= ways(origin, destination)[mode].minutes / 60 <= most


@pytest.mark.parametrize(
    ("origin", "destination", "modes"),
    [
        ("Barcelona", "Palma", {Mode.FERRY}),
        ("Athens", "Santorini", {Mode.FERRY}),
        ("Helsinki", "Tallinn", {Mode.FERRY}),
        ("Madrid", "Marrakech", {Mode.FERRY}),
        ("NAP", "Capri", {Mode.FERRY}),
        ("Reykjavik", "Akureyri", {Mode.BUS, Mode.CAR}),
        ("Los Angeles", "Las Vegas", {Mode.BUS, Mode.CAR}),
        ("USM", "Koh Samui", {Mode.BUS, Mode.CAR}),
        ("Palma", "Alcúdia", {Mode.BUS, Mode.CAR}),
        ("Cusco", "Machu Picchu", {Mode.TRAIN}),
        ("Honolulu", "Maui", set()),
        ("Miami", "Havana", set()),
        ("New York", "London", set()),
        ("Panama City", "Bogotá", set()),
        ("Seoul", "Beijing", set()),
        ("Anchorage", "Panama City", set()),
        ("Rome", "Rome", set()),
    ],
)
def test_only_plausible_modes_are_offered(origin, destination, modes):
    assert set(ways(origin, destination)) == modes


def test_a_way_over_water_names_its_ferry():
    offers = ways("Dublin", "London")
    assert set(offers) == {Mode.FERRY, Mode.CAR}
    assert all("Dublin–Holyhead ferry" in offer.service for offer in offers.values())


@pytest.mark.parametrize(
    "town",
    ["Venice", "Hvar", "Hallstatt", "Maui", "Maldives", "San Juan, Puerto Rico", "Koh Tao", "Machu Picchu"],
)
def test_a_town_can_be_reached_from_its_airport(town):
    offers = ways(atlas.airports_for(place(town))[0].code, town)
    assert 10 <= min(offer.minutes for offer in offers.values()) <= 300


def test_a_short_transfer_by_car_is_a_taxi():
    assert ways("JFK", "New York")[Mode.CAR].service == "Taxi"


def test_seats_are_priced_by_the_person_and_cars_by_the_car():
    def ratio(mode, **party):
        return float(
            ways("Berlin", "Prague", **party)[mode].price.amount / ways("Berlin", "Prague")[mode].price.amount
        )

    assert ratio(Mode.TRAIN, adults=2, children=(2, 7, None)) == pytest.approx(3.5, rel=0.06)
    assert ratio(Mode.CAR, adults=4) == 1
    assert ratio(Mode.CAR, adults=6) == pytest.approx(2, rel=0.06)


def test_offers_are_marked_as_estimates_in_the_currency_asked_for():
    offers = ways("Tokyo", "Kyoto", currency="JPY")
    train = offers[Mode.TRAIN]
    assert (train.price.currency, train.service) == ("JPY", "Shinkansen")
    assert 11_000 <= train.price.amount <= 17_000
    assert (train.receipt.estimated, train.receipt.synthetic) == (True, False)
    assert "origin=Tokyo%2C+Japan&destination=Kyoto%2C+Japan&travelmode=transit" in train.link
    assert len({offer.id for offer in offers.values()}) == len(offers)
    assert ways("Tokyo", "Kyoto", currency="JPY") == offers


def test_a_currency_with_no_rate_leaves_the_price_in_dollars():
    assert ways("Tokyo", "Kyoto", currency="MNT")[Mode.TRAIN].price.currency == "USD"
