"""Watching a price. A watch is its person's own and changes nothing in the plan, so viewers may keep one."""

from pydantic import Field

from agent.tools.arguments import Id, Nothing, OneItem
from agent.tools.base import ToolContext, ToolResult, tool
from providers.money import Money
from providers.offers import FlightOffer, StayOffer
from trips.alerts import watching, wording
from trips.planning.plan import PlanError
from trips.planning.updates import Amount, Arguments

WHERE = "Your watches are under Price alerts, in the account menu."


class WatchPrice(Arguments):
    item_id: Id = Field(description="A flight or a stay in the trip.")
    target: Amount | None = Field(default=None, description="Only if they named one.")
    per_night: bool = False


@tool("Watching the price")
def watch_price(context: ToolContext, arguments: WatchPrice) -> ToolResult:
    """Alert the traveller when a price drops, or reaches a target. Again, it changes the target."""
    target = _target(context, arguments)
    with context.writing():
        watch = watching.start(context.access, arguments.item_id, target)
    how = "here and by email" if watch.by_email else "here"
    return ToolResult(
        f"I'm watching {watch.title}, last quoted at {wording.price(watch, watch.last_price)} in all. "
        f"I check up to once a day, and will tell you {how} when {wording.aim(watch)}. {WHERE}"
    )


@tool("Ending a watch")
def stop_watching(context: ToolContext, arguments: OneItem) -> ToolResult:
    """End the traveller's own price alert on a flight or a stay."""
    item = context.plan.item(arguments.item_id)
    with context.writing():
        if watch := watching.find(context.access, item):
            watching.stop(watch)
    return ToolResult(f"You have no price alert on {item.title} now.")


@tool("Looking at price alerts")
def get_watches(context: ToolContext, arguments: Nothing) -> ToolResult:
    """The traveller's own price alerts on this trip."""
    if context.access.is_shared:  # everyone reads the reply
        return ToolResult(f"{WHERE} I don't list them here, where the others would see them.")
    lines = [
        f"I'm watching {watch.title}, last quoted at {wording.price(watch, watch.last_price)}, "
        f"and will tell you when {wording.aim(watch)}. {wording.setback(watch)}".strip()
        for watch in watching.on_trip(context.access)
    ]
    return ToolResult(" ".join([*(lines or ["You have no price alerts on this trip."]), WHERE]))


def _target(context: ToolContext, arguments: WatchPrice) -> Money | None:
    """For the whole party and the whole stay, as prices are quoted."""
    asked, offer = arguments.target, context.plan.item(arguments.item_id).offer
    if asked is None or not isinstance(offer, FlightOffer | StayOffer):
        return None
    target = Money(asked.amount, asked.currency or context.plan.currency)
    if arguments.per_night:
        if not isinstance(offer, StayOffer):
            raise PlanError("A flight has no price per night. Give a target for the whole fare.")
        target *= offer.nights
    return target * offer.party.size if asked.per_person else target
