"""What deleting an account's row would leave behind: copies of its name, its address and its words."""

from collections.abc import Collection
from dataclasses import replace
from itertools import count

from django.contrib.admin.models import LogEntry
from django.contrib.auth import SESSION_KEY
from django.contrib.contenttypes.models import ContentType
from django.contrib.sessions.models import Session
from django.db.models import Q, QuerySet

from agent.models import Epoch
from providers.models import Usage
from trips.accounts.models import User
from trips.bookings.models import AuditEntry, Booking, Proposal, dump_items
from trips.expenses.models import Person
from trips.models import Trip
from trips.opinions.models import Comment
from trips.searches import payer_for
from trips.sharing.models import Invitation

FORMER_MEMBER = "Former member"
ERASED = "(of a deleted account)"


def sessions_of(user: User) -> QuerySet[Session]:
    everyones = Session.objects.iterator()
    keys = [each.pk for each in everyones if each.get_decoded().get(SESSION_KEY) == str(user.pk)]
    return Session.objects.filter(pk__in=keys)


def trips_touched_by(user: User) -> set[str]:
    """Their own, and those on which any row is theirs, which includes trips that they have left."""
    trip_ids = set(user.trips.values_list("pk", flat=True))
    with_a_trip = {relation.related_model for relation in Trip._meta.get_fields(include_hidden=True)}
    for relation in User._meta.get_fields(include_hidden=True):
        if relation.one_to_many and (model := relation.related_model) in with_a_trip:
            theirs = model._base_manager.filter(**{relation.remote_field.name: user})  # type: ignore[union-attr]
            trip_ids.update(theirs.exclude(trip=None).values_list("trip", flat=True))
    return trip_ids


def erase_from_the_admin_log(user: User) -> None:
    """An entry names what an admin changed, as it was then called. Call this while they own their trips."""
    theirs = {User: [str(user.pk)], Trip: list(user.trips.values_list("pk", flat=True))}
    about_them = Q(object_repr__iexact=user.email)
    for model, ids in theirs.items():
        about_them |= Q(content_type=ContentType.objects.get_for_model(model), object_id__in=ids)
    LogEntry.objects.filter(about_them).update(object_repr=ERASED)


def erase(user: User, trip_ids: Collection[str]) -> None:
    _anonymise_expenses(user)
    _anonymise_deals(user)
    Comment.objects.filter(author=user).delete()
    # Companions' histories with Claude may quote their comments. The next turn starts another.
    Epoch.objects.filter(trip__in=trip_ids).delete()
    invitations = Invitation.objects.filter(email__iexact=user.email)
    invitations.revoke()
    invitations.update(email="")
    Usage.objects.filter(payer=payer_for(user.pk).id).delete()  # the month's total is a row of its own


def _anonymise_expenses(user: User) -> None:
    """Their payments and shares stay as they are, so nobody's balance moves."""
    for person in Person.objects.filter(user=user):
        taken = {other.name.casefold() for other in Person.objects.filter(trip=person.trip_id)}
        tries = (FORMER_MEMBER if n == 1 else f"{FORMER_MEMBER} {n}" for n in count(1))
        person.name = next(name for name in tries if name.casefold() not in taken)
        person.user, person.follows_account = None, True  # which the roster reads as having left
        person.save()


def _anonymise_deals(user: User) -> None:
    """What was bought stays, with its price and the seller's order id, by which the money can be traced."""
    # Staff may have given a reason in their own words.
    AuditEntry.objects.filter(proposal__traveller=user, step=Proposal.Status.DECLINED).update(detail="")
    Proposal.objects.filter(traveller=user, status=Proposal.Status.DECLINED).update(outcome="")
    for model in (Booking, Proposal):
        for deal in model.objects.filter(traveller=user):
            deal.document = dump_items(replace(item, note="", reference="") for item in deal.items)
            deal.reference = ""
            deal.save(update_fields=["document", "reference"])
