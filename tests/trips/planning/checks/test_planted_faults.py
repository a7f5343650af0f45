import json
from dataclasses import replace
from datetime import date, timedelta

from hypothesis import given, settings
from hypothesis import strategies as st

from providers import atlas
from providers.geo import in_zone
from providers.offers import Receipt
from tests.trips.planning.builders import (
    BANGKOK,
    BARCELONA,
    BERLIN,
    LOS_ANGELES,
    MADRID,
    NOW,
    PRAGUE,
    SAN_FRANCISCO,
    SYDNEY,
    TOKYO,
    at,
    barcelona_week,
    flight,
    near,
    requiring,
    stay,
    stop,
    trip,
    usd,
    visit,
    with_brief,
)
from tests.trips.planning.checks.reading import found
from trips.exports.tripfile import dump, read
from trips.planning.brief import Pace
from trips.planning.checks import check
from trips.planning.findings import Level, Rule
from trips.planning.plan import Kind

HOMES = [(SAN_FRANCISCO, "SFO"), (MADRID, "MAD"), (TOKYO, "HND")]
TOWNS = [(BARCELONA, "BCN"), (SYDNEY, "SYD"), (LOS_ANGELES, "LAX"), (BANGKOK, "BKK"), (BERLIN, "BER")]


def flying(origin, destination, leaves):
    one, other = atlas.airport(origin), atlas.airport(destination)
    lands = in_zone(leaves + timedelta(minutes=40 + one.position.km_to(other.position) // 14), other.zone)
    return replace(flight(origin, destination, "01-01", "01-01"), start=leaves, end=lands)


@st.composite
def good_plans(draw):
    """One to three stops, anywhere, on any dates, reached by flights that leave at any hour."""
    home, home_code = draw(st.sampled_from(HOMES))
    towns = draw(st.lists(st.sampled_from(TOWNS), min_size=1, max_size=3, unique=True))
    leaving = draw(st.dates(date(2027, 1, 1), date(2027, 12, 1)))
    here, code, stops, items = home, home_code, [], []
    for town, town_code in [*towns, (home, home_code)]:
        leg = flying(code, town_code, at(f"{leaving} {draw(st.integers(6, 23)):02}:00", here.zone))
        items.append(leg)
        if town is home:
            break
        first_night = (leg.end - timedelta(hours=5)).date()
        leaving = first_night + timedelta(days=draw(st.integers(3, 6)))
        stops.append(stop(town, str(first_night), str(leaving)))
        items.append(stay(town, str(first_night), str(leaving)))
        free_day = first_night + timedelta(days=2)
        items += [visit(f"{town.name} {n}", town, f"{free_day} {9 + 2 * n:02}:00", km=n) for n in range(3)]
        here, code = town, town_code
    return trip(stops, *items, origin=home, budget=usd(10_000))


def retimed(item, start):
    return replace(item, start=start, end=start + timedelta(hours=1))


def plant(rule, plan, index):
    place = plan.stops[index].place
    bed, leg_out = plan.item(f"stay-{place.name}"), plan.of_kind(Kind.FLIGHT)[index + 1]
    first, second = plan.item(f"{place.name} 0"), plan.item(f"{place.name} 1")
    extra = [
        replace(retimed(first, first.start + timedelta(hours=7 + n)), id=f"x{n}", title=f"x{n}")
        for n in range(4)
    ]
    return {
        Rule.CLOSED: plan.with_items(replace(first, opening_hours="12:00-18:00")),
        Rule.OVERLAP: plan.with_items(retimed(second, first.end - timedelta(minutes=5))),
        Rule.TRAVEL_TIME: plan.with_items(replace(retimed(second, first.end), position=near(place, 4))),
        Rule.AIRPORT_MARGIN: plan.with_items(retimed(first, leg_out.start - timedelta(hours=2))),
        Rule.WRONG_PLACE: plan.with_items(replace(first, position=PRAGUE.position)),
        Rule.NO_BED: plan.with_items(replace(bed, end=bed.end - timedelta(days=1))),
        Rule.UNUSED_NIGHT: plan.with_items(replace(bed, end=bed.end + timedelta(days=1))),
        Rule.NO_TRANSPORT: plan.without([leg_out]),
        Rule.DUPLICATE: plan.with_items(
            replace(retimed(first, first.start + timedelta(hours=8)), id="again")
        ),
        Rule.OVER_BUDGET: plan.with_items(replace(bed, price=usd(10_000))),
        Rule.REQUIREMENT: requiring(plan, avoid=(second.title,)),
        Rule.EXPIRED_OFFER: plan.with_items(replace(bed, receipt=Receipt(source="test", expires_at=NOW))),
        Rule.TOO_FULL: plan.with_items(*extra),
    }[rule]


@settings(derandomize=True, deadline=None, database=None, max_examples=40)
@given(good_plans(), st.data())
def test_each_rule_catches_its_fault_in_a_good_plan(plan, data):
    assert check(plan, now=NOW) == ()
    index = data.draw(st.integers(0, len(plan.stops) - 1))
    for rule in Rule:
        faulty = plant(rule, plan, index)
        findings = check(faulty, now=NOW)
        assert rule in {finding.rule for finding in findings if finding.level is not Level.UNCHECKED}
        assert check(replace(faulty, items=faulty.items[::-1]), now=NOW) == findings


@settings(derandomize=True, deadline=None, database=None, max_examples=30)
@given(good_plans())
def test_any_plan_comes_back_whole_from_its_file(plan):
    assert read(json.dumps(dump(plan, now=NOW)).encode()) == plan


def test_a_booked_offer_does_not_expire():
    old = Receipt(source="test", expires_at=NOW)
    assert found(barcelona_week(replace(stay(BARCELONA, "05-10", "05-17", receipt=old), booked=True))) == []


def test_one_long_visit_is_not_too_full_but_two_can_be():
    assert found(barcelona_week(visit("Theme park", BARCELONA, "05-11 09:00", 600))) == []
    plan = barcelona_week(
        visit("A", BARCELONA, "05-11 09:00", 240), visit("B", BARCELONA, "05-11 14:00", 180)
    )
    assert found(plan) == []
    assert found(with_brief(plan, pace=Pace.RELAXED)) == ["too_full warning"]
