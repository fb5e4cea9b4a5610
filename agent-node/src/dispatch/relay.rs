//! Asks another node on behalf of a door that waits for the reply itself, and gathers lists from the whole fleet.

use crate::execute::query::page;
use crate::outbox::Outgoing;
use crate::policy::Caller;
use crate::store::{Sealed, artifacts::UPLOADS};
use crate::{node::Node, request::Hop};
use agent_roster::Status;
use agent_spi::ops::Paging;
use agent_spi::{Call, ErrorCode, NodeId, Reply, Result};
use base64::prelude::*;
use parking_lot::Mutex;
use serde::Deserialize;
use serde_json::{Value, json};
use std::io::Write;
use std::{collections::HashMap, time::Duration};
use tokio::sync::oneshot;

const PIECE_LIMIT: Duration = Duration::from_secs(10);
const GATHER_LIMIT: Duration = Duration::from_secs(3);

#[derive(Default)]
pub struct Relay {
    waiting: Mutex<HashMap<String, oneshot::Sender<Reply>>>,
}

impl Relay {
    /// Sends `message` to a node, and returns its reply. What comes later is kept for `owner` under `messages`.
    pub async fn ask(
        &self,
        node: &Node,
        to: (&NodeId, Hop),
        message: &Value,
        owner: &str,
        limit: Duration,
    ) -> Result<Reply> {
        let (id, (tell, reply)) = (uuid::Uuid::new_v4().to_string(), oneshot::channel());
        // Sealed, so that nobody else can put a message among a caller's.
        let correlation = Some(node.store.key.seal(&(&id, owner))?.0.into_bytes());
        self.waiting.lock().insert(id.clone(), tell);
        let passed = Some((to.1, Some(node.topics.node_inbox(node.id.as_str()))));
        let outgoing = Outgoing {
            topic: node.topics.node_inbox(to.0.as_str()),
            payload: message.to_string().into(),
            correlation,
            passed,
            ..Outgoing::default()
        };
        let reply = tokio::time::timeout(limit, async {
            node.outbox.send(outgoing).await.then_some(())?;
            reply.await.ok()
        })
        .await;
        self.waiting.lock().remove(&id);
        let late = || {
            ErrorCode::Timeout.because(format!(
                "node {} has not answered, and may still run the request; repeat it under the same messageId",
                to.0
            ))
        };
        reply.ok().flatten().ok_or_else(late)
    }

    /// Takes a message that is no request. Only answers to [`Self::ask`] mean anything.
    pub fn receive(&self, node: &Node, correlation: Option<Vec<u8>>, bytes: &[u8]) -> Option<()> {
        let (id, owner): (String, String) =
            node.store.key.unseal(&Sealed(String::from_utf8(correlation?).ok()?)).ok()?;
        let message: Value = serde_json::from_slice(bytes).ok()?;
        let waiter = self.waiting.lock().remove(&id);
        match waiter {
            Some(waiter) => drop(waiter.send(Reply::deserialize(&message["payload"]).ok()?)),
            None => node.outbox.keep(&owner, message, true),
        }
        Some(())
    }

    /// Copies here, under their own ids, the files of other nodes that an upload or a flow names.
    pub async fn borrow_artifacts(&self, node: &Node, call: &Call, caller: &Caller, mut envelope: Value) -> Result<()> {
        let named =
            json!([call.params.get("artifactIds"), call.params.get("steps"), call.params.get("inputs")]).to_string();
        let ids = named
            .split(['"', '\\'])
            .filter_map(|word| Some((word, NodeId::owner_of(word).filter(|owner| *owner != node.id)?)));
        'files: for (id, owner) in ids
            .filter(|(_, owner)| node.fleet.node(owner).is_some_and(|record| record.status == Status::Online))
            .take(100)
        {
            let (mut draft, mut offset) = (node.artifacts.draft()?, json!(0));
            let about = loop {
                envelope["payload"] = json!({"op": "artifact.get", "artifactId": id, "offset": offset});
                // What is no artifact of this caller's is left for the upload itself to refuse.
                let Ok(mut piece) =
                    self.ask(node, (&owner, Hop::Last), &envelope, "", PIECE_LIMIT).await?.into_outcome()
                else {
                    continue 'files;
                };
                node.artifacts.check_room(piece["artifact"]["bytes"].as_u64().unwrap_or_default())?;
                draft.write_all(
                    &BASE64_STANDARD
                        .decode(piece["base64"].as_str().unwrap_or_default())
                        .map_err(agent_spi::Error::internal)?,
                )?;
                offset = piece["next"].take();
                if offset.is_null() {
                    break piece["artifact"].take();
                }
            };
            node.artifacts.adopt_as(
                id.into(),
                &caller.id,
                UPLOADS,
                about["name"].as_str().unwrap_or_default(),
                draft.path(),
            )?;
        }
        Ok(())
    }

    /// Adds the other nodes' entries to `own`, the first of this node's. `envelope` says who asks.
    pub async fn gather(
        &self,
        node: &Node,
        call: &Call,
        mut envelope: Value,
        paging: &Paging,
        mut own: Vec<Value>,
    ) -> Value {
        let mut params = call.params.clone();
        params.retain(|key, _| !["fleet", "offset"].contains(&key.as_str()));
        params.insert("limit".into(), 1000.into());
        envelope["payload"] = json!({"op": call.op, "parameters": params});
        let (envelope, others) = (&envelope, node.fleet.nodes().into_iter().filter(|record| record.node_id != node.id));
        let ask = |record: agent_roster::NodeRecord| async move {
            let asking = async {
                self.ask(node, (&record.node_id, Hop::Last), envelope, "", GATHER_LIMIT).await.ok()?.into_outcome().ok()
            };
            (if record.status == Status::Online { asking.await } else { None }, record.node_id.clone())
        };
        let mut missing = Vec::new();
        for (list, node_id) in futures_util::future::join_all(others.map(ask)).await {
            let list = list.unwrap_or_default();
            if !list[&call.op].is_array() || list.get("next").is_some() {
                missing.push(node_id);
            }
            own.extend(list[&call.op].as_array().into_iter().flatten().cloned());
        }
        own.sort_by_key(|entry| std::cmp::Reverse(entry["openedAt"].as_u64().or(entry["timestamp"].as_u64())));
        let mut listed = page(&call.op, own, paging);
        listed["missingNodes"] = json!(missing);
        listed
    }
}
