//! Takes what the broker delivers: requests for dispatch, and the other nodes' records.

use super::access::HOP_PROPERTY;
use super::announcer::Announcer;
use super::sharing::Sharing;
use crate::fleet::Fleet;
use crate::inbox::{Ack, Delivery, Hop};
use agent_spi::{AGENT_ID, NodeId, NodeRecord, Status, Topics};
use parking_lot::Mutex;
use rumqttc::v5::AsyncClient;
use rumqttc::v5::mqttbytes::QoS;
use rumqttc::v5::mqttbytes::v5::{Publish, PublishProperties};
use std::sync::Arc;
use tokio::sync::Notify;
use tokio_util::sync::CancellationToken;

const MAX_RECORD_BYTES: usize = 1 << 20;

/// Acks a message when dropped.
struct AckOnDrop {
    client: AsyncClient,
    publish: Publish,
    /// On the persistent connection: cancelled once that has ended.
    ended: Option<CancellationToken>,
}

impl Ack for AckOnDrop {
    fn is_void(&self) -> bool {
        self.publish.qos != QoS::AtMostOnce && self.ended.as_ref().is_some_and(CancellationToken::is_cancelled)
    }
}

impl Drop for AckOnDrop {
    fn drop(&mut self) {
        // The client's queue has room for every ack, so this fails only once the connection is gone.
        let _ = self.client.try_ack(&self.publish);
    }
}

pub struct Receiver {
    fleet: Arc<Fleet>,
    announcer: Arc<Announcer>,
    topics: Topics,
    sharing: Mutex<Sharing>,
    heard_of_another: Notify,
}

impl Receiver {
    pub fn new(fleet: Arc<Fleet>, announcer: Arc<Announcer>, topics: Topics) -> Self {
        Self { fleet, announcer, topics, sharing: Mutex::default(), heard_of_another: Notify::new() }
    }

    pub(super) fn node_id(&self) -> &NodeId {
        self.fleet.own_id()
    }

    /// After a reconnection nobody is known to be online until heard from.
    pub(super) fn start_over(&self, is_back: bool) {
        if is_back {
            self.fleet.doubt_all();
        }
        *self.sharing.lock() = Sharing::default();
    }

    pub(super) fn is_in_a_fleet(&self) -> bool {
        !self.fleet.others().is_empty()
    }

    pub(super) async fn when_in_a_fleet(&self) {
        while !self.is_in_a_fleet() {
            self.heard_of_another.notified().await;
        }
    }

    pub(super) async fn take(&self, client: &AsyncClient, ended: Option<&CancellationToken>, mut publish: Publish) {
        let topic = String::from_utf8_lossy(&publish.topic).into_owned();
        let bytes = std::mem::take(&mut publish.payload);
        let properties = publish.properties.take().unwrap_or_default();
        let is_retained = publish.retain;
        let ack = AckOnDrop { client: client.clone(), publish, ended: ended.cloned() };
        if let Some(name) = topic.strip_prefix(&self.topics.roster("")) {
            if let Ok(node_id) = name.parse() {
                self.hear(&node_id, &bytes);
            }
            return;
        }
        // A retained request would run again at every start.
        let Some(inbox) = self.fleet.handler(AGENT_ID).filter(|_| !is_retained) else { return };
        let hop = self.hop_of(&topic, &properties);
        if hop == Hop::Any && !self.sharing.lock().is_for(self.node_id(), &properties.subscription_identifiers, &bytes)
        {
            return;
        }
        let delivery = Delivery {
            bytes,
            hop,
            response_topic: properties.response_topic,
            correlation: properties.correlation_data.map(Into::into),
            ack: Some(Box::new(ack)),
            direct: None,
        };
        inbox.deliver(delivery).await;
    }

    fn hop_of(&self, topic: &str, properties: &PublishProperties) -> Hop {
        if topic == self.topics.agent_inbox(AGENT_ID) {
            return Hop::Any;
        }
        let marked = properties.user_properties.iter().find(|(key, _)| key == HOP_PROPERTY);
        marked.and_then(|(_, hop)| serde_json::from_str(hop).ok()).unwrap_or(Hop::Addressed)
    }

    fn hear(&self, node_id: &NodeId, bytes: &[u8]) {
        let record = serde_json::from_slice::<NodeRecord>(bytes).ok();
        let record = record.filter(|record| record.node_id == *node_id && bytes.len() < MAX_RECORD_BYTES);
        if record.is_some() || bytes.is_empty() {
            self.sharing.lock().hear(node_id, record.as_ref());
        }
        if node_id == self.node_id() {
            if record.is_none_or(|record| record.status != Status::Online) {
                self.announcer.correct();
            }
            return;
        }
        match record {
            Some(record) => self.fleet.heard(record),
            None if bytes.is_empty() => self.fleet.forget(node_id),
            None => {}
        }
        self.heard_of_another.notify_one();
    }
}
