//! Publishes what the outbox has queued, on a connection of its own. So acks come in however full the inbox is, and a
//! message that the broker refuses costs no requests.

use super::abilities::largest_payload;
use super::access::{Access, Fault, HOP_PROPERTY, connect};
use super::in_flight::{Blame, InFlight};
use crate::notice::{Outbox, Outgoing, Queue, Queued};
use parking_lot::Mutex;
use rumqttc::v5::mqttbytes::QoS;
use rumqttc::v5::mqttbytes::v5::{Packet, PubAckReason, PublishProperties};
use rumqttc::v5::{AsyncClient, Event, EventLoop, MqttOptions};
use std::{convert::Infallible, sync::Arc};
use tokio::sync::Notify;

/// What a packet takes besides the parts that are counted.
const PACKET_OVERHEAD: usize = 128;

pub struct Sender {
    outbox: Arc<Outbox>,
    queue: tokio::sync::Mutex<Queue>,
    in_flight: Mutex<InFlight>,
    acked: Notify,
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
    pub fn new(outbox: Arc<Outbox>, queue: Queue) -> Self {
        Self { outbox, queue: queue.into(), in_flight: Mutex::default(), acked: Notify::new() }
    }

    /// Sends until the broker is lost.
    pub(super) async fn send(&self, access: &Access, options: MqttOptions) -> Result<Infallible, Fault> {
        loop {
            let (client, events, _) = connect(options.clone()).await?;
            self.in_flight.lock().start_over();
            let Err(fault) = tokio::select! {
                failed = self.publish_all(&client) => failed,
                failed = self.take_acks(events) => failed,
            };
            let blame = self.in_flight.lock().connection_failed();
            match blame {
                Blame::Nobody => return Err(fault),
                Blame::Suspected => {}
                Blame::Refused(queued) => self.give_up(*queued, access).await,
            }
        }
    }

    /// Gives up a message that has cost the connection each time, and finds out how much the broker does take.
    async fn give_up(&self, queued: Queued, access: &Access) {
        let bytes = queued.outgoing.payload.len();
        let is_too_large = self.in_flight.lock().is_untried(bytes);
        self.refused(queued, is_too_large);
        if is_too_large && let Ok(Some(most)) = largest_payload(access, self.outbox.topics(), bytes).await {
            tracing::warn!(bytes = most, "the broker takes no larger message, though it does not say so");
            self.outbox.set_max_bytes(most);
        }
    }

    fn refused(&self, mut queued: Queued, is_too_large: bool) {
        let outgoing = &mut queued.outgoing;
        tracing::warn!(topic = outgoing.topic, bytes = outgoing.payload.len(), "the broker does not take a message");
        if let Some(smaller) = self.outbox.refused(outgoing, is_too_large) {
            outgoing.payload = smaller.into();
            self.in_flight.lock().add(queued);
        }
    }

    /// rumqttc drops the connection over a packet that the broker has said it will not take.
    fn is_too_large(&self, Queued { outgoing, .. }: &Queued) -> bool {
        let correlation = outgoing.correlation.as_ref().map_or(0, Vec::len);
        let response_topic = outgoing.response_topic.as_ref().map_or(0, String::len);
        let size = outgoing.payload.len() + outgoing.topic.len() + correlation + response_topic + PACKET_OVERHEAD;
        size > self.outbox.max_bytes()
    }

    async fn publish_all(&self, client: &AsyncClient) -> Result<Infallible, Fault> {
        let mut queue = self.queue.lock().await;
        loop {
            if self.in_flight.lock().wants_more() {
                let queued = queue.next().await.ok_or_else(|| Fault::Lost("the node has stopped".into()))?;
                self.in_flight.lock().add(queued);
            }
            let too_large = self.in_flight.lock().take_next_if(|next| self.is_too_large(next));
            if let Some(queued) = too_large {
                self.refused(queued, true);
                continue;
            }
            let publishing = self.in_flight.lock().start_next().map(|next| publish(client, &next.outgoing));
            match publishing {
                Some(publishing) => publishing.await?,
                None => self.acked.notified().await,
            }
        }
    }

    async fn take_acks(&self, mut events: EventLoop) -> Result<Infallible, Fault> {
        loop {
            let Event::Incoming(Packet::PubAck(ack)) = events.poll().await? else { continue };
            let is_taken = matches!(ack.reason, PubAckReason::Success | PubAckReason::NoMatchingSubscribers);
            let Some(queued) = self.in_flight.lock().acked(is_taken) else { continue };
            if !is_taken {
                self.refused(queued, false);
            } else if let Some(delivered) = queued.outgoing.delivered {
                let _ = delivered.send(());
            }
            self.acked.notify_one();
        }
    }
}
