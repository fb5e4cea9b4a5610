//! Hands a request to another node, with its reply route intact.

use super::incoming::Incoming;
use super::relay::Relay;
use crate::notice::{Outbox, Outgoing};
use crate::{inbox::Hop, policy::Policy};
use agent_spi::{Error, ErrorCode, NodeId, Reply, Result};
use serde_json::{Value, json};
use std::{sync::Arc, time::Duration};

/// The other node's own timeout says more than this one's, so it is given time to arrive.
const REPLY_GRACE: Duration = Duration::from_secs(2);

pub struct Forwarder {
    outbox: Arc<Outbox>,
    relay: Arc<Relay>,
    policy: Arc<Policy>,
}

impl Forwarder {
    pub fn new(outbox: Arc<Outbox>, relay: Arc<Relay>, policy: Arc<Policy>) -> Self {
        Self { outbox, relay, policy }
    }

    /// Returns the reply if a door here waits for it, and `None` if the other node sends it.
    pub(super) async fn forward(&self, incoming: &mut Incoming, node: &NodeId, hop: Hop) -> Result<Option<Reply>> {
        if incoming.delivery.direct.is_none() {
            return self.pass_on(incoming, node, hop).await.map(|()| None);
        }
        let message = self.message_for_the_bus(incoming)?;
        let limit = incoming.envelope.timeout() + REPLY_GRACE;
        let reply = self.relay.ask(node, hop, &message, &incoming.origin.caller.id, limit, incoming.urgency).await?;
        incoming.forwarded = true;
        Ok(Some(reply))
    }

    /// The request keeps its ack until this returns, which is after the broker has the message.
    async fn pass_on(&self, incoming: &Incoming, node: &NodeId, hop: Hop) -> Result<()> {
        let delivery = &incoming.delivery;
        let outgoing = Outgoing {
            correlation: delivery.correlation.clone(),
            hop: Some(hop),
            urgency: incoming.urgency,
            response_topic: delivery.response_topic.clone(),
            ..Outgoing::new(self.outbox.topics().node_inbox(node.as_str()), delivery.bytes.clone())
        };
        if self.outbox.deliver(outgoing).await {
            return Ok(());
        }
        Err(ErrorCode::Undeliverable.because("the node has lost the broker; try again"))
    }

    /// A request that came by another door, with what that door has checked written into it.
    fn message_for_the_bus(&self, incoming: &Incoming) -> Result<Value> {
        let bytes = &incoming.delivery.bytes;
        let json = bytes.strip_prefix(b"\xef\xbb\xbf").unwrap_or(bytes);
        let mut message: Value = serde_json::from_slice(json).map_err(Error::internal)?;
        message["messageId"] = json!(incoming.envelope.message_id);
        if self.policy.has_callers() {
            message["headers"]["token"] = json!(incoming.token());
        } else {
            // Anyone can read the bus then, and the operator's token must stay off it.
            message["headers"]["token"] = Value::Null;
            message["fromAgentId"] = json!(incoming.origin.caller.id);
        }
        Ok(message)
    }
}
