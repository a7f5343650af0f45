from datetime import timedelta
from decimal import Decimal

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from agent import turns
from agent.models import ModelCall, ToolCall, Turn
from providers import admin_bases
from trips import changes


@pytest.fixture
def turn(user):
    turn = turns.start(changes.create(user), "A week in <b>Rome</b>")
    turn.tool_calls.create(name="search_stays", status="done", milliseconds=10, cache_hit=True)
    turn.tool_calls.create(name="search_stays", status="failed", error="Down", milliseconds=30)
    turn.tool_calls.create(name="undo", status="done", milliseconds=5)
    for cost in (Decimal("0.0125"), Decimal("0.02"), 0):
        turn.model_calls.create(
            model="claude", input_tokens=1000, output_tokens=5, cost=cost, unpriced=not cost, milliseconds=1
        )
    return turn


@pytest.fixture
def staff(client, django_user_model):
    client.force_login(django_user_model.objects.create_superuser("admin@example.com"))
    return client


def test_tool_totals_follow_the_filters(staff, turn):
    page = reverse("admin:agent_toolcall_changelist")
    assert staff.get(page).context["totals"] == [
        ("search_stays", [2, 1, 1, 20, 30]),
        ("undo", [1, 0, 0, 5, 5]),
        ("All", [3, 1, 1, 15, 30]),
    ]
    assert staff.get(page, {"status__exact": "failed"}).context["totals"][-1] == ("All", [1, 1, 0, 30, 30])


def test_a_row_of_totals_links_to_the_sidebars_filter(staff, turn):
    page = staff.get(reverse("admin:agent_turn_changelist"))
    assert f'href="?&amp;engine__exact={turn.engine}"' in page.text


def test_model_totals_count_unpriced_calls(staff, turn):
    page = staff.get(reverse("admin:agent_modelcall_changelist"))
    assert page.context["totals"][-1] == ("All", [3, 3000, 0, 0, 15, Decimal("0.0325"), 1])
    assert "<td>0.0325</td>" in page.text


def test_conversations_are_searchable_and_stay_text(staff, turn):
    page = staff.get(reverse("admin:agent_turn_changelist"), {"q": "rome"})
    assert "A week in &lt;b&gt;Rome" in page.text


def test_the_logs_can_be_read_but_not_changed(staff, turn):
    for row in (turn, turn.tool_calls.first(), turn.model_calls.first()):
        name = f"admin:agent_{row._meta.model_name}"
        assert staff.get(reverse(f"{name}_change", args=[row.pk])).status_code == 200
        assert staff.post(reverse(f"{name}_change", args=[row.pk])).status_code == 403
        assert staff.post(reverse(f"{name}_delete", args=[row.pk]), {"post": "yes"}).status_code == 403
        assert staff.get(reverse(f"{name}_add")).status_code == 403


def test_deleting_an_account_takes_its_turns_and_leaves_the_costs(staff, turn, user):
    staff.post(reverse("admin:accounts_user_delete", args=[user.pk]), {"post": "yes"})
    assert not Turn.objects.exists()
    assert ModelCall.objects.filter(turn=None, user=None).count() == 3


def test_a_turn_is_traced_with_specialists_nested_and_side_by_side(staff, user):
    turn = turns.start(changes.create(user), "Rome")

    def at(seconds):
        return turn.created_at + timedelta(seconds=seconds)

    def ask(until, step=None):
        tokens = {"input_tokens": 100, "cache_read_tokens": 900, "cost": Decimal("0.01")}
        turn.model_calls.create(model="claude", step=step, milliseconds=1000, created_at=at(until), **tokens)

    ask(until=1)
    for label in ("<i>Scout", "Analyst"):
        step = turn.tool_calls.create(name="delegate", label=label, milliseconds=2000, created_at=at(1))
        ask(until=2, step=step)
    turn.tool_calls.create(name="search_stays", parent=step, milliseconds=1000, created_at=at(2))
    ask(until=3600)  # a retry
    page = staff.get(reverse("admin:agent_turn_change", args=[turn.pk]))
    trace = page.context["trace"]
    assert [(span.kind, span.depth, span.at, span.usage.calls) for span in trace.spans] == [
        ("model", 0, 0, 1),
        ("specialist", 0, 1000, 1),
        ("model", 1, 1000, 1),
        ("specialist", 0, 1000, 1),
        ("model", 1, 1000, 1),
        ("search", 1, 2000, 0),
        ("model", 0, 5000, 1),
    ]
    assert (trace.usage.cost, trace.usage.cached_percent) == (Decimal("0.04"), 90)
    assert '<rect x="16.67%" width="33.33%"' in page.text
    assert "<i>" not in page.text
    assert " style=" not in page.text


def test_a_long_log_shows_its_newest_part_and_says_so(staff, turn, monkeypatch):
    page = reverse("admin:agent_toolcall_changelist")
    assert "newest part" not in staff.get(page).text
    monkeypatch.setattr(admin_bases, "NEWEST", 1)
    newest = staff.get(page)
    assert newest.context["totals"][-1] == ("All", [1, 0, 0, 5, 5])
    assert ("newest part" in newest.text, "search_stays" in newest.text) == (True, False)
    failed = staff.get(page, {"status__exact": "failed"}).context["cl"]
    whole = staff.get(page + failed.whole_log_link)
    assert (failed.result_count, whole.context["cl"].result_count) == (0, 1)
    assert "newest part" not in whole.text


def test_a_search_for_a_person_or_a_trip_covers_the_whole_log(staff, turn, stranger, monkeypatch):
    turns.start(changes.create(stranger), "Oslo")
    monkeypatch.setattr(admin_bases, "NEWEST", 1)

    def found(**query):
        return staff.get(reverse("admin:agent_turn_changelist"), query).context["cl"].result_count

    assert [found(q=q) for q in ("rome", "oslo", " Traveller@example.com", turn.trip_id)] == [0, 1, 1, 1]


@pytest.mark.parametrize("log", ["turn", "toolcall", "modelcall"])
def test_queries_neither_grow_with_a_log_nor_read_all_of_it(staff, turn, monkeypatch, log):
    def queries():
        with CaptureQueriesContext(connection) as made:
            staff.get(reverse(f"admin:agent_{log}_changelist"))
        return [query["sql"] for query in made if f'FROM "agent_{log}"' in query["sql"]], len(made)

    def grow(by):
        for _ in range(by):
            more = turns.start(changes.create(turn.author), "Oslo")
            more.tool_calls.create(name="undo")
            more.model_calls.create(model="claude", milliseconds=1)

    grow(1)
    monkeypatch.setattr(admin_bases, "NEWEST", 1)
    _, few = queries()
    grow(4)
    monkeypatch.setattr(admin_bases, "NEWEST", 5)
    reads, many = queries()
    assert many == few
    assert reads
    assert all(f'"agent_{log}"."id" > ' in sql or "LIMIT 1 OFFSET 5" in sql for sql in reads)


@pytest.fixture
def whole_log(turn):
    ToolCall.objects.bulk_create(ToolCall(turn=turn, name="get_trip", status="done") for _ in range(350))
    return reverse("admin:agent_toolcall_changelist") + "?id__gt=0"


def test_the_whole_log_is_counted_only_as_far_as_its_next_page(staff, whole_log, monkeypatch):
    monkeypatch.setattr(admin_bases, "NEWEST", 5)
    with CaptureQueriesContext(connection) as made:
        first = staff.get(whole_log)
    reads = [query["sql"] for query in made if 'FROM "agent_toolcall"' in query["sql"]]
    assert all("LIMIT" in sql or '"id" > ' in sql.replace('"id" > 0', "") for sql in reads)
    assert "Show all" not in first.text
    pages = [first, *(staff.get(f"{whole_log}&p={number}") for number in (3, 4))]
    assert [len(page.context["cl"].result_list) for page in pages] == [100, 100, 53]
    assert [page.context["cl"].paginator.num_pages for page in pages] == [3, 4, 4]
    assert ["Counting stopped" in page.text for page in pages] == [True, True, False]


@pytest.mark.parametrize("page", ["0", "-1", "x", "²", "9" * 30])
def test_a_page_that_the_whole_log_lacks_is_no_error(staff, whole_log, page):
    assert staff.get(f"{whole_log}&p={page}").status_code in (200, 302)


def test_the_whole_logs_totals_follow_its_page_and_are_never_stale(staff, whole_log, turn):
    def totals(query=""):
        return dict(staff.get(whole_log + query, headers={"HX-Request": "true"}).context["totals"])

    assert 'hx-get="?id__gt=0&amp;name=undo"' in staff.get(f"{whole_log}&name=undo").text
    assert (totals()["All"][0], totals("&name=undo")["All"][0]) == (353, 1)
    turn.trip.delete()
    assert totals()["All"][0] == 0
