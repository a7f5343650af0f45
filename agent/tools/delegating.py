"""Handing a job to a specialist. The runner consults it, and the tool then tells and keeps what it found."""

import secrets
from typing import Annotated, Literal

from pydantic import Field, StringConstraints

from agent.tools.base import ToolContext, ToolResult, tool
from providers.web_pages import plain
from trips.planning import memos, summary
from trips.planning.plan import Memo, PlanError, Specialist
from trips.planning.updates import Arguments

MOST_IN_A_TURN = 4


class Delegate(Arguments):
    specialist: Literal["researcher", "scout", "analyst"]
    task: Annotated[str, StringConstraints(strip_whitespace=True, min_length=2, max_length=600)] = Field(
        description="A short title, then any details on further lines. Nothing personal."
    )


@tool("Asking a specialist", per_turn=lambda: MOST_IN_A_TURN)
def delegate(context: ToolContext, arguments: Delegate) -> ToolResult:
    """Hand over a job of several look-ups. researcher: guides, web, weather and holidays of a place. scout:
    prices from nearby airports and on nearby days. analyst: where to save, or what more money would buy. Each
    sees the trip but not this conversation, and changes nothing. Its findings go in the trip's notes."""
    found, by = context.findings, Specialist(arguments.specialist)
    if found is None:
        raise PlanError("No specialist can be asked from here.")
    change = None
    if found.note and context.access.can_edit:
        memo = Memo(
            id=secrets.token_hex(6),
            by=by,
            topic=topic_of(arguments.task),
            text=found.note,
            sources=found.sources,
            found_at=context.now,
        )
        change = memos.keep(context.plan, memo)
    heading = f"**From the {by.role}**{' (kept in the trip’s notes)' if change else ''}"
    left = {} if found.web_searches_left is None else {"web_searches": found.web_searches_left}
    return ToolResult(summary.paragraphs(heading, found.text), left, change)


def topic_of(task: str) -> str:
    return plain(task.splitlines()[0], memos.LONGEST_TOPIC) or "Findings"
