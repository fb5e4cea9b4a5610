//! What the console reads straight from the node's parts, since no op gives it. Each is held to the viewer's rights.

use crate::audit::{Audit, AuditRecord};
use crate::flow::{PICTURE_NAME, RunRecord};
use crate::gate::{GateLinks, GateRecord};
use crate::notice::{Notices, Outbox};
use crate::policy::{Caller, Place, Policy, Role};
use crate::store::{ArtifactRecord, EntryRecord, Filter, Holding, Store};
use crate::{fleet::Fleet, session::Sessions};
use agent_spi::ops::{self, Params};
use agent_spi::results::{ItemState, RunEntry, SessionEntry, UndeliveredNotice};
use agent_spi::{Error, NodeRecord, Result, Status};
use std::sync::Arc;

pub struct Sources {
    store: Store,
    sessions: Arc<Sessions>,
    fleet: Arc<Fleet>,
    audit: Arc<Audit>,
    outbox: Arc<Outbox>,
    notices: Arc<Notices>,
    policy: Arc<Policy>,
    links: GateLinks,
}

/// A record comes off the bus, so its address is shown as a link only if it is a web page's.
pub fn console_of(node: &NodeRecord) -> Option<&str> {
    node.console_url.as_deref().filter(|url| url.starts_with("http://") || url.starts_with("https://"))
}

pub fn status_of(node: &NodeRecord) -> &'static str {
    if node.status == Status::Online { "online" } else { "offline" }
}

fn is_seen_by(caller: &Caller, record: &AuditRecord) -> bool {
    caller.is_operator() || record.caller.as_ref() == Some(&caller.id)
}

impl Sources {
    pub fn new(
        store: Store,
        sessions: Arc<Sessions>,
        fleet: Arc<Fleet>,
        audit: Arc<Audit>,
        outbox: Arc<Outbox>,
        notices: Arc<Notices>,
        policy: Arc<Policy>,
    ) -> Self {
        let links = GateLinks::new(store.key().clone(), String::new());
        Self { store, sessions, fleet, audit, outbox, notices, policy, links }
    }

    fn may(&self, caller: &Caller, op: &str) -> bool {
        self.policy.allows(caller, op).is_ok()
    }

    pub(in crate::console) fn node_id(&self) -> String {
        self.store.node_id().to_string()
    }

    pub(in crate::console) fn is_connected(&self) -> bool {
        self.outbox.is_connected()
    }

    pub(in crate::console) fn store_fault(&self) -> Option<String> {
        self.store.disk().fault()
    }

    pub(in crate::console) fn allows_no_host(&self) -> bool {
        self.policy.rules().allow.is_empty()
    }

    pub(in crate::console) fn allows(&self, place: &Place) -> bool {
        self.policy.rules().allow.covers(place)
    }

    /// The host that was last refused to the caller, if that was after `time`.
    pub(in crate::console) fn refused_since(&self, caller: &Caller, time: u64) -> Option<String> {
        let refused = self.policy.refused().seen_by(caller).into_iter().filter(|host| host.last_at >= time);
        refused.max_by_key(|host| host.last_at).map(|host| host.host)
    }

    pub(in crate::console) fn nodes(&self, caller: &Caller) -> Vec<NodeRecord> {
        if self.may(caller, ops::Roster::NAME) { self.fleet.nodes() } else { Vec::new() }
    }

    pub(in crate::console) fn others_online(&self) -> Vec<NodeRecord> {
        self.fleet.others().into_iter().filter(|node| node.status == Status::Online).collect()
    }

    /// The soonest to end come first.
    pub(in crate::console) fn pending_gates(&self, caller: &Caller) -> Vec<GateRecord> {
        let mut gates = self.sessions.pending_gates();
        gates.retain(|gate| self.may(caller, ops::Gates::NAME) && caller.oversees(&gate.owner));
        gates.sort_by_key(|gate| gate.expires_at);
        gates
    }

    /// The gate's path and token. A link gives the browser and the power to approve, which a caller must not get for its
    /// own gate.
    pub(in crate::console) fn link_to(&self, gate: &GateRecord, caller: &Caller) -> Option<String> {
        let may_answer =
            matches!(caller.role, Role::Approver | Role::Operator) && self.may(caller, ops::HumanResume::NAME);
        let is_own_approval =
            gate.action.is_some() && caller.role == Role::Approver && gate.origin.caller.id == caller.id;
        let is_own_lesson = gate.records && gate.owner == caller.id && self.gains_nothing_by_hand(caller);
        (is_own_lesson || (may_answer && !is_own_approval))
            .then(|| self.links.url(&gate.confirm_id).trim_start_matches('/').into())
    }

    /// Whether a person's hands could do no more in a session than this caller's own ops.
    fn gains_nothing_by_hand(&self, caller: &Caller) -> bool {
        let rules = self.policy.rules();
        let ops = [ops::Click::NAME, ops::Fill::NAME, ops::Press::NAME, ops::Upload::NAME, ops::Screenshot::NAME];
        rules.confirm.is_empty() && rules.gate.is_empty() && ops.iter().all(|op| self.may(caller, op))
    }

    pub(in crate::console) fn note(&self, record: AuditRecord) {
        self.audit.write(record);
    }

    pub(in crate::console) fn sessions(&self, caller: &Caller, most: usize) -> Result<Vec<SessionEntry>> {
        self.sessions.list(caller).take(if self.may(caller, ops::Sessions::NAME) { most } else { 0 }).collect()
    }

    pub(in crate::console) fn undelivered(&self, caller: &Caller) -> Result<Vec<UndeliveredNotice>> {
        if self.may(caller, ops::Health::NAME) { self.notices.undelivered(caller) } else { Ok(Vec::new()) }
    }

    /// Those that have not ended come first.
    pub(in crate::console) fn newest_runs(&self, caller: &Caller, most: usize) -> Result<Vec<RunEntry>> {
        let own = |filter: Filter| self.store.list::<RunRecord>(Filter { owner: caller.used_owner(), ..filter });
        let runs = own(Filter::live()).chain(own(Filter::ended_before(u64::MAX)));
        runs.take(if self.may(caller, ops::Runs::NAME) { most } else { 0 }).map(|run| Ok(run?.entry())).collect()
    }

    /// The node's own pictures are shown with their gates and runs.
    pub(in crate::console) fn newest_files(&self, caller: &Caller, most: usize) -> Result<Vec<ArtifactRecord>> {
        let is_a_picture_of_ours = |file: &Result<ArtifactRecord>| {
            file.as_ref().is_ok_and(|file| ["gate.jpg", "failure.jpg", PICTURE_NAME].contains(&file.name.as_str()))
        };
        let own = self.store.list(Filter { owner: caller.used_owner(), ..Filter::default() });
        let most = if self.may(caller, ops::ArtifactGet::NAME) { most } else { 0 };
        own.filter(|file| !is_a_picture_of_ours(file)).take(most).collect()
    }

    /// From memory, for a page that asks each second.
    pub(in crate::console) fn recent_records(&self, caller: &Caller, most: usize) -> Vec<AuditRecord> {
        self.audit.recent().into_iter().filter(|record| is_seen_by(caller, record)).take(most).collect()
    }

    /// From the log's files: those that hold `words`, the newest first.
    pub(in crate::console) fn records(
        &self,
        caller: &Caller,
        words: &str,
        skip: usize,
        most: usize,
    ) -> Result<Vec<AuditRecord>> {
        let is_wanted = |record: &AuditRecord| is_seen_by(caller, record) && record.mentions(words);
        crate::blocking::in_place(|| self.audit.newest(is_wanted, skip, most)).map_err(Error::internal)
    }

    /// The caller's ledgers on this node, each with how many of its items are unknown.
    pub(in crate::console) fn ledgers_of(&self, caller: &Caller) -> Result<Vec<(String, usize)>> {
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
}
