from dataclasses import replace

from providers import atlas
from tests.trips.planning.builders import (
    BARCELONA,
    BERLIN,
    MADRID,
    PRAGUE,
    barcelona_week,
    day,
    flight,
    segment,
    stay,
    stop,
    ticket,
    train,
    trip,
    visit,
)
from tests.trips.planning.schedule.reading import by_day, clock, faults, on, sights
from trips.planning.brief import UnlistedPlace
from trips.planning.items import endpoint
from trips.planning.plan import Kind, Stop
from trips.planning.schedule import schedule


def short_stay(*items):
    return trip([stop(BARCELONA, "05-10", "05-12")], *items)


def test_landing_at_nine_the_day_starts_from_the_airport_and_is_light():
    plan = schedule(short_stay(flight("SFO", "BCN", "05-09 13:00", "05-10 09:00")), sights(20))
    assert clock(on(plan, "05-10")[0].start) >= "10:45"
    assert 1 <= len(by_day(plan)[day("05-10")]) <= 2 < len(by_day(plan)[day("05-11")])
    assert not faults(plan)


def test_landing_after_midnight_means_a_late_start():
    plan = schedule(short_stay(flight("SFO", "BCN", "05-10 05:00", "05-11 01:30")), sights(20))
    assert not on(plan, "05-10")
    assert clock(on(plan, "05-11")[0].start) >= "11:00"


def test_a_flight_just_after_midnight_ends_the_day_before():
    plan = schedule(short_stay(flight("BCN", "SFO", "05-12 00:05", "05-12 04:00")), sights(20))
    assert clock(on(plan, "05-11")[-1].end) <= "20:25"
    assert not on(plan, "05-12")


def test_a_flight_between_two_hotels_leaves_its_hours_free():
    stops = [stop(BARCELONA, "05-10", "05-11"), stop(MADRID, "05-11", "05-12")]
    legs = ticket([segment("BCN", "MAD", "05-11 15:15", "05-11 16:40")])
    plan = trip(stops, *legs, stay(BARCELONA, "05-10", "05-11"), stay(MADRID, "05-11", "05-12"))
    plan = schedule(plan, [*sights(8), *sights(8, MADRID)])
    morning, *_ = activities = on(plan, "05-11")
    assert morning.offer.place_id == BARCELONA.id
    assert all(clock(item.end) <= "12:35" or clock(item.start) >= "18:15" for item in activities)
    assert not faults(plan)


def test_a_train_with_no_time_is_taken_at_nine_and_the_last_one_gets_home_by_nine():
    stops = [stop(BERLIN, "05-10", "05-11"), stop(PRAGUE, "05-11", "05-12")]
    legs = train(BERLIN, PRAGUE, "05-11", minutes=240), train(PRAGUE, MADRID, "05-12", minutes=300)
    plan = schedule(trip(stops, *legs), [*sights(8, BERLIN), *sights(8, PRAGUE)])
    assert "13:00" <= clock(on(plan, "05-11")[0].start) <= "14:00"
    assert "12:00" < clock(on(plan, "05-12")[-1].end) <= "16:00"


def test_long_ground_legs_take_their_days():
    legs = (
        train(PRAGUE, BARCELONA, "05-09", minutes=30 * 60),
        train(BARCELONA, PRAGUE, "05-12", minutes=30 * 60),
    )
    plan = schedule(short_stay(*legs), sights(10))
    assert clock(on(plan, "05-10")[0].start) >= "15:00"
    assert not on(plan, "05-12")


def test_a_transfer_takes_the_place_of_the_hop():
    airport = endpoint(atlas.airport("MAD"))
    inward = replace(train(MADRID, BARCELONA, "05-10", minutes=200, transfer=True), origin=airport)
    outward = replace(train(BARCELONA, MADRID, "05-12", minutes=200, transfer=True), destination=airport)
    flights = (
        flight("LHR", "MAD", "05-10 07:00", "05-10 10:00"),
        flight("MAD", "LHR", "05-12 19:00", "05-12 20:30"),
    )
    plan = schedule(short_stay(outward, inward, *flights), sights(15))
    assert "14:20" <= clock(on(plan, "05-10")[0].start) <= "16:00"
    assert "10:00" <= clock(on(plan, "05-12")[-1].end) <= "12:40"


def test_with_no_transport_the_first_day_starts_at_three_and_the_last_ends_at_noon():
    plan = schedule(short_stay(), sights(15))
    assert clock(on(plan, "05-10")[0].start) >= "15:00"
    assert clock(on(plan, "05-12")[-1].end) <= "12:00"


def test_an_appointment_blocks_its_time_but_a_car_hire_does_not():
    meeting = visit("Meeting", BARCELONA, "05-11 09:00", 300, kind=Kind.OTHER, position=None)
    hire = visit("Car hire", BARCELONA, "05-10 16:00", 3 * 24 * 60, kind=Kind.OTHER)
    plan = schedule(barcelona_week(meeting, hire), sights(20))
    assert clock(by_day(plan)[day("05-11")][0].start) >= "14:00"
    assert not faults(plan)


def test_days_at_an_unlisted_place_are_left_alone():
    own = visit("Farm", BARCELONA, "05-13 10:00", position=None)
    hamlet = Stop(place=UnlistedPlace(name="Hamlet"), arrive=day("05-12"), depart=day("05-14"))
    plan = schedule(trip([stop(BARCELONA, "05-10", "05-12"), hamlet], own), sights(15))
    assert on(plan, "05-13") == [own]
    assert on(plan, "05-11")
