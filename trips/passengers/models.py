from django.conf import settings
from django.db import models

from trips.models import public_id


class Passenger(models.Model):
    """Someone whom an account books for."""

    id = models.CharField(primary_key=True, max_length=20, default=public_id, editable=False)
    owner = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="passengers")
    number = models.PositiveSmallIntegerField(help_text="The model knows them as [Passenger N].")
    sealed = models.TextField(editable=False, help_text="Their details, encrypted.")

    class Meta:
        ordering = ["number"]
        constraints = [models.UniqueConstraint(name="passenger_numbered_once", fields=["owner", "number"])]

    def __str__(self) -> str:
        return f"[Passenger {self.number}]"
