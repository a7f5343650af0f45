from django.conf import settings
from django.db import models
from django.utils import timezone

from trips.models import Trip

LONGEST_TITLE = 300


class Comment(models.Model):
    """It names its subject as well as pointing at it, so that it outlasts the item or the day."""

    trip = models.ForeignKey(Trip, models.CASCADE, related_name="comments")
    author = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="comments")
    subject = models.CharField(max_length=40, help_text="A key from `trips.opinions.subjects`.")
    kind = models.CharField(
        max_length=10, help_text="Of the subject: day, flight, stay, experience or other."
    )
    title = models.CharField(max_length=LONGEST_TITLE, help_text="The subject's, at the time.")
    day_number = models.PositiveSmallIntegerField(null=True, help_text="The subject's, at the time.")
    text = models.TextField(help_text="Plain text, as typed. Redact it before a model reads it.")
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return f"Comment {self.pk} on trip {self.trip_id}"

    @property
    def by(self) -> str:
        return self.author.display_name if self.author else "A former member"


class Vote(models.Model):
    """For a flight, a property or a place, whichever search it turns up in."""

    trip = models.ForeignKey(Trip, models.CASCADE, related_name="votes")
    voter = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="votes")
    option = models.CharField(max_length=40, help_text="A key from `trips.opinions.subjects`.")
    kind = models.CharField(max_length=10, help_text="Of the offer: flight, stay or experience.")
    title = models.CharField(max_length=LONGEST_TITLE)
    place = models.CharField(max_length=LONGEST_TITLE, help_text="The stop or leg for which it competes.")
    offer_id = models.CharField(max_length=100, help_text="The offer on which the button was pressed.")
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["pk"]
        constraints = [models.UniqueConstraint(name="one_vote_each", fields=["trip", "voter", "option"])]

    def __str__(self) -> str:
        return f"Vote {self.pk} on trip {self.trip_id}"
