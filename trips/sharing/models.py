from django.conf import settings
from django.db import models
from django.utils import timezone

from trips.models import Trip


class Membership(models.Model):
    """Someone on a trip other than its owner."""

    class Role(models.TextChoices):
        VIEWER = "viewer"
        EDITOR = "editor"

    trip = models.ForeignKey(Trip, models.CASCADE, related_name="memberships")
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="memberships")
    role = models.CharField(max_length=6, choices=Role)
    joined_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["pk"]
        constraints = [
            models.UniqueConstraint(name="member_once", fields=["trip", "user"]),
            models.CheckConstraint(
                name="member_role_known", condition=models.Q(role__in=["viewer", "editor"])
            ),
        ]

    def __str__(self) -> str:
        return f"{self.get_role_display()} of trip {self.trip_id}"
