//! The results of the ops on the node itself.

use super::gate::Gate;
use crate::{NodeRecord, ops};
use serde_json::Value;
use std::collections::BTreeMap;

results! {
    pub struct Pong {
        ok: bool,
        node_id: String,
    }
}
gives!(ops::Ping => Pong, "{}", r#"{"ok": true, "nodeId": "n1"}"#);

results! {
    pub struct Health {
        /// False while the store cannot be written.
        ok: bool,
        node_id: String,
        version: String,
        /// Whether a browser is installed.
        driver_present: bool,
        driver: DriverName,
        sessions: usize,
        broker_connected: bool,
        pending_gates: Vec<Gate>,
    }
    optional {
        /// Why the store cannot be written. The node takes no new work until it can.
        store_fault: String,
    }
    lists {
        /// The latest 20 that a service has not taken.
        undelivered_notices: UndeliveredNotice,
    }

    pub struct UndeliveredNotice {
        /// The `kind` of its `[[notify]]`.
        kind: String,
        event: String,
        at: u64,
        tries: u32,
        error: String,
        /// When it is tried again; null once it has been given up.
        retry_at: Option<u64>,
    }

    pub struct DriverName {
        id: String,
    }
}
gives!(ops::Health => Health,
    "{}",
    r#"{"ok": true, "nodeId": "n1", "version": "0.1.0", "driverPresent": true, "driver": {"id": "chrome"}, "sessions": 1, "brokerConnected": true, "pendingGates": []}"#);

results! {
    pub struct Capabilities {
        agent_id: String,
        ops: Vec<OpDescription>,
        /// The names of the secrets that `fill` can type.
        secrets: Vec<String>,
        limits: NodeLimits,
    }
    lists {
        warnings: String,
    }

    pub struct OpDescription {
        name: String,
        description: String,
        /// The JSON Schema of its parameters.
        parameters: Value,
    }
    optional {
        /// The JSON Schema of its result. This and `example` are left out of a list that is too large for the broker.
        result: Value,
        example: OpExample,
    }

    /// For an op on a page, it leaves out `sessionId` and the report on the page.
    pub struct OpExample {
        parameters: Value,
        result: Value,
    }

    /// The limits that are in force, named as in the settings.
    pub struct NodeLimits {
        max_request_bytes: usize,
        max_depth: usize,
        max_sessions: usize,
        max_tabs: usize,
        max_queued_ops: usize,
        session_seconds: u64,
        idle_seconds: u64,
        max_memory_mb: u64,
        max_download_mb: u64,
        max_artifacts_mb: u64,
        evaluate_ms: u64,
        keep_days: u64,
        /// Null when rates are not limited.
        rates: Option<RateLimits>,
    }

    /// The most requests in one window.
    pub struct RateLimits {
        window_seconds: u64,
        node: usize,
        caller: usize,
        session: usize,
        ops: BTreeMap<String, usize>,
    }
}
gives!(ops::Capabilities => Capabilities,
    "{}",
    r#"{"agentId": "browser.web-automate", "ops": [{"name": "ping", "description": "Checks that a node answers.", "parameters": {"type": "object"}, "result": {"type": "object"}, "example": {"parameters": {}, "result": {"ok": true, "nodeId": "n1"}}}], "secrets": [], "limits": {"maxRequestBytes": 1048576, "maxDepth": 64, "maxSessions": 8, "maxTabs": 10, "maxQueuedOps": 64, "sessionSeconds": 14400, "idleSeconds": 1800, "maxMemoryMb": 2048, "maxDownloadMb": 512, "maxArtifactsMb": 4096, "evaluateMs": 10000, "keepDays": 30, "rates": null}}"#);

results! {
    pub struct NodeList {
        nodes: Vec<NodeRecord>,
    }
}
gives!(ops::Roster => NodeList,
    "{}",
    r#"{"nodes": [{"nodeId": "n1", "status": "online", "version": "0.1.0", "lastSeenAt": 1791400000000, "driverPresent": true, "sessions": 1, "maxSessions": 8, "pendingGates": 0, "profiles": ["tax"], "keepsOrder": true, "agents": [{"agentId": "browser.web-automate", "namespace": "browser", "ops": ["ping"], "addressable": true}]}]}"#);

results! {
    pub struct NodeForgotten {
        node_id: String,
        forgotten: bool,
    }
}
gives!(ops::RosterForget => NodeForgotten, r#"{"nodeId": "n2"}"#, r#"{"nodeId": "n2", "forgotten": true}"#);

results! {
    pub struct ProfileList {
        profiles: Vec<ProfileEntry>,
    }

    /// A kept login.
    pub struct ProfileEntry {
        profile: String,
        owner: String,
        saved_at: u64,
        /// The session that is using it.
        session_id: Option<String>,
    }
}
gives!(ops::Profiles => ProfileList,
    "{}",
    r#"{"profiles": [{"profile": "tax", "owner": "operator", "savedAt": 1791400000000, "sessionId": null}]}"#);

results! {
    pub struct ProfileForgotten {
        profile: String,
        forgotten: bool,
    }
}
gives!(ops::ProfileForget => ProfileForgotten, r#"{"profile": "tax"}"#, r#"{"profile": "tax", "forgotten": true}"#);
