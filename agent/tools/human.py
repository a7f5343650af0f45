"""Asking for a person."""

from datetime import UTC

from django.utils.text import Truncator

from agent.models import Turn
from agent.tools.arguments import Nothing
from agent.tools.base import ToolContext, ToolResult, tool
from trips.access import Access
from trips.accounts import limits
from trips.accounts.models import User
from trips.escalations import asking
from trips.escalations.models import Escalation
from trips.planning.plan import PlanError

ASKS_AN_HOUR = 10
TURNS_PASSED_ON = 4
REPLY_CHARS = 400


@tool("Asking for a person")
def ask_for_a_person(context: ToolContext, arguments: Nothing) -> ToolResult:
    """Pass the traveller's last few messages, this one included, to the staff who run this Voyager. Use it
    when they ask for a human, or want to tell staff something or answer them ("tell staff…"). Any answer
    comes later, as a notice in the conversation. Promise no more than the result does."""
    access, user = context.access, context.access.user
    if not limits.allow("escalation", str(user.pk), limit=ASKS_AN_HOUR, seconds=3600):
        raise PlanError(
            f"You can write to staff {ASKS_AN_HOUR} times an hour, so this wasn't passed on. Try again later."
        )
    reason = Escalation.Reason.HUMAN
    again = access.trip.escalations.filter(
        traveller=user, reason=reason, status=Escalation.Status.OPEN
    ).exists()
    asking.ask(access.trip, user, reason, context=_last_messages(access))
    if not asking.has_other_staff(user):
        return ToolResult(_nobody_there(user), {"staff_can_answer": False})
    done = (
        "I've added that to your open request with the staff."
        if again
        else "I've asked the staff who run this Voyager, and passed on your last few messages."
    )
    return ToolResult(
        f"{done} Their answer will appear here. I can't tell how soon, and you can carry on meanwhile.",
        {"staff_can_answer": True},
    )


def _nobody_there(user: User) -> str:
    if asking.can_answer(user):
        return (
            "You are the only staff on this Voyager, so nobody else can answer. "
            "Your request is saved in the admin, under Escalations."
        )
    return (
        "This Voyager has no staff who can answer, so don't wait for a reply. Your request is saved in case "
        "that changes. For help now, contact whoever runs it, or the airline or hotel about a real booking."
    )


def _last_messages(access: Access) -> str:
    """As stored, so redacted, and not as a model would retell them. Their times tell repeats apart."""
    said = []
    for turn in reversed(access.trip.turns.filter(author=access.user).order_by("-pk")[:TURNS_PASSED_ON]):
        when = f"{turn.created_at.astimezone(UTC):%d %b %H:%M:%S} UTC"
        said.append(f"Traveller, {when}: {' '.join(turn.message.split())}")
        if turn.status != Turn.Status.RUNNING and turn.answer:
            said.append(f"Voyager: {Truncator(' '.join(turn.answer.split())).chars(REPLY_CHARS)}")
    return "\n\n".join(said)
