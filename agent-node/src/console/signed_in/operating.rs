//! The console's pages of sessions, nodes with their hosts, and the audit log.

use super::shared::ConsoleVisit;
use crate::audit::AuditRecord;
use crate::console::visit::Visit;
use agent_spi::results::{SessionEntry, SessionList};
use agent_spi::{NodeRecord, Reply};
use askama::Template;
use axum::response::Response;
use axum::{Json, extract::Query};
use serde::Deserialize;
use serde_json::json;
use std::time::Duration;

const RECORDS_A_PAGE: usize = 100;

#[derive(Template)]
#[template(path = "sessions.html")]
struct SessionsPage<'a> {
    v: &'a Visit,
    at: &'a ConsoleVisit,
    sessions: Vec<SessionEntry>,
    missing_nodes: Vec<String>,
}

pub async fn sessions(at: ConsoleVisit) -> Response {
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
    at: &'a ConsoleVisit,
    nodes: Vec<NodeRecord>,
    added_hosts: Vec<String>,
}

pub async fn nodes(at: ConsoleVisit) -> Response {
    let nodes = at.console.sources.nodes(&at.viewer.caller);
    let added_hosts = if at.viewer.caller.is_operator() { at.console.teaching.hosts.list() } else { Ok(Vec::new()) };
    at.show(added_hosts.map(|added_hosts| NodesPage { v: &at.v, at: &at, nodes, added_hosts }))
}

#[derive(Deserialize)]
pub struct HostChange {
    host: String,
    allows: bool,
}

pub async fn change_host(at: ConsoleVisit, Json(change): Json<HostChange>) -> Json<Reply> {
    let caller = &at.viewer.caller;
    let outcome = crate::blocking::in_place(|| at.console.teaching.hosts.change(caller, &change.host, change.allows));
    at.console.sources.note(AuditRecord {
        caller: Some(caller.id.clone()),
        op: Some(if change.allows { "host.allow" } else { "host.remove" }.into()),
        target: Some(format!("{:.300}", change.host)),
        outcome: outcome.as_ref().map_or_else(|error| error.code.to_string(), |()| "OK".into()),
        ..AuditRecord::default()
    });
    Json(Reply::new(outcome.map(|()| json!({})), Duration::ZERO))
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct AuditQuery {
    words: String,
    offset: usize,
}

#[derive(Template)]
#[template(path = "audit.html")]
struct AuditPage<'a> {
    v: &'a Visit,
    at: &'a ConsoleVisit,
    sought: &'a AuditQuery,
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

pub async fn audit(at: ConsoleVisit, Query(sought): Query<AuditQuery>) -> Response {
    let records = at.console.sources.records(&at.viewer.caller, &sought.words, sought.offset, RECORDS_A_PAGE + 1);
    at.show(records.map(|mut records| {
        let has_older = records.len() > RECORDS_A_PAGE;
        records.truncate(RECORDS_A_PAGE);
        AuditPage { v: &at.v, at: &at, sought: &sought, records, has_older }
    }))
}
