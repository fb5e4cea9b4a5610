//! The Prometheus metrics. Labels come from fixed sets, never from callers or pages.

use prometheus_client::metrics::histogram::{Histogram, exponential_buckets};
use prometheus_client::metrics::{counter::Counter, family::Family, gauge::Gauge};
use prometheus_client::registry::Registry;

type Labels<const N: usize> = [(&'static str, String); N];

pub struct Metrics {
    registry: Registry,
    pub requests: Family<Labels<2>, Counter>,
    pub seconds: Family<Labels<1>, Histogram>,
    pub gates: Family<Labels<2>, Counter>,
    pub blocked: Counter,
    pub sessions: Gauge,
    pub pending_gates: Gauge,
    pub connected: Gauge,
}

impl Metrics {
    pub fn new() -> Self {
        let (requests, gates, blocked, sessions, pending_gates, connected) = Default::default();
        let seconds = Family::<_, _>::new_with_constructor(|| Histogram::new(exponential_buckets(0.001, 4.0, 9)));
        let mut all = Self {
            registry: Registry::with_prefix("agent_node"),
            requests,
            seconds,
            gates,
            blocked,
            sessions,
            pending_gates,
            connected,
        };
        all.registry.register("requests", "Requests and steps, by op and outcome", all.requests.clone());
        all.registry.register("request_seconds", "How long they took", all.seconds.clone());
        all.registry.register("gates", "Gates that have come to each state", all.gates.clone());
        all.registry.register("blocked", "Connections and pages that the network policy refused", all.blocked.clone());
        all.registry.register("sessions", "Open sessions", all.sessions.clone());
        all.registry.register("pending_gates", "Gates that wait for a person", all.pending_gates.clone());
        all.registry.register("broker_connected", "1 while the node is on the bus", all.connected.clone());
        all
    }

    pub fn text(&self) -> String {
        let mut text = String::new();
        // Writing to a string cannot fail.
        let _ = prometheus_client::encoding::text::encode(&mut text, &self.registry);
        text
    }
}
