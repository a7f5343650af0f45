from itertools import permutations

import pytest

from tests.trips.planning.builders import (
    BARCELONA,
    KYOTO,
    NOW,
    TOKYO,
    barcelona_week,
    day,
    meal,
    stay,
    stop,
    train,
    trip,
    visit,
)
from trips.planning import edits
from trips.planning.checks import check
from trips.planning.findings import Level
from trips.planning.ordering import nudge, put_before
from trips.planning.plan import PlanError
from trips.planning.settle import settle

TUESDAY, WEDNESDAY = day("05-11"), day("05-12")


def week(*items):
    return settle(barcelona_week(*items))


def sight(title, start, length=60, **fields):
    return visit(title, BARCELONA, f"05-11 {start}", length, **fields)


def times(plan, on=TUESDAY):
    return [f"{i.title} {i.starts_at:%H:%M}" for i in plan.items if i.is_activity and i.first_day == on]


def errors(plan):
    return [finding for finding in check(plan, now=NOW) if finding.level is Level.ERROR]


def test_any_order_is_kept_with_time_to_travel():
    plan = week(sight("A", "10:00", km=4), sight("B", "12:00", km=-3), sight("C", "14:00", 120, km=1))
    for order in permutations("ABC"):
        for title in order:
            plan = put_before(plan, title, TUESDAY).plan
        assert tuple(line[0] for line in times(plan)) == order
        assert not errors(plan)


def test_what_need_not_move_keeps_its_time():
    plan = week(sight("A", "10:00"), sight("B", "14:00"), sight("C", "16:07"))
    change = put_before(plan, "A", TUESDAY, "C")
    assert times(change.plan) == ["B 14:00", "A 15:05", "C 16:07"]
    assert change.notes == ()
    assert put_before(plan, "A", TUESDAY, "B").plan == plan


def test_a_visit_waits_for_its_doors_and_the_rest_is_told():
    plan = week(sight("A", "10:00"), sight("Late", "15:00", opening_hours="11:00-13:00,15:00-18:00"))
    change = nudge(plan, "Late", later=False)
    assert times(change.plan) == ["Late 11:00", "A 12:00"]
    assert change.notes == ("New times: A at 12:00.",)


def test_an_order_that_breaks_opening_hours_is_done_and_flagged():
    morning = sight("Market", "09:00", opening_hours="09:00-12:00")
    change = nudge(week(morning, sight("Show", "18:00", opening_hours="18:00-22:00")), "Market", later=True)
    assert [line.split()[0] for line in times(change.plan)] == ["Show", "Market"]
    assert "outside its opening hours" in change.notes[-1]
    assert len(errors(change.plan)) == 1


def test_a_pinned_time_stays_and_is_not_dragged():
    plan = week(sight("Tour", "11:00", pinned=True), sight("A", "15:00", 90))
    assert times(put_before(plan, "A", TUESDAY, "Tour").plan) == ["A 09:30", "Tour 11:00"]
    with pytest.raises(PlanError, match="Unpin it first"):
        nudge(plan, "Tour", later=True)


@pytest.mark.parametrize(
    ("to", "before", "reason"),
    [
        ("05-10", "Arrival", "before Arrival, which is pinned at 14:00"),
        ("05-17", "", "before you leave Barcelona"),
        ("05-12", "", "closed on Wednesday"),
        ("05-09", "", "isn't a day at any stop"),
        ("05-11", "gone", "changed in the meantime"),
    ],
)
def test_what_cannot_be_done_is_refused_with_its_reason(to, before, reason):
    arrival = visit("Arrival", BARCELONA, "05-10 14:00", pinned=True)
    last = visit("Last", BARCELONA, "05-17 10:00", 120, pinned=True)
    plan = week(arrival, last, sight("Long", "10:00", 240, opening_hours="09:00-20:00; We off"))
    with pytest.raises(PlanError, match=reason):
        put_before(plan, "Long", day(to), before)


def test_an_idea_goes_on_a_day_and_the_order_outlasts_the_next_edit():
    plan = week(sight("A", "10:00", km=3), sight("B", "15:00"), sight("C", "17:00"))
    plan = put_before(plan.shelved(plan.item("B")), "B", TUESDAY, "A").plan
    assert not plan.ideas
    later = settle(edits.move(plan, "C", WEDNESDAY).plan)
    assert [line[0] for line in times(later) if line[1] == " "] == ["B", "A"]


def test_lunch_follows_the_visit_before_it_but_keeps_to_its_day():
    lunch = meal("Lunch", BARCELONA, "05-11 13:00", note="Near St. Pau. Needs vegan options")
    plan = week(sight("St. Pau", "10:00"), lunch, sight("B", "15:00"))
    assert nudge(plan, "B", later=False).plan.item(lunch.id).note == "Near B. Needs vegan options"
    with pytest.raises(PlanError, match="its own lunch"):
        put_before(plan, lunch.id, WEDNESDAY)


def test_a_visit_stays_in_its_own_city():
    plan = trip(
        [stop(TOKYO, "05-09", "05-11"), stop(KYOTO, "05-11", "05-13")],
        stay(TOKYO, "05-09", "05-11"),
        stay(KYOTO, "05-11", "05-13"),
        train(TOKYO, KYOTO, "05-11 13:00", "05-11 15:15"),
        visit("Temple", KYOTO, "05-11 17:00"),
        visit("Tower", TOKYO, "05-10 10:00"),
    )
    plan = settle(plan)
    assert put_before(plan, "Tower", TUESDAY, "Temple").plan.item("Tower").ends_at.hour < 13
    with pytest.raises(PlanError, match="is in Tokyo"):
        put_before(plan, "Tower", TUESDAY)
    with pytest.raises(PlanError, match="too far from Kyoto"):
        put_before(plan, "Tower", WEDNESDAY)
