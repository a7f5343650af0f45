from dataclasses import replace
from datetime import timedelta

from django.db import connection
from django.test.utils import CaptureQueriesContext

from agent.models import Turn
from agent.transcript import Place
from providers.models import Search
from tests.page_kit import MARKUP, START, Page, planned
from trips.planning.plan import Kind
from trips.views import timeline
from trips.views.panels import TABS


def converse(access, count, text="Hello"):
    cards = [{"kind": "listing", "id": str(access.trip.listings.first().pk)}]
    for _ in range(count):
        turn = access.trip.turns.create(
            author=access.user, message=text, reply=text, status="done", finished_at=access.trip.created_at
        )
        turn.tool_calls.create(name="search", label=text, summary=text, status="done", cards=cards)


def test_text_stays_text(page):
    page.post("rename", title=MARKUP)
    assert "<img src=x" not in page.client.post(page.url("add_activity"), {"title": MARKUP}).text
    converse(page.access, 1, MARKUP)
    urls = ["/", page.trip.get_absolute_url(), *(page.url("panel", name) for name in TABS)]
    pages = [page.client.get(url).text for url in urls]
    assert not any("<img src=x" in html for html in pages)
    assert pages[1].count("&lt;img src=x") >= 6


def test_queries_do_not_grow_with_the_trip(client, user):
    def count(access, turns):
        converse(access, turns)
        page = Page(client, access)
        counts = []
        for name in TABS:
            with CaptureQueriesContext(connection) as queries:
                assert client.get(page.access.trip.get_absolute_url(), {"tab": name}).status_code == 200
            counts.append(len(queries))
        return counts

    assert count(planned(user), 1) == count(planned(user, "Barcelona", "Rome", "Athens", nights=12), 30)


def test_old_turns_come_a_page_at_a_time_and_without_their_cards(page):
    converse(page.access, 10)
    html = page.client.get(page.trip.get_absolute_url()).text
    assert (html.count('class="turn"'), html.count('class="shortlist"')) == (8, 1)
    second = Place.of(Turn.objects.all()[1]).order
    assert page.client.get(f"{page.trip.get_absolute_url()}turns/{second}/").text.count('class="turn"') == 2


def test_times_are_local_and_money_follows_the_account(client, user):
    user.locale = "de_DE"
    user.save()
    page = Page(client, planned(user, "Tokyo", nights=3))
    flight, days = page.plan.of_kind(Kind.FLIGHT)[0], page.tab("days")
    assert f"{flight.ends_at:%H:%M}" in days
    assert flight.price.format("de_DE") in days
    assert "1 JPY = " in page.tab("budget")


def test_a_failed_search_is_not_an_empty_one(page):
    listing = page.trip.listings.get(search__kind="flights")
    page.trip.listings.filter(pk=listing.pk).update(offer_ids=[])
    search = Search.objects.filter(pk=listing.search_id)
    search.update(status="empty", offers=[])
    assert "Found no sample flights" in page.tab("travel")
    search.update(status="failed", problem="It is down.", fresh_until=None)
    assert "Couldn't search. It is down." in page.tab("travel")
    assert "Found no" not in page.tab("travel")


def test_a_day_has_no_hop_across_a_flight(user):
    plan = planned(user, "Barcelona", "Rome", nights=4, keep_order=True).trip.plan
    days = {day.date: day for day in timeline.days_of(plan, ())}
    moving = days[plan.stops[0].depart]
    assert moving.places == "Barcelona to Rome"
    assert moving.entries[0].part == "check-out"
    assert 0 < max(entry.hop.km for entry in moving.entries if entry.hop) < 60


def test_an_overnight_flight_shows_on_both_days(user):
    plan = planned(user).trip.plan
    out = plan.of_kind(Kind.FLIGHT)[0]
    plan = plan.with_items(replace(out, start=out.start - timedelta(days=1)))
    days = {day.date: day for day in timeline.days_of(plan, ())}
    assert days[START - timedelta(days=1)].entries[0].part == "whole"
    assert "arrival" in [entry.part for entry in days[out.last_day].entries]
