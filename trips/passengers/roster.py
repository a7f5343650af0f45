"""An account's passengers: adding, changing, deleting and finding them."""

import re

from django.db import transaction
from django.dispatch import Signal
from django.views.decorators.debug import sensitive_variables

from providers.orders import PassengerDetails
from trips.accounts.models import User
from trips.bookings.models import Proposal
from trips.passengers import vault
from trips.passengers.models import Passenger, seal
from trips.planning.plan import PlanError

MOST_PASSENGERS = 30
LAST_NUMBER = 9999

# Sent with `owner`, once a passenger is saved.
details_saved = Signal()

_PLACEHOLDER = re.compile(r"\[?passenger ([0-9]{1,4})\]?", re.IGNORECASE)


@sensitive_variables()
def add(user: User, details: PassengerDetails) -> Passenger:
    with transaction.atomic():
        User.objects.select_for_update(no_key=True).get(pk=user.pk)  # one numbering at a time
        if user.passengers.count() >= MOST_PASSENGERS:
            raise PlanError(f"An account can hold {MOST_PASSENGERS} passengers. Delete one first.")
        last = Passenger.with_deleted.filter(owner=user).last()
        if last and last.number >= LAST_NUMBER:
            raise PlanError(f"An account can add {LAST_NUMBER:,} passengers in all. Edit one instead.")
        passenger = user.passengers.create(number=last.number + 1 if last else 1, sealed=seal(details))
    details_saved.send(Passenger, owner=user)
    return passenger


@sensitive_variables()
def edit(passenger: Passenger, details: PassengerDetails) -> None:
    with transaction.atomic():
        _overwrite(passenger, seal(details))
    details_saved.send(Passenger, owner=passenger.owner)


def delete(passenger: Passenger) -> None:
    with transaction.atomic():
        _overwrite(passenger, "")


def _overwrite(passenger: Passenger, sealed: str) -> None:
    if not Passenger.objects.filter(pk=passenger.pk).update(sealed=sealed):
        raise PlanError("That passenger has been deleted.")
    if passenger.proposals.filter(status=Proposal.Status.CONFIRMING).exists():
        raise PlanError("A booking for this passenger is still being confirmed. Try again when it's settled.")
    passenger.sealed = sealed


def resolve(user: User, placeholder: str) -> Passenger:
    match = _PLACEHOLDER.fullmatch(" ".join(placeholder.split()))
    if match and (passenger := user.passengers.filter(number=int(match[1])).first()):
        return passenger
    # What was given isn't repeated, since it may be a name.
    known = ", ".join(map(str, user.passengers.all())) or "none yet"
    raise PlanError(f"That isn't one of your passengers ({known}). Add them under Passengers.")


def reseal_all() -> tuple[int, int]:
    """Encrypt everyone under the newest key. Gives how many were, and how many no key opens."""
    done = unreadable = 0
    for pk in list(Passenger.objects.values_list("pk", flat=True)):
        with transaction.atomic():
            # Locked, so that an edit or a deletion made meanwhile isn't undone.
            for passenger in Passenger.objects.select_for_update(no_key=True).filter(pk=pk):
                try:
                    passenger.sealed = vault.seal(vault.unseal(passenger.sealed))
                except vault.Unreadable:
                    unreadable += 1
                else:
                    passenger.save(update_fields=["sealed"])
                    done += 1
    return done, unreadable
