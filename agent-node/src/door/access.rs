//! How a door that has a protocol of its own asks the node: from inside it, or over the bus.

use super::{http::Bearer, mqtt::Client};
use crate::inbox::Inbox;
use agent_spi::{Reply, Result};
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use std::{sync::Arc, time::Duration};

const DEFAULT_TIMEOUT: Duration = Duration::from_secs(30);

#[derive(Clone)]
pub enum NodeAccess {
    Bus(Arc<Client>),
    Inside(Inbox, Bearer),
}

impl NodeAccess {
    pub async fn request(&self, id: Option<&str>, body: Value, timeout: Duration) -> Result<Reply> {
        match (self, id) {
            (Self::Bus(client), Some(id)) => client.request_as(id.into(), body, timeout).await,
            (Self::Bus(client), None) => client.request(body, timeout).await,
            (Self::Inside(inbox, bearer), _) => {
                let headers = json!({"traceparent": bearer.traceparent});
                let message = json!({"messageId": id, "timeoutMs": timeout.as_millis() as u64, "headers": headers, "payload": body});
                Ok(inbox.ask(bearer.credential(), message).await)
            }
        }
    }

    /// Asks for a run's first status, which comes as soon as the run has begun.
    pub async fn begin_run(&self, body: Value) -> Result<Reply> {
        match self {
            Self::Bus(client) => client.begin_run(body).await,
            Self::Inside(..) => self.request(None, body, Duration::from_millis(100)).await,
        }
    }

    pub async fn call<T: DeserializeOwned>(&self, body: Value) -> Result<T> {
        self.request(None, body, DEFAULT_TIMEOUT).await?.read()
    }
}
