"""The guardrail's part in a turn: check the reply, log what was wrong, and tell the model next time."""

import logging
from collections.abc import Sequence
from contextlib import nullcontext

from django.db import OperationalError, connection, transaction

from agent.engines.base import ToolReply, TurnContext
from agent.faults import log_fault
from agent.guardrail.evidence import Problem
from agent.guardrail.gathering import evidence_for
from agent.guardrail.rules import check
from agent.models import Correction, Turn

logger = logging.getLogger(__name__)


def review(turn_id: int, reply: str | None, heard: Sequence[ToolReply], *, whole: bool) -> list[Problem]:
    """Of this reply, or else of the one last saved.

    A fault here must not lose the turn. Only an outage raises, so that the ending is tried again, checked.
    """
    try:
        # A savepoint, so that a failed query can't spoil the caller's transaction.
        with transaction.atomic() if connection.in_atomic_block else nullcontext():
            turn = Turn.objects.select_related("trip").filter(pk=turn_id).first()
            if turn is None or not (text := turn.reply if reply is None else reply):
                return []
            return check(text, evidence_for(turn, heard), whole=whole)
    except Exception as error:
        if isinstance(error, OperationalError) and not (connection.connection and connection.is_usable()):
            raise
        log_fault(logger, f"The guardrail in turn {turn_id}", error)
        return []


def record(turn_id: int, problems: Sequence[Problem]) -> None:
    for rule in dict.fromkeys(problem.rule for problem in problems):
        Correction.objects.create(turn_id=turn_id, rule=rule)
        logger.warning("The reply in turn %s was corrected by the %s rule.", turn_id, rule)


def last_correction(context: TurnContext) -> str:
    """What the traveller was shown under this member's previous reply, if anything."""
    earlier = context.access.trip.turns.filter(author=context.access.user, pk__lt=context.turn_id)
    return earlier.values_list("correction", flat=True).last() or ""
