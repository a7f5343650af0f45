"""Start, stop, retry and recover a turn.

Pages hear of every change to a turn or its calls by the trip event "turn", with its `turn_id`, and of the
reply as it streams by unnumbered "turn.text" messages, each with the whole `text` so far.
"""

import asyncio
from collections.abc import Callable
from datetime import datetime

from asgiref.sync import ThreadSensitiveContext
from django.conf import settings
from django.utils import timezone

from agent import execution, log_context, spending
from agent.lease import Lease, new_term
from agent.loop import Event
from agent.models import Turn
from agent.privacy.redactor import Redactor
from agent.storable import storable_text
from trips.access import Access
from trips.accounts import limits
from trips.locking import locked
from trips.models import Trip

# The event loop holds a task only weakly.
_launched: set[asyncio.Task[None]] = set()


class Refused(Exception):
    """Nothing was started or stopped. The message is for the traveller."""


def default_engine() -> str:
    """Who answers on this server while no cap is reached."""
    uses_claude = settings.ANTHROPIC_API_KEY and spending.allows_claude()
    return Turn.Engine.CLAUDE if uses_claude else Turn.Engine.OFFLINE


def start(
    access: Access,
    message: str,
    *,
    engine: str | None = None,
    now: datetime | None = None,
    rate_limited: bool = True,
) -> Turn:
    """Store a message, redacted, as a running turn, which the caller must then `launch` or `run`."""
    message = checked_message(message)
    engine, notice = _answerer(access, engine)
    if rate_limited:
        _count_message(access)
    redacted = Redactor.on(access).redact(message)
    with locked(access.trip.pk):
        _require_idle(access)
        turn = access.trip.turns.create(
            author=access.user,
            message=redacted.text,
            redacted=redacted.kinds,
            private=not access.trip.memberships.exists(),
            engine=engine,
            notice=notice,
            as_of=now or timezone.now(),
            lease_until=new_term(),
        )
        Lease.of(turn).announce()
    return turn


def checked_message(message: str) -> str:
    """The message, tidied. Raises `Refused` for one that is empty or too long."""
    message = storable_text(message).replace("\r\n", "\n").strip()
    if not message:
        raise Refused("Write a message first.")
    if len(message) > (most := settings.VOYAGER_MAX_MESSAGE_CHARS):
        raise Refused(f"That message has {len(message):,} characters. Shorten it to {most:,} or fewer.")
    return message


def retry(access: Access, turn_id: int, *, engine: str | None = None) -> Turn:
    """Set the same turn running again, so that its message stands once. Its trail is kept."""
    engine, notice = _answerer(access, engine, turn_id)
    _count_message(access)
    with locked(access.trip.pk):
        _require_idle(access)
        turn = access.trip.turns.last()
        if turn is None or turn.pk != turn_id or turn.author_id != access.user.pk or not turn.ended_early:
            raise Refused("Only your latest message can be tried again, and only if it didn't finish.")
        turn.engine, turn.status, turn.attempt = engine, Turn.Status.RUNNING, turn.attempt + 1
        turn.reply, turn.correction, turn.notice = "", "", notice
        turn.asked = turn.stop_requested = False
        turn.private |= not access.trip.memberships.exists()
        turn.as_of, turn.lease_until, turn.finished_at = timezone.now(), new_term(), None
        turn.save()
        Lease.of(turn).announce()
    return turn


def launch(turn: Turn) -> asyncio.Task[None]:
    """Run a turn as a task that outlives the socket or request. Call this on the event loop."""

    async def detached() -> None:
        async with ThreadSensitiveContext():
            await run(turn)

    # Not the caller's context, which names a thread for synchronous work that ends with the caller.
    task = asyncio.create_task(detached(), name=str(turn), context=log_context.detached())
    _launched.add(task)
    task.add_done_callback(_launched.discard)
    return task


def launched() -> set[asyncio.Task[None]]:
    """The turns that this process is running. One that is cancelled ends as interrupted."""
    return set(_launched)


async def run(turn: Turn, on_event: Callable[[Event], None] | None = None) -> None:
    """Run a started turn to its end. However it ends, that is stored rather than raised."""
    await execution.Execution(turn, on_event).run()


def can_stop(access: Access, turn: Turn) -> bool:
    return access.can_edit or turn.author_id == access.user.pk


def stop(access: Access) -> None:
    """Stop the running turn, in whichever process it runs. Once this returns, it can change nothing more."""
    with locked(access.trip.pk):
        running = access.trip.turns.filter(status=Turn.Status.RUNNING)
        turn = running.first()
        if turn is None:
            return
        if not can_stop(access, turn):
            raise Refused("As a viewer, you can stop only the answers to your own messages.")
        running.update(stop_requested=True)
        Lease.of(turn).announce()
    execution.halt(Lease.of(turn))
    recover(access.trip)


def recover(trip: Trip) -> None:
    """End a turn whose process has died. A page that shows one running calls this after its `lease_until`."""
    lapsed = trip.turns.filter(status=Turn.Status.RUNNING, lease_until__lt=timezone.now())
    if not lapsed.exists():
        return
    with locked(trip.pk):
        for turn in lapsed.select_for_update():
            ending = execution.STOPPED if turn.stop_requested else execution.INTERRUPTED
            Lease.of(turn).end(ending.status, notice=ending.notice)


def _answerer(access: Access, wanted: str | None, turn_id: int | None = None) -> tuple[str, str]:
    """The engine and, if it stands in for Claude, why. One that was asked for by name is never swapped."""
    if wanted and wanted not in (Turn.Engine.OFFLINE, default_engine()):
        raise Refused("That planner isn't set up on this server.")
    engine = wanted or default_engine()
    cap = spending.reached(access.user.pk, turn_id) if engine == Turn.Engine.CLAUDE else None
    if cap is None:
        return engine, ""
    if wanted:
        raise Refused(str(cap))
    return Turn.Engine.OFFLINE, f"The built-in planner took this message. {cap}"


def _count_message(access: Access) -> None:
    most = settings.VOYAGER_MESSAGES_PER_MINUTE
    if not limits.allow("message", str(access.user.pk), limit=most, seconds=60):
        raise Refused(f"That's more than {most} messages in a minute. Wait a moment, then send it again.")


def _require_idle(access: Access) -> None:
    trip = access.trip
    if not Trip.objects.filter(pk=trip.pk).exists():
        raise Refused("This trip has been deleted.")
    unended = trip.turns.filter(status=Turn.Status.RUNNING)
    if not unended.exists():
        return
    recover(trip)
    running = unended.select_related("author").first()
    if running is None:
        return
    if running.author == access.user:
        raise Refused("The last message is still being answered. Wait for it, or press Stop.")
    raise Refused(
        f"Voyager is still answering {running.author.display_name}, and takes one message at a time. "
        "Send yours when that is done."
    )
