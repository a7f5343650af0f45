import re
from dataclasses import replace
from datetime import timedelta

import pytest
from django.core.cache import cache
from django.utils import timezone

from providers.models import Search
from providers.sources import registry
from providers.sources.base import QuotaSpent, SourceError
from tests.page_kit import MARKUP, START, Page, planned
from tests.standins.serpapi import SerpApiStandIn
from trips import tables
from trips.nearby_days import NearbyDays
from trips.planning.plan import Kind
from trips.searches import result_of

DAY = timedelta(days=1)


class Altered:
    """The sample source, with `alter(query, offers)` between it and the trip."""

    name, synthetic = "sample", True

    def __init__(self, kind, alter):
        self.source, self.alter = registry.source_named(kind, "sample"), alter

    def search(self, query):
        return self.alter(query, list(self.source.search(query)))


@pytest.fixture
def serpapi(settings):
    with SerpApiStandIn() as serpapi:
        serpapi.configure(settings)
        yield serpapi


def listing(page, kind):
    return page.trip.listings.filter(search__kind=kind).latest("pk")


def rows(html):
    return re.findall(r'<tr role="row" data-key="([^"]+)"', html)


def nearby(page):
    return NearbyDays(page.trip, timezone.now())


def test_a_table_has_every_offer_and_any_can_be_selected(page):
    stays = listing(page, "stays")
    stays.offer_ids = stays.offer_ids[:1]
    stays.save()
    html = page.get("compare", view="stays")
    by_price = sorted(result_of(stays).offers, key=lambda offer: offer.price)
    assert rows(html) == [offer.id for offer in by_price]
    assert all(words in html for words in ("Stays in Barcelona", "2 adults", "1 room", "Searched just now"))
    assert by_price[-1].id not in stays.offer_ids
    page.post("select", id=by_price[-1].id)
    assert page.plan.of_kind(Kind.STAY)[0].offer == by_price[-1]


@pytest.mark.parametrize("sort", ["price", "-price", "rating", "-rating", "stars", "distance", "-distance"])
def test_unknowns_sort_last_either_way(page, sort):
    result = result_of(listing(page, "stays"))
    blank = replace(result.offers[0], id="blank", price=None, rating=None, stars=None, position=None)
    known = [offer for offer in result.offers if offer.stars and offer.rating][:5]
    table = tables.table_of(replace(result, offers=(blank, *known)), page.plan, sort, timezone.now())
    assert table.rows[-1].option.offer is blank
    assert [heading.direction for heading in table.headings if heading.direction] == [
        "descending" if sort.startswith("-") else "ascending"
    ]


def test_an_expired_offer_is_not_quoted_and_names_stay_text(client, user):
    def alter(query, offers):
        past = replace(offers[0].receipt, expires_at=timezone.now() - DAY)
        return [replace(offers[0], id="old", name=MARKUP, receipt=past), *offers[1:]]

    with registry.using("stays", Altered("stays", alter)):
        page = Page(client, planned(user))
    html = client.get(page.url("compare"), {"view": "stays"}).text
    old = html.partition('data-key="old"')[2].partition("</tr>")[0]
    assert rows(html)[-1] == "old"
    assert "Expired" in old
    assert "$" not in old
    assert "<img" not in html


def test_other_dates_are_a_table_of_their_own_that_warns_before_moving_the_trip(page):
    before = rows(page.get("compare"))
    dates = {"first": START + DAY, "last": START + 3 * DAY}
    page.post("search_other", kind="flights", origins="gatwick", destinations="bcn", **dates)
    html = page.get("compare", search=listing(page, "flights").pk)
    assert "Flights LGW to BCN and back" in html
    assert "moves your trip" in html
    assert not set(rows(html)) & set(before)
    assert rows(page.get("compare")) == before
    assert "moves your trip" not in page.get("compare")
    page.post("select", id=rows(html)[0])
    assert page.plan.brief.start == START + DAY


def test_a_stay_for_other_dates_says_why_it_cannot_be_selected(page):
    page.post("search_other", kind="stays", stop=0, first=START + DAY, last=START + 4 * DAY)
    html = page.get("compare", view="stays", search=listing(page, "stays").pk)
    assert rows(html)
    assert "aren't your trip's nights" in html
    assert page.url("select") not in html


@pytest.mark.parametrize(
    ("wrong", "message"),
    [
        ({"origins": "Qqqzzz"}, "isn't an airport"),
        ({"origins": "BCN"}, "where the flight leaves from"),
        ({"first": "2020-01-01"}, "has passed"),
        ({"last": START - DAY}, "before the first day"),
    ],
)
def test_a_bad_search_names_its_cause(page, wrong, message):
    said = {"kind": "flights", "origins": "LHR", "destinations": "BCN", "first": START}
    assert message in page.post("search_other", **said | wrong)


def test_a_nonsense_address_shows_the_default_table(page):
    assert rows(page.get("compare", view="x", search="²", sort="--")) == rows(page.tab("compare"))


def test_flexible_dates_price_each_day_and_preview_one(page):
    assert page.get("compare", view="dates").count("No paid searches") == 3
    page.post("compare_dates", reach=2)
    listed = page.trip.listings.count()
    page.post("compare_dates", reach=2)
    assert page.trip.listings.count() == listed

    days = {day.shift.days: day for day in nearby(page).prices() if day.was_searched}
    assert list(days) == [-2, -1, 0, 1, 2]
    now = sum(item.price.amount for item in page.plan.of_kind(Kind.FLIGHT, Kind.STAY))
    fares, stays = (part.result.offers for part in days[1].parts)
    stars = page.plan.of_kind(Kind.STAY)[0].offer.stars
    as_good = [stay for stay in stays if (stay.stars or 0) >= stars]
    assert min(stay.price for stay in stays) < min(stay.price for stay in as_good)
    cheapest = sum(min(offer.price.amount for offer in offers) for offers in (fares, as_good))
    assert (days[1].total.amount, days[1].difference.amount) == (cheapest, cheapest - now)

    assert "no longer applies" in page.post("try_dates", days=1, start=START)
    page.post("try_dates", days=1, start=START + DAY)
    assert page.trip.revision == 1
    (stop,) = page.trip.previews.get().plan.stops
    assert (stop.arrive, stop.depart) == (START + DAY, START + 3 * DAY)
    assert "Go 1 day later" in page.get("compare", view="dates")


def test_failed_spent_and_empty_days_differ(page):
    def alter(query, offers):
        trouble = {START - DAY: SourceError("Down."), START + DAY: QuotaSpent("Used up.")}
        if query.legs[0].day in trouble:
            raise trouble[query.legs[0].day]
        return [] if query.legs[0].day == START + 2 * DAY else offers

    with registry.using("flights", Altered("flights", alter)):
        page.post("compare_dates", reach=2)
    html = page.get("compare", view="dates")
    assert [html.count(words) for words in ("Couldn't search", "Quota used up", "None found")] == [1, 1, 1]
    assert html.count("Try these dates") == 1


def test_days_that_have_passed_are_not_searched(client, user):
    page = Page(client, planned(user, start=timezone.now().date() + DAY))
    assert [shift.days for shift in nearby(page).shifts if not shift.queries] == [-2, -3]


def test_paid_searches_are_counted_first_and_kept_within_the_quota(serpapi, client, user, settings):
    page = Page(client, planned(user))
    drafted = len(serpapi.requests)
    html = page.get("compare", view="dates")
    assert "4 paid searches: up to 12 SerpApi requests" in html
    assert "allows 20 with SerpApi now, which covers 4 of the 7 dates" in html
    assert "takes more than was shown" in page.post("compare_dates", reach=1, agreed=0)
    assert len(serpapi.requests) == drafted

    page.post("compare_dates", reach=1, agreed=12)
    assert 4 <= len(serpapi.requests) - drafted <= 12
    assert [estimate.paid_searches for estimate in nearby(page).estimates] == [0, 4, 8]

    made = len(serpapi.requests)
    settings.VOYAGER_SERPAPI_DAILY_QUOTA = made + 5
    assert "allows 5 with SerpApi" in page.post("compare_dates", reach=2, agreed=12)
    Search.objects.update(fresh_until=timezone.now() - DAY)
    cache.clear()
    page.get("compare", view="dates")
    assert len(serpapi.requests) == made


def test_a_tour_compares_each_stop_and_keeps_its_flight_home(client, user):
    page = Page(client, planned(user, "Rome", "Venice", origin="New York", nights=6, keep_order=True))
    page.post("compare_dates", reach=1)
    later = next(day for day in nearby(page).prices() if day.shift.days == 1)
    assert [part.query.kind for part in later.parts] == ["flights", "stays", "stays"]
    assert later.difference is not None

    out, back = nearby(page).shifts[0].queries[0].legs
    said = {"origins": "BOS", "destinations": "FCO", "first": out.day, "last": back.day}
    page.post("search_other", kind="flights", search=listing(page, "flights").pk, **said)
    assert result_of(listing(page, "flights")).query.legs[1] == replace(back, destinations=("BOS",))
