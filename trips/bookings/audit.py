"""Every step of a proposal is taken here, so that none goes unlogged or unannounced."""

from collections.abc import Collection
from typing import Any

from trips import events
from trips.accounts.models import User
from trips.bookings.models import Proposal
from trips.locking import locked


def record(proposal: Proposal, step: str, actor: User | None, detail: str = "") -> None:
    proposal.steps.create(step=step, actor=actor, detail=detail)


def move(
    proposal: Proposal,
    to: Proposal.Status,
    actor: User | None,
    *,
    only_from: Collection[str] = Proposal.UNDECIDED,
    detail: str = "",
    **fields: Any,
) -> bool:
    """False if someone else moved it first. Either way, `proposal` is then as the database has it."""
    with locked(proposal.trip_id):
        moved = Proposal.objects.filter(pk=proposal.pk, status__in=only_from).update(status=to, **fields)
        if moved:
            record(proposal, to, actor, detail or fields.get("outcome", ""))
            if proposal.trip_id:
                events.publish(proposal.trip_id, events.TRIP_CHANGED)
    proposal.refresh_from_db()
    return bool(moved)
