"""Taking a fact that has left a traveller's profile out of their histories with Claude."""

from django.db.models import QuerySet

from agent.models import Epoch, ToolCall
from trips.access import Access
from trips.accounts.models import User
from trips.locking import locked
from trips.memory import profile
from trips.models import Trip

MEMORY_TOOLS = ("remember", "forget")


def purge(owner: User, during: Trip | None) -> None:
    """Every turn opens with the profile, so all their histories go.

    The turn that removed the fact still has to answer from its own, which is closed until `purge_after`.
    """
    epochs = Epoch.objects.filter(member=owner)
    for trip_id in set(epochs.values_list("trip", flat=True)):
        with locked(trip_id):
            if during and trip_id == during.pk:
                epochs.filter(trip=trip_id).update(closed=True)
            else:
                epochs.filter(trip=trip_id).delete()


def purge_after(turn_id: int) -> None:
    if call := _memory_calls().filter(turn=turn_id).select_related("turn").first():
        Epoch.objects.filter(trip=call.turn.trip_id, member=call.turn.author_id, closed=True).delete()


def turns_to_leave_out(access: Access) -> set[int]:
    """Those that stated, or took back, what is now forgotten. A new history must not be seeded with them."""
    held = set(profile.facts_of(access.user).values_list("pk", flat=True))
    calls = _memory_calls().filter(
        turn__trip=access.trip, turn__author=access.user, status=ToolCall.Status.DONE
    )
    return {call.turn_id for call in calls if call.result.get("fact") not in held}


def _memory_calls() -> QuerySet[ToolCall]:
    return ToolCall.objects.filter(name__in=MEMORY_TOOLS)
