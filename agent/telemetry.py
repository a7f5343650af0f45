"""OpenTelemetry spans. Until `start` is called they do nothing, and none of OpenTelemetry is imported.

The provider is Voyager's own and not the global one, so that no library adds spans of what was said.
"""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from importlib.metadata import version
from time import time_ns
from typing import TYPE_CHECKING

from agent import log_context

if TYPE_CHECKING:
    from opentelemetry.context import Context
    from opentelemetry.trace import Tracer

Attributes = Mapping[str, str | int | float | list[str]]

_tracer: "Tracer | None" = None
_parent: ContextVar["Context | None"] = ContextVar("parent_span", default=None)


@dataclass
class Span:
    """Filled in as the work goes on, and exported when it ends."""

    attributes: dict[str, str | int | float | list[str]] = field(default_factory=dict)
    error: str = ""  # a kind of failure, never a message


def start() -> None:
    """Export to where the standard OTEL_ variables say. The provider flushes as the process exits."""
    from opentelemetry.exporter.otlp.proto.http.trace_exporter import OTLPSpanExporter
    from opentelemetry.sdk.resources import OTELResourceDetector, Resource
    from opentelemetry.sdk.trace import TracerProvider
    from opentelemetry.sdk.trace.export import BatchSpanProcessor

    global _tracer
    ours = Resource.create({"service.name": "voyager", "service.version": version("voyager")})
    provider = TracerProvider(resource=ours.merge(OTELResourceDetector().detect()))
    provider.add_span_processor(BatchSpanProcessor(OTLPSpanExporter()))
    _tracer = provider.get_tracer("voyager")


@contextmanager
def span(
    name: str, attributes: Attributes, *, remote: bool = False, milliseconds_ago: int = 0
) -> Iterator[Span]:
    """`remote` is for a call to another service."""
    noted = Span(dict(attributes))
    if _tracer is None:
        yield noted
        return
    from opentelemetry.trace import SpanKind, StatusCode, set_span_in_context

    kind = SpanKind.CLIENT if remote else SpanKind.INTERNAL
    real = _tracer.start_span(name, _parent.get(), kind, start_time=time_ns() - milliseconds_ago * 1_000_000)
    token = _parent.set(set_span_in_context(real))
    try:
        with log_context.bound(trace_id=f"{real.get_span_context().trace_id:032x}"):
            yield noted
    except Exception as error:
        noted.error = type(error).__name__
        raise
    finally:
        _parent.reset(token)
        real.set_attributes(noted.attributes)
        if noted.error:
            real.set_attribute("error.type", noted.error)
            real.set_status(StatusCode.ERROR)
        real.end()
