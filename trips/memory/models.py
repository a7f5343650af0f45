from django.conf import settings
from django.db import models
from django.utils import timezone

from trips.memory.facts import Kind, Trait
from trips.models import Trip, public_id

LONGEST_QUOTE = 300


class Fact(models.Model):
    """One thing that is remembered of a traveller. Read and write them through `trips.memory.profile`."""

    id = models.CharField(primary_key=True, max_length=20, default=public_id, editable=False)
    owner = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    kind = models.CharField(max_length=10, choices=Kind)
    value = models.CharField(max_length=200)
    airport = models.CharField(max_length=3, blank=True)
    slot = models.TextField()
    quote = models.CharField(max_length=LONGEST_QUOTE, blank=True, help_text="Empty if added on a page.")
    trip = models.ForeignKey(Trip, models.SET_NULL, null=True, related_name="+")
    replaced_by = models.ForeignKey(
        "self", models.CASCADE, null=True, related_name="replaced", help_text="It is then kept only for Undo."
    )
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["created_at"]
        constraints = [
            models.UniqueConstraint(
                name="fact_one_per_slot", fields=["owner", "slot"], condition=models.Q(replaced_by=None)
            )
        ]

    def __str__(self) -> str:
        return f"Fact {self.pk}"

    @property
    def trait(self) -> Trait:
        return Trait(Kind(self.kind), self.value, self.airport)
