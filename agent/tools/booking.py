"""Looking up bookings, and staging proposals. No tool can commit one."""

from collections.abc import Callable, Sequence
from datetime import date, datetime
from functools import partial
from typing import Annotated, Literal

from django.utils import timezone
from pydantic import Field, StringConstraints

from agent.lease import LeaseLost
from agent.models import Turn
from agent.tools import lookups
from agent.tools.arguments import Id
from agent.tools.base import ToolContext, ToolResult, tool
from trips.bookings import audit, proposals
from trips.bookings.models import Proposal
from trips.passengers import roster
from trips.planning import summary
from trips.planning.plan import Item, PlanError
from trips.planning.updates import Arguments

MAX_AT_ONCE = 20
WITHDRAWN = "This was withdrawn, because the reply was stopped. Ask again if you still want it."

Placeholder = Annotated[str, StringConstraints(max_length=30)]


class LookUp(Arguments):
    about: Literal["flights", "stays", "everything", "waiting"] = Field(
        default="everything", description="'waiting' shows again the cards that wait for their approval."
    )
    all_trips: bool = Field(default=False, description="Also their bookings on their other trips.")


class Book(Arguments):
    what: Literal["flights", "stays", "everything"] | None = Field(
        default=None, description="All that isn't booked yet. 'everything' is the travel and the stays."
    )
    item_ids: list[Id] = Field(
        default=[], max_length=MAX_AT_ONCE, description="Or these items, or offers that have been selected."
    )
    passengers: list[Placeholder] = Field(
        default=[], max_length=9, description="Only if the traveller named them, such as '[Passenger 1]'."
    )


class Move(Arguments):
    booking_id: Id
    start: date | None = Field(default=None, description="The new day of the first flight, or check-in.")
    end: date | None = Field(default=None, description="The new day of the return flight, or check-out.")


class Cancel(Arguments):
    booking_ids: list[Id] = Field(min_length=1, max_length=MAX_AT_ONCE)


@tool("Looking up your bookings")
def get_bookings(context: ToolContext, arguments: LookUp) -> ToolResult:
    """This traveller's own bookings, with ids, references, times, conditions and free-cancellation deadlines;
    their proposals that are waiting or being confirmed; and the travel and stays that are only planned."""
    if arguments.about == "waiting":
        return lookups.waiting(context.access)
    return lookups.report(context, arguments.about, all_trips=arguments.all_trips)


@tool("Preparing the booking", writes=True)
def propose_booking(context: ToolContext, arguments: Book) -> ToolResult:
    """Show a card for each ticket or stay, with its exact price and conditions. This books nothing: only the
    traveller's own press of the card's button does. Select an offer first if it isn't in the trip."""
    passengers = [roster.resolve(context.access.user, name) for name in arguments.passengers]

    def stage(item: Item) -> Proposal:
        proposal = proposals.book(context.access.refreshed(), item.id, via="agent")
        if passengers:
            proposal.passengers.set(passengers)
        return proposal

    return _stage_each(context, [partial(stage, item) for item in _to_book(context, arguments)])


@tool("Preparing the change", writes=True)
def propose_change(context: ToolContext, arguments: Move) -> ToolResult:
    """Show a card for moving a booking from get_bookings to other days, with what that costs. This changes
    nothing until the traveller approves it. A fare that forbids changes is refused, with its rule."""
    if not (arguments.start or arguments.end):
        raise PlanError("Say which day it should move to.")
    move = partial(
        proposals.change,
        context.access,
        arguments.booking_id,
        start=arguments.start,
        end=arguments.end,
        searches=context.searches,
        via="agent",
    )
    return _stage_each(context, [move])


@tool("Preparing the cancellation", writes=True)
def propose_cancellation(context: ToolContext, arguments: Cancel) -> ToolResult:
    """Show a card for cancelling each of these bookings from get_bookings, with its refund. This cancels
    nothing until the traveller approves it. For something that is only planned, use remove_item."""
    cancel = partial(proposals.cancel, context.access, via="agent")
    return _stage_each(context, [partial(cancel, key) for key in dict.fromkeys(arguments.booking_ids)])


def _to_book(context: ToolContext, arguments: Book) -> list[Item]:
    """The first item of each ticket or stay."""
    plan = context.plan
    selected = {item.offer.id: item for item in plan.items if item.offer}
    items = [selected.get(key) or plan.item(key) for key in arguments.item_ids]
    if arguments.what:
        planned = plan.of_kind(*lookups.KINDS[arguments.what])
        items += [item for item in planned if proposals.can_book(item, plan)]
        if not items:
            raise PlanError(lookups.nothing_to_book(planned, arguments.what))
    if not items:
        raise PlanError("Say what to book: the flights, the stays or everything.")
    return list({first.id: first for first in (plan.ticket_of(item)[0] for item in items)}.values())


def _stage_each(context: ToolContext, stagings: Sequence[Callable[[], Proposal]]) -> ToolResult:
    """One that is refused doesn't hold up the rest."""
    began, staged, refusals = timezone.now(), [], []
    _require_lease(context, began)
    for stage in stagings:
        try:
            staged.append(stage())
        except PlanError as error:
            refusals.append(str(error))
        finally:
            # Staging may search, so it can't run in the lease's transaction.
            _require_lease(context, began)
    refused = summary.paragraphs(*dict.fromkeys(refusals))
    if not staged:
        raise PlanError(refused)
    return lookups.of_proposals(staged, refused)


def _require_lease(context: ToolContext, began: datetime) -> None:
    """Or else take back what Stop overtook. Each attempt at a turn is known by its own clock reading."""
    attempt = Turn.objects.filter(trip=context.access.trip, as_of=context.now)
    if not attempt.filter(status=Turn.Status.RUNNING, stop_requested=False).exists():
        for proposal in proposals.undecided(context.access):
            if proposal.created_at >= began:
                audit.move(proposal, Proposal.Status.DECLINED, None, outcome=WITHDRAWN)
        raise LeaseLost
