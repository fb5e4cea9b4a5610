//! An ordinary caller on the bus, for the command line, the MCP server and the demo.

use super::access::{Access, Fault, connect};
use agent_spi::results::{MessageType, NodeMessage};
use agent_spi::{AGENT_ID, Error, ErrorCode, NodeRecord, Reply, Result, Topics};
use parking_lot::Mutex;
use rumqttc::v5::mqttbytes::QoS;
use rumqttc::v5::mqttbytes::v5::{Packet, PubAckReason, PublishProperties, SubscribeReasonCode};
use rumqttc::v5::{AsyncClient, Event, EventLoop};
use serde::{Deserialize, de::DeserializeOwned};
use serde_json::{Value, json};
use std::{collections::HashMap, sync::Arc, time::Duration};
use tokio::sync::{broadcast, oneshot};
use tokio_util::task::AbortOnDropHandle;

const DEFAULT_TIMEOUT: Duration = Duration::from_secs(30);
/// The node's own timeout says more than the client's, so it is given time to arrive.
const REPLY_GRACE: Duration = Duration::from_secs(3);
const BEGIN_LIMIT: Duration = Duration::from_secs(30);
const REJOIN_PAUSE: Duration = Duration::from_millis(500);

/// Who the client says that it is, and which node it talks to.
#[derive(Clone, Default)]
pub struct Identity {
    pub agent_id: String,
    pub token: Option<String>,
    pub node: Option<String>,
}

/// What comes on the topics that a client has subscribed to.
#[derive(Clone, Deserialize)]
#[serde(untagged)]
pub enum Heard {
    Message(NodeMessage),
    Roster(NodeRecord),
}

/// What the client shares with the task that listens for it.
struct Mailbox {
    waiting: Mutex<HashMap<String, oneshot::Sender<Result<Reply>>>>,
    heard: broadcast::Sender<Heard>,
}

impl Mailbox {
    fn fail_all(&self, why: &str) {
        for (_, waiter) in self.waiting.lock().drain() {
            let _ = waiter.send(Err(ErrorCode::Undeliverable.because(why)));
        }
    }

    fn on_packet(&self, packet: Packet) {
        match packet {
            Packet::Publish(publish) => self.on_message(&publish.payload),
            Packet::PubAck(ack) if ack.reason == PubAckReason::NoMatchingSubscribers => {
                self.fail_all("no node is listening on this broker; start one with agent-node serve")
            }
            Packet::PubAck(ack) if ack.reason != PubAckReason::Success => {
                self.fail_all(&format!("the broker refused the request: {:?}", ack.reason))
            }
            _ => {}
        }
    }

    fn on_message(&self, bytes: &[u8]) {
        let Ok(heard) = serde_json::from_slice::<Heard>(bytes) else { return };
        let _ = self.heard.send(heard.clone());
        if let Heard::Message(message) = heard
            && message.message_type == MessageType::TaskResponse
            && let Some(waiter) = message.headers.request_id.and_then(|id| self.waiting.lock().remove(&id))
        {
            let _ = waiter.send(serde_json::from_value(message.payload).map_err(Error::internal));
        }
    }
}

/// Connects and subscribes. Only the first topic is needed: a caller may well be kept from the others.
async fn join(access: &Access, topics: &[String], mailbox: &Mailbox) -> Result<(AsyncClient, EventLoop), Fault> {
    let (bus, mut events, _) = connect(access.options_for_anyone()).await?;
    for (at, topic) in topics.iter().enumerate() {
        bus.subscribe(topic, QoS::AtLeastOnce).await?;
        let ack = loop {
            match events.poll().await? {
                Event::Incoming(Packet::SubAck(ack)) => break ack,
                Event::Incoming(packet) => mailbox.on_packet(packet),
                Event::Outgoing(_) => {}
            }
        };
        if at == 0 && !matches!(ack.return_codes[..], [SubscribeReasonCode::Success(_)]) {
            return Err(Fault::Refused(format!("the broker does not let this client read {topic}")));
        }
    }
    Ok((bus, events))
}

/// Listens for as long as the client lives, and joins again whenever the connection is lost.
async fn listen(
    access: Access,
    topics: Vec<String>,
    mailbox: Arc<Mailbox>,
    bus: Arc<Mutex<AsyncClient>>,
    mut events: EventLoop,
) {
    loop {
        while let Ok(event) = events.poll().await {
            if let Event::Incoming(packet) = event {
                mailbox.on_packet(packet);
            }
        }
        events = loop {
            mailbox.fail_all("the connection to the broker was lost");
            tokio::time::sleep(REJOIN_PAUSE).await;
            if let Ok((joined, events)) = join(&access, &topics, &mailbox).await {
                *bus.lock() = joined;
                break events;
            }
        };
    }
}

pub struct Client {
    bus: Arc<Mutex<AsyncClient>>,
    mailbox: Arc<Mailbox>,
    topics: Topics,
    reply_topic: String,
    identity: Identity,
    _listening: AbortOnDropHandle<()>,
}

impl Client {
    /// Connects, and returns what is heard on the client's reply topic and on `also`, retained messages included.
    pub async fn connect(
        access: Access,
        topics: Topics,
        identity: Identity,
        also: Vec<String>,
    ) -> Result<(Self, broadcast::Receiver<Heard>), Fault> {
        let own = access.login.as_ref().map_or(&identity.agent_id, |(name, _)| name);
        let reply_topic = topics.reply(own, &uuid::Uuid::new_v4().simple().to_string());
        let filters: Vec<_> = [reply_topic.clone()].into_iter().chain(also).collect();
        let (heard, hearing) = broadcast::channel(1024);
        let mailbox = Arc::new(Mailbox { waiting: Mutex::default(), heard });
        let (bus, events) = join(&access, &filters, &mailbox).await?;
        let bus = Arc::new(Mutex::new(bus));
        let listening = tokio::spawn(listen(access, filters, mailbox.clone(), bus.clone(), events));
        Ok((
            Self { bus, mailbox, topics, reply_topic, identity, _listening: AbortOnDropHandle::new(listening) },
            hearing,
        ))
    }

    /// Publishes the message with this id, and waits up to `limit` for its reply.
    async fn exchange(&self, id: &str, publish: Publication, limit: Duration) -> Option<Result<Reply>> {
        let (waiter, replied) = oneshot::channel();
        self.mailbox.waiting.lock().insert(id.into(), waiter);
        let properties = PublishProperties {
            response_topic: Some(self.reply_topic.clone()),
            message_expiry_interval: publish.expires_in_seconds,
            ..Default::default()
        };
        let bus = self.bus.lock().clone();
        let asking = async {
            bus.publish_with_properties(publish.topic, publish.qos, false, publish.message, properties).await.ok()?;
            replied.await.ok()
        };
        let reply = tokio::time::timeout(limit, asking).await;
        self.mailbox.waiting.lock().remove(id);
        reply.ok().flatten()
    }

    /// Sends a request body, and returns its reply.
    pub async fn request(&self, body: Value, timeout: Duration) -> Result<Reply> {
        self.request_as(uuid::Uuid::new_v4().to_string(), body, timeout).await
    }

    /// As [`Self::request`], under a `messageId` of the caller's choice.
    pub async fn request_as(&self, id: String, body: Value, timeout: Duration) -> Result<Reply> {
        self.request_within(id, body, timeout, timeout + REPLY_GRACE).await
    }

    /// Asks for a run's first status. It comes as soon as the run has begun, which big inputs can hold up.
    pub(crate) async fn begin_run(&self, body: Value) -> Result<Reply> {
        self.request_within(uuid::Uuid::new_v4().to_string(), body, Duration::from_millis(100), BEGIN_LIMIT).await
    }

    async fn request_within(&self, id: String, body: Value, timeout: Duration, limit: Duration) -> Result<Reply> {
        let Identity { agent_id, token, node } = &self.identity;
        let message = json!({
            "messageId": id, "fromAgentId": Some(agent_id).filter(|id| !id.is_empty()), "timeoutMs": timeout.as_millis() as u64,
            "headers": {"token": token, "toNodeId": node}, "payload": body,
        });
        let message = message.to_string();
        if message.len() > agent_spi::MAX_REQUEST_BYTES {
            return Err(ErrorCode::TooLarge.because("the request has more than 1 MiB"));
        }
        let topic = self.topics.agent_inbox(AGENT_ID);
        let publish = Publication { topic, message, qos: QoS::AtLeastOnce, expires_in_seconds: None };
        let silence = "no node answered; check that one is running on this broker, under this topic root";
        self.exchange(&id, publish, limit).await.unwrap_or_else(|| Err(ErrorCode::Timeout.because(silence)))
    }

    /// As [`Self::request`], with the default timeout, the result as its type, and a failed op as an error.
    pub async fn call<T: DeserializeOwned>(&self, body: Value) -> Result<T> {
        self.request(body, DEFAULT_TIMEOUT).await?.read()
    }

    /// Whether the node with this id answers at its own inbox within `limit`.
    pub async fn is_answered_by(&self, node_id: &str, limit: Duration) -> bool {
        let id = uuid::Uuid::new_v4().to_string();
        let message = json!({"messageId": id, "op": "ping"}).to_string();
        let topic = self.topics.node_inbox(node_id);
        // The broker must not keep it for a node that is down.
        let publish = Publication { topic, message, qos: QoS::AtMostOnce, expires_in_seconds: Some(5) };
        matches!(self.exchange(&id, publish, limit).await, Some(Ok(_)))
    }
}

struct Publication {
    topic: String,
    message: String,
    qos: QoS,
    expires_in_seconds: Option<u32>,
}
