//! A caller's stored flows, as MCP offers them as tools and A2A as skills.

use super::access::NodeAccess;
use crate::flow::{FlowInput, inputs_of, opens_nothing};
use agent_spi::results::{FlowList, StoredFlow};
use futures_util::future::join_all;
use serde_json::json;
use sha2::{Digest, Sha256};

/// The latest stored are offered.
const MAX_OFFERED: usize = 50;
const MAX_ID_CHARS: usize = 40;

pub struct OfferedFlow {
    /// Its name as every client takes one: letters, digits, `_` and `-`.
    pub id: String,
    pub name: String,
    pub description: String,
    pub stored_at: u64,
    pub inputs: Vec<FlowInput>,
    pub needs_session: bool,
}

fn id_of(name: &str) -> String {
    let is_plain = |letter: &char| letter.is_ascii_alphanumeric() || "_-".contains(*letter);
    let plain: String = name.replace(' ', "_").chars().filter(is_plain).take(MAX_ID_CHARS).collect();
    if plain == name {
        return format!("flow_{name}");
    }
    format!("flow_{plain}_{}", hex::encode(&Sha256::digest(name)[..4]))
}

pub async fn stored_flow(access: &NodeAccess, name: &str) -> Option<OfferedFlow> {
    let stored: StoredFlow = access.call(json!({"op": "flow.get", "name": name})).await.ok()?;
    let flow = stored.flow?;
    Some(OfferedFlow {
        id: id_of(&stored.name),
        description: format!("Runs the stored flow {:?}. {}", stored.name, stored.description.unwrap_or_default())
            .trim()
            .into(),
        name: stored.name,
        stored_at: stored.stored_at,
        inputs: inputs_of(&flow),
        needs_session: opens_nothing(&flow),
    })
}

async fn names(access: &NodeAccess, limit: usize) -> Vec<String> {
    let listed = access.call::<FlowList>(json!({"op": "flows", "limit": limit})).await;
    listed.map(|list| list.flows).unwrap_or_default().into_iter().map(|flow| flow.name).collect()
}

/// A caller who may not read flows is offered none.
pub async fn offered_flows(access: &NodeAccess) -> Vec<OfferedFlow> {
    let mut names = names(access, MAX_OFFERED).await;
    names.sort();
    names.dedup();
    join_all(names.iter().map(|name| stored_flow(access, name))).await.into_iter().flatten().collect()
}

pub async fn flow_with_id(access: &NodeAccess, id: &str) -> Option<OfferedFlow> {
    let name = names(access, 1000).await.into_iter().find(|name| id_of(name) == id)?;
    stored_flow(access, &name).await
}
