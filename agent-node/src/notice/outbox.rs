//! Everything that the node says on the bus leaves through here, with its secrets redacted.

use super::kept::KeptRecord;
use crate::clock::Clock;
use crate::delivery::Hop;
use crate::policy::Policy;
use crate::request::Origin;
use crate::store::{Need, Store};
use agent_spi::results::{KeptStatus, MessageHeaders, MessageType, NodeMessage};
use agent_spi::{AGENT_ID, ErrorCode, Reply, Route, Topics};
use bytes::Bytes;
use serde_json::{Value, json};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::{sync::Arc, time::Duration};
use tokio::sync::{OwnedSemaphorePermit, Semaphore, mpsc, oneshot, watch};

/// The queue to the broker holds this many messages, a large one counting once for each [`SLOT_BYTES`].
const SLOTS: usize = 4096;
const SLOT_BYTES: usize = 16 << 10;
/// Room for a packet's topic and properties.
const OVERHEAD_BYTES: usize = 2048;

/// A message for the broker.
#[derive(Default)]
pub struct Outgoing {
    pub topic: String,
    pub payload: Bytes,
    pub retain: bool,
    pub correlation: Option<Vec<u8>>,
    /// These two are set on a request that is passed to another node.
    pub hop: Option<Hop>,
    pub response_topic: Option<String>,
    /// Told once the broker has it.
    pub delivered: Option<oneshot::Sender<()>>,
}

impl Outgoing {
    pub fn new(topic: String, payload: impl Into<Bytes>) -> Self {
        Self { topic, payload: payload.into(), ..Self::default() }
    }

    fn by(route: &Route, payload: String) -> Self {
        Self { correlation: route.correlation.clone(), ..Self::new(route.topic.clone(), payload) }
    }
}

/// A message with its room in the queue, which is free again once the broker has it.
pub struct Queued {
    pub outgoing: Outgoing,
    _room: OwnedSemaphorePermit,
}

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
    queue: mpsc::Sender<Queued>,
    slots: Arc<Semaphore>,
    connected: watch::Sender<bool>,
    max_bytes: AtomicUsize,
}

impl Outbox {
    pub fn new(store: Store, policy: Arc<Policy>, clock: Clock, topics: Topics) -> (Self, mpsc::Receiver<Queued>) {
        let (queue, queued) = mpsc::channel(SLOTS);
        let slots = Arc::new(Semaphore::new(SLOTS));
        let connected = watch::Sender::new(false);
        (Self { store, policy, clock, topics, queue, slots, connected, max_bytes: usize::MAX.into() }, queued)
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
    pub async fn reply(&self, origin: &Origin, kind: ReplyKind, reply: &Reply) {
        let owner = &origin.caller.id;
        let message = self.wrap_reply(origin, kind, reply);
        let Some(route) = &origin.route else { return self.keep(owner, message, KeptStatus::Undeliverable) };
        let mut payload = text_of(&message);
        let fits = self.fits(payload.len());
        if !fits {
            self.keep(owner, message.clone(), KeptStatus::Undeliverable);
            payload = text_of(&self.wrap_reply(origin, kind, &too_large(payload.len())));
        }
        let is_queued = self.send(Outgoing::by(route, payload)).await;
        if fits && !is_queued {
            self.keep(owner, message, KeptStatus::Undeliverable);
        }
    }

    pub fn keep(&self, owner: &str, message: NodeMessage, status: KeptStatus) {
        let kept = KeptRecord::new(&self.store, owner, message, status, self.clock.now());
        if let Err(error) = self.store.put(&kept, Need::Outcome) {
            tracing::error!(%error, "a reply could not be kept");
        }
    }

    /// Queues a message. It waits for room only while the broker is there; false means that it was not queued.
    pub async fn send(&self, outgoing: Outgoing) -> bool {
        let slots = (1 + outgoing.payload.len() / SLOT_BYTES).min(SLOTS) as u32;
        tokio::select! {
            biased;
            Ok(room) = self.slots.clone().acquire_many_owned(slots) => {
                self.queue.try_send(Queued { outgoing, _room: room }).is_ok()
            }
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
