"""A watch, the prices that it has seen, and the drops that it has told of."""

from decimal import Decimal
from functools import cached_property
from typing import Annotated

from django.conf import settings
from django.db import models
from django.utils import timezone
from pydantic import Field, TypeAdapter

from providers.money import Money
from providers.offers import FlightOffer, StayOffer
from trips.models import Trip

Watchable = FlightOffer | StayOffer
OFFER: TypeAdapter[Watchable] = TypeAdapter(Annotated[Watchable, Field(discriminator="kind")])


class Watch(models.Model):
    """One person's eye on one fare or stay. Every amount is in `currency`, the one that the source quoted."""

    class Outcome(models.TextChoices):
        PRICED = "priced"
        NOT_FOUND = "not_found"
        FAILED = "failed"
        WAITING = "waiting", "Waiting for quota"

    class Ending(models.TextChoices):
        DEPARTED = "departed", "its day has come"
        BOOKED = "booked", "it is booked"
        REPLACED = "replaced", "it is no longer in the trip"
        ARCHIVED = "archived", "the trip is archived"

    trip = models.ForeignKey(Trip, models.CASCADE, related_name="watches")
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="watches")
    title = models.CharField(max_length=300)
    offer_id = models.CharField(max_length=64)
    document = models.JSONField(editable=False, help_text="The offer, as it was when the watch began.")
    query = models.JSONField(editable=False, help_text="The search that finds it again.")
    source = models.CharField(max_length=40)
    search_key = models.CharField(max_length=64, db_index=True, help_text="Equal for equal searches.")

    currency = models.CharField(max_length=3)
    first_amount = models.DecimalField(max_digits=15, decimal_places=3)
    last_amount = models.DecimalField(max_digits=15, decimal_places=3)
    target_amount = models.DecimalField(
        max_digits=15, decimal_places=3, null=True, help_text="Empty for any drop worth telling."
    )
    told_amount = models.DecimalField(
        max_digits=15, decimal_places=3, null=True, help_text="The price last told of, until it recovers."
    )
    by_email = models.BooleanField(default=True)

    created_at = models.DateTimeField(default=timezone.now)
    priced_at = models.DateTimeField(help_text="When the source quoted the last amount.")
    checked_at = models.DateTimeField(null=True, help_text="When the source last answered.")
    outcome = models.CharField(max_length=10, choices=Outcome, blank=True, help_text="Of the last attempt.")
    due_at = models.DateTimeField(default=timezone.now)
    ends_at = models.DateTimeField(help_text="Take-off, or the start of the day of check-in.")
    ended_at = models.DateTimeField(null=True)
    ending = models.CharField(max_length=10, choices=Ending, blank=True)

    class Meta:
        verbose_name_plural = "watches"
        constraints = [
            models.UniqueConstraint(
                name="offer_watched_once",
                fields=["user", "trip", "offer_id"],
                condition=models.Q(ended_at=None),
            )
        ]

    def __str__(self) -> str:
        return f"Watch {self.pk} on trip {self.trip_id}"

    @cached_property
    def offer(self) -> Watchable:
        return OFFER.validate_python(self.document)

    @property
    def first_price(self) -> Money:
        return self.money(self.first_amount)

    @property
    def last_price(self) -> Money:
        return self.money(self.last_amount)

    @property
    def target(self) -> Money | None:
        return None if self.target_amount is None else self.money(self.target_amount)

    def money(self, amount: Decimal) -> Money:
        return Money(amount, self.currency)


class Point(models.Model):
    """One answer from the source. An outage leaves none."""

    watch = models.ForeignKey(Watch, models.CASCADE, related_name="points")
    at = models.DateTimeField()
    amount = models.DecimalField(
        max_digits=15, decimal_places=3, null=True, help_text="Empty if the offer wasn't found."
    )

    class Meta:
        ordering = ["at"]
        constraints = [models.UniqueConstraint(name="answer_recorded_once", fields=["watch", "at"])]

    def __str__(self) -> str:
        return f"Point {self.pk} of watch {self.watch_id}"


class Drop(models.Model):
    """A drop that was told in the app, and whether its email is still to go."""

    watch = models.ForeignKey(Watch, models.CASCADE, related_name="drops")
    at = models.DateTimeField(help_text="When the source quoted it.")
    amount = models.DecimalField(max_digits=15, decimal_places=3)
    previous_amount = models.DecimalField(max_digits=15, decimal_places=3)
    email_due = models.BooleanField(default=False, db_index=True)

    class Meta:
        ordering = ["at"]
        constraints = [models.UniqueConstraint(name="drop_told_once", fields=["watch", "at"])]

    def __str__(self) -> str:
        return f"Drop {self.pk} of watch {self.watch_id}"
