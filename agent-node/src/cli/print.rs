//! Prints a reply, for a person or for a script.

use super::flags::Common;
use crate::client::show;
use agent_spi::Reply;
use agent_spi::results::Separated;
use serde::Serialize;
use std::time::Duration;

/// Prints a reply, and returns whether it is a success.
pub fn reply(common: &Common, reply: Reply) -> bool {
    if common.json {
        show::json(&reply);
        return reply.success;
    }
    if let Some(code) = reply.error_code {
        show::warn(format!("{code}: {}", reply.error_message.unwrap_or_default()));
    }
    let parts = Separated::of(reply.result);
    if !parts.rest.is_null() {
        show::say(format!("{:#}", parts.rest));
    }
    if let Some(text) = parts.text {
        show::say(text);
    }
    if parts.base64.is_some() {
        show::warn("The file's bytes are not shown; pass --out DIR or --json.");
    }
    reply.success
}

/// Prints a result as the JSON of a reply.
pub fn result_as_json(result: &impl Serialize) {
    show::json(&Reply::new(Ok(serde_json::json!(result)), Duration::ZERO));
}

/// Says what a list leaves out.
pub fn remarks(next: Option<usize>, missing_nodes: Option<&Vec<String>>) {
    if let Some(nodes) = missing_nodes.filter(|nodes| !nodes.is_empty()) {
        show::warn(format!("Not listed, since they are offline or did not answer: {}", serde_json::json!(nodes)));
    }
    if let Some(next) = next {
        show::warn(format!("There are more; agent-node call shows them with offset={next}."));
    }
}
