"""Tools for the trip as a whole: its brief, its draft, previews, undo, and what it costs."""

from agent.tools import news, views
from agent.tools.arguments import DecidePreview, Draft, Nothing, ScheduleDays, WhatIf
from agent.tools.base import Card, ToolContext, ToolResult, tool
from agent.tools.reports import reported
from trips import changes, drafting, previews
from trips.details import require_details
from trips.models import Preview
from trips.planning import briefing, edits, memos, summary, words
from trips.planning.budget import LEFT_OUT, budget_of
from trips.planning.checks import check
from trips.planning.compare import cost_difference, moves
from trips.planning.plan import Change, Plan, PlanError, Question
from trips.planning.refresh import refresh
from trips.planning.settle import settle
from trips.planning.updates import BriefUpdate

BUDGET_CARD = Card(kind="budget", id="")


@tool("Updating the brief", writes=True)
def update_brief(context: ToolContext, arguments: BriefUpdate) -> ToolResult:
    """Record what the traveller wants, without searching or re-planning: for when they are still deciding, or
    want only one kind of search. Give only what is new or changed; null clears a field, and a list replaces
    the old list. To plan or re-plan as well, call draft_trip with the same fields instead."""
    briefed = briefing.update_brief(context.plan, arguments, context.today)
    return _brief_only(context.plan, Change(briefed.plan, "Updated the brief"), briefed.problem)


@tool("Planning the trip", writes=True)
def draft_trip(context: ToolContext, arguments: Draft) -> ToolResult:
    """Update the brief, then search travel, stays and sights side by side, choose the best whole trip within
    the budget and requirements, schedule every day and check it. Use it for the first plan and whenever
    places, dates, party, budget or requirements change: it keeps what the traveller picked and moves little
    else. If something essential is missing it saves the rest and returns the question to ask. If nothing fits
    it drafts the cheapest trip and returns priced concessions as previews."""
    before = context.plan
    if arguments.afresh:
        require_details(before)
    drafted = drafting.redraft(
        before, arguments.brief, context.searches, context.now, afresh=arguments.afresh
    )
    if not drafted.searched:
        return _brief_only(before, drafted, drafted.problem or drafted.question)
    plan = settle(drafted.plan)
    is_new = not before.items or {s.place for s in before.stops}.isdisjoint(s.place for s in plan.stops)
    cost = summary.of_cost(plan) if is_new else cost_difference(before, plan)
    told = summary.paragraphs(
        summary.of_brief(plan),
        summary.of_items(plan)
        if is_new
        else moves(before, plan) or "The travel, stays and days are the same.",
        " ".join(drafted.notes),
        ("" if drafted.is_whole else "Counting only what I found: ") + cost,
        summary.of_assumptions(plan, before),
        "Any one of these would make it work:" if drafted.concessions else "",
        [f"{way.label}. {way.effects[0]}" for way in drafted.concessions],
    )
    # A gap or a shortfall has been told already, and the checker would only say it again.
    problems = "" if drafted.concessions else summary.of_findings(check(plan, now=context.now), but=told)
    data = views.trip(plan)
    if drafted.concessions:
        data["concessions"] = [_preview(way) for way in drafted.concessions]
    cards = (BUDGET_CARD, *(Card(kind="preview", id=way.pk) for way in drafted.concessions))
    return ToolResult(summary.paragraphs(told, problems), data, drafted, cards)


@tool("Trying it out", writes=True)
def what_if(context: ToolContext, arguments: WhatIf) -> ToolResult:
    """Preview a change to the brief without making it: what moves, what breaks, and the difference in cost.
    The traveller gets Apply and Discard buttons. Moving only `start` keeps a stated end date, or else the
    length."""
    preview = drafting.what_if(context.plan, arguments.label, arguments.brief, context.searches, context.now)
    told = summary.paragraphs(
        f"{preview.label}:", preview.effects, "Nothing has changed yet. You can apply this or discard it."
    )
    return ToolResult(told, _preview(preview), cards=(Card(kind="preview", id=preview.pk),))


@tool("Deciding on the preview", writes=True)
def decide_preview(context: ToolContext, arguments: DecidePreview) -> ToolResult:
    """Apply or discard a preview or a concession, once the traveller has said which."""
    waiting = previews.applicable(context.access.trip)
    ids = [arguments.preview_id] if arguments.preview_id else [preview.pk for preview in waiting]
    if not ids:
        raise PlanError("No preview is waiting for a decision.")
    if arguments.decision == "discard":
        for preview_id in ids:
            previews.discard(context.access, preview_id)
        return ToolResult("Discarded. The trip is as it was.")
    if len(ids) > 1:
        raise Question(f"Which shall I apply: {words.listing((f'“{p.label}”' for p in waiting), 'or')}?")
    return reported(context, previews.applying(context.access, context.plan, ids[0]), with_trip=True)


@tool("Undoing", writes=True)
def undo(context: ToolContext, arguments: Nothing) -> ToolResult:
    """Undo the last change to the trip. Call it again to go further back."""
    return reported(context, changes.undoing(context.access, context.plan), with_trip=True)


@tool("Scheduling the days", writes=True)
def schedule_days(context: ToolContext, arguments: ScheduleDays) -> ToolResult:
    """Pick and order visits and meals by interests, pace, opening hours and travel time. Pinned items
    stay."""
    if arguments.afresh:
        require_details(context.plan, arguments.days)
    change = edits.replan_days(
        context.plan, context.searches, context.today, arguments.days, afresh=arguments.afresh
    )
    return reported(context, change, with_trip=True)


@tool("Refreshing prices", writes=True)
def refresh_prices(context: ToolContext, arguments: Nothing) -> ToolResult:
    """Quote the trip's own flights and stays again, and renew its exchange rates. It chooses nothing else,
    and each quote uses the search quota."""
    return reported(context, refresh(context.plan, context.searches.afresh()))


@tool("Reading the trip")
def get_trip(context: ToolContext, arguments: Nothing) -> ToolResult:
    """The brief, every item day by day with its id, the ideas, open previews, what the checks find, and the
    latest notices in the conversation, such as an answer from staff."""
    plan = context.plan
    data = {**views.trip(plan), **views.after_change(plan, context.now)}
    if waiting := previews.applicable(context.access.trip):
        data["previews"] = [_preview(preview) for preview in waiting]
    if notices := news.latest(context.access):
        data["notices"] = notices
    if plan.memos:
        data["specialists_notes"] = ["\n".join(memos.lines_of(memo)) for memo in plan.memos]
    if not plan.items:
        return ToolResult(summary.paragraphs(summary.of_brief(plan), "Nothing is planned yet."), data)
    problems = summary.of_findings(check(plan, now=context.now)) or "The checks find no problem."
    return ToolResult(
        summary.paragraphs(summary.of_brief(plan), summary.of_items(plan), summary.of_cost(plan), problems),
        data,
    )


@tool("Adding up the budget")
def get_budget(context: ToolContext, arguments: Nothing) -> ToolResult:
    """The total, what remains, and the cost by category and per person, computed from the saved trip."""
    budget = budget_of(context.plan)
    if budget.is_unknown:
        return ToolResult(budget.verdict, views.budget(context.plan))
    lines = [f"{words.label(line.category).capitalize()}: {line.total}" for line in budget.lines]
    each = f"That is about {budget.per_person.rounded(3)} each. " if budget.travellers > 1 else ""
    told = summary.paragraphs(budget.verdict, lines, f"{each}It leaves out {LEFT_OUT}.")
    return ToolResult(told, views.budget(context.plan), cards=(BUDGET_CARD,))


def _brief_only(before: Plan, change: Change, question: str) -> ToolResult:
    plan = change.plan
    told = ""
    if plan.brief != before.brief:
        told = summary.paragraphs(f"So far: {summary.of_brief(plan)}", summary.of_assumptions(plan, before))
        if plan.items:
            told = summary.paragraphs(
                told, "The plan and its prices are still for the old brief until it is re-planned."
            )
    return ToolResult(told, {"brief": views.trip(plan)["brief"]}, change, question=question)


def _preview(preview: Preview) -> dict[str, str]:
    return {"preview_id": preview.pk, "label": preview.label}
