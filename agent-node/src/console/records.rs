//! The console's pages of what a node keeps between runs: ledgers and logins.

use super::desk::AtDesk;
use super::visit::Visit;
use agent_spi::Result;
use agent_spi::results::{LedgerEntries, ProfileList};
use askama::Template;
use axum::extract::Query;
use axum::response::Response;
use serde::Deserialize;
use serde_json::json;

#[derive(Template)]
#[template(path = "ledgers.html")]
struct LedgersPage<'a> {
    v: &'a Visit,
    at: &'a AtDesk,
    /// Each with how many of its items are unknown.
    ledgers: Vec<(String, usize)>,
    chosen: Option<(String, LedgerEntries)>,
}

#[derive(Deserialize)]
pub struct Asked {
    name: Option<String>,
}

async fn read_ledgers(at: &AtDesk, name: Option<String>) -> Result<LedgersPage<'_>> {
    let ledgers = at.desk.sources.ledgers_of(&at.viewer.caller)?;
    let mut chosen = None;
    if let Some(name) = name {
        let unknown = at.call(json!({"op": "ledger", "name": name, "state": "unknown"})).await?;
        chosen = Some((name, unknown));
    }
    Ok(LedgersPage { v: &at.v, at, ledgers, chosen })
}

pub async fn ledgers(at: AtDesk, Query(asked): Query<Asked>) -> Response {
    at.show(read_ledgers(&at, asked.name).await)
}

#[derive(Template)]
#[template(path = "logins.html")]
struct LoginsPage<'a> {
    v: &'a Visit,
    at: &'a AtDesk,
    list: ProfileList,
}

pub async fn logins(at: AtDesk) -> Response {
    let list = at.call(json!({"op": "profiles", "headers": {"toNodeId": at.desk.sources.node_id()}})).await;
    at.show(list.map(|list| LoginsPage { v: &at.v, at: &at, list }))
}
