from itertools import combinations

import pytest

from providers.atlas import airport, airport_size, airports_for, find, nearest_town, same_landmass, towns_in
from providers.atlas.tables import get, rows
from providers.geo import Position
from providers.places import Place


def place(text):
    return find(text).place


@pytest.mark.parametrize(
    ("name", "codes"),
    [
        ("London", ["LHR", "LGW", "STN", "LTN", "LCY"]),
        ("Paris", ["CDG", "ORY"]),
        ("Kyoto", ["KIX", "ITM"]),
        ("Positano", ["NAP"]),
        ("Banff", ["YYC"]),
        ("Hvar", ["SPU"]),
        ("Santorini", ["JTR"]),
        ("Darwin", ["DRW"]),
        ("Portugal", ["LIS"]),
    ],
)
def test_airports_that_serve_a_place(name, codes):
    assert [found.code for found in airports_for(place(name))] == codes


def test_even_the_open_ocean_has_an_airport_and_a_town():
    nemo = Place(id="nemo", name="Nemo", country="PN", position=Position(-48.9, -123.4), zone="UTC")
    assert airports_for(nemo)
    assert nearest_town(nemo.position).position.km_to(nemo.position) < 3500


def test_airports_by_code():
    assert (airport("sfo").city, airport("SFO").zone) == ("San Francisco", "America/Los_Angeles")
    assert airport("LBG").country == "FR"
    assert airport("???") is None
    assert [airport_size(code) for code in ("LHR", "FLR", "ASE", "???")] == [3, 2, 1, 1]


def test_the_best_towns_come_first():
    assert [town.name for town in towns_in(place("Japan"), 4)] == ["Tokyo", "Kyoto", "Osaka", "Hiroshima"]
    assert towns_in(place("Kyoto"), 3) == (place("Kyoto"),)


def test_a_country_with_no_list_gives_towns_that_are_far_apart():
    towns = towns_in(place("Ghana"), 5)
    assert (len(towns), towns[0].name) == (5, "Accra")
    assert all(a.position.km_to(b.position) >= 50 for a, b in combinations(towns, 2))


def test_every_american_state_has_three_places_of_its_own():
    states = [get(fields[0]) for fields in rows("places") if fields[0].startswith("division-US-")]
    states = [state for state in states if state.name != "District of Columbia"]
    assert len(states) == 50
    for state in states:
        assert [town.region for town in towns_in(state, 3)] == [state.name] * 3


def test_a_point_belongs_to_its_city_and_not_to_a_district():
    assert nearest_town(Position(41.4036, 2.1744)).name == "Barcelona"
    assert nearest_town(Position(40.628, 14.485)).name == "Positano"


@pytest.mark.parametrize(
    ("one", "other", "joined"),
    [
        ("Paris", "London", True),
        ("Copenhagen", "Berlin", True),
        ("Venice", "Rome", True),
        ("Key West", "Montreal", True),
        ("Singapore", "Phuket", True),
        ("Ubud", "Bali", True),
        ("Barcelona", "Palma", False),
        ("Dublin", "London", False),
        ("Palermo", "Rome", False),
        ("Madrid", "Tangier", False),
        ("Seoul", "Beijing", False),
        ("Panama City", "Bogotá", False),
        ("Juneau", "Seattle", False),
    ],
)
def test_same_landmass(one, other, joined):
    assert same_landmass(place(one), place(other)) is joined
