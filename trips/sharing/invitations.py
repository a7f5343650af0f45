"""Inviting and joining. The agent can't reach this."""

import logging

from django.core.mail import EmailMessage

from trips.access import Access, Role, trips_of
from trips.accounts.limits import allow
from trips.accounts.models import User
from trips.exports.text import printable
from trips.locking import locked
from trips.planning.plan import PlanError
from trips.sharing import members
from trips.sharing.models import INVITATION_LIFETIME, Invitation

logger = logging.getLogger(__name__)

MOST_PEOPLE = 20  # on one trip, with its owner and the invitations that are waiting
SENDER_HOURLY, SENDER_DAILY, RECIPIENT_DAILY = 20, 40, 3
_HOUR, _DAY = 3600, 86400


def invite(access: Access, role: str, email: str = "") -> Invitation:
    """A second invitation to an address takes the place of the first."""
    email = email.lower()
    with members.holding(access, Role.OWNER) as trip:
        invitations = Invitation.objects.filter(trip=trip)
        if email:
            if email == access.user.email or trip.memberships.filter(user__email=email).exists():
                raise PlanError(f"{email} is already on this trip.")
            invitations.filter(email=email).revoke()
        if 1 + trip.memberships.count() + invitations.waiting().count() >= MOST_PEOPLE:
            raise PlanError(
                f"A trip holds {MOST_PEOPLE} people, counting invitations. Revoke one, or remove someone."
            )
        _count(access.user, email)
        return invitations.create(trip=trip, role=role, email=email)


def revoke(access: Access, invitation_id: int) -> None:
    with members.holding(access, Role.OWNER) as trip:
        if not Invitation.objects.filter(trip=trip, pk=invitation_id).revoke():
            raise PlanError("That invitation had already been used, or had ended.")


def accept(token: str, user: User, name: str) -> None:
    """Nothing happens if it has ended, or if they are on the trip already: its page then says which."""
    found = Invitation.objects.filter(token=token, trip__owner__is_active=True).select_related("trip")
    if (invitation := found.first()) is None:
        return
    with locked(invitation.trip_id):
        if trips_of(user).filter(pk=invitation.trip_id).exists():
            return
        if Invitation.objects.filter(token=token).waiting().update(status=Invitation.Status.USED, email=""):
            user.name = name
            user.save(update_fields=["name"])
            members.add(invitation.trip, user, invitation.role)


def send(access: Access, invitation: Invitation, url: str) -> bool:
    """Whether the mail server took it."""
    sender, title = (
        " ".join(printable(text).split()) for text in (access.user.display_name, access.trip.title)
    )
    body = (
        f"{sender} invited you to the trip “{title}” on Voyager, as {members.with_article(invitation.role)}."
        f"\n\nSee the invitation, and join:\n{url}\n\n"
        f"The link works once, for {INVITATION_LIFETIME.days} days, and for whoever has it, so don't forward "
        "this email. If you weren't expecting it, ignore it.\n"
    )
    try:
        EmailMessage(f"{sender} invited you to a trip: {title}", body, to=[invitation.email]).send()
    except OSError as error:
        # Only the kind of failure: a mail server's reply can quote the address.
        logger.error("An invitation could not be emailed (%s). Check EMAIL_URL.", type(error).__name__)
        return False
    return True


def _count(sender: User, email: str) -> None:
    if not allow("invite-hourly", str(sender.pk), limit=SENDER_HOURLY, seconds=_HOUR):
        raise PlanError(f"You can make {SENDER_HOURLY} invitations an hour. Try again later.")
    if not allow("invite-daily", str(sender.pk), limit=SENDER_DAILY, seconds=_DAY):
        raise PlanError(f"You can make {SENDER_DAILY} invitations a day. Try again tomorrow.")
    if email and not allow("invite-to", email, limit=RECIPIENT_DAILY, seconds=_DAY):
        raise PlanError("That address has had enough invitations for today. Make a link, and pass it on.")
