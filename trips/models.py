"""A trip, its history, and what was looked at on the way."""

import json
import secrets
from functools import lru_cache
from typing import Any

from django.conf import settings
from django.db import models
from django.urls import reverse
from django.utils.functional import cached_property
from pydantic import TypeAdapter

from providers.quota import Payer
from trips.details import with_details, without_details
from trips.planning.plan import Plan

_PLANS = TypeAdapter(Plan)
_PLANS_HELD, _MOST_CHARACTERS_HELD = 100, 200_000  # a planned week has 50,000


def public_id() -> str:
    return secrets.token_hex(10)


def dump_plan(plan: Plan) -> Any:
    return _PLANS.dump_python(without_details(plan), mode="json")


@lru_cache(_PLANS_HELD)
def _plan_in(text: str) -> Plan:
    """A turn reads its plan a dozen times. Held by the whole of its text, it can never be stale."""
    return _PLANS.validate_python(json.loads(text))


class HoldsPlan(models.Model):
    document = models.JSONField(editable=False)

    class Meta:
        abstract = True

    @cached_property
    def stored_plan(self) -> Plan:
        """Without the details that may not be stored, so reading it never asks a source."""
        text = vars(self).pop("document_text", None)  # which `trips.access` loads in place of the document
        if text is None or "document" not in self.get_deferred_fields():
            return _PLANS.validate_python(self.document)
        return _plan_in(text) if len(text) <= _MOST_CHARACTERS_HELD else _plan_in.__wrapped__(text)

    def refresh_from_db(self, *args: Any, **kwargs: Any) -> None:
        vars(self).pop("document_text", None)
        super().refresh_from_db(*args, **kwargs)


class Trip(HoldsPlan):
    """Load one through `trips.access`, and write it through `trips.changes`."""

    class Status(models.TextChoices):
        PLANNING = "planning"
        SAVED = "saved"
        ARCHIVED = "archived"

    id = models.CharField(primary_key=True, max_length=20, default=public_id, editable=False)
    owner = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="trips")
    status = models.CharField(max_length=10, choices=Status, default=Status.PLANNING)
    revision = models.PositiveIntegerField(default=0, editable=False)
    last_event = models.PositiveBigIntegerField(default=0, editable=False)
    last_change = models.PositiveBigIntegerField(
        default=0, editable=False, help_text="The last event after which a tab or a card may look different."
    )
    # Copied from the plan on every change, so that the database can search and sort by them.
    title = models.CharField(max_length=200, editable=False)
    starts_on = models.DateField(null=True, editable=False)
    ends_on = models.DateField(null=True, editable=False)
    created_at = models.DateTimeField(auto_now_add=True)
    updated_at = models.DateTimeField(auto_now_add=True)

    payer: Payer | None = None  # set by `trips.access`
    opened_by: int | None = None  # likewise: the id of the user whose taste its searches follow

    class Meta:
        indexes = [models.Index(fields=["owner", "-updated_at"], name="trip_recent_by_owner")]
        constraints = [
            models.CheckConstraint(
                name="trip_status_known", condition=models.Q(status__in=["planning", "saved", "archived"])
            ),
            models.CheckConstraint(
                name="trip_ends_after_start", condition=models.Q(ends_on__gte=models.F("starts_on"))
            ),
        ]

    def __str__(self) -> str:
        return self.title

    def get_absolute_url(self) -> str:
        return reverse("trip", args=[self.pk])

    @cached_property
    def plan(self) -> Plan:
        return self.completed(self.stored_plan)

    def completed(self, plan: Plan) -> Plan:
        """With its details, if someone has this trip open. Lists and the admin do without."""
        return with_details(plan, self.payer) if self.payer else plan


class Revision(HoldsPlan):
    """The whole plan after one change. Number 0 is the empty trip."""

    class Via(models.TextChoices):
        PAGE = "page"
        AGENT = "agent"
        BOOKING = "booking"

    trip = models.ForeignKey(Trip, models.CASCADE, related_name="revisions")
    number = models.PositiveIntegerField()
    author = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+")
    via = models.CharField(max_length=10, choices=Via)
    summary = models.CharField(max_length=300)
    restores = models.PositiveIntegerField(null=True, help_text="For an undo, the revision brought back.")
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["trip", "number"], name="revision_numbered_once")]

    def __str__(self) -> str:
        return f"{self.number}: {self.summary}"

    @cached_property
    def plan(self) -> Plan:
        return self.trip.completed(self.stored_plan)


class Preview(HoldsPlan):
    """A change that is worked out but not made: a what-if, or a concession when nothing fits."""

    class Status(models.TextChoices):
        OPEN = "open"
        APPLIED = "applied"
        DISCARDED = "discarded"

    id = models.CharField(primary_key=True, max_length=20, default=public_id, editable=False)
    trip = models.ForeignKey(Trip, models.CASCADE, related_name="previews")
    label = models.CharField(max_length=200)
    base = models.CharField(max_length=64, help_text="A digest of the only plan to which it applies.")
    effects = models.JSONField(help_text="What moves, what breaks and the difference in cost, as sentences.")
    status = models.CharField(max_length=10, choices=Status, default=Status.OPEN)
    created_at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return self.label

    @cached_property
    def plan(self) -> Plan:
        return self.trip.completed(self.stored_plan)


class Listing(models.Model):
    """A search as this trip was shown it: which of its offers, in which order."""

    trip = models.ForeignKey(Trip, models.CASCADE, related_name="listings")
    search = models.ForeignKey("providers.Search", models.PROTECT, related_name="+")
    offer_ids = models.JSONField()
    in_conversation = models.BooleanField(default=True, help_text="False if made only to price a concession.")
    created_at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return f"Search {self.search_id} for trip {self.trip_id}"


class Suggestion(models.Model):
    """Places to go, as this trip was shown them. `trips.destinations.stored` reads the document."""

    trip = models.ForeignKey(Trip, models.CASCADE, related_name="suggestions")
    revision = models.PositiveIntegerField(help_text="The trip's, when they were suggested.")
    document = models.JSONField()
    created_at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return f"Suggestion {self.pk} for trip {self.trip_id}"


class Notice(models.Model):
    """Something said in a trip's conversation outside any turn. Post one through `trips.notices`."""

    trip = models.ForeignKey(Trip, models.CASCADE, related_name="notices")
    recipient = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.CASCADE, null=True, related_name="+", help_text="Empty for everyone."
    )
    about = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.CASCADE, null=True, related_name="+", help_text="Whom it names."
    )
    speaker = models.CharField(max_length=60)
    text = models.TextField(help_text="Plain text.")
    tab = models.CharField(max_length=20, blank=True, help_text="Where on the trip's page to go next.")
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return f"Notice {self.pk} on trip {self.trip_id}"


def feed_token() -> str:
    return secrets.token_urlsafe(24)


class CalendarFeed(models.Model):
    """One person's private link to a trip's calendar. Deleting the row revokes it."""

    trip = models.ForeignKey(Trip, models.CASCADE, related_name="feeds")
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    token = models.CharField(max_length=32, unique=True, default=feed_token, editable=False)
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["trip", "user"], name="one_feed_for_each_person")]

    def __str__(self) -> str:
        return f"Calendar feed for trip {self.trip_id}"

    def get_absolute_url(self) -> str:
        return reverse("calendar_feed", args=[self.token])


class QueuedEmail(models.Model):
    """An itinerary that a worker has still to send: see `trips.exports.outbox`."""

    trip = models.ForeignKey(Trip, models.CASCADE, related_name="+")
    sender = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    address = models.EmailField(max_length=320)
    due_at = models.DateTimeField()
    tries = models.PositiveSmallIntegerField(default=0)
    handed_over = models.BooleanField(default=False, help_text="The mail server may have taken it.")

    def __str__(self) -> str:
        return f"Email {self.pk} of trip {self.trip_id}"
