//! The node's two connections to the broker. Its own inbox is on a persistent one, so that messages wait while it is
//! down. The agent's inbox is on a clean one, since a broker gives an offline member of a shared group its share.

use super::client::{Client, Identity};
use super::{Access, Fault, connect};
use crate::outbox::{Outgoing, Queued};
use crate::request::{Delivery, Hop};
use crate::{node::Node, session::gates};
use agent_roster::{NodeRecord, Status};
use agent_spi::{AGENT_ID, NodeId};
use parking_lot::Mutex;
use rumqttc::v5::mqttbytes::QoS;
use rumqttc::v5::mqttbytes::v5::{
    Filter, LastWill, Packet, PubAckReason, Publish, PublishProperties, SubscribeReasonCode,
};
use rumqttc::v5::{AsyncClient, Event, EventLoop};
use serde_json::json;
use std::sync::{Arc, atomic::Ordering::Relaxed};
use std::{collections::VecDeque, time::Duration};
use tokio::sync::{Notify, mpsc, oneshot};
use tokio_util::sync::CancellationToken;

/// The start of the client ids that are the nodes' own.
pub const CLIENT_PREFIX: &str = "agent-node-";
/// The MQTT 5 user property that marks a request as passed on by a node.
const HOP: &str = "agent-node-hop";
const UNACKED_REQUESTS: u16 = 64;
const SESSION_SECONDS: u32 = 7 * 24 * 3600;
const HEARTBEAT: Duration = Duration::from_secs(60);
const MOST_BACKOFF: Duration = Duration::from_secs(4);

/// Acks a message when dropped.
struct Taken(AsyncClient, Publish);

impl Drop for Taken {
    fn drop(&mut self) {
        if self.0.try_ack(&self.1).is_err() {
            let (client, publish) = (self.0.clone(), self.1.clone());
            tokio::spawn(async move { client.ack(&publish).await });
        }
    }
}

pub struct Link {
    node: Arc<Node>,
    access: Access,
    queue: tokio::sync::Mutex<mpsc::Receiver<Queued>>,
    /// What has been sent and not acked. It is sent again on the next connection.
    unacked: Mutex<VecDeque<Queued>>,
    /// The broker shows this node as other than online.
    misrepresented: Notify,
    /// Told how the first try to join has ended.
    first: Mutex<Option<oneshot::Sender<Result<(), Fault>>>>,
    leave: CancellationToken,
}

impl Link {
    pub fn new(
        node: Arc<Node>,
        access: Access,
        queue: mpsc::Receiver<Queued>,
        first: oneshot::Sender<Result<(), Fault>>,
        leave: CancellationToken,
    ) -> Self {
        Self {
            node,
            access,
            queue: queue.into(),
            unacked: Mutex::default(),
            misrepresented: Notify::new(),
            first: Some(first).into(),
            leave,
        }
    }

    /// Stays on the bus until told to leave. Fails if the broker or a twin refuses the node before it has ever joined.
    pub async fn run(self) -> Result<(), Fault> {
        let (mut backoff, mut has_joined) = (Duration::ZERO, false);
        loop {
            let staying = async {
                if !has_joined && self.node.settings.mqtt.broker.is_some() {
                    self.check_no_twin().await?;
                }
                self.stay(has_joined).await
            };
            let Err(fault) = staying.await else { return Ok(()) };
            let was_connected = self.node.outbox.connected.send_replace(false);
            has_joined |= was_connected;
            if matches!(fault, Fault::Refused(_)) && !has_joined {
                return Err(fault);
            }
            if was_connected || backoff.is_zero() {
                tracing::warn!(broker = %self.access, why = %fault, "no connection to the broker; trying again");
                backoff = Duration::from_millis(100);
            }
            self.first.lock().take().map(|first| first.send(Err(fault)));
            if self.leave.run_until_cancelled(tokio::time::sleep(backoff)).await.is_none() {
                return Ok(());
            }
            backoff = MOST_BACKOFF.min(backoff * 2);
        }
    }

    /// Connecting under a live node's client id would throw that node off, so this is asked first, under another.
    async fn check_no_twin(&self) -> Result<(), Fault> {
        let (id, topics) = (self.node.id.as_str(), &self.node.topics);
        let identity = Identity { agent_id: id.into(), ..Identity::default() };
        // The retained record comes before the answer to the subscription that follows it.
        let also = vec![topics.roster(id), topics.roster(&format!("{id}/-"))];
        let (client, mut heard) = Client::connect(self.access.clone(), topics.clone(), identity, also).await?;
        let said_online = std::iter::from_fn(|| heard.try_recv().ok()).any(|record| record["status"] == "online");
        if client.is_answered_by(id, Duration::from_millis(if said_online { 3000 } else { 100 })).await {
            return Err(Fault::Refused(format!(
                "a node with the id {id} is already online on this broker; give this one another --node-id and --data-dir"
            )));
        }
        Ok(())
    }

    async fn stay(&self, again: bool) -> Result<(), Fault> {
        let node = &self.node;
        let will = LastWill::new(
            node.topics.roster(node.id.as_str()),
            json!(node.record(Status::Offline)).to_string(),
            QoS::AtLeastOnce,
            true,
            None,
        );
        let [mut own, side] = ["own", "shared"].map(|role| {
            let mut options = self.access.options(format!("{CLIENT_PREFIX}{}.{role}", node.id));
            options.set_manual_acks(true).set_receive_maximum(Some(UNACKED_REQUESTS));
            options
        });
        own.set_clean_start(false).set_session_expiry_interval(Some(SESSION_SECONDS)).set_last_will(will);
        let (side, side_events, _) = connect(side).await?;
        let (own, own_events, accepted) = connect(own).await?;
        node.outbox.max_bytes.store(
            accepted.properties.and_then(|limits| limits.max_packet_size).map_or(usize::MAX, |most| most as usize),
            Relaxed,
        );
        if again {
            node.fleet.doubt_all();
        }
        let (granted, mut grants) = mpsc::channel(4);
        let shared = format!("$share/agent-node/{}", node.topics.agent_inbox(AGENT_ID));
        let joining = async {
            // The roster comes before the agent's inbox: a request is ranked among the nodes that are known.
            let filters = [
                (&side, node.topics.roster("+"), QoS::AtMostOnce),
                (&own, node.topics.node_inbox(node.id.as_str()), QoS::AtLeastOnce),
                (&side, shared.clone(), QoS::AtLeastOnce),
            ];
            for (client, filter, qos) in filters {
                client.subscribe_many([Filter { preserve_retain: true, ..Filter::new(&filter, qos) }]).await?;
                if grants.recv().await != Some(true) {
                    return Err(Fault::Refused(format!("the broker does not let this node subscribe to {filter}")));
                }
            }
            node.outbox.connected.send_replace(true);
            let stop_taking = async {
                node.draining.cancelled().await;
                side.unsubscribe(&shared).await?;
                std::future::pending().await
            };
            tokio::select! {
                lost = self.send(&own) => lost,
                lost = stop_taking => lost,
                () = self.announce(again) => Ok(own.disconnect().await.and(side.disconnect().await)?),
            }
        };
        let (own_ends, side_ends) =
            (self.listen(&own, own_events, &granted), self.listen(&side, side_events, &granted));
        tokio::try_join!(joining, own_ends, side_ends).map(drop)
    }

    /// Keeps the node's record true until it leaves.
    async fn announce(&self, again: bool) {
        let node = &self.node;
        let say = async |record: NodeRecord| {
            let outgoing = Outgoing {
                topic: node.topics.roster(node.id.as_str()),
                payload: json!(record).to_string().into(),
                retain: true,
                ..Outgoing::default()
            };
            if let Err(error) = node.fleet.heard(record) {
                tracing::error!(%error, "the node's own record could not be stored");
            }
            node.outbox.deliver(outgoing).await;
        };
        let staying = async {
            let (mut changes, mut said) = (node.changes.subscribe(), node.record(Status::Online));
            say(said.clone()).await;
            self.first.lock().take().map(|first| first.send(Ok(())));
            if again {
                tracing::info!(broker = %self.access, "back on the bus");
                for gate in node.sessions.pending_gates() {
                    gates::announce(node, &gate, false).await;
                }
            }
            loop {
                let due = tokio::select! {
                    _ = changes.changed() => false,
                    () = self.misrepresented.notified() => true,
                    () = tokio::time::sleep(HEARTBEAT) => true,
                };
                let now = node.record(Status::Online);
                said.last_seen_at = now.last_seen_at;
                if due || said != now {
                    said = now;
                    say(said.clone()).await;
                }
            }
        };
        self.leave.run_until_cancelled(staying).await;
        say(node.record(Status::Offline)).await;
    }

    async fn send(&self, client: &AsyncClient) -> Result<(), Fault> {
        let packet = |outgoing: &Outgoing| {
            let (hop, response_topic) = outgoing.passed.clone().unzip();
            let properties = PublishProperties {
                response_topic: response_topic.flatten(),
                correlation_data: outgoing.correlation.clone().map(Into::into),
                user_properties: hop.map(|hop| (HOP.into(), json!(hop).to_string())).into_iter().collect(),
                ..Default::default()
            };
            client.publish_with_properties(
                outgoing.topic.clone(),
                QoS::AtLeastOnce,
                outgoing.retain,
                outgoing.payload.clone(),
                properties,
            )
        };
        // rumqttc drops the connection over a packet that the broker has said it will not take.
        let fits = |outgoing: &Outgoing| {
            let size =
                outgoing.payload.len() + outgoing.topic.len() + outgoing.correlation.as_ref().map_or(0, Vec::len) + 128;
            size + outgoing.passed.iter().flat_map(|(_, topic)| topic).map(String::len).sum::<usize>()
                <= self.node.outbox.max_bytes.load(Relaxed)
        };
        self.unacked.lock().retain(|(outgoing, _)| fits(outgoing));
        let owed: Vec<_> = self.unacked.lock().iter().map(|(outgoing, _)| packet(outgoing)).collect();
        for publish in owed {
            publish.await?;
        }
        let mut queue = self.queue.lock().await;
        while let Some(queued) = queue.recv().await {
            if !fits(&queued.0) {
                tracing::warn!(
                    bytes = queued.0.payload.len(),
                    "a message is larger than the broker takes, and was dropped"
                );
                continue;
            }
            let publish = packet(&queued.0);
            self.unacked.lock().push_back(queued);
            publish.await?;
        }
        Ok(())
    }

    /// Polls one connection until it has been closed on purpose. It never waits for a publish, which would deadlock.
    async fn listen(
        &self,
        client: &AsyncClient,
        mut events: EventLoop,
        granted: &mpsc::Sender<bool>,
    ) -> Result<(), Fault> {
        loop {
            match events.poll().await? {
                Event::Incoming(Packet::Publish(publish)) => self.take(client, publish).await,
                Event::Incoming(Packet::SubAck(ack)) => {
                    let _ = granted.try_send(matches!(ack.return_codes[..], [SubscribeReasonCode::Success(_)]));
                }
                Event::Incoming(Packet::PubAck(ack)) => {
                    // A broker acks in the order in which it received.
                    let Some((outgoing, _)) = self.unacked.lock().pop_front() else { continue };
                    match ack.reason {
                        PubAckReason::Success | PubAckReason::NoMatchingSubscribers => {
                            let _ = outgoing.delivered.map(|delivered| delivered.send(()));
                        }
                        reason => tracing::warn!(topic = outgoing.topic, ?reason, "the broker refused a message"),
                    }
                }
                Event::Outgoing(rumqttc::Outgoing::Disconnect) => return Ok(()),
                _ => {}
            }
        }
    }

    async fn take(&self, client: &AsyncClient, mut publish: Publish) {
        let node = &self.node;
        let (topic, bytes) =
            (String::from_utf8_lossy(&publish.topic).into_owned(), std::mem::take(&mut publish.payload));
        let (retained, properties) = (publish.retain, publish.properties.take().unwrap_or_default());
        let ack = Taken(client.clone(), publish);
        if let Some(node_id) = topic.strip_prefix(&node.topics.roster("")) {
            return node_id.parse().into_iter().for_each(|node_id| self.hear(&node_id, &bytes));
        }
        // A retained request would run again at every start.
        let Some(inbox) = node.fleet.handler(AGENT_ID).filter(|_| !retained) else { return };
        let passed = properties
            .user_properties
            .iter()
            .find(|(key, _)| key == HOP)
            .and_then(|(_, hop)| serde_json::from_str(hop).ok());
        let hop = if topic == node.topics.agent_inbox(AGENT_ID) { Hop::Any } else { passed.unwrap_or(Hop::Addressed) };
        let correlation = properties.correlation_data.map(Into::into);
        let _ = inbox
            .send(Delivery {
                bytes,
                hop,
                response_topic: properties.response_topic,
                correlation,
                ack: Some(Box::new(ack)),
                direct: None,
            })
            .await;
    }

    fn hear(&self, node_id: &NodeId, bytes: &[u8]) {
        let record = serde_json::from_slice::<NodeRecord>(bytes)
            .ok()
            .filter(|record| record.node_id == *node_id && bytes.len() < 1 << 20);
        let stored = match record {
            Some(NodeRecord { status: Status::Online, .. }) if *node_id == self.node.id => Ok(()),
            _ if *node_id == self.node.id => return self.misrepresented.notify_one(),
            Some(record) => self.node.fleet.heard(record),
            None if bytes.is_empty() => self.node.fleet.forget(node_id),
            None => Ok(()),
        };
        if let Err(error) = stored {
            tracing::error!(%error, "the roster could not be written");
        }
    }
}
