"""Where to go, for a traveller who doesn't know yet."""

from dataclasses import replace
from datetime import date, timedelta
from typing import Any

from pydantic import Field

from agent.tools.base import Card, ToolContext, ToolResult, tool
from providers.atlas import climate
from providers.places import Place
from trips.destinations import stored, wording
from trips.destinations.estimates import Idea
from trips.destinations.ranking import Wish
from trips.destinations.shortlist import (
    Refinement,
    has_only_bundled_sights,
    lacks_sights,
    nights_of,
    shortlist,
)
from trips.planning import briefing, summary, words
from trips.planning.plan import Change, Plan
from trips.planning.updates import BriefUpdate

FROM_WHERE = "Where will you be travelling from?"
A_WEEK, A_CITY_BREAK = 7, 3
LEAD = timedelta(days=61)


class Suggest(Wish):
    brief: BriefUpdate | None = Field(
        default=None, description="What they said of the trip; no destinations."
    )
    refine: Refinement | None = Field(
        default=None, description="Against the last list, whose wishes are kept."
    )


@tool("Looking for places to go", writes=True)
def suggest_destinations(context: ToolContext, arguments: Suggest) -> ToolResult:
    """For someone with no place in mind: saves the brief and shows up to five cards with typical weather,
    journey time and a rough cost. It spends no search. To plan one, give draft_trip its `brief`."""
    before, last = context.plan, stored.latest(context.access.trip)
    asked = arguments.model_dump(exclude_unset=True, exclude={"brief", "refine"})
    goes_on = arguments.refine or not (asked or before.items)  # "what about March?" is still somewhere warm
    wish = Wish.model_validate((last.wish.model_dump() if last and goes_on else {}) | asked)
    said = arguments.brief.model_dump(mode="json", exclude_unset=True) if arguments.brief else {}
    said = _with_defaults((last.pending if last else {}) | said, wish, context)
    # Asking for ideas leaves a planned trip as it is, until one of them is taken.
    bare = Plan(brief=replace(before.brief, destinations=()), home_currency=before.home_currency)
    briefed = briefing.update_brief(
        bare if before.items else before,
        BriefUpdate.model_validate(said | {"destinations": None}),
        context.today,
    )
    plan, brief = briefed.plan, briefed.plan.brief
    change = None if before.items else Change(plan, "Updated the brief")
    if briefed.problem or not (isinstance(brief.origin, Place) and brief.start):
        return ToolResult("", change=change, question=briefed.problem or FROM_WHERE)

    earlier, seen = (last.ideas, last.seen) if last and arguments.refine else ([], [])
    ideas = shortlist(
        plan,
        wish,
        context.now,
        arguments.refine,
        earlier,
        seen,
        bundled_sights_only=has_only_bundled_sights(),
    )
    if not ideas:
        what = f"nothing {arguments.refine} that matches" if earlier else "no place that matches all that"
        return ToolResult(
            f"I know {what} in {brief.start:%B} from {brief.origin.name}. Try another month or fewer wishes, "
            "or name any place and I'll plan it.",
            change=change,
        )
    basis = (
        f"{words.count(nights_of(brief), 'night')} in {brief.start:%B} from {brief.origin.name}, "
        f"for {words.party(brief.party)}"
    )
    suggested = stored.Suggested(
        wish=wish,
        ideas=ideas,
        basis=basis,
        seen=[*seen, *(idea.place.id for idea in ideas)],
        pending=said if before.items else {},
    )
    with context.writing():
        trip = context.access.trip
        row = trip.suggestions.create(revision=trip.revision, document=suggested.model_dump(mode="json"))
    told = summary.paragraphs(
        _verdict(ideas, plan, basis),
        [f"{idea.place.name}: {why}" for idea in ideas if (why := _caution(idea))],
        _without_sights(ideas),
        "" if last and last.basis == basis else summary.of_assumptions(plan, before),
        "Choose a card or name a place, and I'll plan it"
        + (" instead of this trip. " if before.items else ". ")
        + "You can also say “somewhere else”, “cheaper” or “closer”.",
    )
    data = {
        "destinations": [_facts(idea, suggested, context.access.user.locale) for idea in ideas],
        "caveat": "Weather is typical and model-written. Costs are rough estimates on sample prices.",
    }
    return ToolResult(told, data, change, (Card(kind="destinations", id=str(row.pk)),))


def _with_defaults(said: dict[str, Any], wish: Wish, context: ToolContext) -> dict[str, Any]:
    """A cost needs a month and a length. Each guess is marked as one."""
    brief = context.plan.brief
    said, guesses = dict(said), dict(said.get("assumptions", {}))
    has_start = brief.start and brief.start >= context.today
    if not (has_start or any(said.get(name) for name in ("start", "arrive", "month"))):
        if said.get("end"):
            said["start"] = str(
                max(context.today, date.fromisoformat(said["end"]) - timedelta(said.get("nights") or A_WEEK))
            )
        else:
            month = context.today.replace(day=15) + LEAD
            said["month"], guesses["dates"] = f"{month:%Y-%m}", f"{month:%B %Y}, as your dates are open."
    if not (brief.nights or brief.end or said.get("end")) and said.get("nights") is None:
        said["nights"] = A_CITY_BREAK if wish.city else A_WEEK
        guesses["length"] = f"Staying {words.count(said['nights'], 'night')}."
    return said | {"assumptions": guesses}


def _verdict(ideas: list[Idea], plan: Plan, basis: str) -> str:
    budget, fitting = plan.brief.budget, [idea.place.name for idea in ideas if idea.fits]
    if not fitting:
        return (
            f"Nothing that I know fits your {budget} budget for {basis}. The cheapest match is "
            f"{ideas[0].place.name}, at roughly {ideas[0].low} on sample prices. "
            "Fewer nights would cost less."
        )
    told = f"For {basis}, I suggest {words.listing(fitting, 'or')}."
    if budget:
        told += (
            f" On sample prices, {'each' if fitting[1:] else 'it'} can be done within your {budget} budget."
        )
    if dear := [idea.place.name for idea in ideas if not idea.fits]:
        told += f" {words.listing(dear)} would cost more than that."
    return told


def _without_sights(ideas: list[Idea]) -> str:
    bare = [idea.place.name for idea in ideas if lacks_sights(idea.place)]
    named = "any of these" if len(bare) == len(ideas) > 1 else words.listing(bare, "or")
    told = f"I have no sights for {named}: I'd plan the travel and the stay, and leave the days to you."
    return told if bare else ""


def _caution(idea: Idea) -> str:
    month = climate.typical(idea.place, idea.start.month)
    return f"a poor time to go ({month.caution})." if month and month.caution else ""


def _facts(idea: Idea, suggested: stored.Suggested, locale: str) -> dict[str, Any]:
    month = climate.typical(idea.place, idea.start.month)
    return {
        "brief": suggested.update_for(idea),
        "typical_weather": month and month.in_words(locale),
        "journey": wording.journey(idea),
        "rough_cost": f"{idea.low} to {idea.high}",
        "fits_budget": idea.fits,
    }
