//! The console's pages of sessions, nodes and the audit log.

use super::desk::AtDesk;
use super::visit::Visit;
use crate::audit::AuditRecord;
use agent_spi::NodeRecord;
use agent_spi::results::{SessionEntry, SessionList};
use askama::Template;
use axum::extract::Query;
use axum::response::Response;
use serde::Deserialize;
use serde_json::json;

const RECORDS_A_PAGE: usize = 100;

#[derive(Template)]
#[template(path = "sessions.html")]
struct SessionsPage<'a> {
    v: &'a Visit,
    at: &'a AtDesk,
    sessions: Vec<SessionEntry>,
    missing_nodes: Vec<String>,
}

pub async fn sessions(at: AtDesk) -> Response {
    let list = at.call(json!({"op": "sessions", "fleet": true, "limit": 1000})).await;
    at.show(list.map(|list: SessionList| {
        let missing_nodes = list.missing_nodes.unwrap_or_default();
        SessionsPage { v: &at.v, at: &at, sessions: list.sessions, missing_nodes }
    }))
}

#[derive(Template)]
#[template(path = "nodes.html")]
struct NodesPage<'a> {
    v: &'a Visit,
    at: &'a AtDesk,
    nodes: Vec<NodeRecord>,
}

pub async fn nodes(at: AtDesk) -> Response {
    at.show(Ok(NodesPage { v: &at.v, at: &at, nodes: at.desk.sources.nodes(&at.viewer.caller) }))
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Sought {
    words: String,
    offset: usize,
}

#[derive(Template)]
#[template(path = "audit.html")]
struct AuditPage<'a> {
    v: &'a Visit,
    at: &'a AtDesk,
    sought: &'a Sought,
    records: Vec<AuditRecord>,
    has_older: bool,
}

impl AuditPage<'_> {
    fn link_from(&self, offset: usize) -> String {
        self.v.link_to(&format!("console/audit?offset={offset}&words="), &self.sought.words)
    }

    fn newer(&self) -> Option<String> {
        (self.sought.offset > 0).then(|| self.link_from(self.sought.offset.saturating_sub(RECORDS_A_PAGE)))
    }

    fn older(&self) -> Option<String> {
        self.has_older.then(|| self.link_from(self.sought.offset + RECORDS_A_PAGE))
    }
}

pub async fn audit(at: AtDesk, Query(sought): Query<Sought>) -> Response {
    let records = at.desk.sources.records(&at.viewer.caller, &sought.words, sought.offset, RECORDS_A_PAGE + 1);
    at.show(records.map(|mut records| {
        let has_older = records.len() > RECORDS_A_PAGE;
        records.truncate(RECORDS_A_PAGE);
        AuditPage { v: &at.v, at: &at, sought: &sought, records, has_older }
    }))
}
