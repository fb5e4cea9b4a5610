//! What the console's first page shows. It is read each second, so straight from the node's parts.

use super::visit::Visit;
use crate::audit::{Audit, AuditRecord};
use crate::gate::{GateLinks, GateRecord};
use crate::store::{ArtifactRecord, EntryRecord, Filter, Holding, Store};
use crate::{
    fleet::Fleet,
    flow::{PICTURE_NAME, RunRecord},
    notice::{Notices, Outbox},
    policy::{Caller, Policy, Role},
    session::Sessions,
};
use agent_spi::ops::{self, Params};
use agent_spi::results::{Gate, GateList, ItemState, RunEntry, SessionEntry, UndeliveredNotice};
use agent_spi::{NodeRecord, Result, Status};
use askama::Template;
use std::sync::Arc;

const MAX_SHOWN: usize = 15;
const MAX_SESSIONS: usize = 100;

#[derive(Template)]
#[template(path = "panels.html")]
pub struct Panels<'a> {
    v: &'a Visit,
    node_id: String,
    /// Each with its link, if the viewer may have that.
    gates: Vec<(GateRecord, Option<String>)>,
    gates_elsewhere: Vec<Gate>,
    nodes: Vec<NodeRecord>,
    sessions: Vec<SessionEntry>,
    runs: Vec<RunEntry>,
    undelivered: Vec<UndeliveredNotice>,
    artifacts: Vec<ArtifactRecord>,
    records: Vec<AuditRecord>,
    connected: bool,
    store_fault: Option<String>,
    allows_no_host: bool,
    /// Why the gates of other nodes are not known.
    fleet_fault: Option<String>,
}

/// The template's helpers.
impl Panels<'_> {
    fn status(node: &NodeRecord) -> &'static str {
        if node.status == Status::Online { "online" } else { "offline" }
    }

    fn node_of(gate: &Gate) -> &str {
        gate.confirm_id.split('.').next().unwrap_or_default()
    }

    pub fn add_gates_elsewhere(&mut self, listed: Result<GateList>) {
        let mut gates =
            listed.inspect_err(|error| self.fleet_fault = Some(error.message.clone())).unwrap_or_default().gates;
        gates.retain(|gate| Self::node_of(gate) != self.node_id);
        self.gates_elsewhere = gates;
    }
}

/// Where the panels are read from.
pub struct PanelSources {
    store: Store,
    sessions: Arc<Sessions>,
    fleet: Arc<Fleet>,
    audit: Arc<Audit>,
    outbox: Arc<Outbox>,
    notices: Arc<Notices>,
    policy: Arc<Policy>,
    links: GateLinks,
}

impl PanelSources {
    pub fn new(
        store: Store,
        sessions: Arc<Sessions>,
        fleet: Arc<Fleet>,
        audit: Arc<Audit>,
        outbox: Arc<Outbox>,
        notices: Arc<Notices>,
        policy: Arc<Policy>,
    ) -> Self {
        let links = GateLinks::new(store.key().clone(), ".".into());
        Self { store, sessions, fleet, audit, outbox, notices, policy, links }
    }

    pub(super) fn node_id(&self) -> String {
        self.store.node_id().to_string()
    }

    pub(super) fn has_gates_elsewhere(&self) -> bool {
        self.fleet.others().iter().any(|node| node.status == Status::Online && node.pending_gates > 0)
    }

    /// The caller's ledgers on this node, each with how many of its items are unknown.
    pub(super) fn ledgers_of(&self, caller: &Caller) -> Result<Vec<(String, usize)>> {
        self.policy.allows(caller, ops::Ledger::NAME)?;
        let mut ledgers = Vec::new();
        for holding in self.store.list::<Holding>(Filter::default()) {
            let holding = holding?;
            if holding.is_ledger() && holding.owner == caller.profile_owner() {
                let unknown =
                    Filter { state: Some(ItemState::Unknown.to_string()), ..Filter::parts_of(&holding.tag()) };
                ledgers.push((holding.name, self.store.count::<EntryRecord>(&unknown)?));
            }
        }
        ledgers.sort();
        Ok(ledgers)
    }

    pub(super) fn read<'a>(&self, v: &'a Visit, caller: &Caller) -> Result<Panels<'a>> {
        let mut gates = self.sessions.pending_gates();
        let may = |op: &str| self.policy.allows(caller, op).is_ok();
        gates.retain(|gate| may(ops::Gates::NAME) && caller.oversees(&gate.owner));
        gates.sort_by_key(|gate| gate.expires_at);
        // A link gives the browser and the power to approve, which a caller must not get for its own gate.
        let may_answer = matches!(caller.role, Role::Approver | Role::Operator) && may(ops::HumanResume::NAME);
        let with_link = |gate: GateRecord| {
            let is_own_approval =
                gate.action.is_some() && caller.role == Role::Approver && gate.origin.caller.id == caller.id;
            let link = (may_answer && !is_own_approval)
                .then(|| format!("{}&lang={}", self.links.url(&gate.confirm_id), v.lang()));
            (gate, link)
        };
        let mut records = self.audit.recent();
        records.retain(|record| caller.is_operator() || record.caller.as_ref() == Some(&caller.id));
        records.truncate(MAX_SHOWN);
        let mut panels = Panels {
            v,
            node_id: self.node_id(),
            gates: gates.into_iter().map(with_link).collect(),
            gates_elsewhere: Vec::new(),
            nodes: self.fleet.nodes(),
            sessions: self.sessions.list(caller).take(MAX_SESSIONS).collect::<Result<_>>()?,
            runs: self.newest_runs(caller)?.into_iter().map(RunRecord::entry).collect(),
            undelivered: self.notices.undelivered(caller)?,
            artifacts: self.newest_files(caller)?,
            records,
            connected: self.outbox.is_connected(),
            store_fault: self.store.disk().fault(),
            allows_no_host: self.policy.rules().allow.is_empty(),
            fleet_fault: None,
        };
        panels.nodes.retain(|_| may(ops::Roster::NAME));
        panels.sessions.retain(|_| may(ops::Sessions::NAME));
        panels.runs.retain(|_| may(ops::Runs::NAME));
        panels.artifacts.retain(|_| may(ops::ArtifactGet::NAME));
        panels.undelivered.retain(|_| may(ops::Health::NAME));
        Ok(panels)
    }

    /// Those that have not ended come first.
    fn newest_runs(&self, caller: &Caller) -> Result<Vec<RunRecord>> {
        let own = |filter: Filter| self.store.list(Filter { owner: caller.used_owner(), ..filter });
        own(Filter::live()).chain(own(Filter::ended_before(u64::MAX))).take(MAX_SHOWN).collect()
    }

    /// The node's own pictures are shown with their gates and runs.
    fn newest_files(&self, caller: &Caller) -> Result<Vec<ArtifactRecord>> {
        let is_a_picture_of_ours = |file: &Result<ArtifactRecord>| {
            file.as_ref().is_ok_and(|file| ["gate.jpg", "failure.jpg", PICTURE_NAME].contains(&file.name.as_str()))
        };
        let own = self.store.list(Filter { owner: caller.used_owner(), ..Filter::default() });
        own.filter(|file| !is_a_picture_of_ours(file)).take(MAX_SHOWN).collect()
    }
}
