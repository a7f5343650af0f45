"""A stand-in OpenTelemetry collector, which takes OTLP over HTTP and decodes its protobuf."""

from dataclasses import dataclass

from opentelemetry.proto.collector.trace.v1.trace_service_pb2 import ExportTraceServiceRequest

from tests.standins.base import Response, StandIn

PROTOBUF = "application/x-protobuf"


@dataclass
class Span:
    name: str
    id: bytes
    parent: bytes
    trace: str
    failed: bool
    attributes: dict  # with those of its resource


class CollectorStandIn(StandIn):
    def __init__(self):
        super().__init__()
        self.spans = []

    @property
    def environment(self):
        return {"OTEL_EXPORTER_OTLP_ENDPOINT": self.url}

    def answer(self, request):
        self.require((request.method, request.path) == ("POST", "/v1/traces"), "Only spans are taken.")
        self.require(request.headers["Content-Type"] == PROTOBUF, "The body must be protobuf.")
        for sent in ExportTraceServiceRequest.FromString(request.body).resource_spans:
            for span in (span for scope in sent.scope_spans for span in scope.spans):
                self.require(0 < span.start_time_unix_nano <= span.end_time_unix_nano, "Impossible times.")
                pairs = (*sent.resource.attributes, *span.attributes)
                attributes = {pair.key: getattr(pair.value, pair.value.WhichOneof("value")) for pair in pairs}
                failed = span.status.code == span.status.STATUS_CODE_ERROR
                self.spans.append(
                    Span(
                        span.name, span.span_id, span.parent_span_id, span.trace_id.hex(), failed, attributes
                    )
                )
        return Response(b"", headers={"Content-Type": PROTOBUF})

    def lineage(self, span):
        """Names, from the root down."""
        parent = next((each for each in self.spans if each.id == span.parent), None)
        return (*(self.lineage(parent) if parent else ()), span.name)
