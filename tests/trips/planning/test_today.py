from datetime import datetime
from itertools import pairwise

import pytest

from tests.trips.exports.files import bare, encoded
from trips.exports.tripfile import read
from trips.planning.settle import settle
from trips.planning.today import outlook_at, outlooks


def flight(origin, destination, start, end):
    route = {"from": origin, "to": destination}
    return {"kind": "flight", "title": f"{origin} to {destination}", "start": start, "end": end} | route


def at(kind, title, start, end, lat=None, lon=None, **fields):
    return {"kind": kind, "title": title, "start": start, "end": end, "lat": lat, "lon": lon} | fields


def plan_of(**changes):
    return settle(read(encoded(bare(**changes))))


ITEMS = [
    flight("SFO", "BCN", "2027-05-09T23:30", "2027-05-10T19:30"),
    at("stay", "Hotel", "2027-05-10", "2027-05-17", 41.383, 2.175),
    at("visit", "Museum", "2027-05-11T10:00", "2027-05-11T12:00", 41.385, 2.181),
    at("meal", "Lunch", "2027-05-11T13:00", "2027-05-11T14:00", placeholder=True),
    at("visit", "Park", "2027-05-11T16:00", "2027-05-11T18:00", 41.4145, 2.1527),
    at("visit", "Somewhere", "2027-05-12T10:00", "2027-05-12T11:00"),
    at("visit", "Market", "2027-05-12T12:00", "2027-05-12T13:00", 41.382, 2.172),
    flight("BCN", "SFO", "2027-05-17T17:00", "2027-05-17T20:30"),
]


def look(moment, **changes):
    return outlook_at(plan_of(**{"items": ITEMS} | changes), datetime.fromisoformat(moment))


@pytest.mark.parametrize(
    ("moment", "day"),
    [
        ("2027-05-08T23:59-07:00", None),
        ("2027-05-09T00:00-07:00", 9),
        ("2027-05-09T23:00-07:00", 9),  # already the 10th in Barcelona
        ("2027-05-09T23:45-07:00", 10),
        ("2027-05-11T00:30+02:00", 11),  # still the 10th in UTC
        ("2027-05-17T23:00-07:00", 17),
        ("2027-05-18T00:00-07:00", None),
    ],
)
def test_the_day_is_that_of_the_place(moment, day):
    outlook = look(moment)
    assert (outlook and outlook.day.day) == day


@pytest.mark.parametrize(
    ("moment", "title", "leave", "be_there", "from_stay"),
    [
        ("2027-05-09T12:00-07:00", "SFO to BCN", None, "20:30", False),
        ("2027-05-11T08:00+02:00", "Museum", "09:51", "10:00", True),
        ("2027-05-11T12:30+02:00", "Lunch", None, "13:00", False),
        ("2027-05-11T14:30+02:00", "Park", "15:31", "16:00", False),
        ("2027-05-12T11:30+02:00", "Market", None, "12:00", False),  # from nobody knows where
        ("2027-05-16T20:00+02:00", "BCN to SFO", "13:14", "14:00", True),
    ],
)
def test_when_to_leave(moment, title, leave, be_there, from_stay):
    step = look(moment).next
    times = [when and f"{when:%H:%M}" for when in (step.leave_at, step.be_there_at)]
    assert (step.item.title, *times, step.from_stay) == (title, leave, be_there, from_stay)


def test_what_is_going_on_and_what_has_no_time():
    assert look("2027-05-11T10:05+02:00").current.title == "Museum"
    assert look("2027-05-11T12:00+02:00").current is None
    assert [item.title for item in look("2027-05-10T20:00+02:00").untimed] == ["Hotel"]
    assert look("2027-05-17T18:00+02:00").next is None


def test_the_date_line_gives_a_day_back():
    trip = {
        "origin": "Tokyo",
        "stops": [{"name": "Los Angeles", "arrive": "2027-04-11", "nights": 3}],
        "items": [flight("HND", "LAX", "2027-04-12T00:05", "2027-04-11T18:10")],
    }
    moments = ("2027-04-12T00:01+09:00", "2027-04-11T19:00-07:00")
    assert [look(moment, **trip).day.day for moment in moments] == [12, 11]


def test_an_item_in_the_wrong_year_does_not_start_the_trip():
    items = [at("visit", "Typo", "2026-05-11T10:00", None)]
    assert look("2026-12-25T12:00Z", items=items) is None
    assert look("2027-05-10T00:30+02:00", items=items).day.day == 10


def test_the_stretches_leave_no_gap():
    assert all(one.until == other.since for one, other in pairwise(outlooks(plan_of(items=ITEMS))))
    assert outlooks(plan_of(stops=[], items=[])) == []
