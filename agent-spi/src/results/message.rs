//! The messages that the node sends, around their payloads.

use serde_json::Value;

states! { MessageType in "SCREAMING_SNAKE_CASE" { TaskResponse, TaskStatus, Notification } }

states! {
    /// `KEPT` was asked for; `UNDELIVERABLE` had no usable route.
    KeptStatus in "SCREAMING_SNAKE_CASE" { Kept, Undeliverable }
}

results! {
    pub struct NodeMessage {
        message_id: String,
        message_type: MessageType,
        from_agent_id: String,
        timestamp: u64,
        headers: MessageHeaders,
        /// A reply, or in a `NOTIFICATION` a gate.
        payload: Value,
    }
    optional {
        to_agent_id: String,
        trace_id: String,
        conversation_id: String,
    }

    pub struct MessageHeaders {
        node_id: String,
    }
    optional {
        /// The `messageId` of the request that it answers.
        request_id: String,
        /// It is the first reply again, for a repeated request.
        replayed: bool,
        /// In a `TASK_STATUS`: whether it is the last.
        #[serde(rename = "final")]
        last: bool,
        #[serde(rename = "x-human-gate")]
        human_gate: String,
    }

    /// A message that the node has kept.
    pub struct KeptMessage {
        #[serde(flatten)]
        message: NodeMessage,
        request_id: Option<String>,
        status: KeptStatus,
    }
}
