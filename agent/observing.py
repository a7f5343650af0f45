"""What an operator sees of a turn: a log line, and spans named by OpenTelemetry's GenAI conventions.

Only ids, counts and names from Voyager's own code go in. Nothing that a traveller or a model wrote does.
"""

import logging
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from time import monotonic

from django.conf import settings

from agent import log_context, telemetry
from agent.models import ModelCall, Turn
from agent.trace import Usage

logger = logging.getLogger("voyager.turns")

_ID_NAMES = {
    "trip_id": "gen_ai.conversation.id",
    "turn_id": "voyager.turn_id",
    "request_id": "voyager.request_id",
}


@dataclass
class Observed:
    """One attempt at a turn, with its specialists."""

    outcome: str = Turn.Status.INTERRUPTED
    model_calls: list[ModelCall] = field(default_factory=list)
    tool_calls: int = 0


_observed: ContextVar[Observed | None] = ContextVar("observed_turn", default=None)


@contextmanager
def turn(turn: Turn) -> Iterator[Observed]:
    """Whoever runs the turn sets the `outcome`."""
    observed, began = Observed(), monotonic()
    with log_context.bound(trip_id=turn.trip_id, turn_id=turn.pk), agent("voyager") as span:
        token = _observed.set(observed)
        try:
            yield observed
        finally:
            _observed.reset(token)
            usage, outcome = Usage.of(observed.model_calls), str(observed.outcome)
            about: dict[str, str | int] = {
                "outcome": outcome,
                "engine": str(turn.engine),
                "attempt": turn.attempt,
                "model_calls": usage.calls,
                "tool_calls": observed.tool_calls,
            }
            span.attributes |= {f"voyager.{name}": value for name, value in about.items()}
            span.attributes |= _usage_attributes(usage)
            if outcome in (Turn.Status.FAILED, Turn.Status.INTERRUPTED):
                span.error = outcome
            spent = {
                "duration_ms": round((monotonic() - began) * 1000),
                "input_tokens": usage.input,
                "cached_tokens": usage.cache_reads,
                "output_tokens": usage.output,
                "cost_usd": float(usage.cost),
            }
            logger.info("Turn ended", extra={"fields": about | spent})


def agent(name: str) -> AbstractContextManager[telemetry.Span]:
    return _operation("invoke_agent", name, {"gen_ai.agent.name": name})


def tool(name: str) -> AbstractContextManager[telemetry.Span]:
    if observed := _observed.get():
        observed.tool_calls += 1
    return _operation("execute_tool", name, {"gen_ai.tool.name": name, "gen_ai.tool.type": "function"})


def model_call(call: ModelCall) -> None:
    """One that has just ended."""
    if observed := _observed.get():
        observed.model_calls.append(call)
    attributes: telemetry.Attributes = {
        "gen_ai.provider.name": "anthropic",
        "gen_ai.request.model": settings.VOYAGER_MODEL,
        "gen_ai.response.model": call.model,
        "gen_ai.response.finish_reasons": [call.stop_reason] if call.stop_reason else [],
        "gen_ai.usage.cache_creation.input_tokens": call.cache_write_tokens,
        **_usage_attributes(Usage.of([call])),
    }
    with _operation("chat", settings.VOYAGER_MODEL, attributes, milliseconds_ago=call.milliseconds) as span:
        span.error = call.error


def _operation(
    operation: str, subject: str, attributes: telemetry.Attributes, *, milliseconds_ago: int = 0
) -> AbstractContextManager[telemetry.Span]:
    ids = {_ID_NAMES[name]: value for name, value in log_context.current().items() if name in _ID_NAMES}
    return telemetry.span(
        f"{operation} {subject}",
        {"gen_ai.operation.name": operation, **ids, **attributes},
        remote=operation == "chat",
        milliseconds_ago=milliseconds_ago,
    )


def _usage_attributes(usage: Usage) -> dict[str, int | float]:
    return {
        "gen_ai.usage.input_tokens": usage.input,
        "gen_ai.usage.cache_read.input_tokens": usage.cache_reads,
        "gen_ai.usage.output_tokens": usage.output,
        "voyager.cost_usd": float(usage.cost),
    }
