"""The caps on what is spent on Claude: by one message, by one traveller in a day, and by everyone in a day.

A request's cost is known only once it is over, so the one that crosses a cap is finished, and is the last.
"""

from dataclasses import dataclass
from datetime import UTC, datetime, time, timedelta
from decimal import Decimal

from django.conf import settings
from django.db.models import QuerySet, Sum
from django.utils import timezone

from agent.engines.base import EngineError
from agent.models import ModelCall, Turn

SWITCHED_OFF = "Claude is switched off on this server."


@dataclass(frozen=True)
class Cap:
    """One that has been reached."""

    reason: str
    lifts: str = ""

    def __str__(self) -> str:
        return f"{self.reason} {self.lifts}".strip()


def allows_claude() -> bool:
    """A cap of 0 switches Claude off, even a model that is free."""
    return all((settings.VOYAGER_TURN_COST, settings.VOYAGER_USER_DAILY_COST, settings.VOYAGER_DAILY_COST))


def reached(user_id: int | None, turn_id: int | None = None) -> Cap | None:
    """The widest of the caps that are spent. A turn's counts its specialists and all its attempts."""
    if not allows_claude():
        return Cap(SWITCHED_OFF)
    midnight = datetime.combine(timezone.now().astimezone(UTC), time(), UTC)
    today, tomorrow = ModelCall.objects.filter(created_at__gte=midnight), midnight + timedelta(days=1)
    lifts = f"The cap lifts at 00:00 UTC on {tomorrow.day} {tomorrow:%B}."
    if _cost(today) >= (cap := settings.VOYAGER_DAILY_COST):
        return Cap(f"This server has reached its daily cap of {_dollars(cap)} for Claude.", lifts)
    if user_id and _cost(today.filter(user_id=user_id)) >= (cap := settings.VOYAGER_USER_DAILY_COST):
        return Cap(f"You have reached your daily cap of {_dollars(cap)} for Claude.", lifts)
    if turn_id and _cost(ModelCall.objects.filter(turn_id=turn_id)) >= (cap := settings.VOYAGER_TURN_COST):
        reason = f"Claude has reached the cap of {_dollars(cap)} for one message."
        return Cap(reason, "Send a new message for it to go on.")
    return None


def require_room(turn_id: int) -> None:
    """Call this before each request that a turn makes."""
    author_id = Turn.objects.filter(pk=turn_id).values_list("author_id", flat=True).first()
    if cap := reached(author_id, turn_id):
        raise EngineError(f"{cap} Any changes made so far are kept.")


def _cost(calls: QuerySet[ModelCall]) -> Decimal:
    return calls.aggregate(total=Sum("cost"))["total"] or Decimal(0)


def _dollars(amount: Decimal) -> str:
    return f"US${amount:,.2f}" if amount == round(amount, 2) else f"US${amount:,f}"
