"""The gateway in front of outside sources: caches, quota, several sources at once, and their admin."""

import socket
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from itertools import count

import pytest
from django.contrib.auth.models import Permission
from django.core.cache import cache
from django.urls import reverse
from django.utils import timezone

from providers import atlas, gateway, outbound, quota, tallies
from providers.facts import Remark
from providers.models import Health, Search, Tally
from providers.offers import Receipt
from providers.queries import ExperienceQuery, ForecastQuery, Party, RatesQuery, WebQuery
from providers.quota import Payer
from providers.results import Status
from providers.sources.base import SourceError
from providers.sources.registry import using
from providers.sources.starter import StarterSights
from tests.providers.test_gateway import EVERY_KIND, STAYS, Canned, stay
from tests.standins.google_places import GooglePlacesStandIn
from tests.standins.serpapi import SerpApiStandIn
from tests.standins.tavily import TavilyStandIn

pytestmark = pytest.mark.django_db
WEB = WebQuery(text="Café prices in Paris")
SIGHTS = ExperienceQuery(place=atlas.find("Paris").place)
_numbers = count()


@pytest.fixture
def tavily(settings):
    with TavilyStandIn() as tavily:
        tavily.configure(settings)
        yield tavily


@pytest.fixture
def travel_to(monkeypatch):
    return lambda moment: monkeypatch.setattr(timezone, "now", lambda: moment)


@pytest.fixture
def staff(client, django_user_model):
    client.force_login(django_user_model.objects.create_superuser("admin@example.com"))
    return client


def new_search(payer=None):
    return gateway.search(WebQuery(text=f"Question {next(_numbers)}"), payer)


def act(client, model, action, pk):
    return client.post(
        reverse(f"admin:providers_{model}_changelist"), {"action": action, "_selected_action": pk}
    )


def test_a_hot_hit_takes_no_query_and_a_database_hit_one(tavily, django_assert_num_queries):
    first = gateway.search(WEB)
    assert (first.status, len(first.facts)) == (Status.FOUND, 3)
    for queries in (0, 1, 0):
        if queries:
            cache.clear()
        with django_assert_num_queries(queries):
            assert gateway.search(WEB) == replace(first, cached=True)
    assert gateway.search(WebQuery(text=" CAFE\u0301 prices  in paris")).cached


def test_the_database_answers_while_redis_is_down(tavily, settings):
    with socket.socket() as silent:  # bound, but not listening
        silent.bind(("127.0.0.1", 0))
        address = f"redis://127.0.0.1:{silent.getsockname()[1]}"
        backend = "voyager.backends.cache.RedisOrLocalCache"
        settings.CACHES = {"default": {"BACKEND": backend, "LOCATION": address}}
        assert [gateway.search(WEB).cached for _ in range(2)] == [False, True]


def test_the_order_of_children_makes_no_new_search():
    gateway.search(STAYS)
    assert gateway.search(replace(STAYS, party=Party(2, (None, 7)))).cached


@pytest.mark.parametrize(
    ("query", "hours"),
    [(STAYS, 6), (SIGHTS, 168), (ForecastQuery(place=SIGHTS.place), 3), (RatesQuery(), 12)],
)
def test_each_kind_has_its_own_lifetime(travel_to, query, hours):
    with using(query.kind, Canned([], [])):
        end = gateway.search(query).fetched_at + timedelta(hours=hours)
        travel_to(end - timedelta(minutes=1))
        assert gateway.search(query).cached
        travel_to(end + timedelta(minutes=1))
        assert not gateway.search(query).cached


def test_the_hot_cache_ends_with_the_first_offer_to_expire(travel_to):
    soon = timezone.now() + timedelta(minutes=20)
    with using("stays", Canned([stay(), stay(receipt=Receipt(source="canned", expires_at=soon))], [])):
        gateway.search(STAYS)
        travel_to(soon)
        assert not gateway.search(STAYS).cached


def test_a_refresh_reuses_only_the_last_minutes_and_then_stands_for_the_older_search(tavily, travel_to):
    first = gateway.search(WEB)
    assert gateway.search(WEB, fresh=True).cached
    travel_to(first.fetched_at + timedelta(minutes=4))
    second = gateway.search(WEB, fresh=True)
    assert first.search_id != second.search_id == gateway.search(WEB).search_id


def test_a_failed_refresh_leaves_the_cache_as_it_was(tavily, travel_to):
    first = gateway.search(WEB)
    travel_to(first.fetched_at + timedelta(minutes=4))
    tavily.fault = "malformed"
    assert gateway.search(WEB, fresh=True).status is Status.FAILED
    cache.clear()
    assert gateway.search(WEB).search_id == first.search_id


def test_an_answer_made_despite_a_failed_request_is_kept_only_briefly(tavily, travel_to):
    class Stubborn(Canned):
        def search(self, query):
            outbound.together([lambda: outbound.request("tavily", "POST", "/other")])
            return [stay()]

    tavily.fault = "down"
    with using("stays", Stubborn()):
        travel_to(gateway.search(STAYS).fetched_at + timedelta(minutes=4))
        assert not gateway.search(STAYS).cached


def test_another_address_or_duffel_token_makes_a_new_search(settings, tavily):
    gateway.search(WEB)
    with TavilyStandIn() as other:
        other.configure(settings)
        assert not gateway.search(WEB).cached
    duffel = Canned([], [])
    duffel.name = "duffel"
    with using("stays", duffel):
        for settings.DUFFEL_API_TOKEN in ("duffel_test_1", "duffel_live_1"):
            assert not gateway.search(STAYS).cached


def test_googles_places_come_whole_but_are_neither_stored_nor_reused(settings):
    with GooglePlacesStandIn() as google:
        google.configure(settings)
        result = gateway.search(SIGHTS)
        row = Search.objects.get()
        assert all(offer.position for offer in (*result.offers, *gateway.load(row).offers))
        assert {offer.position for offer in gateway.stored_offers(row)} == {None}
        assert not gateway.search(SIGHTS).cached


def test_several_sources_are_merged_into_a_search_of_their_own():
    louvre, *_ = starter = StarterSights().search(SIGHTS)
    other = replace(louvre, id="x-other", name="Le Petit Zinc", aliases=(), position=None)
    with using("experiences", StarterSights(), Canned([replace(louvre, id="x-again"), other])):
        result = gateway.search(SIGHTS)
        assert gateway.search(SIGHTS) == replace(result, cached=True)
    assert (result.source, len(result.offers)) == ("starter+canned", len(starter) + 1)
    assert gateway.load(Search.objects.get(pk=result.search_id)) == result


def test_when_one_source_fails_the_rest_answer_and_only_it_is_asked_again():
    steady = Canned([stay()])
    steady.name = "steady"
    with using("stays", steady, Canned(SourceError("It is down."), [stay(id="s-other")])):
        part, whole = gateway.search(STAYS), gateway.search(STAYS)
    assert (len(part.offers), part.remarks) == (1, ["Results from canned are missing. It is down."])
    assert (len(whole.offers), whole.remarks) == (2, [])


def test_a_refresh_is_not_fooled_by_a_new_merging_of_old_parts(travel_to):
    old = Canned([stay()], [])
    old.name = "old"
    with using("stays", old):
        travel_to(gateway.search(STAYS).fetched_at + timedelta(hours=1))
    with using("stays", old, Canned([])):
        assert gateway.search(STAYS).offers
        assert not gateway.search(STAYS, fresh=True).offers


def test_nothing_from_one_source_and_a_failure_from_another_is_a_failure():
    empty = Canned([Remark(text="Nothing here.")])
    empty.name = "empty"
    with using("stays", empty, Canned(SourceError("It is down."))):
        assert gateway.search(STAYS).status is Status.FAILED


def test_the_month_is_spent_for_everyone_until_the_next(tavily, settings, travel_to):
    settings.VOYAGER_TAVILY_MONTHLY_QUOTA = 1
    travel_to(datetime(2027, 1, 31, 23, tzinfo=UTC))
    gateway.search(WEB, Payer("ada"))
    refused = new_search(Payer("bob"))
    message = "This month's Tavily searches are used up. They come back on 1 February."
    assert (refused.status, refused.problem, quota.spent(Payer("bob"))) == (Status.SPENT, message, [message])
    assert gateway.search(WEB, Payer("bob")).status is Status.FOUND
    travel_to(datetime(2027, 2, 1, tzinfo=UTC))
    assert (quota.spent(None), new_search().status, len(tavily.requests)) == ([], Status.FOUND, 2)


def test_a_days_share_is_one_payers_own(tavily, settings, travel_to, django_assert_num_queries):
    settings.VOYAGER_TAVILY_DAILY_QUOTA, settings.VOYAGER_TAVILY_MONTHLY_QUOTA = 1, 3
    travel_to(datetime(2027, 1, 1, 12, tzinfo=UTC))
    new_search(Payer("ada"))
    assert "midnight UTC" in new_search(Payer("ada")).problem
    with django_assert_num_queries(2):
        assert (len(quota.spent(Payer("ada"))), quota.spent(Payer("bob"))) == (1, [])
    assert new_search(Payer("bob")).answered
    travel_to(datetime(2027, 1, 2, tzinfo=UTC))
    assert new_search(Payer("ada")).answered


def test_a_turn_has_a_cap(tavily, settings):
    settings.VOYAGER_TAVILY_TURN_QUOTA = 2
    turn = Payer("ada")
    assert [new_search(turn).status for _ in range(3)] == [Status.FOUND, Status.FOUND, Status.SPENT]
    assert new_search(Payer("ada")).answered


def test_with_no_keys_asking_what_is_spent_is_free(django_assert_num_queries):
    with django_assert_num_queries(0):
        assert quota.spent(Payer("ada")) == []


def test_the_admin_expires_a_search_with_what_was_merged_from_it(staff):
    with using("experiences", StarterSights(), Canned([], [Remark(text="Asked again.")])):
        gateway.search(SIGHTS)
        act(staff, "search", "expire", Search.objects.get(source="canned").pk)
        assert gateway.search(SIGHTS).remarks == ["Asked again."]


def test_staff_who_may_only_view_cannot_expire(client, user, tavily):
    user.is_staff = True
    user.save()
    user.user_permissions.add(Permission.objects.get(codename="view_search"))
    client.force_login(user)
    act(client, "search", "expire", gateway.search(WEB).search_id)
    assert gateway.search(WEB).cached


def test_the_admin_shows_hit_rates_quota_and_health_and_ends_a_pause(staff, tavily):
    def page(model):
        return staff.get(reverse(f"admin:providers_{model}_changelist")).text

    tallies.write()
    Tally.objects.all().delete()
    for _ in range(4):
        gateway.search(WEB)
    assert ("75%" in page("tally"), ">999<" in page("usage"), "Answering" in page("health")) == (True,) * 3
    tavily.fault = "throttled"
    new_search()
    tavily.fault = None
    assert "Paused until" in page("health")
    act(staff, "health", "resume", Health.objects.get().pk)
    assert new_search().answered


def test_no_row_or_admin_page_holds_a_key(staff, settings):
    with SerpApiStandIn() as serpapi:
        serpapi.configure(settings)
        assert gateway.search(EVERY_KIND[1]).status is Status.FOUND
        serpapi.fault = "dropped"
        assert gateway.search(STAYS).status is Status.FAILED
    with using("stays", Canned(SourceError(f"Bad key {settings.SERPAPI_API_KEY}"))):
        gateway.search(STAYS)
    urls = [reverse(f"admin:providers_{name}_changelist") for name in ("search", "usage", "health", "tally")]
    urls += [reverse("admin:providers_search_change", args=[row.pk]) for row in Search.objects.all()]
    pages = [staff.get(url) for url in urls]
    assert {page.status_code for page in pages} == {200}
    told = str([*Search.objects.values(), *Health.objects.values(), *(page.text for page in pages)])
    assert settings.SERPAPI_API_KEY not in told
