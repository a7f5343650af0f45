"""A conversation as people see it, the log of its calls, and the history that Claude sees."""

from django.conf import settings
from django.db import models
from django.utils import timezone
from django.utils.functional import cached_property

from trips import precompiled
from trips.models import Trip


class Turn(models.Model):
    """One message and all that came of it. Start, stop and retry one through `agent.turns`."""

    class Engine(models.TextChoices):
        CLAUDE = "claude"
        OFFLINE = "offline"

    class Status(models.TextChoices):
        RUNNING = "running"
        DONE = "done"
        STOPPED = "stopped"
        FAILED = "failed"
        INTERRUPTED = "interrupted"

    trip = models.ForeignKey(Trip, models.CASCADE, related_name="turns")
    author = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="turns")
    message = models.TextField(help_text="After redaction.")
    redacted = models.JSONField(default=list, help_text="The kinds of detail that were taken out.")
    private = models.BooleanField(
        default=False, help_text="Its author was alone on the trip, so those who join later don't see it."
    )
    engine = models.CharField(max_length=10, choices=Engine)
    status = models.CharField(max_length=12, choices=Status, default=Status.RUNNING)
    reply = models.TextField(blank=True, help_text="Markdown, as the engine wrote it.")
    correction = models.TextField(blank=True, help_text="What the guardrail found wrong with the reply.")
    notice = models.TextField(
        blank=True, help_text="Voyager's own word: why it ended early, or why Claude didn't answer."
    )
    asked = models.BooleanField(default=False, help_text="It ended on a question that planning waits for.")
    as_of = models.DateTimeField(default=timezone.now, help_text="The time that the engine takes as now.")
    attempt = models.PositiveIntegerField(default=1, help_text="A retry runs the same turn again.")
    lease_until = models.DateTimeField(default=timezone.now, help_text="Renewed for as long as it runs.")
    stop_requested = models.BooleanField(default=False)
    created_at = models.DateTimeField(default=timezone.now, db_index=True)
    finished_at = models.DateTimeField(null=True)

    class Meta:
        ordering = ["pk"]
        constraints = [
            models.UniqueConstraint(
                name="turn_one_running_per_trip", fields=["trip"], condition=models.Q(status="running")
            ),
            models.CheckConstraint(
                name="turn_finished_unless_running",
                condition=models.Q(status="running", finished_at__isnull=True)
                | models.Q(
                    status__in=["done", "stopped", "failed", "interrupted"], finished_at__isnull=False
                ),
            ),
        ]

    def __str__(self) -> str:
        return f"Turn {self.pk}"

    @property
    def is_running(self) -> bool:
        return self.status == self.Status.RUNNING

    @property
    def ended_early(self) -> bool:
        """Its author can retry such a turn for as long as it is the trip's last."""
        return self.status not in (self.Status.RUNNING, self.Status.DONE)

    @cached_property
    def trail(self) -> list["ToolCall"]:
        """Its calls, as a page shows them."""
        return _trail_of(self.pk)

    @property
    def answer(self) -> str:
        return "\n\n".join(part for part in (self.reply, self.correction, self.notice) if part)


class ToolCall(models.Model):
    """A step in a turn's trail: a call by the engine or, under a parent, a search that the call made."""

    class Status(models.TextChoices):
        RUNNING = "running"
        DONE = "done"
        FAILED = "failed"
        STOPPED = "stopped"

    turn = models.ForeignKey(Turn, models.CASCADE, related_name="tool_calls")
    parent = models.ForeignKey("self", models.CASCADE, null=True, related_name="children")
    request_id = models.CharField(max_length=200, blank=True)
    name = models.CharField(max_length=64, db_index=True)
    label = models.CharField(max_length=300)
    arguments = models.JSONField(default=dict)
    status = models.CharField(max_length=10, choices=Status, default=Status.RUNNING)
    summary = models.TextField(blank=True, help_text="What happened, fit to show the traveller.")
    question = models.TextField(blank=True)
    result = models.JSONField(default=dict, help_text="What the engine was given beside the summary.")
    cards = models.JSONField(default=list)  # of `agent.tools.base.Card`
    milliseconds = models.PositiveIntegerField("latency (ms)", null=True)
    cache_hit = models.BooleanField(null=True, help_text="Unknown for a call that is not one search.")
    error = models.TextField(blank=True, help_text="For the operator.")
    created_at = models.DateTimeField(default=timezone.now, db_index=True)

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return self.label


def trails() -> models.QuerySet[ToolCall]:
    return ToolCall.objects.defer("arguments", "result")


@precompiled.select
def _trail_of(turn_id: int) -> models.QuerySet[ToolCall]:
    return trails().filter(turn=turn_id)


class Correction(models.Model):
    """A rule of the guardrail that a reply broke. It holds no text, and stays when its turn is retried."""

    class Rule(models.TextChoices):
        AMOUNT = "amount", "An amount with no source"
        BOOKING = "booking", "A booking that doesn't exist"
        SAMPLE = "sample", "A sample price called real"

    turn = models.ForeignKey(Turn, models.CASCADE, related_name="corrections")
    rule = models.CharField(max_length=20, choices=Rule)
    created_at = models.DateTimeField(default=timezone.now, db_index=True)

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return f"Correction {self.pk} in turn {self.turn_id}"


class ModelCall(models.Model):
    """One request to Claude. It holds no text, and outlives its trip, because the money was spent."""

    turn = models.ForeignKey(Turn, models.SET_NULL, null=True, related_name="model_calls")
    step = models.ForeignKey(
        ToolCall, models.SET_NULL, null=True, related_name="model_calls", help_text="For a specialist's call."
    )
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+")
    model = models.CharField(max_length=200)
    input_tokens = models.PositiveIntegerField(default=0, help_text="Neither read from nor put in the cache.")
    cache_write_tokens = models.PositiveIntegerField(default=0)
    cache_read_tokens = models.PositiveIntegerField(default=0)
    output_tokens = models.PositiveIntegerField(default=0)
    thinking_tokens = models.PositiveIntegerField(default=0, help_text="Part of the output.")
    web_searches = models.PositiveIntegerField(default=0, help_text="Claude's own, which are paid for apart.")
    cost = models.DecimalField("cost (USD)", max_digits=12, decimal_places=6, default=0)
    unpriced = models.BooleanField(default=False, help_text="An unlisted model, counted at a cautious price.")
    milliseconds = models.PositiveIntegerField("latency (ms)")
    stop_reason = models.CharField(max_length=64, blank=True)
    error = models.CharField(max_length=200, blank=True)
    created_at = models.DateTimeField(default=timezone.now, db_index=True, help_text="When it ended.")

    class Meta:
        ordering = ["pk"]
        indexes = [models.Index(name="model_call_user_day", fields=["user", "created_at"])]

    def __str__(self) -> str:
        return f"Call {self.pk} to {self.model}"


class Epoch(models.Model):
    """A stretch of one member's history with Claude, under one model, system prompt and set of tools.

    What is replayed is kept as JSON text: PostgreSQL's own JSON type reorders keys and refuses NUL.
    """

    trip = models.ForeignKey(Trip, models.CASCADE, related_name="epochs")
    member = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    model = models.CharField(max_length=200)
    system = models.TextField()
    tools = models.TextField()
    shared = models.BooleanField(default=False, help_text="Others read its replies, so it holds no profile.")
    thinking_from = models.PositiveIntegerField(
        default=0, help_text="Thinking before this position was refused, and is no longer sent."
    )
    closed = models.BooleanField(default=False, help_text="The next turn has to start a new epoch.")
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                name="epoch_one_open_per_member", fields=["trip", "member"], condition=models.Q(closed=False)
            )
        ]

    def __str__(self) -> str:
        return f"Epoch {self.pk}"


class EpochMessage(models.Model):
    """Only ever appended."""

    epoch = models.ForeignKey(Epoch, models.CASCADE, related_name="messages")
    position = models.PositiveIntegerField()
    turn = models.ForeignKey(Turn, models.CASCADE, related_name="+", help_text="The turn that added it.")
    role = models.CharField(max_length=10)
    content = models.TextField()

    class Meta:
        ordering = ["position"]
        constraints = [models.UniqueConstraint(name="message_placed_once", fields=["epoch", "position"])]

    def __str__(self) -> str:
        return f"Message {self.position} of epoch {self.epoch_id}"
