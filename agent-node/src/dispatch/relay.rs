//! Asks another node, on behalf of something here that waits for the reply itself.

use crate::notice::{Outbox, Outgoing, Urgency};
use crate::{inbox::Hop, store::Sealed, store::Store};
use agent_spi::results::{KeptStatus, NodeMessage};
use agent_spi::{ErrorCode, NodeId, Reply, Result};
use parking_lot::Mutex;
use serde_json::{Value, json};
use std::{collections::HashMap, sync::Arc, time::Duration};
use tokio::sync::oneshot;

/// The caller in whose name another node is asked.
#[derive(Clone, Copy)]
pub struct Asker<'a> {
    pub agent_id: Option<&'a str>,
    pub token: Option<&'a str>,
}

pub struct Relay {
    store: Store,
    outbox: Arc<Outbox>,
    waiting: Mutex<HashMap<String, oneshot::Sender<Reply>>>,
}

impl Relay {
    pub fn new(store: Store, outbox: Arc<Outbox>) -> Self {
        Self { store, outbox, waiting: Mutex::default() }
    }

    /// Has a node run a request body that only reads.
    pub(super) async fn query(&self, node: &NodeId, asker: Asker<'_>, body: Value, limit: Duration) -> Result<Reply> {
        let message = json!({"fromAgentId": asker.agent_id, "headers": {"token": asker.token}, "payload": body});
        self.ask(node, Hop::Last, &message, "", limit, Urgency::Ordinary).await
    }

    /// Sends `message` to a node, and returns its reply. What comes later is kept for `owner` under `messages`.
    pub(super) async fn ask(
        &self,
        node: &NodeId,
        hop: Hop,
        message: &Value,
        owner: &str,
        limit: Duration,
        urgency: Urgency,
    ) -> Result<Reply> {
        let id = uuid::Uuid::new_v4().to_string();
        let topics = self.outbox.topics();
        let outgoing = Outgoing {
            // Sealed, so that nobody else can put a message among a caller's.
            correlation: Some(self.store.key().seal(&(&id, owner))?.0.into_bytes()),
            hop: Some(hop),
            urgency,
            response_topic: Some(topics.node_inbox(self.store.node_id().as_str())),
            ..Outgoing::new(topics.node_inbox(node.as_str()), message.to_string())
        };
        let (waiter, replied) = oneshot::channel();
        self.waiting.lock().insert(id.clone(), waiter);
        let asking = async { if self.outbox.send(outgoing).await { replied.await.ok() } else { None } };
        let reply = tokio::time::timeout(limit, asking).await;
        self.waiting.lock().remove(&id);
        reply.ok().flatten().ok_or_else(|| {
            ErrorCode::Timeout.because(format!(
                "node {node} has not answered, and may still run the request; repeat it under the same messageId"
            ))
        })
    }

    /// Takes a message that is no request. Only answers to [`Self::ask`] mean anything.
    pub(super) fn receive(&self, correlation: Option<Vec<u8>>, bytes: &[u8]) {
        let Some(sealed) = correlation.and_then(|bytes| String::from_utf8(bytes).ok()) else { return };
        let Ok((id, owner)) = self.store.key().unseal::<(String, String)>(&Sealed(sealed)) else { return };
        let Ok(message) = serde_json::from_slice::<NodeMessage>(bytes) else { return };
        let waiter = self.waiting.lock().remove(&id);
        let Some(waiter) = waiter else { return self.outbox.keep(&owner, message, KeptStatus::Undeliverable) };
        if let Ok(reply) = serde_json::from_value(message.payload) {
            let _ = waiter.send(reply);
        }
    }
}
