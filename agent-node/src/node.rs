//! What all parts of a running node share.

use crate::policy::{Policy, audit::Audit, metrics::Metrics};
use crate::store::{Store, artifacts::Artifacts};
use crate::{clock, fleet::Fleet, outbox::Outbox, session::Sessions, settings::Settings, webhook::Webhook};
use agent_roster::{Agent, NodeRecord, Status};
use agent_spi::{AGENT_ID, NAMESPACE, NodeId, Topics, driver::Driver};
use serde_json::Value;
use std::sync::Arc;
use tokio::sync::watch;
use tokio_util::{sync::CancellationToken, task::TaskTracker};

pub struct Node {
    pub id: NodeId,
    /// As they were at the start. What a reload can change is read from `policy`.
    pub settings: Settings,
    pub topics: Topics,
    /// Where a person reaches the console, with no slash at the end.
    pub http_url: String,
    pub store: Store,
    pub artifacts: Artifacts,
    pub policy: Arc<Policy>,
    pub audit: Audit,
    pub metrics: Metrics,
    pub outbox: Outbox,
    pub webhook: Option<Webhook>,
    pub fleet: Fleet,
    pub driver: Box<dyn Driver>,
    pub sessions: Sessions,
    /// Touched when a session, gate or profile has changed.
    pub changes: watch::Sender<()>,
    /// Cancelled when the node begins to shut down.
    pub draining: CancellationToken,
    /// The work that a shutdown waits for.
    pub work: TaskTracker,
}

impl Node {
    /// What the node says of itself now.
    pub fn record(&self, status: Status) -> NodeRecord {
        let rules = self.policy.rules();
        let ops = rules.ops.iter().filter(|op| rules.allow_evaluate || **op != "evaluate").map(|op| op.to_string());
        let mut record = NodeRecord::new(self.id.clone(), vec![Agent::new(AGENT_ID, NAMESPACE, ops.collect())]);
        record.version = env!("CARGO_PKG_VERSION").into();
        record.last_seen_at = clock::now();
        record.driver_present = self.driver.program().is_ok();
        record.max_sessions = if self.draining.is_cancelled() { 0 } else { rules.limits.max_sessions };
        record.sessions = self.sessions.count();
        record.pending_gates = self.sessions.pending_gates().len();
        record.profiles = self.sessions.profile_tags();
        record.with_status(status)
    }

    pub fn changed(&self) {
        self.changes.send_replace(());
    }

    pub fn gate_token(&self, confirm_id: &str) -> String {
        self.store.key.sign("gate", confirm_id)
    }

    pub fn audit(&self, mut record: Value) {
        self.policy.rules().striker.value(&mut record);
        self.audit.write(record);
    }
}

pub fn gate_url(http_url: &str, confirm_id: &str, token: &str) -> String {
    format!("{http_url}/gate/{confirm_id}?token={token}")
}
