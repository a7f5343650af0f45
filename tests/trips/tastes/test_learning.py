"""From a click or a request to the next trip's lists, through the pages and the tools."""

import json
from functools import partial

import pytest
import time_machine
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from agent.tools import TOOLS
from agent.tools.base import ToolContext
from providers.queries import Amenity
from tests.page_kit import Page, planned
from trips import changes, listings
from trips.access import Access, Role
from trips.planning.plan import Kind
from trips.searches import Searches
from trips.tastes import store
from trips.tastes.models import Decision, Learner, Promotion
from trips.views.reading import Reading

POOLS = "You usually pick stays with a pool"


def stays(page):
    return [option.offer for option in listings.current(page.trip, ["stays"])[0].candidates]


def has_pool(stay):
    return Amenity.POOL in stay.amenities


def loving_pools(user):
    Learner.objects.create(user=user, weights={"stay.pool": 30}, habits={"stay.pool": [4, 4]})


@pytest.fixture
def page(client, user):
    return Page(client, planned(user))


@time_machine.travel("2026-12-01")
def test_picks_become_a_habit_that_moves_a_later_trip_and_nobody_elses(client, user, stranger):
    # Samples differ by the day, and on some days these picks would also teach a liking for dear stays.
    trip_of = partial(planned, start="2027-04-20")
    usual = stays(Page(client, trip_of(stranger, "Lisbon")))
    for town in ("Barcelona", "Rome", "Athens", "Madrid", "Paris"):
        page = Page(client, trip_of(user, town))
        page.post("select", id=next(stay for stay in stays(page)[1:] if has_pool(stay)).id)
    assert POOLS in client.get("/tastes/").text

    later = Page(client, trip_of(user, "Lisbon"))
    assert sum(map(has_pool, stays(later)[:5])) > sum(map(has_pool, usual[:5]))
    assert f"Moved up for you. {POOLS}" in later.tab("stays")
    assert "stay.pool" not in json.dumps(later.trip.document)
    assert Reading(Access(later.trip, stranger, Role.VIEWER)).promotions == {}
    assert stays(Page(client, trip_of(stranger, "Lisbon"))) == usual
    assert POOLS not in client.get("/tastes/").text


def test_a_draft_teaches_nothing_the_last_try_counts_and_undo_unlearns(page, user):
    assert not Decision.objects.exists()
    first, second = stays(page)[-2:]
    page.post("select", id=first.id)
    after_first = store.taste_for(user.pk)
    assert after_first.weights
    assert not after_first.evident
    page.post("select", id=second.id)
    assert store.counted(user.pk) == {"stay": 1}
    assert store.taste_for(user.pk) != after_first

    page.post("undo")
    assert store.taste_for(user.pk) == after_first
    page.post("undo")
    assert not store.taste_for(user.pk).weights
    page.post("undo", number=page.trip.revision)
    assert store.taste_for(user.pk) == after_first


def test_through_the_agent_only_what_the_traveller_asked_for_counts(page, user):
    def call(name, said, **arguments):
        access, tool = page.access.refreshed(), TOOLS[name]
        context = ToolContext(access, timezone.now(), Searches(access.trip), said)
        changes.save(access, tool.run(context, tool.arguments(**arguments)).change, via="agent")
        return store.counted(user.pk)

    _, one, other, *_ = stays(page)
    visit, another, *_ = page.plan.of_kind(Kind.VISIT)
    assert not call("select_offer", "Find me a nicer hotel in Barcelona", offer_id=one.id)
    assert not call("remove_item", "Make the first day lighter", item_id=visit.id)
    assert call("select_offer", "I'll take the third one", offer_id=other.id) == {"stay": 1}
    assert call("remove_item", f"drop {another.title.lower()}", item_id=another.id)["experience"] == 1
    assert call("add_activity", f"Put {visit.title} back", title=visit.title)["experience"] == 2


def test_off_records_and_applies_nothing_and_reset_forgets(page, client, user):
    usual = stays(page)
    loving_pools(user)
    tasted = Page(client, planned(user))
    assert stays(tasted) != usual
    assert has_pool(tasted.plan.of_kind(Kind.STAY)[0].offer)

    assert client.post("/tastes/switch/", {"learning": "off", "next": "//example.com"}).url == "/tastes/"
    page.post("select", id=usual[3].id)
    assert not Decision.objects.exists()
    assert stays(Page(client, planned(user))) == usual
    assert "Moved up" not in tasted.tab("stays")

    client.post("/tastes/switch/", {"learning": "on"})
    assert "Moved up" in tasted.tab("stays")
    page.post("select", id=usual[4].id)
    client.post("/tastes/reset/")
    assert (Decision.objects.count(), Promotion.objects.count()) == (0, 0)
    assert not store.taste_for(user.pk).weights


def test_storage_is_bounded_and_a_draft_reads_the_taste_once(page, user, monkeypatch):
    monkeypatch.setattr(store, "DECISIONS_KEPT", 2)
    monkeypatch.setattr(store, "PROMOTIONS_KEPT", 1)
    loving_pools(user)
    for visit in page.plan.of_kind(Kind.VISIT)[:3]:
        page.post("remove", id=visit.id)
    assert Decision.objects.count() == 2
    with CaptureQueriesContext(connection) as queries:
        planned(user, "Rome", "Athens", nights=4)
    assert sum("tastes_learner" in query["sql"] for query in queries) == 1
    assert Promotion.objects.count() == 1
