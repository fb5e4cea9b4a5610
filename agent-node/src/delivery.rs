//! A message on its way in, as a door hands it to dispatch.

use agent_spi::{ErrorCode, Reply, Result};
use bytes::Bytes;
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use serde_json::Value;
use std::time::Duration;
use tokio::sync::{mpsc, oneshot};

/// Dispatch never waits for anything but the next message, so a short queue is enough.
const QUEUE_LENGTH: usize = 64;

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
pub type Ack = Box<dyn Send + Sync>;

pub struct Delivery {
    pub bytes: Bytes,
    pub hop: Hop,
    /// The MQTT 5 Response Topic and Correlation Data.
    pub response_topic: Option<String>,
    pub correlation: Option<Vec<u8>>,
    pub ack: Option<Ack>,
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

/// The handler of the node's agent: the queue that dispatch takes from.
#[derive(Clone)]
pub struct Inbox(mpsc::Sender<Delivery>);

impl Inbox {
    pub fn new() -> (Self, mpsc::Receiver<Delivery>) {
        let (inbox, deliveries) = mpsc::channel(QUEUE_LENGTH);
        (Self(inbox), deliveries)
    }

    pub async fn deliver(&self, delivery: Delivery) {
        // It fails only once the node has stopped.
        let _ = self.0.send(delivery).await;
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
