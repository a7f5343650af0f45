"""The caps on what is spent on Claude: by one message, by one traveller in a day, and by everyone in a day.

A request's cost is known only once it is over, so the one that crosses a cap is finished, and is the last.
"""

from dataclasses import dataclass
from datetime import UTC, datetime, time, timedelta
from decimal import Decimal

from django.conf import settings
from django.db.models import Sum
from django.utils import timezone

from agent.engines.base import EngineError
from agent.models import ModelCall
from trips import precompiled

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
    tomorrow = midnight + timedelta(days=1)
    lifts = f"The cap lifts at 00:00 UTC on {tomorrow.day} {tomorrow:%B}."
    if _cost(since=midnight) >= (cap := settings.VOYAGER_DAILY_COST):
        return Cap(f"This server has reached its daily cap of {_dollars(cap)} for Claude.", lifts)
    if user_id and _cost(since=midnight, user_id=user_id) >= (cap := settings.VOYAGER_USER_DAILY_COST):
        return Cap(f"You have reached your daily cap of {_dollars(cap)} for Claude.", lifts)
    if turn_id and _cost(turn_id=turn_id) >= (cap := settings.VOYAGER_TURN_COST):
        reason = f"Claude has reached the cap of {_dollars(cap)} for one message."
        return Cap(reason, "Send a new message for it to go on.")
    return None


def require_room(author_id: int, turn_id: int) -> None:
    """Call this before each request that a turn makes."""
    if cap := reached(author_id, turn_id):
        raise EngineError(f"{cap} Any changes made so far are kept.")


def _cost(
    *, since: datetime | None = None, user_id: int | None = None, turn_id: int | None = None
) -> Decimal:
    return _total(since, user_id, turn_id)[0][0] or Decimal(0)


@precompiled.select
def _total(since: datetime | None, user_id: int | None, turn_id: int | None) -> precompiled.Totals:
    wanted = {"created_at__gte": since, "user": user_id, "turn": turn_id}
    calls = ModelCall.objects.filter(**{name: value for name, value in wanted.items() if value is not None})
    return precompiled.totals(calls, Sum("cost"))


def _dollars(amount: Decimal) -> str:
    return f"US${amount:,.2f}" if amount == round(amount, 2) else f"US${amount:,f}"
