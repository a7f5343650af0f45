"""Updating the brief and re-planning to match, as the form, the tools and the repair buttons all do it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date, datetime, time

from trips import previews
from trips.models import Preview
from trips.planning import edits, selection
from trips.planning.briefing import open_question, update_brief
from trips.planning.concessions import concessions
from trips.planning.draft import Draft, draft
from trips.planning.findings import Remedy
from trips.planning.market import same_as
from trips.planning.plan import Change, Plan, PlanError, Question
from trips.planning.updates import BriefUpdate
from trips.searches import Searches, find_offer


@dataclass(frozen=True)
class Drafted(Change):
    """`notes` hold whatever couldn't be found or doesn't fit."""

    problem: str = ""  # why a part of the update was left out
    question: str = ""  # what is still needed before anything can be searched for
    concessions: Sequence[Preview] = ()
    is_whole: bool = True  # every journey and stay was found

    @property
    def searched(self) -> bool:
        return not (self.problem or self.question)


def redraft(
    plan: Plan, update: BriefUpdate | None, searches: Searches, now: datetime, *, afresh: bool = False
) -> Drafted:
    """If nothing fits, the cheapest trip is drafted, and concessions are stored as previews of it."""
    briefed = update_brief(plan, update or BriefUpdate(), now.date())
    question = open_question(briefed.plan)
    if briefed.problem or question:
        return Drafted(briefed.plan, "Updated the brief", problem=briefed.problem, question=question)
    drafted = _draft(briefed.plan, searches, now, afresh=afresh)
    ways_out = concessions(drafted, searches.unwatched(), now)
    offered = [previews.propose(searches.trip, drafted.plan, way, now) for way in ways_out]
    summary = "Re-planned the trip" if plan.items else "Drafted the trip"
    return Drafted(
        drafted.plan,
        summary,
        (*_troubles(drafted), *drafted.notes),
        concessions=offered,
        is_whole=not drafted.gaps,
    )


def what_if(plan: Plan, label: str, update: BriefUpdate, searches: Searches, now: datetime) -> Preview:
    """The same as `redraft`, without the save."""
    briefed = update_brief(plan, update, now.date())
    if question := briefed.problem or open_question(briefed.plan):
        raise Question(question)
    if briefed.plan == plan:
        raise PlanError("The trip already is that way.")
    drafted = _draft(briefed.plan, searches, now)
    return previews.propose(searches.trip, plan, Change(drafted.plan, label, tuple(_troubles(drafted))), now)


def select(
    plan: Plan,
    offer_id: str,
    searches: Searches,
    now: datetime,
    day: date | None = None,
    clock: time | None = None,
) -> Change:
    """An offer that has expired is searched for again, and taken at its new price."""
    offer, query = find_offer(searches.trip, offer_id)
    if not (offer.receipt.expires_at and offer.receipt.expires_at <= now):
        return selection.select(plan, offer, searches, now, day, clock)
    result = searches.show(query, plan).result
    if (fresh := same_as(offer, result.offers)) is None:
        why = result.problem or "It is no longer on sale."
        raise PlanError(f"That offer had expired, so I searched again. {why}")
    change = selection.select(plan, fresh, searches, now, day, clock)
    price = "the price is the same" if fresh.price == offer.price else f"it now costs {fresh.price}"
    return replace(change, notes=(f"That offer had expired, so I searched again: {price}.", *change.notes))


def repair(plan: Plan, remedy: Remedy, item_id: str, searches: Searches, now: datetime) -> Change:
    match remedy:
        case Remedy.MOVE:
            return edits.move(plan, item_id)
        case Remedy.SHELVE:
            return edits.shelve(plan, item_id)
        case Remedy.REMOVE:
            return edits.remove(plan, item_id, searches)
        case Remedy.REDRAFT:
            drafted = redraft(plan, None, searches, now)
            return replace(drafted, notes=(drafted.question,)) if drafted.question else drafted


def _draft(plan: Plan, searches: Searches, now: datetime, *, afresh: bool = False) -> Draft:
    searches.ranked_for = plan
    drafted = draft(plan, searches, now, afresh=afresh)
    searches.lead_with(drafted.plan)
    return drafted


def _troubles(drafted: Draft) -> list[str]:
    troubles = [gap.message for gap in drafted.gaps]
    if drafted.shortfall:
        own = any(item.chosen or item.is_fixed for item in drafted.plan.items)
        keeping = " and keeps what you picked" if own else ""
        troubles.append(
            f"Nothing fits your {drafted.plan.brief.budget} budget. With your daily allowances, this is the "
            f"cheapest trip I found that meets your requirements{keeping}."
        )
    return troubles
