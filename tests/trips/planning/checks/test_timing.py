import pytest

from tests.trips.planning.builders import (
    BARCELONA,
    BERLIN,
    MADRID,
    NOW,
    PARIS,
    PRAGUE,
    SAN_FRANCISCO,
    barcelona_week,
    flight,
    meal,
    stay,
    stop,
    train,
    trip,
    visit,
)
from tests.trips.planning.checks.reading import faults, found, said
from trips.planning.brief import Need
from trips.planning.checks import check
from trips.planning.findings import Remedy

A = visit("A", BARCELONA, "05-11 10:00")


@pytest.mark.parametrize(
    ("items", "expected"),
    [
        ([A, visit("B", BARCELONA, "05-11 10:30")], ["overlap error"]),
        ([A, visit("B", BARCELONA, "05-11 11:00", km=0.3)], []),
        ([A, visit("B", BARCELONA, "05-11 11:05", km=6)], ["travel_time error"]),
        ([A, visit("B", BARCELONA, "05-11 11:25", km=6)], []),
        (
            [A, meal("Lunch", BARCELONA, "05-11 11:00"), visit("B", BARCELONA, "05-11 12:05", km=6)],
            ["travel_time error"],
        ),
        ([A, meal("Lunch", BARCELONA, "05-11 11:15"), visit("B", BARCELONA, "05-11 12:30", km=6)], []),
        ([A, visit("Day trip", BARCELONA, "05-11 13:30", km=140)], []),
        ([A, visit("Day trip", BARCELONA, "05-11 11:30", km=140)], ["travel_time error"]),
        ([visit("Far", BARCELONA, "05-11 13:30", km=200)], ["wrong_place warning"]),
        ([visit("Louvre", PARIS, "05-11 13:30")], ["wrong_place error"]),
        ([visit("Early", BARCELONA, "05-10 09:00")], ["overlap error", "wrong_place error"]),
        ([visit("Early", BARCELONA, "05-08 09:00")], ["wrong_place error"]),
        ([visit("Late", BARCELONA, "05-18 12:00")], ["wrong_place error"]),
        ([visit("At home", SAN_FRANCISCO, "05-09 09:00")], []),
        ([visit("B", BARCELONA, "05-10 11:45")], ["airport_margin error"]),
        ([visit("B", BARCELONA, "05-10 12:30")], []),
        ([visit("B", BARCELONA, "05-17 15:00")], ["airport_margin error"]),
        ([visit("B", BARCELONA, "05-17 14:00")], ["airport_margin warning"]),
        ([visit("B", BARCELONA, "05-17 13:00")], []),
        ([visit("B", BARCELONA, "05-17 16:30")], ["overlap error"]),
        ([meal("Lunch", BARCELONA, "05-17 15:30")], ["airport_margin error"]),
    ],
)
def test_one_thing_after_another(items, expected):
    assert faults(barcelona_week(*items)) == expected


def two_cities(leg, *items):
    return trip(
        [stop(BERLIN, "06-01", "06-03"), stop(PRAGUE, "06-03", "06-05")],
        stay(BERLIN, "06-01", "06-03"),
        stay(PRAGUE, "06-03", "06-05"),
        leg,
        *items,
        transport=Need.NOT_NEEDED,
    )


@pytest.mark.parametrize(
    ("berlin", "prague", "expected"),
    [
        ("06-03 09:00", "06-03 15:00", []),
        ("06-03 09:00", "06-03 13:30", ["travel_time warning"]),
        ("06-03 09:00", "06-03 12:00", ["travel_time error"]),
        ("06-02 09:00", "06-03 14:00", []),
        ("06-02 09:00", "06-03 10:00", ["travel_time warning"]),
        ("06-02 09:00", "06-03 08:00", ["travel_time error"]),
        ("06-03 20:00", "06-04 10:00", ["travel_time warning"]),
        ("06-03 18:00", "06-03 12:00", ["wrong_place error"]),
        ("06-02 09:00", "06-02 18:00", ["wrong_place error"]),
    ],
)
def test_an_untimed_leg_needs_room_in_its_day(berlin, prague, expected):
    leg = train(BERLIN, PRAGUE, "06-03", minutes=240)
    assert faults(two_cities(leg, visit("A", BERLIN, berlin), visit("B", PRAGUE, prague))) == expected


def test_a_day_with_a_flight_has_no_road_route_between_its_towns():
    leg = flight("BER", "PRG", "06-03 15:15", "06-03 16:15")
    assert found(two_cities(leg, visit("A", BERLIN, "06-03 11:00"), visit("B", PRAGUE, "06-03 17:30"))) == []


def test_a_visit_in_the_town_that_a_train_has_left():
    leg = train(BERLIN, PRAGUE, "06-03 09:00", "06-03 13:00")
    plan = two_cities(leg, visit("A", BERLIN, "06-03 18:00"))
    assert "after you leave Berlin on Thursday 3 June at 09:00" in said(plan, "wrong_place")


@pytest.mark.parametrize(
    ("airport", "leaves", "expected"),
    [
        ("LHR", "10:30", ["airport_margin error"]),
        ("LHR", "11:15", ["airport_margin warning"]),
        ("LHR", "12:00", []),
        ("LGW", "12:00", ["airport_margin error"]),
        ("LHR", "09:30", ["overlap error"]),
        ("FRA", "16:00", ["wrong_place error"]),
    ],
)
def test_connections_between_separate_flights(airport, leaves, expected):
    plan = barcelona_week(
        flight("SFO", "LHR", "05-09 15:30", "05-10 10:00", id="SFO-BCN"),
        flight(airport, "BCN", f"05-10 {leaves}", "05-10 18:00"),
    )
    assert faults(plan) == expected


def test_a_domestic_flight_needs_less_time_at_the_airport():
    plan = trip(
        [stop(BARCELONA, "05-11", "05-11")],
        flight("MAD", "BCN", "05-11 07:00", "05-11 08:15"),
        flight("BCN", "MAD", "05-11 17:00", "05-11 18:15"),
        visit("B", BARCELONA, "05-11 14:00"),
        origin=MADRID,
    )
    assert found(plan) == []


def test_an_untimed_transfer_counts_on_the_way_from_the_airport():
    landing = flight("SFO", "MAD", "05-09 15:10", "05-10 11:05", id="SFO-BCN")
    transfer = train(MADRID, BARCELONA, "05-10", minutes=180, transfer=True, origin=landing.destination)
    assert found(barcelona_week(landing, transfer, visit("B", BARCELONA, "05-10 15:30"))) == []
    assert found(barcelona_week(landing, transfer, visit("B", BARCELONA, "05-10 13:30"))) == [
        "airport_margin error"
    ]


def test_a_flight_with_no_times_is_unchecked():
    assert found(barcelona_week(flight("SFO", "BCN", "05-09", "05-10"))) == ["airport_margin unchecked"]


def test_a_fixed_item_is_never_the_one_to_move():
    (finding,) = check(barcelona_week(A, visit("B", BARCELONA, "05-11 10:30", booked=True)), now=NOW)
    assert (finding.repair.remedy, finding.repair.item_id) == (Remedy.MOVE, "A")
