import secrets
from datetime import datetime, timedelta

from django.conf import settings
from django.db import models
from django.urls import reverse
from django.utils import timezone

from trips.models import Trip

INVITATION_LIFETIME = timedelta(days=7)


def new_token() -> str:
    return secrets.token_urlsafe(24)


def invitation_expiry() -> datetime:
    return timezone.now() + INVITATION_LIFETIME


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


class InvitationQuerySet(models.QuerySet["Invitation"]):
    def waiting(self) -> "InvitationQuerySet":
        return self.filter(status=Invitation.Status.OPEN, expires_at__gt=timezone.now())

    def revoke(self) -> int:
        return self.waiting().update(status=Invitation.Status.REVOKED, email="")


class Invitation(models.Model):
    """A place on a trip for whoever first brings its token. Kept afterwards, to say why it doesn't work."""

    class Status(models.TextChoices):
        OPEN = "open"
        USED = "used"
        REVOKED = "revoked"

    trip = models.ForeignKey(Trip, models.CASCADE, related_name="invitations")
    token = models.CharField(max_length=32, unique=True, default=new_token, editable=False)
    role = models.CharField(max_length=6, choices=Membership.Role)
    email = models.EmailField(blank=True, help_text="Where it was sent, until it is used or revoked.")
    status = models.CharField(max_length=7, choices=Status, default=Status.OPEN)
    created_at = models.DateTimeField(default=timezone.now)
    expires_at = models.DateTimeField(default=invitation_expiry)

    objects = InvitationQuerySet.as_manager()

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return f"Invitation {self.pk} to trip {self.trip_id}"

    def get_absolute_url(self) -> str:
        return reverse("sharing:invitation", args=[self.token])

    @property
    def ended_as(self) -> str:
        """Empty while it works, and then "used", "revoked" or "expired"."""
        if self.status != self.Status.OPEN:
            return self.status
        return "expired" if self.expires_at <= timezone.now() else ""


class PublicLink(models.Model):
    """Shows anyone a trip's itinerary. Deleting the row revokes it."""

    trip = models.OneToOneField(Trip, models.CASCADE, related_name="public_link")
    token = models.CharField(max_length=32, unique=True, default=new_token, editable=False)
    created_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return f"Public link to trip {self.trip_id}"

    def get_absolute_url(self) -> str:
        return reverse("sharing:public", args=[self.token])
