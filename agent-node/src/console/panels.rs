//! What the operator's console shows.

use super::visit::Visit;
use crate::audit::{Audit, AuditRecord};
use crate::gate::{GateRecord, gate_url};
use crate::store::{ArtifactRecord, Record, Store};
use crate::{clock, fleet::Fleet, flow::RunRecord, notice::Outbox, policy::Caller, session::Sessions};
use agent_spi::results::SessionEntry;
use agent_spi::{NodeRecord, Result, Status};
use askama::Template;
use std::{borrow::Borrow, cmp::Reverse, sync::Arc};

const MAX_SHOWN: usize = 15;
const MAX_SESSIONS: usize = 100;

#[derive(Template)]
#[template(path = "panels.html")]
pub struct Panels<'a> {
    v: &'a Visit,
    /// Each with its link.
    gates: Vec<(GateRecord, String)>,
    nodes: Vec<NodeRecord>,
    sessions: Vec<SessionEntry>,
    runs: Vec<RunRecord>,
    artifacts: Vec<ArtifactRecord>,
    records: Vec<AuditRecord>,
    connected: bool,
}

/// The template's helpers.
impl Panels<'_> {
    fn status(node: &NodeRecord) -> &'static str {
        if node.status == Status::Online { "online" } else { "offline" }
    }

    /// Enough of an id to tell it from its neighbours.
    fn short(id: &str) -> String {
        format!("{:.8}", id.rsplit('.').next().unwrap_or_default())
    }

    fn time(at: impl Borrow<u64>) -> String {
        clock::local(*at.borrow())
    }

    fn size(bytes: &u64) -> String {
        match *bytes {
            0..1024 => format!("{bytes} B"),
            1024..1_048_576 => format!("{:.1} KiB", *bytes as f64 / 1024.0),
            _ => format!("{:.1} MiB", *bytes as f64 / 1_048_576.0),
        }
    }
}

/// Where the panels are read from.
pub struct PanelSources {
    store: Store,
    sessions: Arc<Sessions>,
    fleet: Arc<Fleet>,
    audit: Arc<Audit>,
    outbox: Arc<Outbox>,
}

impl PanelSources {
    pub fn new(
        store: Store,
        sessions: Arc<Sessions>,
        fleet: Arc<Fleet>,
        audit: Arc<Audit>,
        outbox: Arc<Outbox>,
    ) -> Self {
        Self { store, sessions, fleet, audit, outbox }
    }

    pub(super) fn read<'a>(&self, v: &'a Visit) -> Result<Panels<'a>> {
        let mut gates = self.sessions.pending_gates();
        gates.sort_by_key(|gate| gate.expires_at);
        let with_link = |gate: GateRecord| {
            let link = gate_url(".", &gate.confirm_id, &self.store.key().gate_token(&gate.confirm_id));
            (gate, format!("{link}&lang={}", v.t("en", "zh")))
        };
        let mut sessions = self.sessions.list(&Caller::operator())?;
        sessions.truncate(MAX_SESSIONS);
        let mut records = self.audit.recent();
        records.truncate(MAX_SHOWN);
        Ok(Panels {
            v,
            gates: gates.into_iter().map(with_link).collect(),
            nodes: self.fleet.nodes(),
            sessions,
            // A run that has not ended comes first.
            runs: self.newest(|run: &RunRecord| Some(if run.is_over() { run.began_at } else { u64::MAX }))?,
            artifacts: self.newest(|file: &ArtifactRecord| (file.name != "gate.jpg").then_some(file.made_at))?,
            records,
            connected: self.outbox.is_connected(),
        })
    }

    /// The newest few records of a kind, without holding them all. One that has no time is left out.
    fn newest<R: Record>(&self, time_of: impl Fn(&R) -> Option<u64>) -> Result<Vec<R>> {
        let mut newest = Vec::new();
        for record in self.store.all::<R>() {
            let record = record?;
            if time_of(&record).is_some() {
                newest.push(record);
                newest.sort_by_key(|record| Reverse(time_of(record)));
                newest.truncate(MAX_SHOWN);
            }
        }
        Ok(newest)
    }
}
