//! A message on its way in, as a door hands it to dispatch.

use agent_spi::ops::{Decision, HumanResume, Params, RequestCancel, RunCancel, SessionFreeze};
use agent_spi::{Call, ErrorCode, Message, NodeId, Reply, Result};
use bytes::Bytes;
use regex::bytes::Regex;
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use serde_json::Value;
use std::sync::{Arc, LazyLock};
use std::time::Duration;
use tokio::sync::{OwnedSemaphorePermit, Semaphore, mpsc, oneshot};

/// A veto can overtake only what the node has read, so it reads far ahead: this many messages, a large one counting once
/// for each [`SLOT_BYTES`].
const SLOTS: usize = 65_536;
const SLOT_BYTES: usize = 1 << 10;
/// Vetoes beyond this many wait with the rest.
const VETO_SLOTS: usize = 1024;
const MAX_VETO_BYTES: usize = 16 << 10;
/// The parameters whose value is an id that names its node.
const OWNED_KEYS: [&str; 4] = ["confirmId", "runId", "sessionId", "artifactId"];

/// The node that owns what a call names.
pub fn owner_of(call: &Call) -> Option<NodeId> {
    OWNED_KEYS.into_iter().find_map(|key| NodeId::owner_of(call.params.get(key)?.as_str()?))
}

/// A quick guess at [`owner_of`], from a message's text. Nodes share out requests by it, so all versions must guess alike.
pub fn likely_owner_of(bytes: &[u8]) -> Option<NodeId> {
    static IDS: LazyLock<[Regex; 4]> = LazyLock::new(|| {
        // The parameters may be JSON within a string.
        OWNED_KEYS.map(|key| Regex::new(&format!(r#"(?-u){key}\\?"\s*:\s*\\?"[\w.-]+"#)).expect("the pattern is fixed"))
    });
    IDS.iter().find_map(|pattern| {
        let (_, id) = str::from_utf8(pattern.find(bytes)?.as_bytes()).ok()?.rsplit_once('"')?;
        NodeId::owner_of(id)
    })
}

/// The call in a message, if it is a request.
fn call_in(bytes: &[u8]) -> Option<Call> {
    let Message { envelope, body, .. } = Message::parse(bytes);
    Call::flatten(body.ok().filter(|_| envelope.is_request())?).ok()
}

/// Whether a message looks like an answer to a gate.
pub fn is_likely_answer(bytes: &[u8]) -> bool {
    static NAME: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"human\.resume").expect("the pattern is fixed"));
    NAME.is_match(bytes)
}

pub fn is_veto(bytes: &[u8]) -> bool {
    static HINT: LazyLock<Regex> = LazyLock::new(|| Regex::new("(?i-u)cancel|freeze").expect("the pattern is fixed"));
    // Only a few messages are worth parsing twice.
    if bytes.len() > MAX_VETO_BYTES || !HINT.is_match(bytes) {
        return false;
    }
    let Some(call) = call_in(bytes) else { return false };
    match call.op.as_str() {
        SessionFreeze::NAME | RunCancel::NAME | RequestCancel::NAME => true,
        HumanResume::NAME => HumanResume::parse(call.params).is_ok_and(|answer| answer.action == Decision::Cancelled),
        _ => false,
    }
}

/// How far a request may still be passed on. Each hop only goes down this list, so there are no loops.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Hop {
    /// It came to the agent's inbox, or over HTTP.
    Any,
    /// It came to this node's inbox, or names a node.
    Addressed,
    /// Another node has passed it to the one that keeps its record, which may pass it to one with room.
    Ranked,
    Last,
}

/// Tells the broker that a message has been taken, when dropped.
pub trait Ack: Send + Sync {
    /// Whether it is too late for that, and the broker will deliver the message again.
    fn is_void(&self) -> bool;
}

pub struct Delivery {
    pub bytes: Bytes,
    pub hop: Hop,
    /// The MQTT 5 Response Topic and Correlation Data.
    pub response_topic: Option<String>,
    pub correlation: Option<Vec<u8>>,
    pub ack: Option<Box<dyn Ack>>,
    pub direct: Option<Direct>,
}

/// A door that has checked a credential itself, and takes the reply itself.
pub struct Direct {
    pub credential: Credential,
    pub reply: oneshot::Sender<Reply>,
    /// The reply is kept for the `messages` op, under this request id.
    pub keep_as: Option<String>,
}

#[derive(Clone)]
pub enum Credential {
    Token(String),
    /// The holder of a gate's link.
    Person,
}

/// What dispatch takes messages from.
pub struct Lanes {
    pub vetoes: mpsc::Receiver<Delivery>,
    /// Each with its room in the queue.
    pub others: mpsc::Receiver<(Delivery, OwnedSemaphorePermit)>,
}

/// The handler of the node's agent.
#[derive(Clone)]
pub struct Inbox {
    vetoes: mpsc::Sender<Delivery>,
    others: mpsc::Sender<(Delivery, OwnedSemaphorePermit)>,
    slots: Arc<Semaphore>,
}

impl Inbox {
    pub fn new() -> (Self, Lanes) {
        let (vetoes, veto_lane) = mpsc::channel(VETO_SLOTS);
        let (others, other_lane) = mpsc::channel(SLOTS);
        let inbox = Self { vetoes, others, slots: Arc::new(Semaphore::new(SLOTS)) };
        (inbox, Lanes { vetoes: veto_lane, others: other_lane })
    }

    /// Waits while the queue is full. Once the node has stopped, the message is dropped.
    pub async fn deliver(&self, delivery: Delivery) {
        if is_veto(&delivery.bytes)
            && let Ok(place) = self.vetoes.try_reserve()
        {
            return place.send(delivery);
        }
        let slots = (1 + delivery.bytes.len() / SLOT_BYTES).min(SLOTS) as u32;
        if let Ok(room) = self.slots.clone().acquire_many_owned(slots).await {
            let _ = self.others.send((delivery, room)).await;
        }
    }

    /// Hands over a message whose reply comes back here. The returned future gives that reply.
    pub async fn hand_over(
        &self,
        credential: Credential,
        bytes: Bytes,
        keep_as: Option<String>,
    ) -> impl Future<Output = Reply> + use<> {
        let (reply, replied) = oneshot::channel();
        let direct = Some(Direct { credential, reply, keep_as });
        self.deliver(Delivery { bytes, hop: Hop::Any, response_topic: None, correlation: None, ack: None, direct })
            .await;
        async move { replied.await.unwrap_or_else(|_| dropped()) }
    }

    /// Sends a request, and waits for its reply.
    pub async fn ask(&self, credential: Credential, message: Value) -> Reply {
        self.hand_over(credential, message.to_string().into(), None).await.await
    }

    /// As [`Self::ask`], with the result as its type and a failed op as an error.
    pub async fn call<T: DeserializeOwned>(&self, credential: Credential, message: Value) -> Result<T> {
        self.ask(credential, message).await.read()
    }
}

fn dropped() -> Reply {
    let error = ErrorCode::RateLimited.because("the node has too many requests in hand");
    Reply::new(Err(error.retry_after(Duration::from_secs(1))), Duration::ZERO)
}

#[cfg(test)]
mod tests {
    use super::*;
    use serde_json::json;

    #[test]
    fn the_owner_is_guessed_as_it_is_read_in_every_form_of_request() {
        let id = |node: &str| node.parse::<NodeId>().unwrap().mint();
        for request in [
            json!({"op": "click", "sessionId": id("office-1")}),
            json!({"payload": {"action": "run", "parameters": {"steps": [{"artifactId": id("b")}], "sessionId": id("a_1")}}}),
            json!({"action": "click", "parameters": json!({"sessionId": id("a")}).to_string()}),
            json!({"op": "ping"}),
        ] {
            for text in [request.to_string(), format!("{request:#}")] {
                assert_eq!(likely_owner_of(text.as_bytes()), owner_of(&call_in(text.as_bytes()).unwrap()), "{text}");
            }
        }
    }
}
