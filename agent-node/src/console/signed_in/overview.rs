//! The console's first page: what needs a person now, and what the node is doing. It is read each second.

use super::shared::ConsoleVisit;
use super::sources::console_of;
use crate::console::visit::Visit;
use crate::{audit::AuditRecord, gate::GateRecord, store::ArtifactRecord};
use agent_spi::results::{Gate, GateList, RunEntry, SessionEntry, UndeliveredNotice};
use agent_spi::{ErrorCode, NodeRecord, Result};
use askama::Template;
use axum::extract::Path;
use axum::response::{IntoResponse, Redirect, Response};
use serde_json::json;

const MAX_SHOWN: usize = 15;
const MAX_SESSIONS: usize = 100;

#[derive(Template)]
#[template(path = "console.html")]
struct Page<'a> {
    v: &'a Visit,
    at: &'a ConsoleVisit,
    panels: Panels<'a>,
}

#[derive(Template)]
#[template(path = "panels.html")]
struct Panels<'a> {
    v: &'a Visit,
    at: &'a ConsoleVisit,
    /// Each with its link, if the viewer may have that.
    gates: Vec<(GateRecord, Option<String>)>,
    /// Or why they are not known.
    gates_elsewhere: Result<Vec<GateElsewhere>>,
    nodes: Vec<NodeRecord>,
    sessions: Vec<SessionEntry>,
    runs: Vec<RunEntry>,
    undelivered: Vec<UndeliveredNotice>,
    artifacts: Vec<ArtifactRecord>,
    records: Vec<AuditRecord>,
}

struct GateElsewhere {
    gate: Gate,
    node_id: String,
    /// Its own node's console leads to it.
    link: Option<String>,
}

async fn gates_elsewhere(at: &ConsoleVisit) -> Result<Vec<GateElsewhere>> {
    let others = at.console.sources.others_online();
    if others.iter().all(|node| node.pending_gates == 0) {
        return Ok(Vec::new());
    }
    let listed: GateList = at.part(json!({"op": "gates", "state": "PENDING", "fleet": true})).await?;
    let with_node = |gate: Gate| {
        let node = others.iter().find(|node| gate.confirm_id.starts_with(&format!("{}.", node.node_id)))?;
        let link = console_of(node).map(|url| format!("{url}/console/gates/{}?lang={}", gate.confirm_id, at.v.lang()));
        Some(GateElsewhere { gate, node_id: node.node_id.to_string(), link })
    };
    Ok(listed.gates.into_iter().filter_map(with_node).collect())
}

fn link_to(at: &ConsoleVisit, gate: &GateRecord) -> Option<String> {
    let link = at.console.sources.link_to(gate, &at.viewer.caller)?;
    Some(format!("{}{link}&lang={}", at.v.root, at.v.lang()))
}

async fn read(at: &ConsoleVisit) -> Result<Panels<'_>> {
    let (sources, caller) = (&at.console.sources, &at.viewer.caller);
    let with_link = |gate: GateRecord| {
        let link = link_to(at, &gate);
        (gate, link)
    };
    Ok(Panels {
        v: &at.v,
        at,
        gates: sources.pending_gates(caller).into_iter().map(with_link).collect(),
        gates_elsewhere: gates_elsewhere(at).await,
        nodes: sources.nodes(caller),
        sessions: sources.sessions(caller, MAX_SESSIONS)?,
        runs: sources.newest_runs(caller, MAX_SHOWN)?,
        undelivered: sources.undelivered(caller)?,
        artifacts: sources.newest_files(caller, MAX_SHOWN)?,
        records: sources.recent_records(caller, MAX_SHOWN),
    })
}

pub async fn page(at: ConsoleVisit) -> Response {
    at.show(read(&at).await.map(|panels| Page { v: &at.v, at: &at, panels }))
}

/// The first page's panels alone, with links that hold on that page.
pub async fn panels(mut at: ConsoleVisit) -> Response {
    at.v.root = "./".into();
    at.show(read(&at).await)
}

/// Leads a viewer who may answer a gate to its page, or to the console of its node.
pub async fn gate(at: ConsoleVisit, Path(id): Path<String>) -> Response {
    let pending = at.console.sources.pending_gates(&at.viewer.caller);
    let error = match pending.iter().find(|gate| gate.confirm_id == id).map(|gate| link_to(&at, gate)) {
        Some(Some(link)) => return Redirect::to(&link).into_response(),
        Some(None) => ErrorCode::PolicyDenied
            .because(at.v.t("Only the operator, or an approver who has not asked for it, can open this gate here.")),
        None => match at
            .console
            .sources
            .others_online()
            .iter()
            .find(|node| id.starts_with(&format!("{}.", node.node_id)))
            .and_then(console_of)
        {
            Some(url) => return Redirect::to(&format!("{url}/?lang={}", at.v.lang())).into_response(),
            None => ErrorCode::NotFound.because(at.v.t("This gate has ended")),
        },
    };
    at.show(Err::<Page<'_>, _>(error))
}
