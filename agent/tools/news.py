"""What an engine is told of notices. Their words reach it only as a tool's result."""

from typing import Any

from trips import notices
from trips.access import Access

NOTICES_TOLD = 5


def latest(access: Access) -> list[dict[str, Any]]:
    return [
        {"from": notice.speaker, "at": f"{notice.created_at:%Y-%m-%d %H:%M %Z}", "text": notice.text}
        for notice in reversed(notices.shown_to(access)[:NOTICES_TOLD])
    ]


def count_before(access: Access, turn_id: int) -> int:
    """Those that came since this member's turn before that one."""
    previous = access.trip.turns.filter(author=access.user, pk__lt=turn_id).last()
    shown = notices.shown_to(access)
    return (shown.filter(created_at__gt=previous.created_at) if previous else shown).count()
