"""Putting a question to staff."""

from django.db import transaction

from providers.money import Money
from trips.accounts.models import User
from trips.bookings.models import Proposal
from trips.escalations.models import Escalation, Remark
from trips.models import Trip

PERMISSION = "escalations.change_escalation"


@transaction.atomic
def ask(
    trip: Trip,
    traveller: User | None,
    reason: str,
    *,
    context: str = "",
    proposal: Proposal | None = None,
    total: Money | None = None,
) -> Escalation:
    """Open one, or add to the open one those paragraphs of `context` that it doesn't have yet.

    Its total stays as first asked, so that staff never approve more than they read.
    """
    figures = {"amount": total.amount, "currency": total.currency} if total else {}
    escalation, is_new = Escalation.objects.select_for_update().get_or_create(
        trip=trip,
        traveller=traveller,
        reason=reason,
        proposal=proposal,
        status=Escalation.Status.OPEN,
        defaults={"context": context, **figures},
    )
    if not is_new:
        said = [escalation.context, *escalation.remarks.values_list("text", flat=True)]
        known = {paragraph for text in said for paragraph in text.split("\n\n")}
        if words := "\n\n".join(part for part in context.split("\n\n") if part not in known):
            escalation.remarks.create(author=traveller, kind=Remark.Kind.ASKED, text=words)
    return escalation


def can_answer(user: User) -> bool:
    return user.is_staff and user.has_perm(PERMISSION)


def has_other_staff(user: User) -> bool:
    """Whether anyone else could answer an escalation."""
    others = User.objects.filter(is_staff=True, is_active=True).exclude(pk=user.pk)
    return any(map(can_answer, others))
