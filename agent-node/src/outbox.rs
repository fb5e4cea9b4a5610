//! Everything that the node says leaves through here, with its secrets struck.

use crate::clock;
use crate::policy::Policy;
use crate::request::{Hop, Origin};
use crate::store::{Record, Store};
use agent_spi::{AGENT_ID, Reply, Route};
use bytes::Bytes;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use tokio::sync::{OwnedSemaphorePermit, Semaphore, mpsc, oneshot, watch};

/// The queue to the broker holds this many messages, a large one counting once for each [`SLOT_BYTES`].
const SLOTS: usize = 4096;
const SLOT_BYTES: usize = 16 << 10;

/// A message for the broker.
#[derive(Default)]
pub struct Outgoing {
    pub topic: String,
    pub payload: Bytes,
    pub retain: bool,
    pub correlation: Option<Vec<u8>>,
    /// Set on a request that is passed to another node.
    pub passed: Option<(Hop, Option<String>)>,
    /// Told once the broker has it.
    pub delivered: Option<oneshot::Sender<()>>,
}

pub type Queued = (Outgoing, OwnedSemaphorePermit);

/// A message that the `messages` op returns.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Kept {
    pub serial: u64,
    pub owner: String,
    pub kept_at: u64,
    /// It had no usable route, as against one whose sender asked for it to be kept.
    pub undeliverable: bool,
    pub message: Value,
}

impl Record for Kept {
    const KIND: &'static str = "message";
    fn key(&self) -> String {
        format!("{:020}", self.serial)
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Answer {
    Response { replayed: bool },
    Status { last: bool },
}

pub struct Outbox {
    store: Store,
    policy: Arc<Policy>,
    queue: mpsc::Sender<Queued>,
    slots: Arc<Semaphore>,
    pub connected: watch::Sender<bool>,
    /// The largest packet that the broker takes.
    pub max_bytes: AtomicUsize,
}

impl Outbox {
    pub fn new(store: Store, policy: Arc<Policy>) -> (Self, mpsc::Receiver<Queued>) {
        let (queue, queued) = mpsc::channel(SLOTS);
        let slots = Arc::new(Semaphore::new(SLOTS));
        (
            Self { store, policy, queue, slots, connected: watch::Sender::new(false), max_bytes: usize::MAX.into() },
            queued,
        )
    }

    /// A message of this agent's around `payload`. All that callers read is made here.
    pub fn wrap(&self, kind: &str, origin: &Origin, mut headers: Value, mut payload: Value) -> Value {
        self.policy.rules().striker.value(&mut payload);
        headers["nodeId"] = json!(self.store.node_id);
        let mut message = json!({
            "messageId": uuid::Uuid::new_v4().to_string(), "messageType": kind, "fromAgentId": AGENT_ID,
            "toAgentId": origin.agent_id, "timestamp": clock::now(), "traceId": origin.trace_id,
            "conversationId": origin.conversation_id, "headers": headers,
        });
        message.as_object_mut().into_iter().for_each(|keys| keys.retain(|_, value| !value.is_null()));
        message["payload"] = payload;
        message
    }

    pub fn wrap_reply(&self, origin: &Origin, answer: Answer, reply: &Reply) -> Value {
        let (kind, mut headers) = match answer {
            Answer::Response { replayed: true } => ("TASK_RESPONSE", json!({"replayed": true})),
            Answer::Response { .. } => ("TASK_RESPONSE", json!({})),
            Answer::Status { last } => ("TASK_STATUS", json!({"final": last})),
        };
        if let Some(id) = &origin.request_id {
            headers["requestId"] = json!(id);
        }
        self.wrap(kind, origin, headers, json!(reply))
    }

    /// Sends a reply by its route, or keeps it if that cannot be done.
    pub async fn answer(&self, origin: &Origin, answer: Answer, reply: &Reply) {
        let message = self.wrap_reply(origin, answer, reply);
        let Some(route) = &origin.route else { return self.keep(&origin.caller.id, message, true) };
        let mut payload = message.to_string();
        if !self.fits(&payload) {
            self.keep(&origin.caller.id, message.clone(), true);
            let why = format!(
                "the op has run, but its reply has {} bytes, more than the broker takes; ask for less, or read it under messages over HTTP",
                payload.len()
            );
            let refusal = Reply::new(Err(agent_spi::ErrorCode::TooLarge.because(why)), std::time::Duration::ZERO);
            payload = self.wrap_reply(origin, answer, &refusal).to_string();
        }
        if !self.send(to(route, payload)).await {
            self.keep(&origin.caller.id, message, true);
        }
    }

    pub fn keep(&self, owner: &str, message: Value, undeliverable: bool) {
        let serial = self.store.db.generate_id().map_err(agent_spi::Error::internal);
        let kept = serial.and_then(|serial| {
            self.store.put(&Kept { serial, owner: owner.into(), kept_at: clock::now(), undeliverable, message })
        });
        if let Err(error) = kept {
            tracing::error!(%error, "a reply could not be kept");
        }
    }

    /// Whether the broker takes a payload of this size, with room for its topic and properties.
    pub fn fits(&self, payload: &str) -> bool {
        payload.len().saturating_add(2048) <= self.max_bytes.load(Relaxed)
    }

    /// Queues a message. It waits for room only while the broker is there; false means that it was not queued.
    pub async fn send(&self, outgoing: Outgoing) -> bool {
        let slots = (1 + outgoing.payload.len() / SLOT_BYTES).min(SLOTS) as u32;
        let mut connected = self.connected.subscribe();
        tokio::select! {
            biased;
            Ok(permit) = self.slots.clone().acquire_many_owned(slots) => self.queue.try_send((outgoing, permit)).is_ok(),
            _ = async { connected.wait_for(|connected| !connected).await.map(drop) } => false,
        }
    }

    /// Returns once the broker has the message; false if it never will.
    pub async fn deliver(&self, outgoing: Outgoing) -> bool {
        let (delivered, told) = oneshot::channel();
        self.send(Outgoing { delivered: Some(delivered), ..outgoing }).await && told.await.is_ok()
    }
}

pub fn to(route: &Route, payload: String) -> Outgoing {
    Outgoing {
        topic: route.topic.clone(),
        correlation: route.correlation.clone(),
        payload: payload.into(),
        ..Outgoing::default()
    }
}
