//! The Prometheus metrics. Labels come from fixed sets, never from callers or pages.

use agent_spi::results::{GateKind, GateState};
use parking_lot::Mutex;
use prometheus_client::metrics::histogram::{Histogram, exponential_buckets};
use prometheus_client::metrics::{counter::Counter, family::Family, gauge::Gauge};
use prometheus_client::registry::Registry;
use std::time::Duration;

type Labels<const N: usize> = [(&'static str, String); N];

/// What is read from the node at each scrape.
pub struct Gauges {
    pub sessions: usize,
    pub pending_gates: usize,
    pub connected: bool,
    pub blocked: u64,
}

pub struct Metrics {
    /// Locked for a scrape, since that also brings `blocked` up to date.
    registry: Mutex<Registry>,
    requests: Family<Labels<2>, Counter>,
    seconds: Family<Labels<1>, Histogram>,
    gates: Family<Labels<2>, Counter>,
    blocked: Counter,
    sessions: Gauge,
    pending_gates: Gauge,
    connected: Gauge,
}

impl Metrics {
    pub fn new() -> Self {
        let mut all = Self {
            registry: Mutex::new(Registry::with_prefix("agent_node")),
            requests: Family::default(),
            seconds: Family::new_with_constructor(|| Histogram::new(exponential_buckets(0.001, 4.0, 9))),
            gates: Family::default(),
            blocked: Counter::default(),
            sessions: Gauge::default(),
            pending_gates: Gauge::default(),
            connected: Gauge::default(),
        };
        let registry = all.registry.get_mut();
        registry.register("requests", "Requests and steps, by op and outcome", all.requests.clone());
        registry.register("request_seconds", "How long they took", all.seconds.clone());
        registry.register("gates", "Gates that have come to each state", all.gates.clone());
        registry.register("blocked", "Connections and pages that the network policy refused", all.blocked.clone());
        registry.register("sessions", "Open sessions", all.sessions.clone());
        registry.register("pending_gates", "Gates that wait for a person", all.pending_gates.clone());
        registry.register("broker_connected", "1 while the node is on the bus", all.connected.clone());
        all
    }

    pub fn count_request(&self, op: &'static str, outcome: &str, took: Duration) {
        self.requests.get_or_create(&[("op", op.into()), ("outcome", outcome.into())]).inc();
        self.seconds.get_or_create(&[("op", op.into())]).observe(took.as_secs_f64());
    }

    pub fn count_gate(&self, kind: GateKind, state: GateState) {
        self.gates.get_or_create(&[("kind", kind.to_string()), ("state", state.to_string())]).inc();
    }

    pub fn scrape(&self, gauges: &Gauges) -> String {
        let registry = self.registry.lock();
        self.sessions.set(gauges.sessions as i64);
        self.pending_gates.set(gauges.pending_gates as i64);
        self.connected.set(gauges.connected.into());
        self.blocked.inc_by(gauges.blocked.saturating_sub(self.blocked.get()));
        let mut text = String::new();
        // Writing to a string cannot fail.
        let _ = prometheus_client::encoding::text::encode(&mut text, &registry);
        text
    }
}
