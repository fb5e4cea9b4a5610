//! What a node says of itself.

use crate::NodeId;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Status {
    Online,
    /// Also stands for a status that this build does not know.
    #[serde(other)]
    Offline,
}

/// An agent that a node hosts.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", default)]
#[non_exhaustive]
pub struct Agent {
    pub agent_id: String,
    pub namespace: String,
    pub ops: Vec<String>,
    /// Whether a request would reach it now.
    pub addressable: bool,
}

impl Agent {
    pub fn new(agent_id: &str, namespace: &str, ops: Vec<String>) -> Self {
        Self { agent_id: agent_id.into(), namespace: namespace.into(), ops, addressable: false }
    }
}

/// What a node says of itself, on its roster topic and in the `roster` op.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct NodeRecord {
    pub node_id: NodeId,
    pub status: Status,
    #[serde(default)]
    pub version: String,
    #[serde(default)]
    pub last_seen_at: u64,
    #[serde(default)]
    pub driver_present: bool,
    #[serde(default)]
    pub sessions: usize,
    #[serde(default)]
    pub max_sessions: usize,
    #[serde(default)]
    pub pending_gates: usize,
    #[serde(default)]
    pub profiles: Vec<String>,
    /// A digest for each ledger, stored flow and schedule that it keeps.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub holdings: Vec<String>,
    #[serde(default)]
    pub agents: Vec<Agent>,
    /// Why its store cannot be written, while that is so. It then takes no new work.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub store_fault: Option<String>,
    /// It reads all of the agent's inbox, and takes from there the requests for its own sessions, in their order.
    #[serde(default)]
    pub keeps_order: bool,
    /// Where a person reaches its console.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub console_url: Option<String>,
}

impl NodeRecord {
    /// An offline node that hosts `agents`.
    pub fn new(node_id: NodeId, agents: Vec<Agent>) -> Self {
        Self {
            node_id,
            status: Status::Offline,
            version: String::new(),
            last_seen_at: 0,
            driver_present: false,
            sessions: 0,
            max_sessions: 0,
            pending_gates: 0,
            profiles: Vec::new(),
            holdings: Vec::new(),
            agents,
            store_fault: None,
            keeps_order: false,
            console_url: None,
        }
    }

    /// The record under another status. Its agents are addressable exactly when it is online.
    pub fn with_status(mut self, status: Status) -> Self {
        self.status = status;
        for agent in &mut self.agents {
            agent.addressable = status == Status::Online;
        }
        self
    }
}
