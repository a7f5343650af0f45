"""What staff can say to an escalation, and how the traveller hears of it."""

from django.core.exceptions import PermissionDenied

from trips import events, notices
from trips.accounts.models import User
from trips.bookings import audit, proposals, rules
from trips.bookings.models import Proposal
from trips.escalations import asking
from trips.escalations.models import Escalation, Remark
from trips.locking import locked

MAX_WORDS_CHARS = 2000
SPEAKER = "Voyager staff"
HOW_TO_WRITE_BACK = "To write back, start a message with “Tell staff”."

Kind = Remark.Kind
_ENDS_AS = {
    Kind.APPROVED: Escalation.Status.APPROVED,
    Kind.DECLINED: Escalation.Status.DECLINED,
    Kind.CLOSED: Escalation.Status.CLOSED,
}


class Refused(Exception):
    """Nothing was saved or sent. The message is for staff."""


def obstacle(escalation: Escalation, staff: User) -> str:
    """Why this person can't answer it, or ""."""
    if not escalation.is_open:
        return f"This escalation has already been {escalation.status}."
    if escalation.traveller == staff and asking.has_other_staff(staff):
        return "This is your own request, so another member of staff has to answer it."
    return ""


def choices(escalation: Escalation) -> list[Kind]:
    """One can't just be closed while its proposal depends on it: the traveller would wait for good."""
    proposal = escalation.proposal
    if proposal is None:
        return [Kind.REPLIED, Kind.CLOSED]
    if escalation.reason == Escalation.Reason.OVER_CAP and not proposal.approved_at:
        return [Kind.REPLIED, Kind.APPROVED, Kind.DECLINED, *([] if proposal.is_undecided else [Kind.CLOSED])]
    is_unsettled = proposal.status == Proposal.Status.CONFIRMING
    return [Kind.REPLIED] if is_unsettled else [Kind.REPLIED, Kind.CLOSED]


def answer(escalation: Escalation, staff: User, kind: Kind, words: str = "") -> None:
    if not asking.can_answer(staff):
        raise PermissionDenied
    with locked(escalation.trip_id):
        escalation.refresh_from_db()
        if why := obstacle(escalation, staff):
            raise Refused(why)
        if kind not in choices(escalation):
            raise Refused(f"This escalation can't be {kind.value} as it now stands.")
        if kind == Kind.REPLIED and not words:
            raise Refused("Write your reply first.")
        escalation.remarks.create(author=staff, kind=kind, text=words)
        escalation.status = _ENDS_AS.get(kind, escalation.status)
        escalation.save(update_fields=["status"])
        told = "\n\n".join(filter(None, (words, _carry_out(escalation, staff, kind, words))))
        tab = "bookings" if kind == Kind.APPROVED else ""
        notices.post(escalation.trip_id, told, to=escalation.traveller, speaker=SPEAKER, tab=tab)


def _carry_out(escalation: Escalation, staff: User, kind: Kind, words: str) -> str:
    """Returns what the traveller is to be told of it."""
    if kind == Kind.REPLIED:
        return HOW_TO_WRITE_BACK if escalation.remarks.filter(kind=kind).count() == 1 else ""
    if kind == Kind.CLOSED:
        return "This request is now closed. You can ask for a person again at any time."
    proposal = escalation.proposal
    assert proposal is not None
    if kind == Kind.DECLINED:
        audit.record(proposal, "cap kept", staff)
        proposals.refuse(proposal, staff, words)
        return f"Declined, as it is over the spending cap: {proposal.title}."
    # With no total, since some of it couldn't be converted, the approval is for this proposal alone.
    lifted = f"This trip's bookings may now come to {escalation.total}." if escalation.total else ""
    audit.record(proposal, "cap lifted", staff, lifted)
    rules.ask_staff_about_the_rest(escalation.trip)
    events.publish(escalation.trip_id, events.TRIP_CHANGED)
    next_step = (
        "Nothing happens until you give the final approval yourself, on its card."
        if proposal.is_undecided
        else "That proposal is no longer open, so ask for it again. You still give the final approval."
    )
    if proposal.is_undecided and rules.is_over_cap(proposal):
        next_step = "More has been booked since, so staff have been asked about the new total."
    return " ".join(filter(None, (f"Allowed over the spending cap: {proposal.title}.", lifted, next_step)))
