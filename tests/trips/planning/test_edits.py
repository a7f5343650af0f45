from dataclasses import replace
from datetime import date, time, timedelta

import pytest

from benchmarks.random_trips import NOW, sample_search
from providers.money import Money
from providers.queries import Amenity, Mode
from tests.trips.planning.drafts import BARCELONA_WEEK, briefed, drafted, errors
from trips.planning import arrangements, edits, reservations
from trips.planning.budget import budget_of
from trips.planning.legs import flight_query, ground_query, leg_number, legs_of
from trips.planning.needs import query_for_nights
from trips.planning.plan import Kind, PlanError
from trips.planning.selection import select
from trips.planning.settle import settle

MONDAY = date(2027, 5, 17)


@pytest.fixture(scope="module")
def week():
    return drafted(**BARCELONA_WEEK | {"budget": None, "nights": 8}).plan


def stays(plan, **changes):
    (stop,) = plan.stops
    return sample_search([replace(query_for_nights(plan, stop, stop.arrive, stop.depart), **changes)])[
        0
    ].offers


def flights(plan, later=0):
    legs = [replace(leg, day=leg.day + timedelta(days=later)) for leg in legs_of(plan)]
    return sample_search([flight_query(plan, legs)])[0].offers


def selecting(plan, offer):
    return settle(select(plan, offer, sample_search, NOW).plan)


def found(plan, title):
    return edits.look_up(plan, title, plan.stops, sample_search)


def test_a_selected_stay_replaces_the_old_one_and_twice_is_once(week):
    beachfront = stays(week, amenities=(Amenity.BEACHFRONT,))[0]

    once = selecting(week, beachfront)

    assert [stay.offer for stay in once.of_kind(Kind.STAY)] == [beachfront]
    assert selecting(once, beachfront) == once
    assert errors(once) == []


def test_the_travellers_pick_survives_a_change_of_dates(week):
    dearest = max(stays(week), key=lambda stay: stay.price)

    moved = drafted(selecting(week, dearest), start="2027-05-11").plan

    assert [stay.title for stay in moved.of_kind(Kind.STAY)] == [dearest.name]


def test_any_flight_can_be_selected_and_the_rest_follows(week):
    for offer in flights(week):
        plan = selecting(week, offer)

        assert {flight.offer for flight in plan.of_kind(Kind.FLIGHT)} == {offer}
        assert plan.of_kind(Kind.STAY)[0].start == plan.stops[0].arrive
        assert errors(plan) == []


def test_a_flight_on_other_days_moves_the_trip(week):
    offer = flights(week, later=2)[0]

    plan = selecting(week, offer)

    assert plan.of_kind(Kind.FLIGHT)[0].offer == offer
    assert plan.of_kind(Kind.STAY)[0].end == week.stops[0].depart + timedelta(days=2)
    assert errors(plan) == []


def test_an_offer_that_breaks_a_requirement_is_refused(week):
    with_stop = next(offer for offer in flights(week) if offer.stops and offer != week.items[0].offer)

    with pytest.raises(PlanError, match="nonstop"):
        selecting(briefed(week, requirements={"nonstop": True}).plan, with_stop)


def test_an_expired_or_outdated_offer_is_refused(week):
    stay = max(stays(week), key=lambda stay: stay.price)

    with pytest.raises(PlanError, match="expired"):
        selecting(week, replace(stay, receipt=replace(stay.receipt, expires_at=NOW)))
    with pytest.raises(PlanError, match="doesn't match the trip"):
        selecting(week, stays(week, check_out=date(2027, 5, 25))[0])


def test_a_pinned_stay_is_not_replaced(week):
    pinned = edits.pin(week, week.of_kind(Kind.STAY)[0].id).plan

    with pytest.raises(PlanError, match="pinned"):
        selecting(pinned, max(stays(week), key=lambda stay: stay.price))


def test_a_removed_stay_leaves_the_total_and_a_ticket_goes_whole(week):
    stay, back = week.of_kind(Kind.STAY)[0], week.of_kind(Kind.FLIGHT)[1]

    without = edits.remove(week, stay.id, sample_search).plan

    assert budget_of(without).total == budget_of(week).total - stay.price
    assert edits.remove(without, stay.id, sample_search).plan == without
    assert not edits.remove(week, back.id, sample_search).plan.of_kind(Kind.FLIGHT)


def test_a_removed_sight_stays_out_until_it_is_asked_for(week):
    sight = found(week, "Sagrada Familia")

    replanned = edits.replan_days(
        edits.remove(week, sight.id, sample_search).plan, sample_search, NOW.date()
    ).plan

    assert sight.id not in {item.id for item in replanned.items}
    assert edits.add(replanned, sight).plan.item(sight.id).starts_at


def test_a_class_is_added_at_an_estimated_cost(week):
    lesson = found(week, "cooking class")

    plan = settle(edits.add(week, lesson).plan)

    assert plan.item(lesson.id).starts_at
    assert plan.item(lesson.id).receipt.estimated
    assert edits.add(plan, lesson).plan == plan
    assert errors(plan) == []


def test_a_place_that_no_source_knows_is_unverified_and_unpriced(week):
    item = found(week, "Museum of Lost Socks")

    assert (item.receipt.source, item.price, item.position) == ("unverified", None, None)


def test_a_visit_is_not_moved_to_a_day_on_which_it_is_shut(week):
    museum = found(week, "Museu Picasso")
    plan = edits.add(week, museum).plan

    with pytest.raises(PlanError, match="open"):
        edits.move(plan, museum.id, MONDAY)
    with pytest.raises(PlanError, match="isn't a day at any stop"):
        edits.move(plan, museum.id, date(2027, 7, 1))


def test_a_time_pins_the_visit_and_the_checker_judges_it(week):
    museum = found(week, "Museu Picasso")

    plan = edits.add(week, museum, MONDAY, time(11)).plan

    assert plan.item(museum.id).pinned
    assert plan.item(museum.id).starts_at.isoformat() == "2027-05-17T11:00:00+02:00"
    (closed,) = errors(plan)
    assert closed.rule == "closed"
    assert errors(edits.move(plan, closed.repair.item_id).plan) == []


def test_a_booked_item_is_neither_moved_nor_removed(week):
    visit = replace(week.of_kind(Kind.VISIT)[0], booked=True)

    with pytest.raises(PlanError, match="booked"):
        edits.move(week.with_items(visit), visit.id, MONDAY)
    with pytest.raises(PlanError, match="booked"):
        edits.remove(week.with_items(visit), visit.id, sample_search)


def own_flight(origin, destination, day, departs, arrives, arrival_day=None):
    return arrangements.own_transport(Mode.FLIGHT, origin, destination, day, departs, arrives, arrival_day)


def test_a_flight_over_the_date_line_lands_the_day_before():
    flight = own_flight("HND", "LAX", date(2027, 4, 12), time(0, 5), time(18, 10))

    assert flight.last_day == date(2027, 4, 11)
    assert flight.end - flight.start == timedelta(hours=10, minutes=5)


def test_a_flight_that_lands_before_it_could_is_refused():
    with pytest.raises(PlanError, match="No journey could"):
        own_flight("SFO", "BCN", date(2027, 5, 9), time(15), time(18), date(2027, 5, 9))


def test_the_trip_is_rebuilt_around_flights_already_bought():
    plan = drafted(to=["Tokyo", "Osaka"], start="2027-04-01", nights=7, transport="arranged").plan
    out = own_flight("MAN", "KIX", date(2027, 3, 30), time(13), time(17))
    back = own_flight("HND", "MAN", date(2027, 4, 9), time(11), time(20))

    for flight in (out, back):
        plan = arrangements.add_transport(plan, flight, sample_search, NOW).plan

    assert (plan.brief.origin.name, plan.brief.origin.country) == ("Manchester", "GB")
    assert [stop.place.name for stop in plan.stops] == ["Osaka", "Tokyo"]
    assert (plan.stops[0].arrive, plan.stops[-1].depart) == (date(2027, 3, 31), date(2027, 4, 9))
    assert plan.of_kind(Kind.FLIGHT) == (out, back)
    assert errors(plan) == []


def test_giving_a_train_its_time_keeps_the_fare_and_the_way_back():
    plan = drafted(origin="Berlin", to=["Prague"], start="2027-03-05", nights=3).plan
    train = arrangements.own_transport(Mode.TRAIN, "Berlin", "Prague", date(2027, 3, 5), time(13), None, None)

    timed = arrangements.add_transport(plan, train, sample_search, NOW).plan

    out, back = timed.of_kind(Kind.GROUND)
    assert out.price == back.price == plan.items[0].price
    assert 16 <= out.ends_at.hour <= 17
    assert errors(timed) == []
    for_three = drafted(timed, adults=3).plan.of_kind(Kind.GROUND)
    assert for_three[0].start == out.start
    assert for_three[0].price == for_three[1].price != out.price


def with_a_friends_flat(plan):
    flat = reservations.own_stay(plan, "A friend's flat", plan.stops[0].arrive, plan.stops[0].depart)
    return reservations.add_stay(plan, flat, sample_search, NOW)


def test_the_travellers_own_stay_replaces_the_sample_and_is_not_searched_over(week):
    plan = drafted(with_a_friends_flat(week).plan).plan

    assert [(stay.title, stay.price) for stay in plan.of_kind(Kind.STAY)] == [("A friend's flat", None)]


def test_minor_sights_give_way_to_pay_for_what_is_asked_for(week):
    lesson = found(week, "cooking class")
    ceiling = budget_of(week).total + lesson.price - Money.of(10, "USD")
    tight = replace(week, brief=replace(week.brief, budget=ceiling))

    change = edits.add(tight, lesson)

    assert not budget_of(settle(change.plan)).is_over
    assert change.plan.ideas[-1].title in change.notes[-1]


def test_two_flights_that_connect_become_one_journey(week):
    first = own_flight("SFO", "FRA", date(2027, 5, 9), time(14), time(10))
    second = own_flight("FRA", "BCN", date(2027, 5, 10), time(13), time(15))

    halfway = arrangements.add_transport(week, first, sample_search, NOW).plan
    plan = arrangements.add_transport(halfway, second, sample_search, NOW).plan

    assert halfway.of_kind(Kind.VISIT) == week.of_kind(Kind.VISIT)
    out, back = plan.of_kind(Kind.FLIGHT)
    assert (out.title, out.start, out.end) == ("SFO to BCN", first.start, second.end)
    assert back.price.amount > 0
    assert errors(plan) == []


def test_their_own_arrangement_does_not_override_a_pin(week):
    pinned = edits.pin(week, week.of_kind(Kind.STAY)[0].id).plan

    with pytest.raises(PlanError, match="pinned"):
        with_a_friends_flat(pinned)


@pytest.mark.parametrize(
    ("kind", "change"),
    [
        (Kind.FLIGHT, {"start": "2027-05-10"}),
        (Kind.STAY, {"to": ["Lisbon"]}),
        (Kind.STAY, {"start": "2027-09-01"}),
        (Kind.VISIT, {"start": "2027-09-01"}),
    ],
)
def test_a_change_that_would_strand_a_pinned_item_is_refused_by_name(week, kind, change):
    item = week.of_kind(kind)[0]
    pinned = edits.pin(week, item.id).plan

    result = briefed(pinned, **change)

    assert item.title in result.problem
    assert result.plan == pinned


def test_a_train_one_way_in_place_of_a_return_ticket_still_gets_them_home():
    plan = drafted(origin="London", to=["Edinburgh"], month="2027-06", requirements={"mode": "flight"}).plan
    plan = briefed(plan, requirements={"mode": None}).plan
    out = legs_of(plan)[0]
    ways = sample_search([ground_query(plan, out.origin, out.destination, out.day)])[0].offers

    plan = selecting(plan, next(way for way in ways if way.mode is Mode.TRAIN))

    assert [leg_number(item, plan) for item in plan.items if item.is_transport and not item.transfer] == [
        1,
        2,
    ]


def test_swapping_days_moves_all_but_what_is_pinned(week):
    def visits(plan, day):
        return [visit for visit in plan.of_kind(Kind.VISIT) if visit.first_day == day]

    wednesday, thursday = MONDAY - timedelta(days=5), MONDAY - timedelta(days=4)
    pinned, *others = visits(week, wednesday)

    change = edits.swap_days(edits.pin(week, pinned.id).plan, wednesday, thursday)

    assert change.plan.item(pinned.id).start == pinned.start
    assert pinned.title in change.notes[0]
    assert {visit.id for visit in others} <= {visit.id for visit in visits(change.plan, thursday)}
    assert not errors(change.plan)


def test_a_day_trip_goes_to_a_listed_place_or_to_any_town_in_reach(week):
    assert found(week, "a day trip to Montserrat").offer
    added = edits.add(week, outing := found(week, "Vic as a day trip")).plan

    assert (outing.title, outing.price) == ("Day trip to Vic", None)
    assert added.item(outing.id).starts_at
    assert not errors(added)
    with pytest.raises(PlanError, match="too far from Barcelona"):
        found(week, "day trip to Seville")


def test_a_great_sight_is_not_lost_to_an_addition():
    plan = drafted(origin="Osaka", to=["Kyoto"], start="2027-04-01", nights=4, transport="not_needed").plan
    greatest = {visit.id for visit in plan.of_kind(Kind.VISIT) if visit.offer.prominence == 5}

    for day in plan.days[1:-1]:
        added = edits.add(plan, found(plan, "day trip to Kobe"), day).plan
        assert greatest <= {item.id for item in added.items if not item.chosen}
