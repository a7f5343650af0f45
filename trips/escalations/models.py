from django.conf import settings
from django.db import models
from django.utils import timezone

from providers.money import Money
from trips.models import Trip


class Escalation(models.Model):
    """A question for staff. Open one through `trips.escalations.asking`."""

    class Reason(models.TextChoices):
        HUMAN = "human", "Asked for a person"
        OVER_CAP = "over_cap", "Over the spending cap"
        UNKNOWN_OUTCOME = "unknown_outcome", "A booking's outcome is unknown"

    class Status(models.TextChoices):
        OPEN = "open"
        APPROVED = "approved"
        DECLINED = "declined"
        CLOSED = "closed"

    trip = models.ForeignKey(Trip, models.CASCADE, related_name="escalations")
    traveller = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, null=True, related_name="+")
    reason = models.CharField(max_length=20, choices=Reason)
    status = models.CharField(max_length=10, choices=Status, default=Status.OPEN, db_index=True)
    context = models.TextField(blank=True)
    proposal = models.ForeignKey("bookings.Proposal", models.CASCADE, null=True, related_name="escalations")
    amount = models.DecimalField(
        max_digits=16, decimal_places=3, null=True, help_text="What the trip's bookings would then come to."
    )
    currency = models.CharField(max_length=3, blank=True)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                name="one_open_for_each_traveller",
                fields=["trip", "traveller", "reason"],
                condition=models.Q(status="open", proposal=None),
            ),
            models.UniqueConstraint(
                name="one_open_for_each_proposal",
                fields=["proposal", "reason"],
                condition=models.Q(status="open"),
            ),
        ]

    def __str__(self) -> str:
        return f"Escalation {self.pk}"

    @property
    def total(self) -> Money | None:
        return None if self.amount is None else Money.of(self.amount, self.currency)

    @property
    def is_open(self) -> bool:
        return self.status == self.Status.OPEN


class Remark(models.Model):
    """What either side said after an escalation was opened. Only ever added."""

    class Kind(models.TextChoices):
        ASKED = "asked", "asked again"
        REPLIED = "replied", "replied"
        APPROVED = "approved", "approved"
        DECLINED = "declined", "declined"
        CLOSED = "closed", "closed it"

    escalation = models.ForeignKey(Escalation, models.CASCADE, related_name="remarks")
    author = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+")
    kind = models.CharField(max_length=10, choices=Kind)
    text = models.TextField(blank=True)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["pk"]
        default_permissions = ()

    def __str__(self) -> str:
        return f"Remark {self.pk} on escalation {self.escalation_id}"
