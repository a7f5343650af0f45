"""Two members editing at once."""

import re

import pytest
from django.test import Client

from tests.page_kit import Page, as_submitted, joined, planned
from trips import changes
from trips.forms.brief import BriefForm


def pages(access, other):
    other.name = "Ben"
    other.save()
    return Page(Client(), access), Page(Client(), joined(access, other))


def submit(page, name, **data):
    """As a form does, which has a place for its problems."""
    response = page.client.post(page.url(name), data, headers={"HX-Target": "form-problems"})
    told = re.search(r'name="told" value="(\d+)"', response.text)
    return response.text, told and told[1]


@pytest.mark.parametrize(
    ("action", "field", "part"), [("rename", "title", "title"), ("save_note", "text", "notes")]
)
def test_the_second_to_save_is_told_and_may_then_overwrite(user, stranger, action, field, part):
    mine, bens = pages(changes.create(user), stranger)
    bens.post(action, seen=0, **{field: "First"})
    text, told = submit(mine, action, seen=0, **{field: "Mine"})
    assert "Ben changed" in text
    assert "“First”" in text
    bens.post(action, seen=1, **{field: "Second"})
    text, told = submit(mine, action, seen=0, told=told, **{field: "Mine"})
    assert getattr(mine.plan, part) == "Second"
    submit(mine, action, seen=0, told=told, **{field: "Mine"})
    assert getattr(mine.plan, part) == "Mine"


def test_a_redrawn_brief_clashes_only_over_the_same_field(user, stranger):
    mine, bens = pages(planned(user), stranger)
    began = mine.trip.revision

    def save(page, **typed):
        drawn = as_submitted(BriefForm(page.plan)) | {"seen": page.trip.revision, "began": began}
        return submit(page, "save_brief", **drawn | typed)[0]

    save(bens, budget="5000")
    assert "Ben changed “Budget for everyone”" in save(mine, budget="9000")
    save(mine, cuisines="Catalan")
    assert (mine.plan.brief.budget.amount, mine.plan.brief.requirements.cuisines) == (5000, ("Catalan",))


def test_anothers_change_is_undone_only_from_history(user, stranger):
    mine, bens = pages(changes.create(user), stranger)
    mine.post("rename", title="Mine")
    bens.post("save_note", text="Bring hats", seen=1)
    assert "a change by Ben" in mine.post("undo")
    assert mine.plan.notes == "Bring hats"
    history = mine.tab("history")
    assert "Ben" in history
    assert stranger.email not in history
    assert "later changes by Ben" in mine.post("undo", number=1, seen=2)
    assert not mine.plan.notes
