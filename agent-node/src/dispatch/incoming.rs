//! One request while dispatch has it.

use crate::inbox::{Credential, Delivery, Direct, Hop};
use crate::notice::Urgency;
use crate::request::{Origin, Request};
use agent_spi::{Call, Envelope, Reply, Result};
use serde_json::Value;
use tokio::time::Instant;

pub struct Incoming {
    pub delivery: Delivery,
    pub envelope: Envelope,
    pub origin: Origin,
    pub began: Instant,
    /// A veto is passed on, and answered, before other messages.
    pub urgency: Urgency,
    /// Set once its body has been read.
    pub call: Option<Call>,
    /// Set once it has run here.
    pub request: Option<Request>,
    /// Its reply is that of an earlier request with the same id.
    pub replayed: bool,
    /// It went to another node, which accounts for it.
    pub forwarded: bool,
    /// It has started a run here, which may go on after the reply.
    pub started_run: bool,
}

impl Incoming {
    pub fn new(delivery: Delivery, envelope: Envelope, origin: Origin, urgency: Urgency) -> Self {
        Self {
            delivery,
            envelope,
            origin,
            urgency,
            began: Instant::now(),
            call: None,
            request: None,
            replayed: false,
            forwarded: false,
            started_run: false,
        }
    }

    /// The token that its door has checked, or else the one in its headers.
    pub fn token(&self) -> Option<&str> {
        match &self.delivery.direct {
            Some(Direct { credential: Credential::Token(token), .. }) => Some(token),
            _ => self.envelope.token.as_deref(),
        }
    }

    pub fn is_from_person(&self) -> bool {
        matches!(self.delivery.direct, Some(Direct { credential: Credential::Person, .. }))
    }

    /// How far it may still be passed on.
    pub fn hop(&self) -> Hop {
        match self.delivery.hop {
            // It is the same whether this node took it off the bus, or another did and passed it on.
            Hop::Any | Hop::Last if self.envelope.to_node_id.is_some() => Hop::Addressed,
            hop => hop,
        }
    }

    pub fn reply(&self, outcome: Result<Value>) -> Reply {
        Reply::new(outcome, self.began.elapsed())
    }
}
