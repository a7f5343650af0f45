from decimal import Decimal

import pytest
from django.urls import reverse

from agent import turns
from agent.models import ModelCall, Turn
from trips import changes


@pytest.fixture
def turn(user):
    turn = turns.start(changes.create(user), "A week in <b>Rome</b>")
    turn.tool_calls.create(name="search_stays", status="done", milliseconds=10, cache_hit=True)
    turn.tool_calls.create(name="search_stays", status="failed", error="Down", milliseconds=30)
    turn.tool_calls.create(name="undo", status="done", milliseconds=5)
    for cost in (Decimal("0.0125"), Decimal("0.02"), None):
        turn.model_calls.create(model="claude", input_tokens=1000, output_tokens=5, cost=cost, milliseconds=1)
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


def test_model_totals_keep_unknown_costs_apart(staff, turn):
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
