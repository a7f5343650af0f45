from dataclasses import replace
from datetime import time

import pytest

from providers.money import Money
from providers.offers import Diet
from providers.queries import Interest, Party
from tests.trips.planning.builders import (
    BANGKOK,
    BARCELONA,
    KYOTO,
    OSAKA,
    TOKYO,
    barcelona_week,
    day,
    near,
    requiring,
    sight,
    stop,
    trip,
    usd,
    with_brief,
)
from tests.trips.planning.schedule.reading import by_day, clock, faults, on, sights, times
from trips.planning.brief import Pace
from trips.planning.budget import budget_of
from trips.planning.items import activity
from trips.planning.plan import Kind
from trips.planning.schedule import schedule


def weekend(**brief):
    """One whole day, Tuesday 11 May, with an afternoon before and a morning after."""
    return trip([stop(BARCELONA, "05-10", "05-12")], **brief)


def asked_for(experience, **fields):
    return replace(activity(experience, Party(2)), chosen=True, **fields)


def test_a_week_is_evenly_full_with_mornings_and_afternoons():
    plan = schedule(barcelona_week(), sights(20))
    days = by_day(plan)
    assert len(times(plan)) == 20
    for date in range(11, 17):
        visits = days[day(f"05-{date}")]
        assert 2 <= len(visits) <= 4
        assert visits[0].start.hour < 12
        assert visits[-1].start.hour >= 13
    assert all(item.start.minute % 5 == 0 for item in plan.items if item.is_activity)
    assert not faults(plan)


def test_the_order_of_the_candidates_makes_no_difference():
    assert schedule(weekend(), sights(12)) == schedule(weekend(), sights(12)[::-1] * 2)


def test_a_day_keeps_to_one_side_of_town():
    north, south = (sights(3, position=near(BARCELONA, km)) for km in (4, -4))
    south = [replace(one, id=f"south {n}", name=f"South {n}") for n, one in enumerate(south)]
    days = {day("05-11"), day("05-12")}
    plan = schedule(barcelona_week(), north + south, days=days)
    assert [len({item.position for item in on_day}) for on_day in by_day(plan).values()] == [1, 1]


def test_museums_are_spread_among_other_things():
    mixed = [replace(one, category="museum" if n < 4 else f"kind {n}") for n, one in enumerate(sights(12))]
    plan = schedule(barcelona_week(), mixed)
    assert all(
        sum(item.offer.category == "museum" for item in visits) <= 1 for visits in by_day(plan).values()
    )


def test_landmarks_come_first_and_then_interests():
    landmark = sight("Far landmark", prominence=5, position=near(BARCELONA, 8), opening_hours="09:00-19:00")
    liked = sight("Liked", prominence=3, interests=(Interest.SPORT,), opening_hours="09:00-19:00")
    plan = schedule(weekend(interests=(Interest.SPORT,)), [*sights(25), landmark, liked])
    assert {"Far landmark", "Liked"} <= times(plan).keys()


def test_pace_sets_how_full_a_day_is():
    plans = [schedule(weekend(pace=pace), sights(25, minutes=60)) for pace in Pace]
    relaxed, balanced, packed = (len(by_day(plan)[day("05-11")]) for plan in plans)
    assert relaxed < balanced < packed
    assert not any(map(faults, plans))


def test_a_day_trip_has_a_day_of_its_own_on_a_long_stay_only():
    outing = sight("Abbey", day_trip=True, prominence=4, minutes=270, position=near(BARCELONA, 40))
    week = schedule(barcelona_week(), [*sights(25), outing])
    assert by_day(week)[week.item("Abbey").first_day] == [week.item("Abbey")]
    assert "Abbey" not in times(schedule(weekend(), [outing]))


@pytest.mark.parametrize(
    ("hours", "category", "earliest", "latest"),
    [
        ("Tu 15:00-17:00", "museum", "15:00", "15:30"),
        ("10:00-11:00,16:00-17:30", "museum", "16:00", "16:00"),
        ("18:00-02:00", "evening", "18:00", "22:00"),
        ("24/7", "evening", "18:00", "22:00"),
        ("24/7", "park", "09:00", "18:00"),
        ("ask at the door", "museum", "10:00", "16:00"),
        (None, "museum", "10:00", "16:00"),
    ],
)
def test_hours(hours, category, earliest, latest):
    plan = schedule(weekend(), [sight("It", opening_hours=hours, category=category)])
    assert earliest <= clock(plan.item("It").start) <= latest
    assert not faults(plan)


@pytest.mark.parametrize(("place", "holiday"), [(BARCELONA, "05-01"), (BANGKOK, "04-13")])
def test_nothing_is_visited_on_a_holiday_when_it_is_shut(place, holiday):
    plan, shut = trip([stop(place, holiday, holiday)]), sights(3, place, opening_hours="09:00-19:00; PH off")
    assert not times(schedule(plan, shut))
    assert times(schedule(plan, sights(3, place)))


def test_sunset_is_that_of_the_season():
    park = sight("Park", opening_hours="16:30-sunset")
    assert times(schedule(weekend(), [park]))
    assert not times(schedule(trip([stop(BARCELONA, "12-13", "12-15")]), [park]))


def test_meals_are_free_placeholders_that_say_where_and_what():
    wanting = requiring(weekend(), diets=(Diet.GLUTEN_FREE,), cuisines=("Catalan",))
    plan = schedule(wanting, [sight("Museum", opening_hours="Tu 10:00-12:00")])
    _, lunch, dinner = on(plan, "05-11")
    assert (lunch.title, lunch.price, lunch.position, lunch.placeholder) == ("Lunch", usd(0), None, True)
    assert lunch.note == "Near Museum. Look for Catalan food. Needs gluten-free options"
    assert "12:00" <= clock(lunch.start) <= "14:30"
    assert dinner.start.hour >= 19


def test_a_removed_meal_stays_away():
    plan = schedule(replace(weekend(), declined=("lunch-2027-05-11",)), [])
    assert [item.title for item in on(plan, "05-11")] == ["Dinner"]


@pytest.mark.parametrize(("category", "minutes"), [("restaurant", 90), ("class", 180)])
def test_a_restaurant_or_a_cooking_class_stands_in_for_a_meal(category, minutes):
    food = sight("Food", category=category, minutes=minutes, interests=(Interest.FOOD,))
    plan = schedule(weekend().with_items(asked_for(food, start=day("05-11"))), [])
    assert sorted(item.title for item in on(plan, "05-11")) == ["Dinner", "Food"]


def test_a_restaurant_that_costs_more_than_a_days_food_is_not_picked():
    bistro = replace(sight("Bistro", category="restaurant"), price=usd(20))
    starred = replace(sight("Starred", category="restaurant", prominence=4), price=usd(250))
    plan = schedule(weekend(), [bistro, starred])
    assert [item.id for item in plan.of_kind(Kind.MEAL) if item.offer] == ["Bistro"]


def test_a_restaurant_is_picked_only_if_it_is_known_to_suit_the_diet():
    known = sight("Greens", category="restaurant", prominence=3, diets=(Diet.VEGETARIAN,))
    unknown = sight("Grill", category="restaurant", prominence=4)
    plan = schedule(requiring(weekend(), diets=(Diet.VEGETARIAN,)), [known, unknown])
    assert [item.id for item in plan.of_kind(Kind.MEAL) if item.offer] == ["Greens"]


def test_new_picks_keep_within_the_money_and_free_ones_fill_the_rest():
    paid = sights(8, price=Money.of(1500, "JPY"))
    free = [replace(one, price=usd(0)) for one in sights(12)[8:]]
    plan = schedule(weekend(budget=usd(45)), paid + free)
    assert usd(30) < budget_of(plan).total <= usd(45)
    assert times(schedule(weekend(budget=usd(0)), paid + free)).keys() == {one.id for one in free}


def test_money_is_kept_for_the_landmarks_of_later_stops():
    plan = trip([stop(TOKYO, "05-10", "05-14"), stop(KYOTO, "05-14", "05-15")], budget=usd(100))
    temple = sight("Temple", KYOTO, prominence=5, price=usd(40))
    scheduled = schedule(plan, [*sights(10, TOKYO), temple])
    assert "Temple" in times(scheduled)
    assert budget_of(scheduled).total == usd(100)


def test_a_must_see_comes_before_the_money_and_is_an_idea_if_it_is_shut():
    plan = requiring(weekend(budget=usd(0)), must_see=("picasso", "the crypt"))
    both = [sight("Museu Picasso"), sight("Crypt", opening_hours="Su 10:00-12:00")]
    scheduled = schedule(plan, [*sights(5), *both])
    assert list(times(scheduled)) == ["Museu Picasso"]
    assert [idea.title for idea in scheduled.ideas] == ["Crypt"]


def test_requirements_rule_sights_out():
    plan = requiring(with_brief(weekend(), party=Party(2, (7,))), avoid=("churches",), step_free=True)
    candidates = [
        sight("Chapel", category="church"),
        sight("Tower", step_free=False),
        sight("Club", category="nightlife"),
        sight("Gallery"),
    ]
    assert list(times(schedule(plan, candidates))) == ["Gallery"]


def test_the_day_starts_and_ends_as_asked():
    plan = schedule(requiring(weekend(), day_start=time(11), day_end=time(17)), sights(15))
    activities = [item for item in plan.items if item.is_activity]
    assert len(activities) > 3
    assert all(clock(item.start) >= "11:00" and clock(item.end) <= "17:00" for item in activities)


def test_sights_are_in_the_city_of_their_day():
    stops = [stop(TOKYO, "05-10", "05-13"), stop(KYOTO, "05-13", "05-15"), stop(OSAKA, "05-15", "05-18")]
    candidates = [one for place in (TOKYO, KYOTO, OSAKA) for one in sights(6, place)]
    plan = schedule(trip(stops), candidates, days=[day("05-16")])
    assert {(item.first_day, item.offer.place_id) for item in plan.of_kind(Kind.VISIT)} == {
        (day("05-16"), OSAKA.id)
    }
