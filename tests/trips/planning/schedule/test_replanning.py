from dataclasses import replace
from datetime import timedelta

import pytest

from providers.queries import Party
from tests.trips.planning.builders import (
    BARCELONA,
    MADRID,
    day,
    meal,
    requiring,
    sight,
    stop,
    trip,
    usd,
    visit,
    with_brief,
)
from tests.trips.planning.schedule.reading import by_day, faults, on, sights, times
from trips.planning.items import activity
from trips.planning.plan import Kind
from trips.planning.schedule import schedule

SIGHTS = sights(14)


@pytest.fixture(scope="module")
def planned():
    return schedule(trip([stop(BARCELONA, "05-10", "05-14")]), SIGHTS)


def redated(plan, arrive, depart, place=BARCELONA):
    return replace(plan, stops=(stop(place, arrive, depart),))


def asked_for(experience, **fields):
    return replace(activity(experience, Party(2)), chosen=True, **fields)


def test_with_no_change_nothing_moves(planned):
    assert schedule(planned, SIGHTS) == planned
    assert schedule(planned, [], fill=False) == planned


def test_pinning_anything_moves_nothing(planned):
    for item in on(planned, "05-11"):
        pinned = replace(planned, items=tuple(replace(i, pinned=i is item) for i in planned.items))
        assert times(schedule(pinned, [], fill=False)) == times(planned)


def test_removing_a_visit_moves_no_other_and_it_stays_out(planned):
    gone = by_day(planned)[day("05-11")][0]
    without = replace(planned.without([gone]), declined=(gone.id,))
    assert times(schedule(without, SIGHTS, fill=False)) == times(without)
    assert gone.id not in times(schedule(without, SIGHTS))


def test_adding_a_visit_leaves_the_others_on_their_days(planned):
    after = schedule(planned.with_items(asked_for(sight("New", minutes=45))), [], fill=False)
    assert after.item("New").starts_at
    assert all(after.item(key).first_day == start.date() for key, start in times(planned).items())


def test_a_visit_asked_for_on_a_full_day_pushes_others_out_and_ignores_the_money(planned):
    wanted = asked_for(sight("Long", minutes=240), start=day("05-12"))
    after = schedule(with_brief(planned, budget=usd(1)).with_items(wanted), [], fill=False)
    assert after.item("Long").starts_at.date() == day("05-12")
    assert {item.id for item in (*after.items, *after.ideas)} >= times(planned).keys()
    assert not faults(after)


def test_a_visit_asked_for_on_a_day_when_it_is_shut_finds_another(planned):
    wanted = asked_for(sight("Shut", opening_hours="Th 10:00-18:00"), start=day("05-12"))
    assert schedule(planned.with_items(wanted), [], fill=False).item("Shut").first_day == day("05-13")


def test_five_days_cut_to_three_deletes_nothing(planned):
    shorter = schedule(redated(planned, "05-10", "05-12"), SIGHTS)
    assert shorter.ideas
    assert {idea.id for idea in shorter.ideas} | times(shorter).keys() >= times(planned).keys()
    assert all(idea.start is None and idea.kind is Kind.VISIT for idea in shorter.ideas)
    assert not faults(shorter)


def test_a_booked_dinner_stays_put_when_the_trip_starts_a_day_earlier(planned):
    dinner = meal("Booked dinner", BARCELONA, "05-11 21:00", booked=True)
    earlier = schedule(redated(planned.with_items(dinner), "05-09", "05-14"), SIGHTS)
    assert [item.title for item in on(earlier, "05-11") if item.kind is Kind.MEAL] == ["Lunch", dinner.title]
    assert earlier.item(dinner.id) == dinner
    assert not faults(earlier)


def test_a_trip_moved_by_weeks_keeps_its_days(planned):
    moved = schedule(redated(planned, "05-31", "06-04"), SIGHTS)
    assert times(moved) == {key: start + timedelta(weeks=3) for key, start in times(planned).items()}


def test_pinned_items_that_clash_stay_and_the_rest_keeps_clear(planned):
    clashing = [
        visit(title, BARCELONA, "05-11 11:00", 120, km=km, pinned=True) for title, km in (("A", 0), ("B", 9))
    ]
    after = schedule(planned.with_items(*clashing), SIGHTS)
    assert [after.item("A"), after.item("B")] == clashing
    assert faults(after) == faults(trip(planned.stops, *clashing))


def test_picks_for_a_town_that_is_dropped_go_but_choices_are_kept(planned):
    own = asked_for(sight("Mine"))
    after = schedule(redated(schedule(planned.with_items(own), []), "05-10", "05-14", MADRID), [])
    assert not times(after)
    assert [idea.id for idea in after.ideas if idea.chosen] == ["Mine"]


def test_a_new_requirement_turns_what_breaks_it_into_ideas(planned):
    after = schedule(requiring(planned, avoid=("museums",)), [], fill=False)
    assert {idea.offer.category for idea in after.ideas} == {"museum"}
    assert not faults(after)


def test_only_the_days_named_are_planned_afresh(planned):
    landmark = sight("Landmark", prominence=5, minutes=180)
    after = schedule(planned, [*SIGHTS, landmark], days=[day("05-12")], afresh=True)
    assert after.item("Landmark").first_day == day("05-12")
    assert all(on(after, other) == on(planned, other) for other in ("05-10", "05-11", "05-13", "05-14"))


def test_afresh_gives_up_picks_that_cost_too_much(planned):
    assert len(times(schedule(with_brief(planned, budget=usd(60)), SIGHTS, afresh=True))) == 3
