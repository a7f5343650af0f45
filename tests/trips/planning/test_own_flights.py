"""A tour is laid out around the flights that the traveller has bought."""

import re
from dataclasses import replace
from datetime import date, time, timedelta

import pytest

from benchmarks.random_trips import NOW, sample_search
from providers.queries import Mode
from tests.trips.planning.drafts import drafted, errors
from trips.planning.arrangements import add_transport, own_transport, return_ticket
from trips.planning.plan import Kind
from trips.planning.setting_out import early_starts

START, END = date(2027, 5, 8), date(2027, 5, 18)


def tour(*to, **brief):
    return drafted(origin="Boston", to=to, start=START, end=END, transport="arranged", **brief).plan


def flying(plan, into, out_of, leaves):
    out = own_transport(Mode.FLIGHT, "BOS", into, None, None, time(9), START + timedelta(days=1))
    out, back = return_ticket(out, own_transport(Mode.FLIGHT, out_of, "BOS", END, leaves, None, None))
    return add_transport(plan, out, sample_search, NOW, back).plan


def towns(plan):
    return [stop.place.name for stop in plan.stops]


@pytest.fixture(scope="module")
def spain():
    return tour("Madrid", "Seville")


def test_an_early_flight_home_brings_the_last_night_back_to_its_town(spain):
    plan = flying(spain, "MAD", "MAD", time(10))

    assert towns(plan) == ["Madrid", "Seville", "Madrid"]
    assert plan.stops[-1].nights == 1
    assert not errors(plan)
    assert re.fullmatch(r"leave by about 0[56]:\d[05] for your flight", early_starts(plan)[END])


def test_a_late_flight_or_a_booked_stay_leaves_the_stops(spain):
    booked = spain.with_items(replace(spain.of_kind(Kind.STAY)[-1], booked=True))

    late = flying(spain, "MAD", "MAD", time(21))

    assert (towns(late), early_starts(late)) == (["Madrid", "Seville"], {})
    assert towns(flying(booked, "MAD", "MAD", time(10))) == ["Madrid", "Seville"]


def test_a_country_is_toured_between_its_two_airports_after_a_rest():
    plan = flying(tour("Italy"), "MXP", "NAP", time(13))

    assert (towns(plan)[0], towns(plan)[-1]) == ("Milan", "Naples")
    first_day = [visit for visit in plan.of_kind(Kind.VISIT) if visit.first_day == plan.stops[0].arrive]
    assert sum(visit.minutes for visit in first_day) <= 4 * 60
    assert all(visit.starts_at.time() > time(11) for visit in first_day)
