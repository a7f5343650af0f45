from dataclasses import replace
from datetime import time

import pytest

from providers.money import Money
from providers.offers import Diet, Receipt, RoomType
from providers.queries import Amenity, Cabin, Mode, Party
from tests.trips.planning.builders import (
    BARCELONA,
    BERLIN,
    COUPLE,
    MADRID,
    NOW,
    PRAGUE,
    barcelona_week,
    day,
    flight,
    meal,
    requiring,
    segment,
    sight,
    stay,
    ticket,
    train,
    trip,
    usd,
    visit,
    with_brief,
)
from tests.trips.planning.checks.reading import found
from trips.planning.brief import Destination
from trips.planning.checks import check, to_confirm
from trips.planning.items import activity
from trips.planning.matching import is_avoided, is_named
from trips.planning.requirements import assess, describe

ONE_STOP = ticket(
    [segment("SFO", "LHR", "05-09 15:30", "05-10 10:00"), segment("LHR", "BCN", "05-10 12:00", "05-10 15:00")]
)[0]
OWN_FLIGHT = flight("SFO", "BCN", "05-09 15:10", "05-10 11:05")
DRIVE = train(MADRID, BARCELONA, "05-10", mode=Mode.CAR)


def hotel(**fields):
    return stay(BARCELONA, "05-10", "05-17", **fields)


def planned(**fields):
    return activity(sight("Museu Picasso", **fields), COUPLE)


@pytest.mark.parametrize(
    ("name", "value", "item", "broken"),
    [
        ("nonstop", True, ONE_STOP, True),
        ("nonstop", True, OWN_FLIGHT, False),
        ("cabin", Cabin.BUSINESS, ONE_STOP, True),
        ("cabin", Cabin.ECONOMY, ONE_STOP, None),
        ("no_overnight_flights", True, OWN_FLIGHT, True),
        ("no_overnight_flights", True, flight("LAX", "JFK", "05-09 22:00", "05-10 06:20"), True),
        ("no_overnight_flights", True, flight("HND", "LAX", "04-12 00:05", "04-11 18:10"), True),
        ("no_overnight_flights", True, flight("BCN", "SFO", "05-17 17:00", "05-17 20:30"), None),
        ("no_overnight_flights", True, flight("BCN", "MAD", "05-17 23:00", "05-18 00:15"), None),
        ("earliest_departure", time(16), OWN_FLIGHT, True),
        ("earliest_departure", time(9), DRIVE, False),
        ("latest_departure", time(15), OWN_FLIGHT, True),
        ("latest_arrival", time(22), flight("BCN", "MAD", "05-17 23:00", "05-18 00:15"), True),
        ("latest_arrival", time(22), OWN_FLIGHT, None),
        ("no_flying", True, OWN_FLIGHT, True),
        ("no_driving", True, replace(DRIVE, transfer=True), True),
        ("mode", Mode.TRAIN, DRIVE, True),
        ("mode", Mode.TRAIN, replace(DRIVE, transfer=True), None),
        ("nightly_ceiling", usd(100), hotel(), None),
        ("nightly_ceiling", Money.of(90, "EUR"), hotel(), True),
        ("nightly_ceiling", usd(100), hotel(price=None), False),
        ("min_stars", 4, hotel(stars=3), True),
        ("min_stars", 4, hotel(), False),
        ("room_types", (RoomType.ENTIRE_PLACE,), hotel(room_type=RoomType.SHARED_ROOM), True),
        ("amenities", (Amenity.POOL,), hotel(amenities=(Amenity.WIFI,)), True),
        ("amenities", (Amenity.POOL,), hotel(), False),
        ("pets", True, hotel(allows_pets=False), True),
        ("pets", True, hotel(allows_pets=True), None),
        ("children", True, hotel(), False),
        ("step_free", True, hotel(step_free=False), True),
        ("step_free", True, planned(), False),
        ("diets", (Diet.VEGETARIAN,), planned(category="restaurant"), False),
        ("diets", (Diet.VEGETARIAN,), planned(category="restaurant", diets=(Diet.VEGAN,)), None),
        ("cuisines", ("Thai",), planned(category="restaurant", cuisines=("catalan",)), True),
        ("avoid", ("museums",), planned(), True),
        ("day_start", time(10), visit("A", BARCELONA, "05-11 09:00"), True),
        ("day_end", time(22), visit("A", BARCELONA, "05-11 23:30"), True),
    ],
)
def test_each_requirement_is_met_broken_or_unconfirmed(name, value, item, broken):
    plan = requiring(barcelona_week(), **{name: value})
    doubts = [(doubt.requirement, doubt.broken) for doubt in assess(item, plan)]
    assert doubts == ([] if broken is None else [(name, broken)])
    assert list(describe(plan.brief.requirements)) == [name]


def test_the_party_binds():
    family = with_brief(barcelona_week(), party=Party(2, (7,)))
    assert {doubt.requirement for doubt in assess(hotel(allows_children=False), family)} == {
        "children",
        "party",
    }
    assert "1 room" in assess(hotel(), with_brief(barcelona_week(), rooms=2))[0].message


def test_a_mode_stated_for_one_place_binds_only_the_leg_into_it():
    destinations = Destination(place=BERLIN), Destination(place=PRAGUE, arrive_by=Mode.TRAIN)
    plan = trip([], destinations=destinations)
    assert assess(flight("BER", "PRG", "06-03", "06-03"), plan)[0].requirement == "mode"
    assert assess(flight("SFO", "BER", "06-01", "06-02"), plan) == ()


def test_a_flight_that_the_traveller_entered_is_only_a_warning():
    assert set(found(requiring(barcelona_week(), no_flying=True))) == {"requirement warning"}
    searched = replace(OWN_FLIGHT, receipt=Receipt(source="sample"))
    assert "requirement error" in found(requiring(barcelona_week(searched), no_flying=True))


def test_must_see_and_present_on():
    plan = requiring(barcelona_week(), must_see=("the Picasso museum",), avoid=("museums",))
    assert found(plan) == ["requirement warning"]
    assert found(plan.with_items(visit("Museu Picasso", BARCELONA, "05-11 10:00"))) == []
    for when, expected in (("05-14", []), ("05-09", ["requirement error"])):
        destination = Destination(place=BARCELONA, present_on=(day(when),))
        assert found(with_brief(barcelona_week(), destinations=(destination,))) == expected


def test_unknowns_are_gathered():
    meals = [meal("Lunch", BARCELONA, f"05-{n} 13:00", price=None) for n in range(11, 17)]
    sights = [visit(f"Sight {n}", BARCELONA, f"05-{n} 10:00") for n in range(11, 17)]
    plan = requiring(barcelona_week(*meals, *sights), diets=(Diet.VEGETARIAN,), step_free=True)
    step_free, eating = check(plan, now=NOW)
    assert len(step_free.item_ids) == 7
    assert len(eating.item_ids) == 6
    assert "vegetarian" in eating.message


def test_the_list_to_confirm():
    starter = sight("Sagrada Família", book_ahead=True, receipt=Receipt(source="starter"))
    plan = barcelona_week(
        visit(starter.name, BARCELONA, "05-11 10:00", offer=starter, receipt=starter.receipt),
        visit("A", BARCELONA, "05-12 10:00", opening_hours=None),
        visit("B", BARCELONA, "05-13 10:00", opening_hours="ask"),
    )
    ahead, hours, unverified = to_confirm(plan, check(plan, now=NOW))
    assert ahead.message == "Book ahead: Sagrada Família."
    assert set(hours.item_ids) == {"A", "B"}
    assert "model-written and unverified" in unverified.message


@pytest.mark.parametrize(
    ("name", "text", "expected"),
    [
        ("Museu Picasso", "the Picasso Museum", True),
        ("Musée du Louvre", "louvre", True),
        ("Basílica de la Sagrada Família", "La Sagrada Familia", True),
        ("Tour Eiffel", "Eiffel Tower", True),
        ("St. Peter's Basilica", "Saint Peters Basilica", True),
        ("東京タワー", "東京タワー", True),
        ("Palau Güell", "Park Güell", False),
        ("Central Park Zoo", "Central Park", False),
        ("Tower of London", "Tower Bridge", False),
        ("Museu Picasso", "museum", False),
        ("Museu Picasso", "", False),
    ],
)
def test_names(name, text, expected):
    assert is_named(sight(name), text) is expected


@pytest.mark.parametrize(
    ("name", "category", "text", "expected"),
    [
        ("Notre-Dame", "cathedral", "churches", True),
        ("Prado", "museum", "Museums", True),
        ("Razzmatazz", "club", "nightlife", True),
        ("Museum Tavern", "restaurant", "museums", False),
        ("British Museum", "museum", "Science Museum", False),
        ("Park Güell", "park", "museums", False),
    ],
)
def test_kinds_to_avoid(name, category, text, expected):
    assert is_avoided(sight(name, category=category), [text]) is expected
