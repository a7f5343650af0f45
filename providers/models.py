from typing import Any

from django.db import models

from providers.results import Status


class Search(models.Model):
    """One question put to one source, and its answer. Trips point at these rows, so they never change."""

    kind = models.CharField(max_length=20)
    source = models.CharField(max_length=40)
    key = models.CharField(max_length=64, help_text="A hash of the source and the normalised query.")
    query = models.JSONField()
    offers = models.JSONField(default=list)
    status = models.CharField(max_length=10, choices=[(status.value, status.title()) for status in Status])
    problem = models.TextField(blank=True)
    synthetic = models.BooleanField()
    fetched_at = models.DateTimeField(db_index=True)
    fresh_until = models.DateTimeField(null=True, help_text="Until then, an equal search reuses this one.")
    latency = models.DurationField()

    class Meta:
        verbose_name_plural = "searches"
        indexes = [models.Index(fields=["key", "fresh_until"], name="search_by_key")]
        constraints = [
            models.CheckConstraint(
                name="failed_search_is_never_fresh",
                condition=~models.Q(status=Status.FAILED.value) | models.Q(fresh_until__isnull=True),
            ),
        ]

    def __str__(self) -> str:
        return f"Search {self.pk}: {self.kind} from {self.source}"

    def save(self, *args: Any, **kwargs: Any) -> None:
        if not self._state.adding:
            raise TypeError("A stored search can't be changed. Search again instead.")
        super().save(*args, **kwargs)
