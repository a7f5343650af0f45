from dataclasses import replace
from datetime import date
from itertools import product

import pytest

from benchmarks.random_trips import NOW, outcome, random_request, sample_search
from providers.money import Money
from tests.trips.planning.drafts import BARCELONA_WEEK, Recording, drafted, errors
from trips.planning.budget import budget_of
from trips.planning.concessions import concessions
from trips.planning.items import items_for
from trips.planning.legs import first_night
from trips.planning.plan import Kind


@pytest.fixture(scope="module")
def week():
    return drafted(**BARCELONA_WEEK).plan


def modes(plan):
    return [item.mode for item in plan.items if item.is_transport and not item.transfer]


def test_a_first_draft_is_whole_and_adds_up(week):
    out, back = week.of_kind(Kind.FLIGHT)
    (stay,) = week.of_kind(Kind.STAY)

    assert (stay.start, stay.end) == (out.last_day, back.first_day) == (date(2027, 5, 10), date(2027, 5, 17))
    assert back.price.amount == 0 < out.price.amount
    assert len({visit.first_day for visit in week.of_kind(Kind.VISIT)}) >= 6
    assert budget_of(week).total == Money.sum((week.convert(item.price) for item in week.items), "USD")
    assert budget_of(week).total <= Money.of(3800, "USD")
    assert errors(week) == []


def test_the_same_request_gives_the_same_plan(week):
    assert drafted(**BARCELONA_WEEK).plan == week


def test_a_day_later_keeps_the_hotel_and_most_sights(week):
    later = drafted(week, start="2027-05-10").plan

    assert later.of_kind(Kind.STAY)[0].title == week.of_kind(Kind.STAY)[0].title
    assert len({v.id for v in week.of_kind(Kind.VISIT)} - {v.id for v in later.of_kind(Kind.VISIT)}) <= 3


def test_the_cheapest_combination_of_offers_is_found_to_the_cent():
    search = Recording()
    rich = drafted(search=search, **BARCELONA_WEEK).plan
    flights, stays = (
        sample_search([q])[0].offers
        for q in search.queries
        if q.kind == "flights" or (q.kind == "stays" and not q.unquoted)
    )
    living = Money.sum((item.price for item in rich.items if item.allowance), "USD")
    least = living + min(
        flight.price + stay.price
        for flight, stay in product(flights, stays)
        if first_night(items_for(flight, flight.party)[0]) == stay.check_in
    )

    assert drafted(**BARCELONA_WEEK | {"budget": {"amount": least.amount}}).fits
    short = drafted(**BARCELONA_WEEK | {"budget": {"amount": least.amount - 50}})
    assert short.shortfall == Money.of(50, "USD")


def test_when_nothing_fits_each_concession_does():
    request = BARCELONA_WEEK | {"requirements": {"nonstop": True, "min_stars": 4}}
    least = budget_of(drafted(**request | {"budget": {"amount": 1}}).plan).total
    failed = drafted(**request | {"budget": {"amount": least.amount - 100}})

    ways = concessions(failed, sample_search, NOW)

    assert [way.summary for way in ways] == [
        "Spend $100 more",
        "Eat and get about on $31 a day each",
        "Allow a stop",
        "Accept 3 stars",
        "One night fewer",
    ]
    assert all(errors(way.plan) == [] for way in ways)


def test_a_nightly_ceiling_below_every_offer_is_told_with_the_cheapest():
    failed = drafted(**BARCELONA_WEEK, requirements={"nightly_ceiling": {"amount": 10}})
    (gap,) = failed.gaps

    assert not failed.plan.of_kind(Kind.STAY)
    assert f"{gap.lowest_nightly} a night" in gap.message
    assert concessions(failed, sample_search, NOW)[0].plan.of_kind(Kind.STAY)


def test_an_outage_is_not_told_as_no_flights():
    (gap,) = drafted(search=Recording("flights"), **BARCELONA_WEEK).gaps

    assert "couldn't search" in gap.message


def test_an_outage_loses_nothing_already_chosen(week):
    again = drafted(week, search=Recording("flights", "stays", "experiences"), pace="packed")

    assert again.plan.of_kind(Kind.FLIGHT, Kind.STAY) == week.of_kind(Kind.FLIGHT, Kind.STAY)
    assert "Couldn't search" in again.notes[0]


@pytest.mark.parametrize("need", ["arranged", "not_needed"])
def test_what_is_arranged_or_not_needed_is_never_searched(need):
    search = Recording()

    plan = drafted(search=search, **BARCELONA_WEEK, transport=need, lodging=need).plan

    assert search.kinds == {"experiences"}
    assert plan.of_kind(Kind.VISIT)
    assert errors(plan) == []


def test_a_train_that_was_asked_for_needs_no_flight_search_and_has_no_time():
    search = Recording()

    plan = drafted(
        search=search, origin="Berlin", to=["Prague"], month="2027-03", requirements={"mode": "train"}
    ).plan

    assert "flights" not in search.kinds
    assert modes(plan) == ["train", "train"]
    assert all(leg.starts_at is None for leg in plan.of_kind(Kind.GROUND))


def test_nothing_drives_across_open_sea():
    failed = drafted(origin="Barcelona", to=["Palma"], month="2027-06", requirements={"mode": "car"})

    assert modes(failed.plan) == []
    assert "by car" in failed.gaps[0].message


def test_several_cities_get_an_open_jaw_and_a_stay_in_each():
    plan = drafted(origin="New York", to=["Paris", "Barcelona", "Rome"], month="2027-06", nights=9).plan
    flights = plan.of_kind(Kind.FLIGHT)

    assert flights[0].offer == flights[-1].offer
    assert flights[0].destination != flights[-1].origin
    assert [(s.start, s.end) for s in plan.of_kind(Kind.STAY)] == [(s.arrive, s.depart) for s in plan.stops]
    assert errors(plan) == []


def test_a_town_with_no_airport_gets_transfers_and_no_invented_sights():
    result = drafted(origin="London", to=["Hallstatt"], month="2027-06")

    assert len([item for item in result.plan.items if item.transfer]) == 2
    assert not result.plan.of_kind(Kind.VISIT)
    assert "no sights for Hallstatt" in result.notes[0]


def test_a_larger_party_is_quoted_again_with_rooms_for_all(week):
    plan = drafted(week, adults=3, budget=None).plan
    ticket = next(visit for visit in plan.of_kind(Kind.VISIT) if visit.price.amount)

    assert plan.of_kind(Kind.STAY)[0].offer.rooms == 2
    assert ticket.price == ticket.offer.price * 3
    assert errors(plan) == []


def test_cutting_the_trip_short_turns_sights_into_ideas(week):
    shorter = drafted(week, nights=3).plan

    assert shorter.ideas
    assert {v.id for v in week.of_kind(Kind.VISIT)} <= {item.id for item in (*shorter.items, *shorter.ideas)}


def test_a_booked_dinner_stays_put_when_the_trip_starts_earlier(week):
    dinner = replace(week.of_kind(Kind.MEAL)[4], booked=True)

    assert dinner in drafted(week.with_items(dinner), start="2027-05-08").plan.items


@pytest.mark.parametrize("seed", range(9000, 9012))
def test_a_random_request_has_no_error_or_says_that_nothing_fits(seed):
    assert outcome(random_request(seed))[1] == []


def test_a_tour_by_train_still_flies_there_from_another_continent():
    result = drafted(origin="Boston", to=["Tokyo", "Kyoto"], month="2027-04", requirements={"mode": "train"})

    assert modes(result.plan) == ["flight", "train", "flight"]
    assert errors(result.plan) == []


def test_a_near_island_gets_its_boat():
    plan = drafted(origin="London", to=["Capri"], month="2027-06").plan

    assert len([item for item in plan.items if item.transfer and "Capri" in item.title]) == 2


def test_a_day_out_is_in_the_order_in_which_it_happens():
    plan = drafted(origin="London", to=["Paris"], start="2027-06-02", nights=0).plan
    first, *between, last = (item for item in plan.items if item.first_day)

    assert (first.destination.name, last.destination.name) == ("Paris", "London")
    assert between
    assert all(item.is_activity for item in between)


def test_the_flight_comes_before_the_hotel_even_when_it_lands_the_day_before():
    plan = drafted(origin="Auckland", to=["Honolulu"], start="2027-06-02", nights=3).plan

    assert [item.kind for item in plan.items[:2]] == [Kind.FLIGHT, Kind.STAY]


def test_concessions_combine_when_no_single_one_is_enough():
    least = budget_of(drafted(**BARCELONA_WEEK | {"budget": {"amount": 1}}).plan).total
    failed = drafted(**BARCELONA_WEEK | {"budget": {"amount": least.amount - 550}})

    *dearer, together = concessions(failed, sample_search, NOW)

    assert all("more" in way.summary for way in dearer)
    assert "a day each and" in together.summary
    assert together.plan.brief.budget == failed.plan.brief.budget
    assert errors(together.plan) == []
