from datetime import datetime, timedelta

import pytest
from opening_hours import OpeningHours, State

from providers import atlas
from providers.atlas import sights as loader
from providers.atlas.sights import starter_activities, starter_cities, starter_sights
from providers.queries import ExperienceQuery, Interest
from providers.rates import Rates
from providers.sources.starter import StarterSights


def search(town, text=""):
    return StarterSights().search(ExperienceQuery(place=atlas.find(town).place, text=text))


def names(town, text):
    return [sight.name for sight in search(town, text)]


def openings(hours, start, end):
    return [(a, b) for a, b, state, _ in OpeningHours(hours).intervals(start, end) if state == State.OPEN]


@pytest.fixture(params=starter_cities(), ids=lambda city: city.name)
def city(request):
    return request.param


def test_every_file_is_a_city_of_its_own():
    assert len(starter_cities()) == len(list(loader._FOLDER.glob("[!_]*.psv"))) >= 40


def test_a_city_has_a_mix_of_sights(city):
    sights = starter_sights(city)
    assert city.is_base
    assert len(sights) >= 18
    assert 3 <= sum(sight.prominence == 5 for sight in sights) <= 5
    assert 1 <= sum(sight.day_trip for sight in sights) <= 3
    assert {Interest.FOOD, Interest.FAMILY, Interest.VIEWS} <= {i for s in sights for i in s.interests}
    assert len({sight.id for sight in sights}) == len({sight.position for sight in sights}) == len(sights)


def test_rows_are_plausible(city):
    for sight in starter_sights(city):
        assert city.position.km_to(sight.position) < (160 if sight.day_trip else 30), sight.name
        assert 1 <= sight.prominence <= 5, sight.name
        assert 15 <= sight.minutes <= 480, sight.name
        assert sight.rating is None
        if sight.price:
            assert 0 <= Rates().convert(sight.price, "USD").amount <= 200, sight.name


def test_hours_parse_and_leave_room_for_a_visit(city):
    for sight in starter_sights(city):
        if sight.opening_hours:
            spans = openings(sight.opening_hours, datetime(2027, 4, 20), datetime(2027, 5, 4))
            assert any(end - start >= timedelta(minutes=sight.minutes) for start, end in spans), sight.name


def test_each_name_and_alias_finds_its_sight_alone(city):
    for sight in starter_sights(city):
        for name in (sight.name, *sight.aliases):
            assert StarterSights().search(ExperienceQuery(place=city, text=name)) == [sight], name


@pytest.mark.parametrize(
    ("town", "name", "shut", "open_"),
    [
        ("Paris, France", "Louvre", "2027-05-11", "2027-05-12"),
        ("Barcelona, Spain", "Museu Picasso", "2027-05-10", "2027-05-11"),
        ("Rome, Italy", "Vatican Museums", "2027-03-29", "2027-03-30"),
        ("New York", "MoMA", "2027-11-25", "2027-11-18"),
        ("Tokyo", "Shinjuku Gyoen", "2027-05-10", "2027-05-11"),
        ("Amsterdam", "Keukenhof", "2027-07-01", "2027-04-15"),
    ],
)
def test_closing_days_holidays_and_seasons(town, name, shut, open_):
    hours = OpeningHours(search(town, name)[0].opening_hours)
    assert hours.is_closed(datetime.fromisoformat(f"{shut}T12:00"))
    assert hours.is_open(datetime.fromisoformat(f"{open_}T12:00"))


def test_no_text_lists_the_sights_by_prominence():
    sights = search("Barcelona, Spain", " ")
    assert len(sights) >= 24
    assert [s.prominence for s in sights] == sorted((s.prominence for s in sights), reverse=True)
    assert {(s.receipt.source, s.receipt.estimated, s.generic) for s in sights} == {("starter", True, False)}


@pytest.mark.parametrize("town", ["Leeds, United Kingdom", "Paris, Texas"])
@pytest.mark.parametrize("text", ["", "museum", "Eiffel Tower"])
def test_nothing_is_invented_elsewhere(town, text):
    assert not search(town, text)


@pytest.mark.parametrize(
    ("town", "text", "name"),
    [
        ("Barcelona, Spain", "Picasso museum", "Museu Picasso"),
        ("Barcelona, Spain", "SAGRADA FAMILA", "Sagrada Família"),
        ("Barcelona, Spain", "parc guell", "Park Güell"),
        ("Paris, France", "the Louvre in Paris", "Louvre Museum"),
        ("Paris, France", "eifel tower", "Eiffel Tower"),
        ("Rome, Italy", "colloseum", "Colosseum"),
        ("Rome, Italy", "Saint Peters", "St Peter's Basilica"),
        ("Barcelona, Spain", "the cathedral", "Barcelona Cathedral"),
        ("Tokyo", "sensoji", "Sensō-ji"),
        ("Tokyo", "Sensoji temple", "Sensō-ji"),
        ("Istanbul", "topkapi", "Topkapı Palace"),
    ],
)
def test_a_name_as_people_type_it(town, text, name):
    assert names(town, text) == [name]


@pytest.mark.parametrize(
    ("town", "text"),
    [
        ("Barcelona, Spain", "Museum of Ice Cream"),
        ("Paris, France", "Picasso museum"),
        ("Paris, France", "Musée du Luxembourg"),
        ("London", "London Bridge"),
        ("London", "Museum of London"),
        ("London", "Tate Britain"),
        ("London", "National Museum"),
        ("London", "Apollo Theatre"),
        ("New York", "Central Park Zoo"),
        ("London", "the"),
        ("London", "?!"),
        pytest.param("London", "x" * 10_000, id="long"),
    ],
)
def test_never_a_different_place(town, text):
    assert names(town, text) == []


@pytest.mark.parametrize(
    ("text", "category"),
    [
        ("museum", "museum"),
        ("art galleries", "museum"),
        ("a market", "market"),
        ("parks", "park"),
        ("churches in Barcelona", "church"),
        ("viewpoint", "viewpoint"),
        ("beach", "beach"),
    ],
)
def test_a_kind_puts_its_own_category_first(text, category):
    assert search("Barcelona, Spain", text)[0].category == category


def test_an_interest():
    found = search("Barcelona, Spain", "something for kids")
    assert found
    assert all(Interest.FAMILY in sight.interests for sight in found)


@pytest.mark.parametrize(
    ("text", "name", "category"),
    [
        ("a Thai cooking class", "Cooking class", "class"),
        ("cookery lessons", "Cooking class", "class"),
        ("tapas tour", "Food tour", "tour"),
        ("cycling tour", "Bike tour", "tour"),
        ("flamenco show", "Flamenco show", "evening"),
        ("a show", "Theatre or show", "evening"),
        ("soccer game", "Football match", "sport"),
        ("a nice dinner", "Nice dinner", "restaurant"),
    ],
)
def test_a_generic_activity_in_any_town(text, name, category):
    (found,) = search("Leeds, United Kingdom", text)
    assert (found.name, found.category, found.generic) == (name, category, True)
    assert found.position is found.opening_hours is None
    assert found.receipt.estimated
    assert "Leeds" in found.link


def test_each_synonym_finds_its_activity_alone():
    for activity in starter_activities():
        for text in (activity.name, *activity.synonyms):
            assert names("Leeds, United Kingdom", text) == [activity.name], text


def test_an_activity_costs_less_in_a_cheaper_town():
    assert search("Hanoi", "cooking class")[0].price < search("Zurich", "cooking class")[0].price


def test_real_baths_come_before_a_generic_spa():
    assert names("Budapest", "spa") == ["Széchenyi Baths", "Spa visit"]
