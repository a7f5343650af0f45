from tests.trips.planning.builders import BARCELONA, near
from trips.planning.travel import hop


def across(km, **needs):
    return hop(BARCELONA.position, near(BARCELONA, km), **needs)


def test_the_mode_suits_the_distance():
    assert [across(km).mode for km in (0.5, 4, 40)] == ["walk", "transit", "train"]


def test_further_never_takes_less_time():
    minutes = [across(tenths / 10).minutes for tenths in range(600)]
    assert minutes[0] == 0
    assert minutes == sorted(minutes)


def test_step_free_travellers_walk_less_and_take_no_taxi_if_they_want_no_cars():
    assert across(1).mode == "walk"
    assert across(1, step_free=True).mode == "taxi"
    assert across(1, step_free=True, no_driving=True).mode == "transit"
