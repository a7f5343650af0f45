"""A turn as a time line, for the admin: every request to Claude, tool, search and specialist."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from decimal import Decimal

from django.utils import timezone

from agent.models import ModelCall, ToolCall, Turn

# A longer wait in which nothing ran, such as the one before a retry, is cut down to this.
LONGEST_IDLE = timedelta(seconds=2)
THINNEST_BAR = 0.4  # per cent
_MILLISECOND = timedelta(milliseconds=1)


@dataclass(frozen=True)
class Usage:
    calls: int = 0
    input: int = 0  # all of it, cached or not
    cache_reads: int = 0
    output: int = 0
    cost: Decimal = Decimal(0)
    unpriced: bool = False

    @classmethod
    def of(cls, calls: Sequence[ModelCall]) -> "Usage":
        return cls(
            len(calls),
            sum(call.input_tokens + call.cache_write_tokens + call.cache_read_tokens for call in calls),
            sum(call.cache_read_tokens for call in calls),
            sum(call.output_tokens for call in calls),
            sum((call.cost for call in calls), Decimal(0)),
            any(call.unpriced for call in calls),
        )

    @property
    def cached_percent(self) -> int:
        return 100 * self.cache_reads // self.input if self.input else 0


@dataclass
class Span:
    row: ModelCall | ToolCall
    kind: str  # "model", "tool", "search" or "specialist"
    depth: int
    title: str
    outcome: str
    failed: bool
    began: datetime
    milliseconds: int
    usage: Usage  # with that of everything under it
    at: int = 0  # milliseconds along the time line
    left: float = 0  # these two in per cent of it
    width: float = 0

    @property
    def admin_page(self) -> str:
        return f"admin:agent_{self.row._meta.model_name}_change"

    @property
    def indents(self) -> range:
        return range(self.depth)


@dataclass
class Trace:
    spans: list[Span] = field(default_factory=list)
    usage: Usage = Usage()
    milliseconds: int = 0
    shortened: bool = False


def trace_of(turn: Turn) -> Trace:
    calls = list(turn.model_calls.all())
    under: dict[int | None, list[ModelCall | ToolCall]] = defaultdict(list)
    for call in calls:
        under[call.step_id].append(call)
    for step in turn.tool_calls.defer("arguments", "result"):
        under[step.parent_id].append(step)
    until = turn.finished_at or timezone.now()

    def spans(parent_id: int | None, depth: int) -> Iterator[Span]:
        for row in sorted(under[parent_id], key=_beginning):
            if isinstance(row, ModelCall):
                yield _model_span(row, depth)
            else:
                inner = list(spans(row.pk, depth + 1))
                yield _tool_span(row, depth, inner, until)
                yield from inner

    trace = Trace(list(spans(None, 0)), Usage.of(calls))
    _lay_out(trace)
    return trace


def _beginning(row: ModelCall | ToolCall) -> datetime:
    return row.created_at - row.milliseconds * _MILLISECOND if isinstance(row, ModelCall) else row.created_at


def _model_span(call: ModelCall, depth: int) -> Span:
    outcome, usage = call.error or call.stop_reason, Usage.of([call])
    return Span(
        call,
        "model",
        depth,
        call.model,
        outcome,
        bool(call.error),
        _beginning(call),
        call.milliseconds,
        usage,
    )


def _tool_span(step: ToolCall, depth: int, inner: Sequence[Span], until: datetime) -> Span:
    usage = Usage.of([span.row for span in inner if isinstance(span.row, ModelCall)])
    kind = "search" if step.name.startswith("search_") else "tool"
    milliseconds = step.milliseconds
    if milliseconds is None:  # it is still running, or was stopped
        milliseconds = max(0, (until - step.created_at) // _MILLISECOND) if step.status == "running" else 0
    return Span(
        step,
        "specialist" if step.name == "delegate" else kind,
        depth,
        step.label or step.name,
        f"{step.name}: {'from the cache' if step.cache_hit else step.status}",
        step.status == ToolCall.Status.FAILED,
        step.created_at,
        milliseconds,
        usage,
    )


def _lay_out(trace: Trace) -> None:
    in_order = sorted(trace.spans, key=lambda span: span.began)
    if not in_order:
        return
    origin = busy_until = in_order[0].began
    for span in in_order:
        if (idle := span.began - busy_until) > LONGEST_IDLE:
            origin += idle - LONGEST_IDLE
            trace.shortened = True
        span.at = (span.began - origin) // _MILLISECOND
        busy_until = max(busy_until, span.began + span.milliseconds * _MILLISECOND)
    trace.milliseconds = (busy_until - origin) // _MILLISECOND
    scale = 100 / max(1, trace.milliseconds)
    for span in in_order:
        span.width = max(THINNEST_BAR, span.milliseconds * scale)
        span.left = min(span.at * scale, 100 - span.width)
