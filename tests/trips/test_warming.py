from datetime import timedelta
from io import StringIO

import pytest
from django.core.management import CommandError, call_command
from django.utils import timezone

from providers import caching, gateway
from providers.models import Search
from providers.queries import WebQuery
from tests.standins.serpapi import SerpApiStandIn
from trips.models import Trip
from voyager import tasks

pytestmark = pytest.mark.django_db(transaction=True)
START = timezone.localdate() + timedelta(days=40)
ROUTE = ("--route", "Boston", "Rome", "--start", str(START))


@pytest.fixture
def serpapi(settings):
    with SerpApiStandIn() as serpapi:
        serpapi.configure(settings)
        yield serpapi


def warm(*arguments):
    output = StringIO()
    call_command("warm_cache", *arguments, stdout=output)
    return output.getvalue()


def plan(user):
    message = f"7 nights in Rome from Boston for two, leaving on {START.day} {START:%B %Y}"
    call_command("plan", message, "--user", user.email, stdout=StringIO(), stderr=StringIO())
    assert any(
        item.offer and item.offer.receipt.source == "serpapi" for item in Trip.objects.get().plan.items
    )


def expire_everything():
    caching.expire(Search.objects.values_list("key", flat=True))


def test_a_warmed_route_is_planned_with_no_outside_call(serpapi, user):
    output = warm(*ROUTE)
    spent = len(serpapi.requests)
    assert "Flights BOS to FCO" in output
    assert f"Paid requests: {spent} of 20" in output
    plan(user)
    assert "already fresh" in warm(*ROUTE)
    assert len(serpapi.requests) == spent


def test_a_dry_run_asks_nobody_and_a_limit_holds(serpapi):
    assert "Stays in Rome" in warm(*ROUTE, "--dry-run")
    assert not serpapi.requests
    assert "spending limit" in warm(
        "--place", "Rome", "--place", "Oslo", "--start", str(START), "--limit", "1"
    )
    assert len(serpapi.requests) == 1


def test_a_search_cut_short_by_the_limit_is_not_called_warmed(serpapi):
    flights = next(line for line in warm(*ROUTE, "--limit", "2").splitlines() if line.startswith("Flights"))
    assert "kept for only a few minutes" in flights
    assert "spending limit" in flights


def test_the_nightly_job_warms_what_trips_searched_but_leaves_half_the_month(serpapi, user, settings):
    plan(user)
    asked = [gateway.load_query(row.query) for row in Search.objects.filter(source="serpapi")]
    expire_everything()
    tasks.warm_cache()
    assert all(map(gateway.is_cached, asked))
    expire_everything()
    settings.VOYAGER_SERPAPI_MONTHLY_QUOTA = 2 * len(serpapi.requests)
    tasks.warm_cache()
    assert not any(map(gateway.is_cached, asked))


def test_a_failure_is_told_and_fails_the_command(serpapi):
    serpapi.fault = "malformed"
    with pytest.raises(CommandError, match="failed"):
        warm(*ROUTE)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (ROUTE[:3], "needs --start"),
        (("--route", "Boston"), "a home and a stop"),
        ((*ROUTE, "--place", "Xqzzyv"), "don't know a place"),
        ((*ROUTE, "--adults", "0"), "Check the adults"),
        ((*ROUTE, "--currency", "xx"), "--currency"),
    ],
)
def test_bad_arguments_cost_nothing(serpapi, arguments, message):
    with pytest.raises(CommandError, match=message):
        warm(*arguments)
    assert not serpapi.requests


def test_pruning_keeps_what_is_fresh_or_was_shown(serpapi, user, monkeypatch):
    plan(user)
    shown = set(Trip.objects.get().listings.values_list("search", flat=True))
    gateway.search(WebQuery(text="A failure, for want of a source"))
    assert Search.objects.count() > len(shown) + 1
    later = timezone.now() + timedelta(days=2)
    monkeypatch.setattr(timezone, "now", lambda: later)
    fresh = gateway.search(gateway.load_query(Search.objects.filter(kind="ground").first().query))
    tasks.prune()
    assert set(Search.objects.values_list("pk", flat=True)) == {*shown, fresh.search_id}
