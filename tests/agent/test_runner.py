from dataclasses import replace

import pytest

from agent.models import ToolCall
from agent.threads import quickly
from agent.tools.runner import BROKEN, VIEW_ONLY
from tests.agent.turn_kit import rows, until
from tests.standins.claude import Reply, call, results_in
from trips import changes
from trips.access import Access, Role
from trips.models import Revision
from trips.planning.plan import Change

pytestmark = pytest.mark.usefixtures("gate")


@pytest.fixture
def results(chat, claude):
    async def of(*calls):
        claude.script(Reply(*calls), Reply("Done."))
        assert (await chat.say()).status == "done"
        return results_in(claude.requests[-1])

    return of


async def test_a_change_is_saved_with_its_result_and_the_next_call_sees_it(chat, results):
    renamed, looked = await results(call("rename", title="Lisbon"), call("look"))
    assert {"cost", "findings"} <= renamed.keys()
    assert looked["title"] == "Lisbon"
    [revision] = await rows(Revision.objects.filter(number=1))
    assert (revision.via, revision.author_id) == ("agent", chat.access.user.pk)
    logged = (await rows(ToolCall.objects))[0]
    assert (logged.label, logged.arguments, logged.status) == ("Renaming", {"title": "Lisbon"}, "done")
    assert logged.milliseconds is not None


async def test_a_bad_call_says_how_to_put_it_right(results):
    cabin, field, nested, missing, unknown, lenient = await results(
        call("flights", cabin="biz"),
        call("flights", airline="any"),
        call("brief", brief={"destinations": [{"place": "Rome", "days": 3}]}),
        call("rename"),
        call("book_it"),
        call("flights", cabin="Premium-Economy"),
    )
    assert all(result["is_error"] for result in (cabin, field, nested, missing, unknown))
    assert all(name in cabin["summary"] for name in ("cabin:", "'economy'", "premium_", "business", "first"))
    assert field["summary"].startswith("airline: There is no such field. Allowed: leg, cabin,")
    assert nested["summary"].startswith("brief.destinations.0.days: There is no such field. Allowed: place,")
    assert missing["summary"] == "title: Field required."
    assert "no tool named 'book_it'. Use one of: look, rename" in unknown["summary"]
    assert lenient["cabin"] == "premium_economy"


async def test_failures_become_replies_and_a_fault_is_logged_without_its_input(results, caplog):
    refused, asked, broken = await results(*(call("fail", title=how) for how in ("plan", "question", "Ana")))
    assert refused == {"summary": "That day is full.", "is_error": True}
    assert (asked["question"], asked["is_error"]) == ("Which Portland?", True)
    assert broken == {"summary": BROKEN, "is_error": True}
    assert "Tool fail in turn" in caplog.text
    assert "Ana" not in caplog.text
    assert {row.error for row in await rows(ToolCall.objects)} == {"That day is full.", "", "KeyError"}


async def test_a_viewer_can_read_but_not_write(chat, results, monkeypatch):
    refreshed = Access.refreshed
    monkeypatch.setattr(Access, "refreshed", lambda access: replace(refreshed(access), role=Role.VIEWER))
    renamed, looked = await results(call("rename", title="Mine"), call("look"))
    assert renamed == {"summary": VIEW_ONLY, "is_error": True}
    assert (looked["title"], looked["is_error"]) == ("", False)


async def test_a_change_is_worked_out_again_if_someone_else_saved_first(chat, claude, gate):
    claude.script(Reply(call("extend_slowly", title=" and Porto")), Reply("Done."))
    running = await chat.begin()
    await until(gate.reached.is_set)
    await quickly(changes.apply, chat.access, lambda plan: Change(replace(plan, title="Lisbon"), "Renamed"))
    gate.opened.set()
    await chat.finish(*running)
    assert (await chat.plan()).title == "Lisbon and Porto"


async def test_a_change_is_not_saved_if_its_result_cannot_be(chat, results, monkeypatch):
    save = ToolCall.save

    def unless_done(row, **options):
        if row.status == "done":
            raise OSError("The disk is full.")
        save(row, **options)

    monkeypatch.setattr(ToolCall, "save", unless_done)
    assert await results(call("rename", title="Lisbon")) == [{"summary": BROKEN, "is_error": True}]
    assert (await chat.plan()).title == ""
