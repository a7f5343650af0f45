"""Google's details are used everywhere, and stored nowhere."""

import json
from dataclasses import replace

import pytest
from django.apps import apps

from agent.models import EpochMessage
from agent.threads import quickly
from providers import details
from providers.money import Money
from tests.agent.engines.claude.test_planning import BARCELONA, select_first
from tests.standins.claude import Reply, call
from tests.standins.google_places import MARKS, GooglePlacesStandIn, error
from tests.trips.planning.builders import NOW
from trips import changes, drafting, previews
from trips.details import restricted_in, without_quotes
from trips.exports import text, tripfile
from trips.planning.checks import check
from trips.planning.plan import Change, Kind
from trips.planning.updates import BriefUpdate
from trips.searches import Searches

# The hour of opening alone is left out: a visit may well start at it, and visit times are stored.
NEEDLES = (
    MARKS["summary"],
    f"{MARKS['opens']}-",
    f"{MARKS['opens']} to {MARKS['closes']}",
    *(f'{MARKS["position"]}, "{key}"' for key in ("lon", "lat")),
    f'"rating": {MARKS["rating"]}',
    f'"{MARKS["price"]}',
    '"47.00"',
    "€47",
    "$51.41",
)


@pytest.fixture
def google(settings):
    details.forget()
    with GooglePlacesStandIn() as standin:
        standin.configure(settings)
        yield standin
    details.forget()


@pytest.fixture
def access(google, chat):
    def draft(plan):
        return drafting.redraft(plan, BriefUpdate(**BARCELONA), Searches(chat.access.trip), NOW)

    changes.apply(chat.access, draft)
    details.forget()
    google.requests.clear()
    return chat.access


def leaks(stored):
    dumped = json.dumps(stored, default=str, ensure_ascii=False)
    return [needle for needle in NEEDLES if needle in dumped]


def columns_with_details():
    return {
        f"{model.__name__}.{column}"
        for model in apps.get_models()
        for row in model.objects.values()
        for column, value in row.items()
        if leaks(value)
    }


async def test_the_offline_engine_stores_no_details(google, chat):
    for message in (
        "A week in Barcelona in May for two from Madrid, we love food and architecture",
        "Add Heron Kitchen",
        "Show me restaurants",
        "Move Amber Museum to Monday",
        "Add a cooking class",
        "What if we stay a day longer?",
    ):
        assert (await chat.say(message)).status == "done"
    plan = await chat.plan()
    assert len(restricted_in(plan)) > 7
    assert all(offer.position and offer.opening_hours for offer in restricted_in(plan))
    assert any(item.title == "Cooking class" for item in plan.items)
    assert await quickly(columns_with_details) <= {"Turn.reply"}
    assert not leaks(tripfile.dump(plan, now=NOW))
    assert "Google Maps" in text.render(plan, now=NOW)


async def test_claude_is_told_details_that_only_its_history_keeps(google, chat, claude):
    claude.script(
        Reply(call("draft_trip", brief=BARCELONA)),
        Reply(call("search_experiences", text="restaurants")),
        select_first,
        Reply(call("get_trip")),
        Reply("Here is your week."),
    )
    assert (await chat.say("Plan Barcelona")).status == "done"
    assert any(offer.category == "restaurant" for offer in restricted_in(await chat.plan()))
    assert await quickly(columns_with_details) == {"EpochMessage.content"}


def test_the_trip_page_fetches_details_and_other_pages_do_not(google, access, client, admin_client):
    client.force_login(access.user)
    assert client.get("/").status_code == 200
    assert admin_client.get(f"/admin/trips/trip/{access.trip.pk}/change/").status_code == 200
    assert not google.requests
    page = client.get(access.trip.get_absolute_url()).text
    assert ("Open 08:40–22:40" in page, "Google Maps" in page) == (True, True)
    assert len(google.requests) == 2


@pytest.mark.parametrize("fault", [None, error(403, "PERMISSION_DENIED", "Billing is off.")])
def test_an_unchanged_plan_makes_no_revision_and_previews_apply(google, access, fault):
    before = access.refreshed()
    plan = before.trip.plan
    preview = previews.propose(before.trip, plan, Change(replace(plan, title="Renamed"), "Rename"), NOW)
    details.forget()
    google.fault = fault
    changes.apply(access, lambda _: Change(plan, "Nothing"))
    changes.apply(access, lambda current: Change(current, "Nothing"))
    assert access.refreshed().trip.revision == before.trip.revision
    assert previews.applicable(access.refreshed().trip) == [preview]
    applied = changes.apply(
        access, lambda current: previews.applying(access.refreshed(), current, preview.pk)
    )
    assert access.refreshed().trip.title == "Renamed"
    assert {offer.awaiting_details for offer in restricted_in(applied.plan)} == {bool(fault)}


def test_items_stay_unchecked_when_details_fail(google, access):
    google.fault = error(403, "PERMISSION_DENIED", "Billing is off.")
    plan = access.refreshed().trip.plan
    visits = plan.of_kind(Kind.VISIT)
    unchecked = [f for f in check(plan, now=NOW) if (f.rule, f.level) == ("closed", "unchecked")]
    assert len(visits) >= 7
    assert {item.id for item in visits} <= {id_ for finding in unchecked for id_ in finding.item_ids}
    assert all("billing" in item.offer.remarks[0] and not item.position for item in visits)


@pytest.mark.parametrize("tool", ["schedule_days", "draft_trip"])
async def test_picking_afresh_during_an_outage_drops_nothing(google, chat, claude, tool):
    claude.script(
        Reply(call("draft_trip", brief=BARCELONA)),
        Reply("Here is your week."),
        Reply(call(tool, afresh=True)),
        Reply("Not now."),
    )
    await chat.say("Plan Barcelona")
    before = {offer.id for offer in restricted_in(await chat.plan())}
    details.forget()
    google.fault = error(403, "PERMISSION_DENIED", "Billing is off.")
    await chat.say("Pick other things")
    assert {offer.id for offer in restricted_in(await chat.plan())} == before
    assert "pick afresh" in await quickly(lambda: str(list(EpochMessage.objects.values("content"))))


def test_a_place_that_has_closed_since_is_a_finding(google, access):
    visit = access.refreshed().trip.plan.of_kind(Kind.VISIT)[0]
    google.listed[visit.offer.reference]["businessStatus"] = "CLOSED_PERMANENTLY"
    details.forget()
    plan = access.refreshed().trip.plan
    errors = [(f.rule, f.item_ids) for f in check(plan, now=NOW) if f.level == "error"]
    assert errors == [("closed", (visit.id,))]
    assert "permanently closed" in plan.item(visit.id).offer.remarks[0]


@pytest.mark.parametrize(
    ("line", "kept"),
    [
        ("Added Open Air Museum on Tuesday 11 May at 10:00.", True),
        ("That is about $119 more.", True),
        ("Open Air Museum is closed at 09:00 on Monday. It is open from 10:00 to 18:00.", False),
        *(
            (f"- Open Air Museum: {Money.of(30, code)}", False)
            for code in ("CHF", "INR", "BRL", "THB", "XOF")
        ),
    ],
)
def test_only_lines_that_quote_a_place_are_replaced(line, kept):
    assert without_quotes([line], {"Open Air Museum"}, "About {}.") == [
        line if kept else "About Open Air Museum."
    ]


def test_a_trip_file_keeps_the_place_ids(access):
    plan = access.refreshed().trip.plan
    read = tripfile.read(json.dumps(tripfile.dump(plan, now=NOW)).encode())
    assert details.complete(restricted_in(read)) == tuple(restricted_in(plan))
