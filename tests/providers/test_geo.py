from datetime import UTC, date, datetime, time, timedelta

import pytest

from providers.geo import Position, in_zone, local_time

LOS_ANGELES = "America/Los_Angeles"


def test_distance_is_along_the_great_circle():
    assert Position(51.47, -0.46).km_to(Position(40.64, -73.78)) == pytest.approx(5540, abs=15)


def test_distance_takes_the_short_way_across_the_date_line():
    assert Position(0, 179.5).km_to(Position(0, -179.5)) == pytest.approx(111, abs=1)


def test_a_flight_can_land_the_day_before_it_leaves():
    leaves = local_time(date(2027, 4, 12), time(0, 5), "Asia/Tokyo")
    lands = local_time(date(2027, 4, 11), time(18, 10), LOS_ANGELES)
    assert lands - leaves == timedelta(hours=10, minutes=5)


def test_a_westbound_flight_is_longer_than_its_clocks_say():
    leaves = local_time(date(2027, 4, 16), time(10, 40), "Europe/Berlin")
    lands = local_time(date(2027, 4, 16), time(13, 10), LOS_ANGELES)
    assert lands - leaves == timedelta(hours=11, minutes=30)


def test_times_in_one_zone_subtract_truly_across_a_clock_change():
    before, after = (local_time(date(2027, 3, day), time(12), "Europe/Madrid") for day in (27, 28))
    assert after - before == timedelta(hours=23)


def test_a_skipped_time_moves_forward():
    assert (
        local_time(date(2027, 3, 28), time(2, 30), "Europe/Madrid").isoformat() == "2027-03-28T03:30:00+02:00"
    )


def test_both_passes_through_a_repeated_hour_are_kept_apart():
    first, second = (
        in_zone(datetime(2027, 10, 31, hour, 30, tzinfo=UTC), "Europe/Madrid") for hour in (0, 1)
    )
    assert first.time() == second.time() == time(2, 30)
    assert second - first == timedelta(hours=1)


def test_a_late_flight_keeps_its_date_however_often_it_is_saved():
    leaves = local_time(date(2027, 5, 9), time(23, 30), LOS_ANGELES)
    for _ in range(3):
        leaves = in_zone(datetime.fromisoformat(leaves.isoformat()), LOS_ANGELES)
    assert leaves.isoformat() == "2027-05-09T23:30:00-07:00"
