"""The budget analyst's tools. Code works out every figure."""

import re
from collections.abc import Sequence

from pydantic import Field

from agent.specialists.by_rule import Routine
from agent.tools.arguments import Nothing
from agent.tools.base import ToolContext, ToolResult, tool
from trips import tradeoffs
from trips.planning import summary, words
from trips.planning.briefing import money_of
from trips.planning.budget import budget_of
from trips.planning.plan import Plan, PlanError
from trips.planning.updates import Amount, Arguments

SAVING, SPENDING = "Where to save", "What more money would buy"
MOST_TOLD = 7


class PriceUpgrades(Arguments):
    extra: Amount | None = Field(default=None, description="The most that they would add, if they said.")


def routine(task: str, plan: Plan) -> Routine:
    if not task.startswith(SPENDING):
        return [("price_savings", {})]
    figure = re.search(r"([\d,.]+) ([A-Z]{3})", task)
    extra = {"amount": figure[1].replace(",", ""), "currency": figure[2]} if figure else None
    return [("price_upgrades", {"extra": extra})]


@tool("Pricing ways to save")
def price_savings(context: ToolContext, arguments: Nothing) -> ToolResult:
    """Where the money goes, and what each cheaper flight or stay, eased requirement or cut would save."""
    plan = _priced(context.plan)
    ways = tradeoffs.ways_to_save(plan, context.searches.unwatched(), context.now)
    largest = sorted(budget_of(plan).lines, key=lambda line: -line.total.amount)[:3]
    goes = (
        f"Most goes on {words.listing(f'{words.label(line.category)} ({line.total})' for line in largest)}."
    )
    return _told(plan, goes, ways, "I found nothing that would cost less.")


@tool("Pricing upgrades")
def price_upgrades(context: ToolContext, arguments: PriceUpgrades) -> ToolResult:
    """What a better stay, a better flight or one more night would add to the total."""
    plan, most = _priced(context.plan), None
    if arguments.extra:
        extra = money_of(arguments.extra, plan.currency, plan.brief.party.size)
        if (most := plan.convert(extra)) is None:
            raise PlanError(f"I have no exchange rate for {extra.currency}. Give it in {plan.currency}.")
    ways = tradeoffs.upgrades(plan, most, context.searches.unwatched(), context.now)
    lead = "That much more would pay for any one of these." if most and ways else ""
    return _told(
        plan,
        lead,
        ways,
        f"I found no better stay or flight, or extra night{', for that much' if most else ''}.",
    )


def _priced(plan: Plan) -> Plan:
    if not plan.stops or budget_of(plan).is_unknown:
        raise PlanError("Nothing has a price yet. Plan the trip first, and then ask again.")
    return plan


def _told(plan: Plan, lead: str, ways: Sequence[tradeoffs.Tradeoff], otherwise: str) -> ToolResult:
    lines = [
        f"{way.change}: {abs(way.difference)} {'less' if way.difference.amount < 0 else 'more'}"
        for way in ways[:MOST_TOLD]
    ]
    closing = (
        "Each figure is for that change alone. The plan is as it was, and the Compare tab has the offers."
    )
    opening = f"{budget_of(plan).verdict} {lead}".strip()
    return ToolResult(summary.paragraphs(opening, lines or otherwise, closing if lines else ""))
