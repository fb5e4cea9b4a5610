"""Decodes OTLP requests with OpenTelemetry's own types, and prints their spans as JSON. Usage: otlp_spans.py FILE..."""

import json
import sys
from pathlib import Path

from opentelemetry.proto.collector.trace.v1.trace_service_pb2 import ExportTraceServiceRequest


def texts(attributes):
    return {attribute.key: attribute.value.string_value for attribute in attributes}


spans = []
for path in sys.argv[1:]:
    for group in ExportTraceServiceRequest.FromString(Path(path).read_bytes()).resource_spans:
        for span in (span for scope in group.scope_spans for span in scope.spans):
            ids = {"trace": span.trace_id.hex(), "id": span.span_id.hex(), "parent": span.parent_span_id.hex()}
            times = {"began": span.start_time_unix_nano, "ended": span.end_time_unix_nano}
            spans.append({"name": span.name, "failed": span.status.code == 2, **ids, **times, **texts(span.attributes), **texts(group.resource.attributes)})
print(json.dumps(spans))
