//! `ping`, `health` and `capabilities`.

use crate::ops::{handles::Handles, spec::Spec};
use crate::session::{Gates, OwnRecord, Sessions};
use crate::{notice::Notices, notice::Outbox, policy::Policy, request::Request, settings::Limits};
use agent_spi::results::{Capabilities, DriverName, Health, NodeLimits, OpDescription, OpExample, Pong, RateLimits};
use agent_spi::{AGENT_ID, Error, ErrorCode, MAX_DEPTH, MAX_REQUEST_BYTES, Result, Status, did_you_mean, ops};
use serde_json::Value;
use std::sync::Arc;

pub struct NodeStatus {
    own: Arc<OwnRecord>,
    policy: Arc<Policy>,
    sessions: Arc<Sessions>,
    gates: Arc<Gates>,
    outbox: Arc<Outbox>,
    notices: Arc<Notices>,
    specs: &'static [Spec],
}

impl NodeStatus {
    pub fn new(
        own: Arc<OwnRecord>,
        policy: Arc<Policy>,
        sessions: Arc<Sessions>,
        gates: Arc<Gates>,
        outbox: Arc<Outbox>,
        notices: Arc<Notices>,
        specs: &'static [Spec],
    ) -> Self {
        Self { own, policy, sessions, gates, outbox, notices, specs }
    }
}

impl Handles<ops::Ping> for NodeStatus {
    async fn handle(&self, _: &Request, _: ops::Ping) -> Result<Pong> {
        Ok(Pong::default().ok(true).node_id(self.own.node_id().as_str()))
    }
}

impl Handles<ops::Health> for NodeStatus {
    async fn handle(&self, request: &Request, _: ops::Health) -> Result<Health> {
        let record = self.own.read(Status::Online);
        let mut pending = self.sessions.pending_gates();
        pending.retain(|gate| request.caller().oversees(&gate.owner));
        Ok(Health::default()
            .ok(record.store_fault.is_none())
            .store_fault(record.store_fault)
            .undelivered_notices(self.notices.undelivered(request.caller()).unwrap_or_default())
            .node_id(record.node_id.as_str())
            .version(record.version)
            .driver_present(record.driver_present)
            .driver(DriverName::default().id(self.own.driver_id()))
            .sessions(record.sessions)
            .broker_connected(self.outbox.is_connected())
            .pending_gates(pending.iter().map(|gate| self.gates.view(gate)).collect::<Vec<_>>()))
    }
}

impl Handles<ops::Capabilities> for NodeStatus {
    async fn handle(&self, request: &Request, op: ops::Capabilities) -> Result<Capabilities> {
        let mut specs: Vec<_> = self.specs.iter().collect();
        specs.retain(|spec| self.policy.allows(request.caller(), spec.name).is_ok());
        if let Some(name) = &op.name {
            let hint = did_you_mean(name, specs.iter().map(|spec| spec.name));
            specs.retain(|spec| spec.name == name);
            if specs.is_empty() {
                return Err(ErrorCode::NotFound.because(format!("you have no op {name:.80?}{hint}")));
            }
        }
        let rules = self.policy.rules();
        let capabilities = Capabilities::default()
            .agent_id(AGENT_ID)
            .ops(specs.into_iter().map(describe).collect::<Vec<_>>())
            .secrets(rules.secrets.keys().cloned().collect::<Vec<_>>())
            .limits(describe_limits(&rules.limits));
        let bytes = serde_json::to_vec(&capabilities).map_err(Error::internal)?.len();
        let is_too_large = request.origin().route.is_some() && !self.outbox.fits(bytes);
        Ok(if is_too_large { without_results(capabilities) } else { capabilities })
    }
}

/// The schemas of results are most of the list, and some brokers take only 128 KiB.
fn without_results(mut capabilities: Capabilities) -> Capabilities {
    for op in &mut capabilities.ops {
        op.result = None;
        op.example = None;
    }
    let warning = "the broker takes no reply with every op's result and example; ask for one op at a time, by name";
    capabilities.warnings(vec![warning.to_owned()])
}

fn describe(spec: &Spec) -> OpDescription {
    let (parameters, result) = spec.example;
    // A test holds each example against its schemas.
    let read = |json: &str| serde_json::from_str::<Value>(json).unwrap_or_default();
    OpDescription::default()
        .name(spec.name)
        .description(spec.description())
        .parameters((spec.schema)().clone())
        .result((spec.result_schema)().clone())
        .example(OpExample::default().parameters(read(parameters)).result(read(result)))
}

fn describe_limits(limits: &Limits) -> NodeLimits {
    let rates = RateLimits::default()
        .window_seconds(limits.rate_window_seconds)
        .node(limits.node_rate)
        .caller(limits.caller_rate)
        .session(limits.session_rate)
        .ops(limits.op_rates.clone());
    NodeLimits::default()
        .max_request_bytes(MAX_REQUEST_BYTES)
        .max_depth(MAX_DEPTH)
        .max_sessions(limits.max_sessions)
        .max_tabs(limits.max_tabs)
        .max_queued_ops(limits.max_queued_ops)
        .session_seconds(limits.session_seconds)
        .idle_seconds(limits.idle_seconds)
        .max_memory_mb(limits.max_memory_mb)
        .max_download_mb(limits.max_download_mb)
        .max_artifacts_mb(limits.max_artifacts_mb)
        .evaluate_ms(limits.evaluate_ms)
        .keep_days(limits.keep_days)
        .rates(limits.rate_limits.then_some(rates))
}
