//! What the node says of itself, in the roster and in `health`.

use super::profiles::Profiles;
use super::registry::Sessions;
use crate::{signals::Shutdown, store::Holdings};
use agent_roster::{Agent, NodeRecord, Status};
use agent_spi::browser::Launcher;
use agent_spi::ops::{Evaluate, Params};
use agent_spi::{AGENT_ID, NAMESPACE, NodeId};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use tokio::sync::watch;

pub struct OwnRecord {
    sessions: Arc<Sessions>,
    profiles: Arc<Profiles>,
    holdings: Holdings,
    launcher: Arc<dyn Launcher>,
    shutdown: Shutdown,
    console_url: String,
    keeps_order: AtomicBool,
}

impl OwnRecord {
    pub fn new(
        sessions: Arc<Sessions>,
        profiles: Arc<Profiles>,
        holdings: Holdings,
        launcher: Arc<dyn Launcher>,
        shutdown: Shutdown,
        console_url: String,
    ) -> Self {
        Self { sessions, profiles, holdings, launcher, shutdown, console_url, keeps_order: false.into() }
    }

    /// It depends on the broker, and on whether there is a fleet.
    pub fn set_keeps_order(&self, keeps_order: bool) {
        self.keeps_order.store(keeps_order, Relaxed);
    }

    pub fn node_id(&self) -> &NodeId {
        self.sessions.store().node_id()
    }

    pub fn driver_id(&self) -> &str {
        self.launcher.id()
    }

    /// Wakes whenever the record may have changed.
    pub fn changes(&self) -> watch::Receiver<()> {
        self.sessions.changes().subscribe()
    }

    /// The record as it is now.
    pub fn read(&self, status: Status) -> NodeRecord {
        let rules = self.sessions.policy().rules();
        let offered = rules.ops.iter().filter(|op| rules.allow_evaluate || **op != Evaluate::NAME);
        let agent = Agent::new(AGENT_ID, NAMESPACE, offered.map(|op| op.to_string()).collect());
        let mut record = NodeRecord::new(self.node_id().clone(), vec![agent]);
        record.version = env!("CARGO_PKG_VERSION").into();
        record.last_seen_at = self.sessions.now();
        record.driver_present = self.launcher.program().is_ok();
        record.store_fault = self.sessions.store().disk().fault();
        let takes_none = self.shutdown.has_begun() || record.store_fault.is_some();
        record.max_sessions = if takes_none { 0 } else { rules.limits.max_sessions };
        record.sessions = self.sessions.count();
        record.pending_gates = self.sessions.pending_gates().len();
        record.keeps_order = self.keeps_order.load(Relaxed);
        record.profiles = self.profiles.tags();
        record.holdings = self.holdings.tags();
        record.console_url = Some(self.console_url.clone());
        record.with_status(status)
    }
}
