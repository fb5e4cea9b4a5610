//! A request on its way in: as a door hands it over, and as the node works on it.

use crate::policy::{Caller, Permit};
use agent_spi::driver::Progress;
use agent_spi::{Envelope, Reply, Route};
use bytes::Bytes;
use parking_lot::Mutex;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use std::time::{Duration, Instant};
use tokio::sync::{mpsc, oneshot};

/// The handler of the node's agent: the queue that dispatch takes from.
pub type Inbox = mpsc::Sender<Delivery>;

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

/// A message, as a door hands it over.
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

/// Who asked, and how to answer. Plain data, stored with gates and runs.
#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Origin {
    pub caller: Caller,
    pub agent_id: Option<String>,
    pub request_id: Option<String>,
    pub trace_id: Option<String>,
    pub conversation_id: Option<String>,
    pub route: Option<Route>,
}

impl Origin {
    pub fn new(caller: Caller, envelope: &Envelope, route: Option<Route>) -> Self {
        Self {
            caller,
            agent_id: envelope.from_agent_id.clone(),
            request_id: envelope.message_id.clone(),
            trace_id: envelope.trace_id.clone(),
            conversation_id: envelope.conversation_id.clone(),
            route,
        }
    }
}

/// The run that a request is a step of.
pub struct StepOf {
    pub run_id: String,
    /// Takes news of a long step.
    pub report: Box<dyn Fn(Value) + Send + Sync>,
}

/// One op that has passed the policy.
pub struct Request {
    pub permit: Permit,
    pub origin: Origin,
    pub progress: Progress,
    pub run: Option<StepOf>,
    /// It never got its session's turn, so nothing of it has run.
    pub turned_away: std::sync::atomic::AtomicBool,
    /// A JPEG of the page as the op failed, for the audit log.
    pub evidence: Mutex<Option<Vec<u8>>>,
}

impl Request {
    pub fn new(permit: Permit, origin: Origin, timeout: Duration, run: Option<StepOf>) -> Self {
        Self {
            permit,
            origin,
            progress: Progress::until(Instant::now() + timeout),
            run,
            turned_away: false.into(),
            evidence: Mutex::default(),
        }
    }

    pub fn caller(&self) -> &Caller {
        self.permit.caller()
    }
}
