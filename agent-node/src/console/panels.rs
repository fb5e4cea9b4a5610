//! What the operator's console shows.

use super::visit::Visit;
use crate::audit::{Audit, AuditRecord};
use crate::gate::{GateLinks, GateRecord};
use crate::store::{ArtifactRecord, Filter, Store};
use crate::{
    clock,
    fleet::Fleet,
    flow::{PICTURE_NAME, RunRecord, Scheduler},
    notice::{Notices, Outbox},
    policy::Caller,
    session::Sessions,
};
use agent_spi::results::{Schedule, SessionEntry, UndeliveredNotice};
use agent_spi::{NodeRecord, Result, Status};
use askama::Template;
use std::{borrow::Borrow, sync::Arc};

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
    /// Each with its link.
    runs: Vec<(RunRecord, String)>,
    schedules: Vec<Schedule>,
    undelivered: Vec<UndeliveredNotice>,
    artifacts: Vec<ArtifactRecord>,
    records: Vec<AuditRecord>,
    connected: bool,
    store_fault: Option<String>,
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
    notices: Arc<Notices>,
    scheduler: Arc<Scheduler>,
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
        scheduler: Arc<Scheduler>,
    ) -> Self {
        let links = GateLinks::new(store.key().clone(), ".".into());
        Self { store, sessions, fleet, audit, outbox, notices, scheduler, links }
    }

    pub(super) fn read<'a>(&self, v: &'a Visit) -> Result<Panels<'a>> {
        let mut gates = self.sessions.pending_gates();
        gates.sort_by_key(|gate| gate.expires_at);
        let in_language = |link: String| format!("{link}&lang={}", v.t("en", "zh"));
        let with_link = |gate: GateRecord| {
            let link = in_language(self.links.url(&gate.confirm_id));
            (gate, link)
        };
        let run_with_link = |run: RunRecord| {
            let link = in_language(self.links.run_url(&run.run_id));
            (run, link)
        };
        let sessions = self.sessions.list(&Caller::operator()).take(MAX_SESSIONS).collect::<Result<_>>()?;
        let mut records = self.audit.recent();
        records.truncate(MAX_SHOWN);
        Ok(Panels {
            v,
            gates: gates.into_iter().map(with_link).collect(),
            nodes: self.fleet.nodes(),
            sessions,
            runs: self.newest_runs()?.into_iter().map(run_with_link).collect(),
            schedules: self.scheduler.list(&Caller::operator()).take(MAX_SESSIONS).collect::<Result<_>>()?,
            undelivered: self.notices.undelivered(&Caller::operator())?,
            artifacts: self.newest_files()?,
            records,
            connected: self.outbox.is_connected(),
            store_fault: self.store.disk().fault(),
        })
    }

    /// Those that have not ended come first.
    fn newest_runs(&self) -> Result<Vec<RunRecord>> {
        let ended = self.store.list(Filter::ended_before(u64::MAX));
        self.store.list(Filter::live()).chain(ended).take(MAX_SHOWN).collect()
    }

    fn newest_files(&self) -> Result<Vec<ArtifactRecord>> {
        let is_a_picture_of_ours = |file: &Result<ArtifactRecord>| {
            file.as_ref().is_ok_and(|file| ["gate.jpg", PICTURE_NAME].contains(&file.name.as_str()))
        };
        self.store.list(Filter::default()).filter(|file| !is_a_picture_of_ours(file)).take(MAX_SHOWN).collect()
    }
}
