import pytest

from providers import atlas
from tests.trips.planning.builders import (
    BARCELONA,
    BERLIN,
    KYOTO,
    LOS_ANGELES,
    MADRID,
    OSAKA,
    PARIS,
    SAN_FRANCISCO,
    SYDNEY,
    TOKYO,
    barcelona_week,
    flight,
    near,
    stay,
    stop,
    train,
    trip,
    visit,
    with_brief,
)
from tests.trips.planning.checks.reading import faults, found, said
from trips.planning.brief import Need
from trips.planning.plan import Plan

WEEK = barcelona_week()
OUT, BACK, HOTEL = WEEK.items


def test_a_night_on_a_plane_needs_no_bed():
    assert found(WEEK) == []


@pytest.mark.parametrize(
    ("items", "expected"),
    [
        ([stay(BARCELONA, "05-10", "05-15")], ["no_bed error"]),
        ([stay(BARCELONA, "05-09", "05-17")], ["unused_night warning"]),
        ([stay(BARCELONA, "05-10", "05-18")], ["unused_night warning"]),
        ([stay(BARCELONA, "05-12", "05-13", id="other", name="Inn")], ["unused_night warning"]),
        ([stay(BARCELONA, "05-10", "05-17", id="again")], ["duplicate warning"]),
        (
            [stay(MADRID, "05-10", "05-17", id=HOTEL.id)],
            ["wrong_place error", "no_bed error", "unused_night warning"],
        ),
        ([stay(BARCELONA, "05-10", "05-17", position=near(BARCELONA, 90))], ["wrong_place warning"]),
        ([stay(BARCELONA, "05-10", "05-17", position=None)], ["travel_time unchecked"]),
        ([stay(SAN_FRANCISCO, "05-08", "05-09")], []),
        ([flight("SFO", "BCN", "05-10 05:00", "05-11 00:40")], []),
        (
            [flight("SFO", "BCN", "05-10 05:00", "05-11 00:40"), stay(BARCELONA, "05-11", "05-17")],
            ["no_bed warning"],
        ),
        ([flight("BCN", "SFO", "05-18 01:00", "05-18 04:00")], []),
        ([flight("BCN", "SFO", "05-18 17:00", "05-18 20:00")], ["no_bed error"]),
        (
            [flight("SFO", "BCN", "05-11 15:10", "05-12 11:05")],
            ["wrong_place warning", "unused_night warning"],
        ),
        ([flight("SFO", "MAD", "05-09 15:10", "05-10 11:05", id=OUT.id)], ["wrong_place error"]),
        ([flight("JFK", "BCN", "05-09 18:10", "05-10 08:05", id=OUT.id)], ["wrong_place error"]),
        ([flight("SFO", "PGF", "05-09 15:10", "05-10 11:05", id=OUT.id)], ["no_transport warning"]),
        ([flight("BCN", "CDG", "05-13 10:00", "05-13 12:00")], ["wrong_place error"]),
    ],
)
def test_changes_to_a_good_week(items, expected):
    assert found(barcelona_week(*items)) == expected


def test_an_overnight_train_is_a_bed():
    def plan(*legs):
        stops = [stop(BERLIN, "06-01", "06-03"), stop(PARIS, "06-04", "06-06")]
        beds = stay(BERLIN, "06-01", "06-03"), stay(PARIS, "06-04", "06-06")
        return trip(stops, *beds, *legs, transport=Need.NOT_NEEDED)

    assert found(plan(train(BERLIN, PARIS, "06-03 20:00", "06-04 10:00"))) == []
    assert faults(plan(train(BERLIN, PARIS, "06-03", minutes=840))) == []
    assert found(plan(train(BERLIN, PARIS, "06-03 10:00", "06-03 18:00"))) == ["no_bed error"]
    assert found(plan()) == ["no_bed warning", "no_transport warning"]


def test_the_date_line_can_lose_a_night():
    plan = trip(
        [stop(LOS_ANGELES, "04-08", "04-11"), stop(SYDNEY, "04-13", "04-16")],
        stay(LOS_ANGELES, "04-08", "04-11"),
        flight("LAX", "SYD", "04-11 22:30", "04-13 06:30"),
        stay(SYDNEY, "04-13", "04-16"),
        transport=Need.NOT_NEEDED,
    )
    assert found(plan) == []


def test_the_date_line_can_give_a_night_twice():
    plan = trip(
        [stop(TOKYO, "04-08", "04-12"), stop(LOS_ANGELES, "04-11", "04-14")],
        stay(TOKYO, "04-08", "04-12"),
        flight("HND", "LAX", "04-12 00:05", "04-11 18:10"),
        stay(LOS_ANGELES, "04-11", "04-14"),
        visit("Shrine", TOKYO, "04-11 18:00"),
        visit("Pier", LOS_ANGELES, "04-11 20:30"),
        transport=Need.NOT_NEEDED,
    )
    assert found(plan) == []
    late = plan.with_items(stay(LOS_ANGELES, "04-12", "04-14"))
    assert said(late, "no_bed") == "No stay in Los Angeles for 11 to 12 April."


def test_a_night_between_two_flights():
    plan = barcelona_week(
        flight("SFO", "LHR", "05-08 23:30", "05-09 18:00", id=OUT.id),
        flight("LHR", "BCN", "05-10 08:00", "05-10 11:00"),
    )
    assert found(plan) == ["no_bed warning"]
    assert found(plan.with_items(stay(atlas.find("London").place, "05-09", "05-10"))) == []


def test_missing_ways():
    assert said(WEEK.without([BACK]), "no_transport") == "No way home on 17 May."
    assert found(WEEK.without([OUT])) == ["no_transport warning"]
    assert found(with_brief(WEEK.without([BACK]), one_way=True)) == []
    assert found(with_brief(WEEK.without([BACK]), origin=None)) == ["no_transport warning"]
    assert found(with_brief(WEEK.without([OUT, BACK]), origin=None)) == ["no_transport unchecked"]
    assert found(with_brief(WEEK.without([OUT, BACK]), origin=BARCELONA)) == []


def test_a_taxi_to_the_airport_is_no_way_home():
    taxi = train(
        BARCELONA, BARCELONA, "05-17 13:00", "05-17 13:30", title="Taxi", origin=None, destination=None
    )
    assert found(WEEK.without([BACK]).with_items(taxi)) == ["no_transport warning"]


def test_what_is_arranged_or_not_needed_is_no_fault():
    bare = WEEK.without(WEEK.items)
    arranged = with_brief(bare, transport=Need.ARRANGED, lodging=Need.ARRANGED)
    assert found(arranged) == ["no_bed unchecked", "no_transport unchecked"]
    assert found(with_brief(bare, transport=Need.NOT_NEEDED, lodging=Need.NOT_NEEDED)) == []


def test_an_outing_to_the_next_stop_is_not_the_move_there():
    plan = trip(
        [stop(KYOTO, "06-01", "06-05"), stop(OSAKA, "06-05", "06-07")],
        stay(KYOTO, "06-01", "06-05"),
        stay(OSAKA, "06-05", "06-07"),
        train(KYOTO, OSAKA, "06-05 10:00", "06-05 10:30", id="move"),
        visit("Castle", OSAKA, "06-02 11:00"),
        transport=Need.NOT_NEEDED,
    )
    assert found(plan) == ["wrong_place error"]
    there = train(KYOTO, OSAKA, "06-02 10:00", "06-02 10:30")
    back = train(OSAKA, KYOTO, "06-02 18:00", "06-02 18:30")
    assert found(plan.with_items(there, back)) == []
    assert found(plan.with_items(there, back).without([plan.item("move")])) == ["no_transport warning"]


def test_an_empty_plan_has_no_findings():
    assert found(Plan()) == []


def test_a_day_trip_by_air():
    there = flight("BCN", "CDG", "05-13 07:00", "05-13 09:00")
    back = flight("CDG", "BCN", "05-13 20:00", "05-13 22:00")
    assert found(barcelona_week(there, visit("Louvre", PARIS, "05-13 12:00"), back)) == []


def test_a_train_far_away_needs_one_back():
    away = train(BARCELONA, MADRID, "05-13 09:00", "05-13 12:00")
    back = train(MADRID, BARCELONA, "05-13 19:00", "05-13 22:00")
    assert "nothing brings you back" in said(barcelona_week(away), "wrong_place")
    assert "wrong_place" not in str(found(barcelona_week(away, back)))


def test_a_leg_quicker_than_any_vehicle_has_a_wrong_time():
    there = flight("BCN", "CDG", "05-13 07:00", "05-13 07:20")
    back = flight("CDG", "BCN", "05-13 20:00", "05-13 22:00")
    assert "can't cover" in said(barcelona_week(there, back), "travel_time")
