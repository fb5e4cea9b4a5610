//! The console's pages of what a node keeps between runs: ledgers and logins.

use super::shared::ConsoleVisit;
use super::sources::console_of;
use crate::console::visit::Visit;
use agent_spi::results::{LedgerEntries, ProfileList};
use agent_spi::{NodeRecord, Result};
use askama::Template;
use axum::extract::Query;
use axum::response::Response;
use serde::Deserialize;
use serde_json::json;

#[derive(Template)]
#[template(path = "ledgers.html")]
struct LedgersPage<'a> {
    v: &'a Visit,
    at: &'a ConsoleVisit,
    /// Each with how many of its items are unknown.
    ledgers: Vec<(String, usize)>,
    chosen: Option<(String, LedgerEntries)>,
    /// The other nodes that may keep ledgers.
    others: Vec<NodeRecord>,
}

#[derive(Deserialize)]
pub struct LedgerQuery {
    name: Option<String>,
}

async fn read_ledgers(at: &ConsoleVisit, name: Option<String>) -> Result<LedgersPage<'_>> {
    let ledgers = at.console.sources.ledgers_of(&at.viewer.caller)?;
    let mut chosen = None;
    if let Some(name) = name {
        let unknown = at.call(json!({"op": "ledger", "name": name, "state": "unknown"})).await?;
        chosen = Some((name, unknown));
    }
    let mut others = at.console.sources.others_online();
    others.retain(|node| !node.holdings.is_empty());
    Ok(LedgersPage { v: &at.v, at, ledgers, chosen, others })
}

pub async fn ledgers(at: ConsoleVisit, Query(asked): Query<LedgerQuery>) -> Response {
    at.show(read_ledgers(&at, asked.name).await)
}

#[derive(Template)]
#[template(path = "logins.html")]
struct LoginsPage<'a> {
    v: &'a Visit,
    at: &'a ConsoleVisit,
    /// Each node's own, under its id.
    lists: Vec<(String, Result<ProfileList>)>,
}

pub async fn logins(at: ConsoleVisit) -> Response {
    let others = at.console.sources.others_online().into_iter().filter(|node| !node.profiles.is_empty());
    let ids = [at.console.sources.node_id()].into_iter().chain(others.map(|node| node.node_id.to_string()));
    let list_of = async |id: String| {
        let list = at.call(json!({"op": "profiles", "timeoutMs": 3000, "headers": {"toNodeId": id}})).await;
        (id, list)
    };
    let lists = futures_util::future::join_all(ids.map(list_of)).await;
    at.show(Ok(LoginsPage { v: &at.v, at: &at, lists }))
}
