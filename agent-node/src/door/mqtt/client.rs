//! An ordinary caller on the bus, for the command line, the MCP server and the demo.

use super::{Access, Fault, connect};
use agent_spi::{AGENT_ID, ErrorCode, Reply, Result, Topics};
use parking_lot::Mutex;
use rumqttc::v5::mqttbytes::QoS;
use rumqttc::v5::mqttbytes::v5::{Packet, PubAckReason, PublishProperties, SubscribeReasonCode};
use rumqttc::v5::{AsyncClient, Event, EventLoop};
use serde::Deserialize;
use serde_json::{Value, json};
use std::{collections::HashMap, sync::Arc, time::Duration};
use tokio::sync::{broadcast, oneshot};
use tokio_util::task::AbortOnDropHandle;

/// Who the client says that it is, and which node it talks to.
#[derive(Clone, Default)]
pub struct Identity {
    pub agent_id: String,
    pub token: Option<String>,
    pub node: Option<String>,
}

struct Shared {
    bus: Mutex<AsyncClient>,
    waiting: Mutex<HashMap<String, oneshot::Sender<Result<Reply>>>>,
    heard: broadcast::Sender<Value>,
}

pub struct Client {
    shared: Arc<Shared>,
    topics: Topics,
    reply_topic: String,
    pub identity: Identity,
    _listening: AbortOnDropHandle<()>,
}

/// Connects and subscribes. Only the first topic is needed: a caller may well be kept from the others.
async fn join(
    access: &Access,
    topics: &[String],
    shared: Option<&Shared>,
    early: &broadcast::Sender<Value>,
) -> Result<(AsyncClient, EventLoop), Fault> {
    let (bus, mut events, _) = connect(access.options(format!("client-{}", uuid::Uuid::new_v4().simple()))).await?;
    for (at, topic) in topics.iter().enumerate() {
        bus.subscribe(topic, QoS::AtLeastOnce).await?;
        loop {
            match events.poll().await? {
                Event::Incoming(Packet::SubAck(ack))
                    if at > 0 || matches!(ack.return_codes[..], [SubscribeReasonCode::Success(_)]) =>
                {
                    break;
                }
                Event::Incoming(Packet::SubAck(_)) => {
                    return Err(Fault::Refused(format!("the broker does not let this client read {topic}")));
                }
                Event::Incoming(Packet::Publish(publish)) => {
                    drop(early.send(serde_json::from_slice(&publish.payload).unwrap_or_default()))
                }
                _ => {}
            }
        }
    }
    shared.into_iter().for_each(|shared| *shared.bus.lock() = bus.clone());
    Ok((bus, events))
}

impl Shared {
    fn fail_all(&self, why: &str) {
        self.waiting
            .lock()
            .drain()
            .for_each(|(_, waiter)| drop(waiter.send(Err(ErrorCode::Undeliverable.because(why)))));
    }

    fn on_packet(&self, packet: Packet) {
        match packet {
            Packet::Publish(publish) => {
                let message: Value = serde_json::from_slice(&publish.payload).unwrap_or_default();
                let id = message["headers"]["requestId"].as_str().filter(|_| message["messageType"] == "TASK_RESPONSE");
                let waiter = id.and_then(|id| self.waiting.lock().remove(id));
                let reply = Reply::deserialize(&message["payload"]).map_err(agent_spi::Error::internal);
                let _ = self.heard.send(message);
                waiter.into_iter().for_each(|waiter| drop(waiter.send(reply.clone())));
            }
            Packet::PubAck(ack) if ack.reason == PubAckReason::NoMatchingSubscribers => {
                self.fail_all("no node is listening on this broker; start one with agent-node serve")
            }
            Packet::PubAck(ack) if ack.reason != PubAckReason::Success => {
                self.fail_all(&format!("the broker refused the request: {:?}", ack.reason))
            }
            _ => {}
        }
    }
}

impl Client {
    /// Connects, and returns what is heard on the client's reply topic and on `also`, retained messages included.
    pub async fn connect(
        access: Access,
        topics: Topics,
        identity: Identity,
        also: Vec<String>,
    ) -> Result<(Self, broadcast::Receiver<Value>), Fault> {
        let own = access.login.as_ref().map_or(&identity.agent_id, |(name, _)| name);
        let reply_topic = topics.reply(own, &uuid::Uuid::new_v4().simple().to_string());
        let filters: Vec<_> = [reply_topic.clone()].into_iter().chain(also).collect();
        let (heard, hearing) = broadcast::channel(1024);
        let (bus, mut events) = join(&access, &filters, None, &heard).await?;
        let shared = Arc::new(Shared { bus: bus.into(), waiting: Mutex::default(), heard });
        let listener = shared.clone();
        let listening = tokio::spawn(async move {
            loop {
                match events.poll().await {
                    Ok(Event::Incoming(packet)) => listener.on_packet(packet),
                    Ok(Event::Outgoing(_)) => {}
                    Err(_) => loop {
                        listener.fail_all("the connection to the broker was lost");
                        tokio::time::sleep(Duration::from_millis(500)).await;
                        if let Ok((_, again)) = join(&access, &filters, Some(&listener), &listener.heard).await {
                            events = again;
                            break;
                        }
                    },
                }
            }
        });
        Ok((Self { shared, topics, reply_topic, identity, _listening: AbortOnDropHandle::new(listening) }, hearing))
    }

    /// Sends a request body, and returns its reply.
    pub async fn request(&self, body: Value, timeout: Duration) -> Result<Reply> {
        let (id, (tell, reply)) = (uuid::Uuid::new_v4().to_string(), oneshot::channel());
        let Identity { agent_id, token, node } = &self.identity;
        let message = json!({
            "messageId": id, "fromAgentId": Some(agent_id).filter(|id| !id.is_empty()), "timeoutMs": timeout.as_millis() as u64,
            "headers": {"token": token, "toNodeId": node}, "payload": body,
        });
        if message.to_string().len() > agent_spi::MAX_REQUEST_BYTES {
            return Err(ErrorCode::TooLarge.because("the request has more than 1 MiB"));
        }
        let properties = PublishProperties { response_topic: Some(self.reply_topic.clone()), ..Default::default() };
        self.shared.waiting.lock().insert(id.clone(), tell);
        let bus = self.shared.bus.lock().clone();
        let asking = async {
            bus.publish_with_properties(
                self.topics.agent_inbox(AGENT_ID),
                QoS::AtLeastOnce,
                false,
                message.to_string(),
                properties,
            )
            .await
            .ok()?;
            reply.await.ok()
        };
        // The node's own timeout says more than this one, so it is given time to arrive.
        let reply = tokio::time::timeout(timeout + Duration::from_secs(3), asking).await;
        self.shared.waiting.lock().remove(&id);
        reply.ok().flatten().unwrap_or_else(|| {
            Err(ErrorCode::Timeout
                .because("no node answered; check that one is running on this broker, under this topic root"))
        })
    }

    /// As [`Self::request`], with the default timeout, and a failed op as an error.
    pub async fn call(&self, body: Value) -> Result<Value> {
        self.request(body, Duration::from_secs(30)).await?.into_outcome()
    }

    /// Whether the node with this id answers at its own inbox within `limit`.
    pub async fn is_answered_by(&self, node_id: &str, limit: Duration) -> bool {
        let (id, (tell, reply)) = (uuid::Uuid::new_v4().to_string(), oneshot::channel());
        self.shared.waiting.lock().insert(id.clone(), tell);
        let properties = PublishProperties {
            response_topic: Some(self.reply_topic.clone()),
            message_expiry_interval: Some(5),
            ..Default::default()
        };
        let bus = self.shared.bus.lock().clone();
        let ping = json!({"messageId": id, "op": "ping"}).to_string();
        let sent = bus
            .publish_with_properties(self.topics.node_inbox(node_id), QoS::AtMostOnce, false, ping, properties)
            .await;
        sent.is_ok() && matches!(tokio::time::timeout(limit, reply).await, Ok(Ok(Ok(_))))
    }
}
