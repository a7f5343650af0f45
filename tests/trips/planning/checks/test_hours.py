import json

import pytest

from tests.trips.planning.builders import (
    BANGKOK,
    BARCELONA,
    NOW,
    barcelona_week,
    stop,
    trip,
    visit,
)
from tests.trips.planning.checks.reading import found, said
from trips.planning.checks import check


def visiting(hours, start, length=60):
    return barcelona_week(visit("Museum", BARCELONA, start, length, opening_hours=hours))


@pytest.mark.parametrize(
    ("hours", "start", "expected"),
    [
        ("18:00-02:00", "05-12 01:00", []),
        ("18:00-02:00", "05-11 23:30", []),
        ("18:00-02:00", "05-12 01:30", ["closed error"]),
        ("10:00-13:00,15:00-19:00", "05-11 14:00", ["closed error"]),
        ("10:00-13:00,15:00-19:00", "05-11 12:00", []),
        ("We-Su 10:00-19:00", "05-11", ["closed error", "travel_time unchecked"]),
        ("Mo 18:00-02:00", "05-11", ["closed error", "travel_time unchecked"]),
        ("Tu-Su 10:00-19:00", "05-11", ["travel_time unchecked"]),
        ("sunrise-sunset", "05-11 19:30", []),
        ("sunrise-sunset", "05-11 20:30", ["closed error"]),
        ("ask at the door", "05-11 12:00", ["closed unchecked"]),
        ('"by appointment"', "05-11 12:00", ["closed unchecked"]),
        ("10:00-19:00 unknown", "05-11 12:00", ["closed unchecked"]),
        (None, "05-11 12:00", ["closed unchecked"]),
    ],
)
def test_opening_hours(hours, start, expected):
    assert found(visiting(hours, start)) == expected


def test_a_visit_that_runs_past_closing_says_when_it_closes():
    assert "closes at 13:00" in said(visiting("10:00-13:00,15:00-19:00", "05-11 12:30", 180), "closed")


@pytest.mark.parametrize(("place", "holiday"), [(BARCELONA, "10-12"), (BANGKOK, "10-13")])
@pytest.mark.parametrize(
    ("hours", "on_holiday"),
    [
        ("09:00-18:00; PH off", ["closed error"]),
        ("09:00-18:00; PH 09:00-14:00", []),
        ("09:00-18:00", ["closed warning"]),
        ("24/7", []),
    ],
)
def test_public_holidays_follow_the_country_of_the_stop(place, holiday, hours, on_holiday):
    def on(when):
        sight = visit("Museum", place, f"{when} 10:00", opening_hours=hours)
        return found(trip([stop(place, when, when)], sight, origin=place))

    assert on(holiday) == on_holiday
    assert on("10-07") == []


def test_hours_are_on_the_wall_clock_when_the_clocks_change():
    sight = visit("Museum", BARCELONA, "03-28 10:00", opening_hours="Su,PH 10:00-11:00")
    assert found(trip([stop(BARCELONA, "03-28", "03-28")], sight, origin=BARCELONA)) == []


def test_real_opening_hours_never_crash_and_invalid_ones_are_unchecked(shared_data):
    rows = [
        json.loads(line) for line in (shared_data / "places/opening_hours.jsonl").read_text().splitlines()
    ]
    sights = [
        visit(str(number), BARCELONA, "05-11 12:00", opening_hours=row["value"])
        for number, row in enumerate(rows)
    ]
    unchecked = set()
    for first in range(0, len(sights), 50):
        findings = check(barcelona_week(*sights[first : first + 50]), now=NOW)
        unchecked |= {
            id_ for f in findings if (f.rule, f.level) == ("closed", "unchecked") for id_ in f.item_ids
        }
    invalid = {str(number) for number, row in enumerate(rows) if not row["valid_per_opening_hours_py"]}
    assert invalid
    assert invalid <= unchecked
    assert len(unchecked) < len(rows) / 5


def test_a_spaced_list_of_days_is_one_rule():
    late_on_saturday = visit("Museum", BARCELONA, "05-15 18:00", opening_hours="Sa, Su 10:00-16:00")
    assert "closed error" in found(barcelona_week(late_on_saturday))
