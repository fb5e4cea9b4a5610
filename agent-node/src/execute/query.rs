//! Ops that read the node. Each caller sees only what is its own.

use super::op::{self, Query};
use crate::gate::Gate;
use crate::outbox::Kept;
use crate::session::{Fate, SessionRecord};
use crate::store::profiles::Profile;
use crate::{node::Node, policy::Caller};
use agent_roster::Status;
use agent_spi::ops::{Gates, Messages, Paging, Sessions};
use agent_spi::{AGENT_ID, MAX_DEPTH, MAX_REQUEST_BYTES, Result};
use serde_json::{Value, json};
use std::cmp::Reverse;

const MAX_PAGE_BYTES: usize = 768 << 10;

/// One page of a list, under `name`, with `next` while there is more.
pub fn page(name: &str, items: impl IntoIterator<Item = Value>, paging: &Paging) -> Value {
    let offset = paging.offset.unwrap_or(0);
    let (mut items, mut shown, mut bytes) = (items.into_iter().skip(offset).peekable(), Vec::new(), 0);
    while let Some(item) = items.next_if(|_| shown.len() < paging.limit.unwrap_or(100) && bytes < MAX_PAGE_BYTES) {
        bytes += item.to_string().len();
        shown.push(item);
    }
    let next = offset + shown.len();
    if items.peek().is_some() { json!({name: shown, "next": next}) } else { json!({name: shown}) }
}

/// Whether `value` is what a filter, if there is one, asks for.
fn passes(filter: &Option<String>, value: Option<&str>) -> bool {
    filter.as_ref().is_none_or(|wanted| value.is_some_and(|value| value.eq_ignore_ascii_case(wanted)))
}

pub fn answer(node: &Node, caller: &Caller, query: Query) -> Result<Value> {
    Ok(match query {
        Query::Ping(_no_parameters) => json!({"ok": true, "nodeId": node.id}),
        Query::Health(_no_parameters) => {
            let gates = node.sessions.pending_gates().into_iter().filter(|gate| caller.oversees(&gate.owner));
            json!({
                "ok": true, "nodeId": node.id, "version": env!("CARGO_PKG_VERSION"), "driverPresent": node.driver.program().is_ok(),
                "driver": {"id": node.driver.id()}, "sessions": node.sessions.count(), "brokerConnected": *node.outbox.connected.borrow(),
                "pendingGates": gates.map(|gate| node.gate_view(&gate)).collect::<Value>(),
            })
        }
        Query::Capabilities(_no_parameters) => capabilities(node, caller),
        Query::Roster(_no_parameters) => {
            let nodes = node
                .fleet
                .nodes()
                .into_iter()
                .map(|record| if record.node_id == node.id { node.record(Status::Online) } else { record });
            json!({"nodes": nodes.collect::<Vec<_>>()})
        }
        Query::Sessions(op) => page("sessions", sessions(node, caller, &op)?, &op.paging),
        Query::Gates(op) => page("gates", gates(node, caller, &op)?, &op.paging),
        Query::Messages(op) => {
            let mut fault = None;
            let listed = page(
                "messages",
                messages(node, caller, &op).map_while(|kept| kept.map_err(|error| fault = Some(error)).ok()),
                &op.paging,
            );
            fault.map_or(Ok(listed), Err)?
        }
        Query::Blocked(op) => {
            let mut refused: Vec<_> = node
                .policy
                .refused
                .lock()
                .hosts
                .values()
                .filter(|refusals| caller.uses(&refusals.caller))
                .cloned()
                .collect();
            refused.sort_by_key(|refusals| Reverse(refusals.last_at));
            page("blocked", refused.iter().map(|refusals| json!(refusals)), &op.paging)
        }
        Query::Profiles(_no_parameters) => {
            let view = |kept: &Profile| json!({"profile": kept.id.name, "owner": kept.id.owner, "savedAt": kept.saved_at, "sessionId": node.sessions.user_of(&kept.id)});
            json!({"profiles": node.store.matching(|kept: &Profile| caller.uses(&kept.id.owner))?.iter().map(view).collect::<Value>()})
        }
        Query::ArtifactGet(op) => super::files::get(node, caller, &op)?,
    })
}

fn capabilities(node: &Node, caller: &Caller) -> Value {
    let usable = op::catalogue().filter(|spec| node.policy.allows(caller, spec.name).is_ok());
    let ops =
        usable.map(|spec| json!({"name": spec.name, "description": spec.description(), "parameters": (spec.schema)()}));
    let rules = node.policy.rules();
    let limits = &rules.limits;
    let rates = json!({"windowSeconds": limits.rate_window_seconds, "node": limits.node_rate, "caller": limits.caller_rate, "session": limits.session_rate, "ops": limits.op_rates});
    json!({
        "agentId": AGENT_ID, "ops": ops.collect::<Value>(), "secrets": rules.secrets.keys().collect::<Vec<_>>(),
        "limits": {
            "maxRequestBytes": MAX_REQUEST_BYTES, "maxDepth": MAX_DEPTH, "maxSessions": limits.max_sessions, "maxTabs": limits.max_tabs,
            "maxQueuedOps": limits.max_queued_ops, "sessionSeconds": limits.session_seconds, "idleSeconds": limits.idle_seconds,
            "maxMemoryMb": limits.max_memory_mb, "maxDownloadMb": limits.max_download_mb, "maxArtifactsMb": limits.max_artifacts_mb,
            "evaluateMs": limits.evaluate_ms, "keepDays": limits.keep_days, "rates": limits.rate_limits.then_some(rates),
        },
    })
}

/// The open and frozen sessions, the newest first.
pub fn sessions(node: &Node, caller: &Caller, filter: &Sessions) -> Result<Vec<Value>> {
    let listed = |record: &SessionRecord| {
        matches!(record.fate, Fate::Open | Fate::Frozen { .. }) && caller.oversees(&record.owner.id)
    };
    let mut records = node.store.matching(listed)?;
    records.sort_by_key(|record| Reverse(record.opened_at));
    let view = |mut record: SessionRecord| {
        let live = node.sessions.get(&record.session_id);
        if let Some(session) = &live {
            let page = session.state.lock().page.clone();
            (record.url, record.title) = (session.egress().struck(page.url), session.egress().struck(page.title));
        }
        let (gate, frozen) = (live.and_then(|session| session.pending_gate()), record.fate != Fate::Open);
        let state = if frozen { "frozen" } else { gate.as_ref().map_or("open", |_| "waiting") };
        json!({
            "sessionId": record.session_id, "state": state, "frozen": frozen, "owner": record.owner.id, "openedAt": record.opened_at,
            "url": record.url, "title": record.title, "profile": record.setup.profile.map(|profile| profile.name), "confirmId": gate,
        })
    };
    let wanted = |view: &Value| {
        passes(&filter.session_id, view["sessionId"].as_str()) && passes(&filter.state, view["state"].as_str())
    };
    Ok(records.into_iter().map(view).filter(wanted).collect())
}

/// The gates, the newest first.
pub fn gates<'a>(node: &'a Node, caller: &Caller, filter: &Gates) -> Result<impl Iterator<Item = Value> + use<'a>> {
    let wanted = |gate: &Gate| {
        caller.oversees(&gate.owner)
            && passes(&filter.session_id, Some(&gate.session_id))
            && filter.request_id.as_ref().is_none_or(|id| gate.origin.request_id.as_ref() == Some(id))
            && passes(&filter.state, Some(&gate.state.to_string()))
    };
    let mut gates = match &filter.confirm_id {
        Some(id) => node.store.get(id)?.into_iter().filter(wanted).collect(),
        None => node.store.matching(wanted)?,
    };
    gates.sort_by_key(|gate| Reverse(gate.opened_at));
    Ok(gates.into_iter().map(|gate| node.gate_view(&gate)))
}

/// The kept messages, the newest first.
pub fn messages<'a>(
    node: &Node,
    caller: &'a Caller,
    filter: &'a Messages,
) -> impl Iterator<Item = Result<Value>> + use<'a> {
    let wanted = |kept: &Kept| {
        caller.uses(&kept.owner)
            && filter.request_id.as_ref().is_none_or(|id| kept.message["headers"]["requestId"] == *id)
    };
    let view = |Kept { mut message, undeliverable, .. }| {
        message["requestId"] = message["headers"]["requestId"].clone();
        message["status"] = if undeliverable { "UNDELIVERABLE" } else { "KEPT" }.into();
        message
    };
    node.store
        .all::<Kept>()
        .rev()
        .filter(move |kept| kept.as_ref().map_or(true, wanted))
        .map(move |kept| kept.map(view))
}
