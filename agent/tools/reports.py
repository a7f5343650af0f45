"""Telling the result of an edit."""

from agent.tools import views
from agent.tools.base import ToolContext, ToolResult
from trips.planning import summary
from trips.planning.checks import check
from trips.planning.compare import cost_difference
from trips.planning.plan import Change
from trips.planning.settle import settle

NOTES_IN_A_PARAGRAPH = 3


def reported(context: ToolContext, change: Change, *, with_trip: bool = False) -> ToolResult:
    """What was done, what it does to the cost, and any problem that it brings."""
    before, after = context.plan, settle(change.plan)
    done = f"{change.summary}."
    is_long = len(change.notes) > NOTES_IN_A_PARAGRAPH
    told = summary.paragraphs(done, change.notes) if is_long else " ".join([done, *change.notes])
    if after == before:
        return ToolResult(told)
    cost = cost_difference(before, after)
    known = " ".join(finding.message for finding in check(before, now=context.now))
    problems = summary.of_findings(check(after, now=context.now), but=f"{known} {cost}")
    old_ids = {item.id for item in (*before.items, *before.ideas)}
    new_ids = [item.id for item in (*after.items, *after.ideas) if item.id not in old_ids]
    data = views.trip(after) if with_trip else {"new_item_ids": new_ids} if new_ids else {}
    return ToolResult(summary.paragraphs(told, cost, problems), data, change)
