//! Publishes what the outbox has queued, and again on the next connection whatever the broker has not acked.

use super::access::{Fault, HOP_PROPERTY};
use crate::notice::{Outbox, Outgoing, Queued};
use parking_lot::Mutex;
use rumqttc::v5::AsyncClient;
use rumqttc::v5::mqttbytes::QoS;
use rumqttc::v5::mqttbytes::v5::{PubAckReason, PublishProperties};
use std::{collections::VecDeque, sync::Arc};
use tokio::sync::mpsc;

/// What a packet takes besides the parts that are counted.
const PACKET_OVERHEAD: usize = 128;

pub struct Sender {
    outbox: Arc<Outbox>,
    queue: tokio::sync::Mutex<mpsc::Receiver<Queued>>,
    unacked: Mutex<VecDeque<Queued>>,
}

fn publish<'a>(client: &'a AsyncClient, outgoing: &Outgoing) -> impl Future<Output = Result<(), Fault>> + use<'a> {
    let hop = outgoing.hop.map(|hop| (HOP_PROPERTY.into(), serde_json::json!(hop).to_string()));
    let properties = PublishProperties {
        response_topic: outgoing.response_topic.clone(),
        correlation_data: outgoing.correlation.clone().map(Into::into),
        user_properties: Vec::from_iter(hop),
        ..Default::default()
    };
    let (topic, payload) = (outgoing.topic.clone(), outgoing.payload.clone());
    let publishing = client.publish_with_properties(topic, QoS::AtLeastOnce, outgoing.retain, payload, properties);
    async { Ok(publishing.await?) }
}

impl Sender {
    pub fn new(outbox: Arc<Outbox>, queue: mpsc::Receiver<Queued>) -> Self {
        Self { outbox, queue: queue.into(), unacked: Mutex::default() }
    }

    /// rumqttc drops the connection over a packet that the broker has said it will not take.
    fn fits(&self, outgoing: &Outgoing) -> bool {
        let correlation = outgoing.correlation.as_ref().map_or(0, Vec::len);
        let response_topic = outgoing.response_topic.as_ref().map_or(0, String::len);
        let size = outgoing.payload.len() + outgoing.topic.len() + correlation + response_topic + PACKET_OVERHEAD;
        size <= self.outbox.max_bytes()
    }

    /// Sends on one connection, for as long as that lasts.
    pub(super) async fn send(&self, client: &AsyncClient) -> Result<(), Fault> {
        self.unacked.lock().retain(|queued| self.fits(&queued.outgoing));
        let owed: Vec<_> = self.unacked.lock().iter().map(|queued| publish(client, &queued.outgoing)).collect();
        for publishing in owed {
            publishing.await?;
        }
        let mut queue = self.queue.lock().await;
        while let Some(queued) = queue.recv().await {
            if !self.fits(&queued.outgoing) {
                let bytes = queued.outgoing.payload.len();
                tracing::warn!(bytes, "a message is larger than the broker takes, and was dropped");
                continue;
            }
            let publishing = publish(client, &queued.outgoing);
            self.unacked.lock().push_back(queued);
            publishing.await?;
        }
        Ok(())
    }

    /// A broker acks in the order in which it received.
    pub(super) fn on_ack(&self, reason: PubAckReason) {
        let Some(Queued { outgoing, .. }) = self.unacked.lock().pop_front() else { return };
        if !matches!(reason, PubAckReason::Success | PubAckReason::NoMatchingSubscribers) {
            return tracing::warn!(topic = outgoing.topic, ?reason, "the broker refused a message");
        }
        if let Some(delivered) = outgoing.delivered {
            let _ = delivered.send(());
        }
    }
}
