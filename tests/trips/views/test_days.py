import json
from dataclasses import replace
from itertools import pairwise

from agent.tools import views as told
from providers.offers import GOOGLE_PLACES, Receipt
from tests.page_kit import MARKUP
from tests.trips.planning import builders as build
from tests.trips.planning.builders import BARCELONA, MADRID, TOKYO
from trips.planning.settle import settle
from trips.views.scenes import scenes
from trips.views.timeline import days_of


def drawn(plan):
    plan = settle(plan)
    return json.loads(scenes(plan, days_of(plan, ()), ()))


def first_visit(page):
    return next(item for item in page.plan.of_kind("visit") if item.position and not item.placeholder)


def test_tokyo_to_honolulu_crosses_the_pacific_and_takes_its_pins_along():
    beach = replace(build.visit("Beach", TOKYO, "05-12 10:00"), position=build.Position(21.28, -157.83))
    flight = build.flight("HND", "HNL", "05-11 21:00", "05-11 09:00")
    days = drawn(build.trip([build.stop(TOKYO, "05-10", "05-11")], flight, beach))
    path = days["day-2027-05-11"]["arcs"][0]["path"]
    assert all(0 < east[1] - west[1] < 5 for west, east in pairwise(path))
    assert path[len(path) // 2][0] > 31  # north of the straight line
    assert abs(days["day-2027-05-12"]["pins"][0]["at"][1] - path[-1][1]) < 1


def test_no_route_joins_two_hotels_over_a_flight():
    plan = build.trip(
        [build.stop(BARCELONA, "05-10", "05-11"), build.stop(MADRID, "05-11", "05-12")],
        build.stay(BARCELONA, "05-10", "05-11"),
        build.flight("BCN", "MAD", "05-11 15:15", "05-11 16:40"),
        build.stay(MADRID, "05-11", "05-12"),
    )
    day = drawn(plan)["day-2027-05-11"]
    assert [len(day[part]) for part in ("pins", "ways", "arcs")] == [2, 2, 1]
    assert all(abs(way["path"][0][1] - way["path"][1][1]) < 0.3 for way in day["ways"])


def test_a_place_from_google_is_neither_drawn_nor_given_away_by_a_link():
    offer = build.sight("Bar", receipt=Receipt(source=GOOGLE_PLACES))
    bar = build.visit("Bar", BARCELONA, "05-11 10:00", km=2, offer=offer)
    plan = settle(build.barcelona_week(bar, build.visit("Park", BARCELONA, "05-11 12:00", km=4)))
    day = drawn(plan)["day-2027-05-11"]
    assert [(pin["label"], pin["title"]) for pin in day["pins"]] == [("", "Hotel Barcelona"), (1, "Park")]
    assert day["ways"] == []
    to_bar, to_park = (entry.directions for entry in days_of(plan, ())[2].entries)
    assert "destination=Bar%2C+Barcelona&travelmode=transit" in to_bar
    assert "origin=Bar%2C+Barcelona" in to_park


def test_a_swap_offers_what_is_near_open_and_unplanned(page):
    old = first_visit(page)
    sheet = page.get("nearby", id=old.id)
    offered = [part.split('"')[0] for part in sheet.split('name="new" value="')[1:]]
    assert 0 < len(offered) <= 5
    assert not {item.id for item in page.plan.items} & set(offered)
    assert "Closed" not in sheet
    assert "Swapped" in page.post("swap", id=old.id, new=offered[0])
    assert page.plan.item(offered[0]).first_day == old.first_day
    assert old.id in [idea.id for idea in page.plan.ideas]
    assert "no longer one of" in page.post("swap", id=offered[0], new="made-up")


def test_notes_stay_text_reach_the_agent_and_outlast_re_planning(page):
    visit = first_visit(page)
    page.post("save_note", id=visit.id, text="Side door", seen=1)
    page.post("save_note", text=f"Pack\r\n{MARKUP}", seen=1)
    page.post("replan", day=visit.first_day)
    assert "(note: Side door)" in str(told.trip(page.plan))
    assert told.trip(page.plan)["notes"] == f"Pack\n{MARKUP}"
    assert MARKUP in page.tab("days")
    assert MARKUP not in page.client.get(page.url("panel", "days")).text
    assert "while you were writing" in page.post("save_note", text="From an old tab", seen=1)
    assert "at most 500" in page.post("save_note", id=visit.id, text="x" * 501, seen=2)


def test_a_place_is_added_by_link_or_coordinates(page):
    assert "Give this spot a name" in page.post("add_activity", title="41.39, 2.17")
    assert "short link" in page.post("add_activity", title="https://maps.app.goo.gl/abc")
    assert "km from Barcelona" in page.post("add_activity", title="Flat", link="2.17, 41.39")
    assert "up to 120" in page.post("add_activity", title="x" * 121)
    page.post("add_activity", title="https://maps.apple.com/?ll=41.39,2.17&q=Ana's%20flat", idea="on")
    idea = page.plan.ideas[-1]
    assert (idea.title, idea.position.lat, idea.price) == ("Ana's flat", 41.39, None)


def test_a_link_to_a_known_sight_brings_its_hours(page):
    known = next(item for item in page.plan.of_kind("visit") if item.opening_hours and item.position)
    page.post("remove", id=known.id)
    page.post("add_activity", title=known.title, link=f"geo:{known.position.lat},{known.position.lon}")
    assert page.plan.item(known.id).opening_hours == known.opening_hours
