"""What an engine is told of notices. Their words reach it only as a tool's result."""

from typing import Any

from django.db.models import QuerySet

from trips import notices
from trips.access import Access
from trips.models import Notice

NOTICES_TOLD = 5


def latest(access: Access) -> list[dict[str, Any]]:
    return [
        {"from": notice.speaker, "at": f"{notice.created_at:%Y-%m-%d %H:%M %Z}", "text": notice.text}
        for notice in reversed(_repeatable(access)[:NOTICES_TOLD])
    ]


def count_before(access: Access, turn_id: int) -> int:
    """Those that came since this member's turn before that one."""
    previous = access.trip.turns.filter(author=access.user, pk__lt=turn_id).last()
    shown = _repeatable(access)
    return (shown.filter(created_at__gt=previous.created_at) if previous else shown).count()


def _repeatable(access: Access) -> QuerySet[Notice]:
    """On a shared trip everyone reads the reply, so a notice for one person is left out."""
    shown = notices.shown_to(access)
    return shown.filter(recipient=None) if access.is_shared else shown
