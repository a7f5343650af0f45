from datetime import UTC, datetime, timedelta, timezone
from itertools import count

import pytest
from django.template import Context, Template, TemplateSyntaxError

from tests.page_kit import Page, joined, planned
from voyager.pages import fragments

DRAWINGS = count()


class Counter:
    """Looks the same each time, and says which drawing this is."""

    def drawing(self):
        return next(DRAWINGS)


def drawer(content):
    template = Template(f"{{% remembered value=value %}}{content}{{% endremembered %}}")
    return lambda value, **others: template.render(Context({"value": value, **others}))


def test_the_same_values_are_drawn_once():
    draw = drawer("{{ value.0.drawing }}")
    assert draw([Counter(), 1]) == draw([Counter(), 1]) != draw([Counter(), 2])


def test_the_content_sees_nothing_that_it_is_not_remembered_by():
    assert drawer("{{ value }}{{ secret }}")("<b>", secret="x") == "&lt;b&gt;"


def test_one_instant_in_two_zones_shows_as_two_times():
    draw, noon = drawer("{{ value.hour }}"), datetime(2027, 5, 1, 12, tzinfo=UTC)
    assert [draw(noon), draw(noon.astimezone(timezone(timedelta(hours=9))))] == ["12", "21"]


@pytest.mark.parametrize("limit", ["time", "size"])
def test_old_fragments_are_dropped_as_new_ones_arrive(monkeypatch, limit):
    held = fragments.Held()
    held.add("old", "<p>")
    if limit == "time":
        later = fragments.monotonic() + fragments.HELD_SECONDS + 1
        monkeypatch.setattr(fragments, "monotonic", lambda: later)
    else:
        monkeypatch.setattr(fragments, "MAX_HELD_CHARS", 6)
    held.add("new", "<li>")
    assert (held.get("old"), held.get("new")) == (None, "<li>")


def test_an_argument_needs_a_name():
    with pytest.raises(TemplateSyntaxError, match="name=value"):
        Template("{% remembered item %}{% endremembered %}")


def test_a_trip_looks_to_each_member_as_if_nothing_were_remembered(client, user, stranger, monkeypatch):
    """It fails too if a fragment uses a value that it isn't given."""
    stranger.locale = "de_DE"
    stranger.save()
    owner = planned(user, "Barcelona", "Madrid", nights=4)
    members = owner, joined(owner, stranger, "viewer")

    def drawn():
        return [
            Page(client, one).tab(tab) for one in members for tab in ("days", "travel", "stays", "things")
        ]

    def afresh(node, context):
        with context.push({name: value.resolve(context) for name, value in node.values.items()}):
            return node.nodelist.render(context)

    before, page = drawn(), Page(client, owner)
    page.post("pin", id=next(item.id for item in page.plan.items if item.is_activity), pinned="true")
    after = drawn()
    monkeypatch.setattr(fragments.RememberedNode, "render", afresh)
    assert before != after == drawn()
