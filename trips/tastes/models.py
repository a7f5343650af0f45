"""What is kept of a traveller's choices. None of it is in a trip, so no companion or export sees it."""

from django.conf import settings
from django.db import models


class Learner(models.Model):
    """One traveller's switch, and the fit of their decisions, so that applying it takes one query."""

    user = models.OneToOneField(settings.AUTH_USER_MODEL, models.CASCADE, primary_key=True, related_name="+")
    enabled = models.BooleanField(default=True)
    weights = models.JSONField(default=dict, help_text="By trait.")
    habits = models.JSONField(default=dict, help_text="By trait: the choices that agree, and of how many.")

    def __str__(self) -> str:
        return f"Tastes of user {self.pk}"


class Decision(models.Model):
    """A pick or a removal, as the traits of its options: no name, place, date or price."""

    learner = models.ForeignKey(Learner, models.CASCADE, related_name="decisions")
    trip = models.ForeignKey("trips.Trip", models.SET_NULL, null=True, related_name="+")
    revision = models.PositiveIntegerField(help_text="The trip's revision that it made.")
    kind = models.CharField(max_length=12, help_text="Of offer.")
    subject = models.CharField(max_length=32, help_text="A digest of what was decided. The last word counts.")
    observation = models.JSONField()
    undone = models.BooleanField(default=False)

    def __str__(self) -> str:
        return f"Decision {self.pk}"


class Promotion(models.Model):
    """The offers that a traveller's habits moved up in one list."""

    listing = models.OneToOneField("trips.Listing", models.CASCADE, primary_key=True, related_name="+")
    learner = models.ForeignKey(Learner, models.CASCADE, related_name="promotions")
    reasons = models.JSONField(help_text="By offer id: the trait, and its weight at the time.")

    def __str__(self) -> str:
        return f"Promotions in listing {self.pk}"
