//! Sends spans to the collector of `[telemetry]`, as OTLP over HTTP. No work waits for that.

use super::place::TracePlace;
use crate::{outbound, settings::TelemetrySettings, signals::Shutdown};
use agent_spi::{ErrorCode, NodeId};
use anyhow::Context;
use opentelemetry::trace::{SpanContext, SpanId, SpanKind, Status, TraceFlags, TraceId, TraceState};
use opentelemetry::{InstrumentationScope, KeyValue};
use opentelemetry_otlp::{Protocol, SpanExporter, WithExportConfig, WithHttpConfig};
use opentelemetry_sdk::Resource;
use opentelemetry_sdk::trace::{SpanData, SpanExporter as _};
use secrecy::ExposeSecret;
use std::time::{Duration, SystemTime};
use tokio::{sync::mpsc, time::timeout};
use tokio_util::task::task_tracker::TaskTrackerToken;

const MAX_WAITING: usize = 4096;
const MAX_A_POST: usize = 512;
const GATHERING: Duration = Duration::from_millis(200);
const POST_LIMIT: Duration = Duration::from_secs(5);
const PATH: &str = "/v1/traces";

/// Work that has ended. It holds names, ids and codes, and never a page's text, an address, a value or a message.
pub struct Span<'a> {
    pub place: TracePlace,
    pub name: String,
    /// It is a request from outside.
    pub is_served: bool,
    pub began: SystemTime,
    pub ended: SystemTime,
    pub error: Option<ErrorCode>,
    pub attributes: &'a [(&'static str, Option<&'a str>)],
}

impl Span<'_> {
    fn into_data(self) -> Option<SpanData> {
        let TracePlace { trace_id, span_id, parent_id, .. } = self.place;
        let (trace_id, span_id) = (TraceId::from_hex(&trace_id).ok()?, SpanId::from_hex(&span_id).ok()?);
        let attribute = |(key, value): &(&str, Option<&str>)| {
            Some(KeyValue::new(format!("agent_node.{key}"), format!("{:.200}", (*value)?)))
        };
        let error_type = self.error.map(|code| KeyValue::new("error.type", code.to_string()));
        Some(SpanData {
            span_context: SpanContext::new(trace_id, span_id, TraceFlags::SAMPLED, false, TraceState::NONE),
            parent_span_is_remote: self.is_served && parent_id.is_some(),
            parent_span_id: parent_id.and_then(|id| SpanId::from_hex(&id).ok()).unwrap_or(SpanId::INVALID),
            span_kind: if self.is_served { SpanKind::Server } else { SpanKind::Internal },
            name: self.name.into(),
            start_time: self.began,
            end_time: self.ended,
            attributes: self.attributes.iter().filter_map(attribute).chain(error_type).collect(),
            dropped_attributes_count: 0,
            events: Default::default(),
            links: Default::default(),
            status: self.error.map_or(Status::Unset, |code| Status::error(code.to_string())),
            instrumentation_scope: InstrumentationScope::builder(env!("CARGO_PKG_NAME")).build(),
        })
    }
}

/// A span that a shutdown waits for.
type Waiting = (SpanData, TaskTrackerToken);

#[derive(Clone)]
pub struct Traces {
    queue: Option<mpsc::Sender<Waiting>>,
    shutdown: Shutdown,
}

impl Traces {
    pub fn start(settings: &TelemetrySettings, node_id: &NodeId, shutdown: Shutdown) -> anyhow::Result<Self> {
        let Some(mut url) = settings.otlp_endpoint.clone() else { return Ok(Self { queue: None, shutdown }) };
        let base = url.path().trim_end_matches('/').trim_end_matches(PATH).to_owned();
        url.set_path(&(base + PATH));
        let headers = settings.headers.iter().map(|(name, value)| (name.clone(), value.expose_secret().to_owned()));
        let mut exporter = SpanExporter::builder()
            .with_http()
            .with_http_client(outbound::http_client(&url).timeout(POST_LIMIT).build()?)
            .with_protocol(Protocol::HttpBinary)
            .with_endpoint(url.as_str())
            .with_headers(headers.collect())
            .build()
            .context("[telemetry] cannot be used")?;
        let about = [
            KeyValue::new("service.version", env!("CARGO_PKG_VERSION")),
            KeyValue::new("service.instance.id", node_id.to_string()),
        ];
        exporter.set_resource(
            &Resource::builder().with_service_name(env!("CARGO_PKG_NAME")).with_attributes(about).build(),
        );
        let (queue, waiting) = mpsc::channel(MAX_WAITING);
        tokio::spawn(send_all(exporter, waiting));
        Ok(Self { queue: Some(queue), shutdown })
    }

    /// It is dropped if the collector is too far behind.
    pub fn add(&self, span: Span<'_>) {
        if let Some(queue) = self.queue.as_ref().filter(|_| span.place.is_sampled)
            && let Some(data) = span.into_data()
        {
            let _ = queue.try_send((data, self.shutdown.delay()));
        }
    }
}

async fn send_all(exporter: SpanExporter, mut waiting: mpsc::Receiver<Waiting>) {
    let mut was_taken = true;
    while let Some(first) = waiting.recv().await {
        if waiting.len() < MAX_A_POST {
            tokio::time::sleep(GATHERING).await;
        }
        let others = std::iter::from_fn(|| waiting.try_recv().ok());
        let (spans, _delays): (Vec<_>, Vec<_>) = std::iter::once(first).chain(others).take(MAX_A_POST).unzip();
        let is_taken = matches!(timeout(POST_LIMIT, exporter.export(spans)).await, Ok(Ok(())));
        if was_taken && !is_taken {
            tracing::warn!(
                "the collector at [telemetry] otlp_endpoint takes no traces; they are dropped until it does"
            );
        }
        was_taken = is_taken;
    }
}
