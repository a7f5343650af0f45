"""Tools that change one item, or a pair of days."""

from dataclasses import replace

from agent.tools.arguments import (
    AddActivity,
    AddStay,
    AddTransport,
    MoveItem,
    OneItem,
    PinItem,
    SelectOffer,
    SwapDays,
)
from agent.tools.base import ToolContext, ToolResult, tool
from agent.tools.reports import reported
from trips import drafting
from trips.planning import arrangements, edits, reservations
from trips.tastes import observing


@tool("Selecting", writes=True)
def select_offer(context: ToolContext, arguments: SelectOffer) -> ToolResult:
    """Put an offer from a search in the trip, in place of the flight or stay that was there. It books
    nothing."""
    when = arguments.day, arguments.time
    change = drafting.select(context.plan, arguments.offer_id, context.searches, context.now, *when)
    change = observing.picked(context.access, context.plan, change, arguments.offer_id, context.message)
    return reported(context, change)


@tool("Adding", writes=True)
def add_activity(context: ToolContext, arguments: AddActivity) -> ToolResult:
    """Add a sight, meal or activity by name; no search is needed first. Code matches it to a source, or else
    marks it unverified, and finds it a time when it is open."""
    plan, day = context.plan, arguments.day
    edits.require_stops(plan)
    stops = plan.stops
    if day or arguments.stop:
        stops = (edits.stop_on(plan, day) if day else edits.stop_numbered(plan, arguments.stop or 1),)
    item = edits.look_up(plan, arguments.title, stops, context.searches, meal=arguments.meal)
    notes = [item.note] if item.note else []
    if item.placeholder:
        notes.append("The venue is yours to choose, and the cost is an estimate.")
    item = replace(
        item, minutes=arguments.minutes or item.minutes, note=f"{item.note} {arguments.note}".strip()
    )
    change = edits.add(plan, item, day, arguments.time)
    change = observing.picked(context.access, plan, change, item.id, context.message)
    return reported(context, replace(change, notes=(*notes, *change.notes)))


@tool("Adding your journey", writes=True)
def add_transport(context: ToolContext, arguments: AddTransport) -> ToolResult:
    """Record a flight, train or other journey that the traveller arranged themselves, or the departure time
    of an estimated leg. Give a connection as one journey from its first airport to its last."""
    out, back = arrangements.own_transport(**arguments.model_dump(exclude={"back"})), None
    if arguments.back:
        home = arrangements.own_transport(arguments.mode, **arguments.back.model_dump())
        out, back = arrangements.return_ticket(out, home)
    change = arrangements.add_transport(context.plan, out, context.searches, context.now, back)
    return reported(context, change)


@tool("Adding your stay", writes=True)
def add_stay(context: ToolContext, arguments: AddStay) -> ToolResult:
    """Record where the traveller has arranged to sleep for all the nights of one stop."""
    stop = edits.stop_numbered(context.plan, arguments.stop)
    stay = reservations.own_stay(context.plan, arguments.title, stop.arrive, stop.depart)
    stay = next((known for known in context.plan.items if known.id == stay.id), stay)  # with its price
    return reported(context, reservations.add_stay(context.plan, stay, context.searches, context.now))


@tool("Moving", writes=True)
def move_item(context: ToolContext, arguments: MoveItem) -> ToolResult:
    """Move a visit, meal or idea to a day and perhaps a time, or with neither to wherever it fits."""
    return reported(context, edits.move(context.plan, arguments.item_id, arguments.day, arguments.time))


@tool("Swapping the days", writes=True)
def swap_days(context: ToolContext, arguments: SwapDays) -> ToolResult:
    """Exchange the visits of two days at one stop. What is fixed, or closed on the other day, stays."""
    return reported(context, edits.swap_days(context.plan, arguments.one, arguments.other))


@tool("Pinning", writes=True)
def pin_item(context: ToolContext, arguments: PinItem) -> ToolResult:
    """Pin an item so that no re-planning moves or replaces it, or unpin it."""
    return reported(context, edits.pin(context.plan, arguments.item_id, pinned=arguments.pinned))


@tool("Removing", writes=True)
def remove_item(context: ToolContext, arguments: OneItem) -> ToolResult:
    """Take an item or idea out of the trip. Both flights of a ticket go together."""
    item = context.plan.item(arguments.item_id)
    change = edits.remove(context.plan, item.id, context.searches)
    return reported(
        context, observing.removed(context.access, context.plan, change, item.id, context.message)
    )
