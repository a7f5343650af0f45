"""Proposals, the bookings that come of them, and the log of every step."""

from collections.abc import Iterable
from typing import Any

from django.conf import settings
from django.db import models
from django.utils import timezone
from pydantic import TypeAdapter

from providers.money import Money
from trips.details import without_details
from trips.models import Trip, public_id
from trips.planning.plan import Item, Plan

_ITEMS = TypeAdapter(tuple[Item, ...])


def dump_items(items: Iterable[Item]) -> Any:
    return _ITEMS.dump_python(without_details(Plan(items=tuple(items))).items, mode="json")


def outlive(collector: Any, field: Any, deals: Any, using: str) -> None:
    """As SET_NULL, except that an unknown outcome holds back the deletion of its trip and its account."""
    if unknown := [deal for deal in deals if deal.status == Proposal.Status.CONFIRMING]:
        raise models.ProtectedError("A booking's outcome is still unknown.", set(unknown))
    models.SET_NULL(collector, field, deals, using)


class Seller(models.TextChoices):
    PRACTICE = "practice", "Practice booking"
    DUFFEL_TEST = "duffel_test", "Test order"
    DUFFEL_LIVE = "duffel_live", "Real order"
    ELSEWHERE = "elsewhere", "Booked with the seller"


class Deal(models.Model):
    """What a proposal and a booking have in common. Both outlive their trip, since money may have moved."""

    id = models.CharField(primary_key=True, max_length=20, default=public_id, editable=False)
    trip = models.ForeignKey(Trip, outlive, null=True, related_name="%(class)ss")
    traveller = models.ForeignKey(settings.AUTH_USER_MODEL, outlive, null=True, related_name="%(class)ss")
    seller = models.CharField(max_length=12, choices=Seller)
    kind = models.CharField(max_length=10, help_text="Of its items: flight, stay and so on.")
    title = models.CharField(max_length=400)
    document = models.JSONField(editable=False, help_text="Its items: one, or the flights of one ticket.")
    amount = models.DecimalField(max_digits=16, decimal_places=3, null=True, help_text="Empty is unknown.")
    currency = models.CharField(max_length=3, blank=True)
    reference = models.CharField(max_length=60, blank=True)
    passengers = models.ManyToManyField("passengers.Passenger", related_name="%(class)ss", blank=True)
    created_at = models.DateTimeField(default=timezone.now, db_index=True)

    class Meta:
        abstract = True

    def __str__(self) -> str:
        return self.title

    @property
    def items(self) -> tuple[Item, ...]:
        return _ITEMS.validate_python(self.document)

    @property
    def money(self) -> Money | None:
        return None if self.amount is None else Money.of(self.amount, self.currency)

    @property
    def is_duffel(self) -> bool:
        return self.seller in (Seller.DUFFEL_TEST, Seller.DUFFEL_LIVE)


class Booking(Deal):
    """Written only by `trips.bookings.recording`. Its amount is all that was paid, less refunds."""

    class Status(models.TextChoices):
        CONFIRMED = "confirmed"
        CANCELLED = "cancelled"

    status = models.CharField(max_length=10, choices=Status, default=Status.CONFIRMED)
    order_id = models.CharField(max_length=100, blank=True, help_text="The seller's own id for it.")

    class Meta:
        ordering = ["created_at"]
        permissions = [("place_live_orders", "Can place real orders, paid from the operator's balance")]
        constraints = [
            models.UniqueConstraint(
                name="order_recorded_once", fields=["order_id"], condition=~models.Q(order_id="")
            )
        ]


class Proposal(Deal):
    """Something that its traveller alone can approve. Its amount is to pay, or negative for a refund."""

    class Action(models.TextChoices):
        BOOK = "book"
        CHANGE = "change"
        CANCEL = "cancel"

    class Status(models.TextChoices):
        QUOTING = "quoting", "Asking the airline"  # its terms are still to be fetched
        OPEN = "open", "Waiting for approval"
        CONFIRMING = "confirming"  # approved and recorded, perhaps sent; never sent again
        DONE = "done"
        DECLINED = "declined"
        EXPIRED = "expired"
        REPLACED = "replaced"
        FAILED = "failed"

    UNDECIDED = (Status.QUOTING, Status.OPEN)

    action = models.CharField(max_length=6, choices=Action)
    status = models.CharField(max_length=10, choices=Status, default=Status.OPEN, db_index=True)
    booking = models.ForeignKey(Booking, models.CASCADE, null=True, related_name="proposals")
    replaces = models.OneToOneField("self", models.SET_NULL, null=True, related_name="replacement")
    conditions = models.JSONField(default=list, help_text="Sentences, as they were shown.")
    days = models.JSONField(default=list, help_text="For a change of ticket, the day asked for each journey.")
    quote_id = models.CharField(max_length=100, blank=True)
    outcome = models.TextField(blank=True, help_text="How it ended, in words for the traveller.")
    expires_at = models.DateTimeField()
    approved_at = models.DateTimeField(null=True)

    class Meta:
        ordering = ["created_at"]
        constraints = [
            models.UniqueConstraint(
                name="one_of_a_kind_confirming",
                fields=["trip", "kind"],
                condition=models.Q(status="confirming"),
            )
        ]

    def is_about_the_same(self, other: "Proposal") -> bool:
        if self.booking_id and other.booking_id:
            return self.booking_id == other.booking_id
        return bool(self.document[0]["id"] == other.document[0]["id"])

    @property
    def is_undecided(self) -> bool:
        return self.status in self.UNDECIDED and not self.has_expired

    @property
    def has_expired(self) -> bool:
        lapsed = self.status in self.UNDECIDED and self.expires_at <= timezone.now()
        return lapsed or self.status == self.Status.EXPIRED

    @property
    def refund(self) -> Money | None:
        return self.money * -1 if self.money and self.money.amount < 0 else None


class AuditEntry(models.Model):
    """One step. Only ever added, and free of passengers' details."""

    proposal = models.ForeignKey(Proposal, models.PROTECT, related_name="steps")
    actor = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+", help_text="Empty for a job."
    )
    step = models.CharField(max_length=20, db_index=True)
    detail = models.TextField(blank=True)
    created_at = models.DateTimeField(default=timezone.now, db_index=True)

    class Meta:
        ordering = ["pk"]
        verbose_name_plural = "audit log"

    def __str__(self) -> str:
        return f"{self.step}: proposal {self.proposal_id}"
