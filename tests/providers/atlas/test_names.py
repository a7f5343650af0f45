from zoneinfo import available_timezones

import pytest

from providers.atlas import find, get, suggest
from providers.atlas.tables import EXTRACT, rows
from providers.places import PlaceKind


def place(text, **context):
    return find(text, **context).place


@pytest.mark.parametrize(
    ("text", "name", "country"),
    [
        ("Bali", "Bali", "ID"),
        ("Santorini", "Santorini", "GR"),
        ("München", "Munich", "DE"),
        ("NYC", "New York", "US"),
        ("barcelona", "Barcelona", "ES"),
        ("東京", "Tokyo", "JP"),
        ("LA", "Los Angeles", "US"),
        ("Vegas", "Las Vegas", "US"),
        ("Washington D.C.", "Washington", "US"),
        ("the Netherlands", "Netherlands", "NL"),
        ("U.K.", "United Kingdom", "GB"),
        ("Sevilla", "Seville", "ES"),
        ("Roma", "Rome", "IT"),
        ("Saint Louis", "St. Louis", "US"),
        ("swinoujscie", "Świnoujście", "PL"),
        ("Hallstatt", "Hallstatt", "AT"),
        ("Majorca", "Mallorca", "ES"),
        ("Sydney, NSW", "Sydney", "AU"),
        ("Sydney, Nova Scotia", "Sydney", "CA"),
        ("London, England", "London", "GB"),
        ("London ON", "London", "CA"),
        ("paris france", "Paris", "FR"),
        ("Paris, TX, USA", "Paris", "US"),
        ("Palma, Mallorca", "Palma", "ES"),
        ("Positano (Amalfi Coast)", "Positano", "IT"),
        ("SFO", "San Francisco", "US"),
        ("LON", "London", "GB"),
        ("SJU", "San Juan", "PR"),
        ("GOA", "Goa", "IN"),
    ],
)
def test_names_that_travellers_type(text, name, country):
    match = find(text)
    assert (match.place.name, match.place.country, match.corrected) == (name, country, False)


@pytest.mark.parametrize(
    "text",
    [
        "",
        " , ",
        "Narnia",
        "Asia",
        "Paris, Germany",
        "Rome, Narnia",
        "London on",
        "sfo",
        "x" * 5000,
        "Rome\t\0x",
        "a," * 99,
    ],
)
def test_what_is_not_a_place_is_none(text):
    assert find(text) is None


@pytest.mark.parametrize(
    ("typo", "name"), [("Barcelna", "Barcelona"), ("Lodnon", "London"), ("Amsterdm, Holland", "Amsterdam")]
)
def test_a_close_typo_is_mended_and_says_so(typo, name):
    match = find(typo)
    assert (match.place.name, match.corrected) == (name, True)
    assert find(typo, typos=False) is None


def test_a_far_typo_is_only_suggested():
    assert find("Barsalona") is None
    assert suggest("Barsalona")[0].name == "Barcelona"
    assert suggest("") == suggest("Qqqqqqq") == ()


def test_only_plausible_readings_are_rivals():
    portland = find("Portland")
    assert (portland.place.region, [rival.region for rival in portland.rivals]) == ("Oregon", ["Maine"])
    assert find("Portland ME").place == portland.rivals[0]
    assert find("Portland, Maine").rivals == find("Paris").rivals == find("Cancun").rivals == ()
    san_jose = find("San José")
    assert (san_jose.place.country, san_jose.rivals[0].region) == ("CR", "California")


def test_the_rest_of_the_request_tips_a_real_ambiguity():
    assert place("Manchester", currency="GBP").country == "GB"
    assert place("Birmingham", currency="GBP").country == "GB"
    assert place("Birmingham", near=[place("Denver")]).region == "Alabama"
    assert place("St. Petersburg").country == "RU"
    assert place("St. Petersburg", near=[place("Rockford")]).region == "Florida"
    assert place("Naples", near=[place("Miami"), place("Key West")]).region == "Florida"


@pytest.mark.parametrize("origin", ["Atlanta", "Miami", "New York", "Columbus"])
@pytest.mark.parametrize(
    "name", ["Paris", "Rome", "Athens", "Naples", "Venice", "Dublin", "Melbourne", "Jamaica"]
)
def test_famous_places_stay_themselves_from_an_american_origin(name, origin):
    assert place(name, near=[place(origin)], currency="USD") == place(name)


@pytest.mark.parametrize(
    ("name", "meant", "rival"),
    [
        ("New York", PlaceKind.TOWN, PlaceKind.REGION),
        ("Washington", PlaceKind.TOWN, PlaceKind.REGION),
        ("Georgia", PlaceKind.COUNTRY, PlaceKind.REGION),
        ("Luxembourg", PlaceKind.COUNTRY, PlaceKind.TOWN),
    ],
)
def test_a_name_shared_by_two_kinds_of_place(name, meant, rival):
    match = find(name)
    assert (match.place.kind, match.rivals[0].kind) == (meant, rival)
    assert place(name, kinds=[rival]) == match.rivals[0]


@pytest.mark.parametrize(
    "name", ["Singapore", "Monaco", "Hong Kong", "Malta", "the Maldives", "St Lucia", "Fiji"]
)
def test_very_small_countries_can_be_stayed_in(name):
    assert place(name).is_base


def test_full_names_and_ids_lead_back_to_their_places():
    places = [get(fields[0]) for fields in list(rows("places"))[::20]]
    for wanted in filter(lambda place: place.is_base, places):
        assert place(wanted.full_name).full_name == wanted.full_name
    assert {place.zone for place in places} <= available_timezones()
    assert get("3128760") == place("Barcelona")
    assert get("31287") is None


def test_the_extract_stays_within_five_megabytes():
    assert sum(file.stat().st_size for file in EXTRACT.iterdir()) <= 5_000_000


@pytest.mark.parametrize("name", ["Allentown", "Harrisburg", "Waterloo"])
def test_a_towns_own_name_beats_another_towns_former_one(name):
    assert find(name, near=[find("Boston").place]).place.name == name


@pytest.mark.parametrize(("name", "town"), [("Heathrow", "London"), ("O'Hare airport", "Chicago")])
def test_a_large_airports_name_means_its_city(name, town):
    assert find(name).place.name == town
