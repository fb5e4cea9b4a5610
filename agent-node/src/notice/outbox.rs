//! Everything that the node says on the bus leaves through here, with its secrets redacted.

use super::kept::KeptRecord;
use super::queue::{IfRefused, Lane, Outgoing, Queue, Urgency};
use crate::clock::Clock;
use crate::policy::Policy;
use crate::request::Origin;
use crate::store::{Need, Store};
use agent_spi::results::{GateNotice, KeptStatus, MessageHeaders, MessageType, NodeMessage};
use agent_spi::{AGENT_ID, ErrorCode, Reply, Topics};
use serde_json::{Value, json};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::{sync::Arc, time::Duration};
use tokio::sync::{oneshot, watch};

/// Room for a packet's topic and properties.
const OVERHEAD_BYTES: usize = 2048;

#[derive(Clone, Copy, PartialEq)]
pub enum ReplyKind {
    Response { replayed: bool },
    Status { last: bool },
}

pub struct Outbox {
    store: Store,
    policy: Arc<Policy>,
    clock: Clock,
    topics: Topics,
    urgent: Lane,
    ordinary: Lane,
    connected: watch::Sender<bool>,
    max_bytes: AtomicUsize,
}

impl Outbox {
    pub fn new(store: Store, policy: Arc<Policy>, clock: Clock, topics: Topics) -> (Self, Queue) {
        let (queue, urgent, ordinary) = Queue::new();
        let connected = watch::Sender::new(false);
        (Self { store, policy, clock, topics, urgent, ordinary, connected, max_bytes: usize::MAX.into() }, queue)
    }

    pub fn topics(&self) -> &Topics {
        &self.topics
    }

    pub fn is_connected(&self) -> bool {
        *self.connected.borrow()
    }

    /// Returns whether it was connected before.
    pub fn set_connected(&self, connected: bool) -> bool {
        self.connected.send_replace(connected)
    }

    /// Returns once the node is on the bus, or off it.
    pub async fn when_connected_is(&self, wanted: bool) {
        let _ = self.connected.subscribe().wait_for(|connected| *connected == wanted).await;
    }

    /// The largest packet that the broker takes.
    pub fn max_bytes(&self) -> usize {
        self.max_bytes.load(Relaxed)
    }

    pub fn set_max_bytes(&self, most: usize) {
        self.max_bytes.store(most, Relaxed);
    }

    /// Whether the broker takes a payload of this many bytes.
    pub fn fits(&self, bytes: usize) -> bool {
        bytes.saturating_add(OVERHEAD_BYTES) <= self.max_bytes()
    }

    /// A message of this agent's around `payload`. All that callers read on the bus is made here.
    pub fn wrap(&self, kind: MessageType, origin: &Origin, headers: MessageHeaders, mut payload: Value) -> NodeMessage {
        self.policy.rules().redactor.value(&mut payload);
        NodeMessage::default()
            .message_id(uuid::Uuid::new_v4().to_string())
            .message_type(kind)
            .from_agent_id(AGENT_ID)
            .to_agent_id(origin.agent_id.clone())
            .timestamp(self.clock.now())
            .trace_id(origin.trace_id.clone())
            .conversation_id(origin.conversation_id.clone())
            .headers(headers.node_id(self.store.node_id().as_str()))
            .payload(payload)
    }

    pub fn wrap_reply(&self, origin: &Origin, kind: ReplyKind, reply: &Reply) -> NodeMessage {
        let headers = MessageHeaders::default().request_id(origin.request_id.clone());
        let (kind, headers) = match kind {
            ReplyKind::Response { replayed } => (MessageType::TaskResponse, headers.replayed(replayed.then_some(true))),
            ReplyKind::Status { last } => (MessageType::TaskStatus, headers.last(last)),
        };
        self.wrap(kind, origin, headers, json!(reply))
    }

    /// Sends a reply by its route, or keeps it if that cannot be done.
    pub async fn reply(&self, origin: &Origin, kind: ReplyKind, reply: &Reply, urgency: Urgency) {
        let owner = &origin.caller.id;
        let message = self.wrap_reply(origin, kind, reply);
        if let Some(route) = &origin.route {
            let outgoing = Outgoing {
                correlation: route.correlation.clone(),
                urgency,
                if_refused: IfRefused::KeepFor(owner.clone()),
                ..Outgoing::new(route.topic.clone(), text_of(&message))
            };
            if self.send(outgoing).await {
                return;
            }
        }
        self.keep(owner, message, KeptStatus::Undeliverable);
    }

    /// Does what `outgoing` says for when the broker will not take it. Returns a smaller payload to send in its place.
    pub fn refused(&self, outgoing: &mut Outgoing, is_too_large: bool) -> Option<String> {
        let message: NodeMessage = serde_json::from_slice(&outgoing.payload).ok()?;
        let smaller = match std::mem::take(&mut outgoing.if_refused) {
            IfRefused::Drop => return None,
            IfRefused::KeepFor(owner) => {
                self.keep(&owner, message.clone(), KeptStatus::Undeliverable);
                json!(too_large(outgoing.payload.len()))
            }
            IfRefused::LeaveOutPicture => {
                let notice: GateNotice = serde_json::from_value(message.payload.clone()).ok()?;
                json!(notice.screenshot(None))
            }
        };
        is_too_large.then(|| text_of(&message.message_id(uuid::Uuid::new_v4().to_string()).payload(smaller)))
    }

    pub fn keep(&self, owner: &str, message: NodeMessage, status: KeptStatus) {
        let kept = KeptRecord::new(&self.store, owner, message, status, self.clock.now());
        if let Err(error) = self.store.put(&kept, Need::Outcome) {
            tracing::error!(%error, "a reply could not be kept");
        }
    }

    /// Queues a message. It waits for room only while the broker is there; false means that it was not queued.
    pub async fn send(&self, outgoing: Outgoing) -> bool {
        let lane = if outgoing.urgency == Urgency::Urgent { &self.urgent } else { &self.ordinary };
        tokio::select! {
            biased;
            is_queued = lane.put(outgoing) => is_queued,
            () = self.when_connected_is(false) => false,
        }
    }

    /// Returns once the broker has the message; false if it never will.
    pub async fn deliver(&self, outgoing: Outgoing) -> bool {
        let (delivered, told) = oneshot::channel();
        self.send(Outgoing { delivered: Some(delivered), ..outgoing }).await && told.await.is_ok()
    }
}

pub(super) fn text_of(message: &NodeMessage) -> String {
    // Strings and JSON values always serialise.
    serde_json::to_string(message).unwrap_or_default()
}

fn too_large(bytes: usize) -> Reply {
    let why = format!(
        "the op has run, but its reply has {bytes} bytes, more than the broker takes; ask for less, or read it under messages over HTTP"
    );
    Reply::new(Err(ErrorCode::TooLarge.because(why)), Duration::ZERO)
}
