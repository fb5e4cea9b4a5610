//! A message that is kept for the `messages` op.

use crate::store::{Index, Record, Store, restore_results, strip_results};
use agent_spi::results::{KeptMessage, KeptStatus, NodeMessage};
use agent_spi::{Error, Reply, Result};
use serde::{Deserialize, Serialize};

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct KeptRecord {
    #[serde(default = "new_id")]
    id: String,
    owner: String,
    kept_at: u64,
    /// It had no usable route, as against one whose sender asked for it to be kept.
    undeliverable: bool,
    message: NodeMessage,
    /// It shows a run, whose results are stored with that run's steps.
    #[serde(default)]
    is_stripped: bool,
}

fn new_id() -> String {
    uuid::Uuid::new_v4().simple().to_string()
}

impl Record for KeptRecord {
    const KIND: &'static str = "message";
    fn key(&self) -> String {
        self.id.clone()
    }
    fn index(&self) -> Index {
        Index {
            at: self.kept_at,
            ended_at: Some(self.kept_at),
            owner: self.owner.clone(),
            reference: self.message.headers.request_id.clone(),
            ..Index::default()
        }
    }
}

impl KeptRecord {
    pub(super) fn new(store: &Store, owner: &str, mut message: NodeMessage, status: KeptStatus, now: u64) -> Self {
        let is_stripped = message.payload.get_mut("result").is_some_and(|result| strip_results(store, result));
        let undeliverable = status == KeptStatus::Undeliverable;
        Self { id: new_id(), owner: owner.into(), kept_at: now, undeliverable, message, is_stripped }
    }

    pub fn into_view(mut self, store: &Store) -> Result<KeptMessage> {
        if self.is_stripped {
            let mut reply: Reply = serde_json::from_value(self.message.payload).map_err(Error::internal)?;
            restore_results(store, &mut reply)?;
            self.message.payload = serde_json::json!(reply);
        }
        let status = if self.undeliverable { KeptStatus::Undeliverable } else { KeptStatus::Kept };
        let request_id = self.message.headers.request_id.clone();
        Ok(KeptMessage::default().message(self.message).request_id(request_id).status(status))
    }
}
