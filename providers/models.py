from typing import Any

from django.db import models

from providers.results import Status


class Search(models.Model):
    """One question put to one source, and its answer. Trips point at these rows, so it never changes."""

    kind = models.CharField(max_length=20)
    source = models.CharField(max_length=40)
    key = models.CharField(max_length=64, help_text="A hash of the normalised query, then of the source.")
    query = models.JSONField()
    offers = models.JSONField(default=list)
    facts = models.JSONField(default=list)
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
                condition=~models.Q(status__in=[Status.FAILED.value, Status.SPENT.value])
                | models.Q(fresh_until__isnull=True),
            ),
        ]

    def __str__(self) -> str:
        return f"Search {self.pk}: {self.kind} from {self.source}"

    def save(self, *args: Any, **kwargs: Any) -> None:
        if not self._state.adding:
            raise TypeError("A stored search can't be changed. Search again instead.")
        super().save(*args, **kwargs)


class Lease(models.Model):
    """The right to make one search. Its holder renews it, so it lapses soon after the holder dies."""

    key = models.CharField(max_length=64, primary_key=True)
    holder = models.CharField(max_length=32)
    expires_at = models.DateTimeField()

    def __str__(self) -> str:
        return f"Lease on {self.key}"


class Usage(models.Model):
    """Requests to a paid service: everyone's in a month, or one payer's in a day."""

    service = models.CharField(max_length=40)
    payer = models.CharField(max_length=100, blank=True, help_text="Empty for the month's total.")
    since = models.DateField()
    used = models.PositiveIntegerField(default=0)

    class Meta:
        verbose_name = verbose_name_plural = "quota usage"
        constraints = [
            models.UniqueConstraint(fields=["service", "payer", "since"], name="one_usage_a_period")
        ]

    def __str__(self) -> str:
        return f"{self.service} from {self.since}"


class Health(models.Model):
    """How a service has been answering, and whether it is being left alone."""

    service = models.CharField(max_length=40)
    address = models.CharField(max_length=64, help_text="A hash of the base URL.")
    answered_at = models.DateTimeField(null=True)
    failed_at = models.DateTimeField(null=True)
    problem = models.TextField(blank=True)
    failures = models.PositiveIntegerField(default=0, help_text="In a row.")
    paused_until = models.DateTimeField(null=True)
    throttled = models.BooleanField(default=False, help_text="The service asked for the pause.")

    class Meta:
        verbose_name = verbose_name_plural = "source health"
        constraints = [models.UniqueConstraint(fields=["service", "address"], name="one_health_an_address")]

    def __str__(self) -> str:
        return self.service


class Tally(models.Model):
    """How one day's searches of an outside source were answered."""

    day = models.DateField()
    source = models.CharField(max_length=40)
    kind = models.CharField(max_length=20)
    hot_hits = models.PositiveIntegerField(default=0)
    stored_hits = models.PositiveIntegerField("database hits", default=0)
    misses = models.PositiveIntegerField(default=0)

    class Meta:
        verbose_name = "hit rate"
        constraints = [models.UniqueConstraint(fields=["day", "source", "kind"], name="one_tally_a_day")]

    def __str__(self) -> str:
        return f"{self.kind} from {self.source} on {self.day}"
