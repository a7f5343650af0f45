from datetime import date

import pytest
from pydantic import ValidationError

from providers.money import Money
from tests.trips.planning.drafts import BARCELONA_WEEK, briefed, nights, update
from trips.planning.briefing import first_plan, open_question


@pytest.fixture
def week():
    return briefed(**BARCELONA_WEEK).plan


def dates(plan):
    return [(str(stop.arrive), str(stop.depart)) for stop in plan.stops]


def test_a_length_counts_at_the_destination(week):
    assert week.brief.start == date(2027, 5, 9)
    assert dates(week) == [("2027-05-10", "2027-05-17")]


def test_explicit_dates_win_over_a_length_that_is_off_by_one():
    plan = briefed(to=["Rome"], start="2027-05-03", end="2027-05-10", nights=6).plan

    assert dates(plan) == [("2027-05-03", "2027-05-10")]


def test_an_arrival_day_decides_the_day_of_leaving_once_home_is_known():
    plan = briefed(to=["Barcelona"], arrive="2027-05-10", nights=3).plan
    plan = briefed(plan, origin="San Francisco").plan

    assert plan.brief.start == date(2027, 5, 9)
    assert dates(plan) == [("2027-05-10", "2027-05-13")]


def test_an_end_and_a_length_count_backwards():
    assert dates(briefed(to=["Rome"], end="2027-05-10", nights=4).plan) == [("2027-05-06", "2027-05-10")]


def test_a_contradiction_is_one_question_and_the_rest_is_kept():
    result = briefed(to=["Rome"], start="2027-05-03", end="2027-05-10", nights=4, adults=3)

    assert result.problem.count("?") == 1
    assert "7 nights" in result.problem
    assert (result.plan.title, result.plan.brief.party.adults, result.plan.stops) == ("Rome", 3, ())


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"start": "2027-05-10", "end": "2027-05-03"}, "before the departure"),
        ({"end": "2027-05-03"}, "before the departure"),
        ({"start": "2026-12-03"}, "already passed"),
        ({"start": "9999-12-30"}, "years ahead"),
        ({"month": "0001-01"}, "years ahead"),
        ({"nights": 90}, "up to 90 days"),
        ({"to": ["Xqzville"]}, "don't know a place called “Xqzville”"),
        ({"to": ["Rome"] * 21}, "up to 20 stops"),
        ({"to": [{"place": "Italy", "stop_count": 21}]}, "up to 20 stops"),
        ({"adults": 21}, "up to 20 travellers"),
        ({"to": [{"place": "Rome", "present_on": ["2027-08-01"]}]}, "Rome on Sunday 1 August"),
        ({"to": ["Rome", "Paris", "Lisbon"], "nights": 2}, "at least 3 nights"),
    ],
)
def test_what_cannot_be_is_named_and_damages_nothing(week, fields, cause):
    result = briefed(week, **fields)

    assert cause in result.problem
    assert result.plan == week


def test_no_budget_is_invented_and_every_guess_is_marked():
    brief = briefed(to=["Lisbon"], month="2027-06").plan.brief

    assert brief.budget is None
    assert brief.start.month == 6
    assert set(brief.assumptions) == {"party", "dates", "length"}


def test_saying_a_thing_clears_the_assumption_about_it():
    plan = briefed(to=["Lisbon"], month="2027-06").plan

    assert briefed(plan, start="2027-06-02", nights=5, adults=1).plan.brief.assumptions == {}


def test_a_budget_for_each_is_multiplied_and_null_clears_it():
    plan = briefed(adults=2, budget={"amount": 900, "currency": "gbp", "per_person": True}).plan

    assert plan.brief.budget == Money.of(1800, "GBP")
    assert briefed(plan, budget=None).plan.brief.budget is None


def test_an_ambiguous_or_mended_name_is_spelled_out():
    assert "Oregon" in briefed(to=["Portland"]).plan.brief.assumptions["destinations"]
    assert "Barcelona" in briefed(to=["Barcelna"]).plan.brief.assumptions["destinations"]


def test_the_rest_of_the_request_decides_between_namesakes():
    assert briefed(origin="St. Petersburg", to=["Rockford"]).plan.brief.origin.region == "Florida"
    assert (
        briefed(origin="Manchester", budget={"amount": 900, "currency": "GBP"}).plan.brief.origin.country
        == "GB"
    )


@pytest.mark.parametrize(
    ("start", "end"),
    [("2027-05-04", "2027-05-10"), ("2027-06-03", "2027-06-10"), ("2027-03-03", "2027-03-10")],
)
def test_a_nudge_keeps_the_return_and_a_big_move_keeps_the_length(start, end):
    plan = briefed(to=["Rome"], start="2027-05-03", end="2027-05-10").plan

    assert dates(briefed(plan, start=start).plan) == [(start, end)]


@pytest.mark.parametrize("when", [{"start": "2027-06-08"}, {"start": "2027-06-12"}, {"month": "2027-06"}, {}])
def test_the_order_puts_them_where_they_must_be(when):
    rome = {"place": "Rome", "present_on": ["2027-06-14"]}

    plan = briefed(origin="London", to=["Paris", "Barcelona", rome], nights=9, **when).plan

    assert plan.stop_on(date(2027, 6, 14)).place.name == "Rome"
    assert sum(stop.nights for stop in plan.stops) == 9


def test_a_stated_order_and_stated_nights_stand():
    towns = [
        {"place": "Paris", "nights": 2},
        {"place": "Athens", "nights": 4},
        {"place": "London", "nights": 1},
    ]

    plan = briefed(origin="Dublin", to=towns, start="2027-06-01", keep_order=True).plan

    assert nights(plan) == [("Paris", 2), ("Athens", 4), ("London", 1)]


def test_stops_are_proposed_for_a_country_or_a_region():
    japan = briefed(origin="London", to=["Japan"], month="2027-04", nights=14).plan
    colorado = briefed(origin="Denver", to=[{"place": "Colorado", "stop_count": 2}], month="2027-04").plan

    assert {"Tokyo", "Kyoto"} < {stop.place.name for stop in japan.stops}
    assert sum(stop.nights for stop in japan.stops) == 14
    assert dict(nights(japan))["Kyoto"] > dict(nights(japan))["Osaka"]
    assert [stop.place.region for stop in colorado.stops] == ["Colorado"] * 2
    assert "Denver" not in dict(nights(colorado))


def test_only_what_the_plan_needs_is_asked():
    assert open_question(briefed().plan) == "Where would you like to go?"
    assert "when" in open_question(briefed(to=["Rome"]).plan)
    assert "from" in open_question(briefed(to=["Rome"], month="2027-05").plan)
    assert not open_question(briefed(first_plan("Boston", "USD"), to=["Rome"], month="2027-05").plan)
    assert not open_question(briefed(to=["Rome"], month="2027-05", transport="arranged").plan)


@pytest.mark.parametrize("cabin", ["Premium Economy", "premium-economy"])
def test_a_cabin_is_read_however_it_is_spaced(cabin):
    assert update(requirements={"cabin": cabin}).requirements.cabin == "premium_economy"


def test_an_unknown_cabin_names_the_four():
    with pytest.raises(ValidationError, match="'economy', 'premium_economy', 'business' or 'first'"):
        update(requirements={"cabin": "biz"})


def test_a_budget_for_each_follows_the_party():
    plan = briefed(adults=2, budget={"amount": 900, "currency": "GBP", "per_person": True}).plan

    assert briefed(plan, adults=4).plan.brief.budget == Money.of(3600, "GBP")
