"""The right to write on a turn's behalf. It ends with Stop, with the turn, or when it isn't renewed."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime, timedelta

from django.db.models import QuerySet
from django.utils import timezone

from agent import guardrail
from agent.engines.base import ToolReply
from agent.models import ToolCall, Turn
from agent.privacy.purging import purge_after
from trips import events, precompiled
from trips.locking import locked

TURN_CHANGED = "turn"
TERM = timedelta(seconds=15)


class LeaseLost(Exception):
    """The turn was stopped, given up for dead, or deleted with its trip."""


@dataclass(frozen=True)
class Lease:
    trip_id: str
    turn_id: int
    attempt: int  # so that a straggler from before a retry can write nothing

    @classmethod
    def of(cls, turn: Turn) -> "Lease":
        return cls(turn.trip_id, turn.pk, turn.attempt)

    def renew(self, *, reply: str | None = None) -> None:
        if not _renewal(self.turn_id, self.attempt, new_term(), reply):
            raise LeaseLost

    @contextmanager
    def writing(self) -> Iterator[None]:
        """A transaction that begins only under the lease, and that Stop can't overtake."""
        with locked(self.trip_id):
            self.renew()
            yield

    def announce(self) -> None:
        events.publish(self.trip_id, TURN_CHANGED, turn_id=self.turn_id)

    def end(
        self,
        status: Turn.Status,
        *,
        reply: str | None = None,
        heard: Sequence[ToolReply] = (),
        **fields: str | bool,
    ) -> None:
        """Every turn ends here, so this is where its reply is checked. Without one, the last saved stands."""
        problems = guardrail.review(self.turn_id, reply, heard, whole=status == Turn.Status.DONE)
        fields["correction"] = guardrail.correction(problems)
        if not fields.get("notice"):
            fields.pop("notice", None)  # The one that the turn began with stands.
        if reply is not None:
            fields["reply"] = reply
        with locked(self.trip_id):
            if _running(self.turn_id, self.attempt).update(
                status=status, finished_at=timezone.now(), **fields
            ):
                guardrail.record(self.turn_id, problems)
                purge_after(self.turn_id)
                ToolCall.objects.filter(turn_id=self.turn_id, status=ToolCall.Status.RUNNING).update(
                    status=ToolCall.Status.STOPPED, summary="Stopped before it finished."
                )
                self.announce()


def new_term() -> datetime:
    return timezone.now() + TERM


def _running(turn_id: int, attempt: int) -> QuerySet[Turn]:
    return Turn.objects.filter(pk=turn_id, attempt=attempt, status=Turn.Status.RUNNING)


@precompiled.update
def _renewal(turn_id: int, attempt: int, until: datetime, reply: str | None) -> precompiled.Change:
    saved = {} if reply is None else {"reply": reply}
    return _running(turn_id, attempt).filter(stop_requested=False), {"lease_until": until, **saved}
