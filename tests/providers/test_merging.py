from dataclasses import replace

import pytest

from providers.atlas.sights import starter_cities, starter_sights
from providers.geo import Position
from providers.money import Money
from providers.offers import Experience, Photo, Receipt
from providers.sources.merging import merge


def place(source, name="Picasso Museum", *, metres=0, **fields):
    position = None if metres is None else Position(41.385 + metres / 111_000, 2.181)
    usual = {"category": "museum", "minutes": 90, "price": None, "position": position}
    receipt = Receipt(source=source, estimated=True)
    return Experience(id=f"{source}-{name}", receipt=receipt, name=name, place_id="1", **usual | fields)


def test_the_first_keeps_its_identity_and_takes_the_best_hours_and_what_it_lacks():
    photo = Photo("https://example.org/a.jpg", "Example, CC0", "https://example.org")
    starter = place("starter", prominence=5, minutes=120, opening_hours="09:00-17:00", step_free=False)
    guide = place("wikivoyage", "Museu Picasso", opening_hours="10:00-18:00", photo=photo, credits=("Guide",))
    osm = place("overpass", metres=80, opening_hours="10:00-19:00", step_free=True, credits=("Map",))
    (one,) = merge([[starter], [guide], [osm]])
    assert (one.id, one.name, one.prominence, one.minutes) == (starter.id, starter.name, 5, 120)
    assert (one.opening_hours, one.photo, one.step_free) == ("10:00-19:00", photo, False)
    assert one.aliases == ("Museu Picasso",)
    assert one.credits == ("Voyager's starter list", "Guide", "Map")
    assert merge([[starter], [guide]])[0].opening_hours == "10:00-18:00"


def test_the_receipt_is_that_of_the_price():
    guide = place("wikivoyage", price=Money.of(12, "EUR"))
    (filled,) = merge([[place("starter")], [guide]])
    (free,) = merge([[place("starter", price=Money.of(0, "EUR"))], [guide]])
    assert (filled.price, filled.receipt.source) == (guide.price, "wikivoyage")
    assert (free.price.amount, free.receipt.source) == (0, "starter")


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ({"name": "Sensō-ji"}, {"name": "Sensoji"}),
        ({"name": "Louvre"}, {"name": "Musée du Louvre"}),
        ({"name": "Mori Art Museum", "aliases": ("森美術館",)}, {"name": "森美術館"}),
        ({"name": "Round Tower", "reference": "Q1"}, {"name": "Rundetårn", "reference": "Q1"}),
        ({}, {"metres": None}),
        ({"category": "park"}, {"category": "park", "metres": 1200}),
    ],
)
def test_one_place(one, other):
    assert len(merge([[place("wikivoyage", **one)], [place("overpass", **other)]])) == 1


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ({}, {"metres": 900}),
        ({"reference": "Q1"}, {"reference": "Q2"}),
        ({}, {"category": "restaurant"}),
        ({}, {"name": "Picasso Garden", "category": "garden"}),
        ({"name": "Central Park", "category": "park"}, {"name": "Central Park Zoo", "category": "zoo"}),
        (
            {"name": "Tiergarten", "category": "park", "aliases": ("Column",)},
            {"name": "Column", "category": "landmark"},
        ),
        ({"category": "restaurant"}, {"category": "restaurant", "metres": 300}),
        ({"category": "restaurant"}, {"category": "restaurant", "metres": None}),
        ({"generic": True}, {}),
    ],
)
def test_two_places(one, other):
    assert len(merge([[place("wikivoyage", **one)], [place("overpass", **other)]])) == 2


def test_no_starter_sight_is_taken_for_another():
    for city in starter_cities():
        sights = starter_sights(city)
        assert len(merge([[sight] for sight in sights])) == len(sights), city.name


def test_a_guides_favourite_does_not_outrank_the_starter_landmarks():
    mall = place("wikivoyage", "Mall", prominence=5)
    assert merge([[place("starter", prominence=4)], [mall]])[1] == replace(mall, prominence=3)
    assert merge([[], [mall]]) == [mall]


def test_google_places_is_refused():
    with pytest.raises(ValueError, match="Google"):
        merge([[place("starter")], [place("google_places")]])
