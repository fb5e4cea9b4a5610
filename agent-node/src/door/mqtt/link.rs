//! The node's connections to the broker. Its own inbox is on a persistent one, so that messages wait while it is down.
//! The agent's inbox is on a clean one, since a broker gives an offline member of a shared group its share. The sender
//! has a third.

use super::abilities::{Abilities, NO_ORDER};
use super::access::{Access, CLIENT_PREFIX, Fault, MAX_UNACKED, connect};
use super::announcer::Announcer;
use super::client::{Client, Heard, Identity};
use super::receiver::Receiver;
use super::sender::Sender;
use super::sharing::{SHARE, WHOLE};
use crate::{notice::Outbox, signals::Shutdown};
use agent_spi::{AGENT_ID, Status};
use parking_lot::Mutex;
use rumqttc::v5::mqttbytes::QoS;
use rumqttc::v5::mqttbytes::v5::{Filter, LastWill, Packet, SubscribeProperties, SubscribeReasonCode};
use rumqttc::v5::{AsyncClient, Event, EventLoop, MqttOptions};
use std::{sync::Arc, time::Duration};
use tokio::sync::{mpsc, oneshot};
use tokio_util::sync::CancellationToken;

const SESSION_SECONDS: u32 = 7 * 24 * 3600;
const FIRST_BACKOFF: Duration = Duration::from_millis(100);
const MOST_BACKOFF: Duration = Duration::from_secs(4);

pub struct Link {
    access: Access,
    outbox: Arc<Outbox>,
    sender: Sender,
    receiver: Receiver,
    announcer: Arc<Announcer>,
    shutdown: Shutdown,
    /// Told how the first try to join has ended.
    first_try: Mutex<Option<oneshot::Sender<Result<(), Fault>>>>,
}

async fn subscribe(
    client: &AsyncClient,
    filter: &str,
    id: Option<usize>,
    grants: &mut mpsc::Receiver<bool>,
) -> Result<(), Fault> {
    let wanted = Filter { preserve_retain: true, ..Filter::new(filter, QoS::AtLeastOnce) };
    client.subscribe_many_with_properties([wanted], SubscribeProperties { id, user_properties: Vec::new() }).await?;
    if grants.recv().await != Some(true) {
        return Err(Fault::Refused(format!("the broker does not let this node subscribe to {filter}")));
    }
    Ok(())
}

impl Link {
    /// Also returns how its first try to join will have ended.
    pub fn new(
        access: Access,
        outbox: Arc<Outbox>,
        sender: Sender,
        receiver: Receiver,
        announcer: Arc<Announcer>,
        shutdown: Shutdown,
    ) -> (Self, oneshot::Receiver<Result<(), Fault>>) {
        let (first_try, tried) = oneshot::channel();
        (Self { access, outbox, sender, receiver, announcer, shutdown, first_try: Some(first_try).into() }, tried)
    }

    fn tell_first_try(&self, outcome: Result<(), Fault>) {
        if let Some(first_try) = self.first_try.lock().take() {
            let _ = first_try.send(outcome);
        }
    }

    /// Stays on the bus until told to `leave`. Fails if the broker or a twin refuses the node before it has ever joined.
    /// Only an outside broker can have a twin on it.
    pub async fn run(self, is_outside: bool, leave: CancellationToken) -> Result<(), Fault> {
        let mut backoff = Duration::ZERO;
        let mut has_joined = false;
        loop {
            let staying = async {
                if is_outside && !has_joined {
                    self.check_no_twin().await?;
                }
                self.stay(has_joined, &leave).await
            };
            let Err(fault) = staying.await else { return Ok(()) };
            let was_connected = self.outbox.set_connected(false);
            has_joined |= was_connected;
            if matches!(fault, Fault::Refused(_)) && !has_joined {
                return Err(fault);
            }
            if was_connected || backoff.is_zero() {
                tracing::warn!(broker = %self.access, why = %fault, "no connection to the broker; trying again");
                backoff = FIRST_BACKOFF;
            }
            self.tell_first_try(Err(fault));
            if leave.run_until_cancelled(tokio::time::sleep(backoff)).await.is_none() {
                return Ok(());
            }
            backoff = MOST_BACKOFF.min(backoff * 2);
        }
    }

    /// Connecting under a live node's client id would throw that node off, so this is asked first, under another.
    async fn check_no_twin(&self) -> Result<(), Fault> {
        let id = self.receiver.node_id().as_str();
        let topics = self.outbox.topics();
        let identity = Identity { agent_id: id.into(), ..Identity::default() };
        // The retained record comes before the answer to the subscription that follows it.
        let also = vec![topics.roster(id), topics.roster(&format!("{id}/-"))];
        let (client, mut heard) = Client::connect(self.access.clone(), topics.clone(), identity, also).await?;
        let mut said_online = false;
        while let Ok(heard) = heard.try_recv() {
            said_online |= matches!(heard, Heard::Roster(record) if record.status == Status::Online);
        }
        let limit = Duration::from_millis(if said_online { 3000 } else { 100 });
        if client.is_answered_by(id, limit).await {
            return Err(Fault::Refused(format!(
                "a node with the id {id} is already online on this broker; give this one another --node-id and --data-dir"
            )));
        }
        Ok(())
    }

    fn options(&self, role: &str) -> MqttOptions {
        let mut options = self.access.options(format!("{CLIENT_PREFIX}{}.{role}", self.receiver.node_id()));
        options.set_manual_acks(true).set_receive_maximum(Some(MAX_UNACKED));
        options
    }

    fn own_options(&self) -> MqttOptions {
        let topic = self.outbox.topics().roster(self.receiver.node_id().as_str());
        let will = LastWill::new(topic, self.announcer.will(), QoS::AtLeastOnce, true, None);
        let mut options = self.options("own");
        options.set_clean_start(false).set_session_expiry_interval(Some(SESSION_SECONDS)).set_last_will(will);
        options
    }

    /// Connects, and stays for as long as all its connections last.
    async fn stay(&self, is_back: bool, leave: &CancellationToken) -> Result<(), Fault> {
        let (shared, shared_events, accepted) = connect(self.options("shared")).await?;
        let Abilities { max_packet_bytes, has_subscription_ids } = Abilities::of(&accepted)?;
        if !has_subscription_ids {
            tracing::warn!("{NO_ORDER}");
        }
        self.announcer.set_keeps_order(false);
        self.outbox.set_max_bytes(max_packet_bytes.unwrap_or(usize::MAX));
        let (own, own_events, _) = connect(self.own_options()).await?;
        self.receiver.start_over(is_back);
        let (granted, mut grants) = mpsc::channel(4);
        let working = async {
            self.subscribe_to_inboxes(&own, &shared, has_subscription_ids, &mut grants).await?;
            // A node alone is dealt every request, and would only read each twice.
            let is_alone = !self.receiver.is_in_a_fleet();
            if has_subscription_ids && !is_alone {
                self.read_whole_inbox(&shared, &mut grants).await?;
            }
            self.outbox.set_connected(true);
            tokio::select! {
                Err(lost) = self.sender.send(&self.access, self.options("out")) => return Err(lost),
                lost = self.stop_taking_at_shutdown(&shared) => return lost,
                Err(lost) = self.join_fleet(&shared, &mut grants), if has_subscription_ids && is_alone => return Err(lost),
                () = self.announce(is_back, leave) => {}
            }
            own.disconnect().await?;
            Ok(shared.disconnect().await?)
        };
        let ended = CancellationToken::new();
        let _ends = ended.drop_guard_ref();
        let own_listening = self.listen(&own, own_events, Some(&ended), &granted);
        let shared_listening = self.listen(&shared, shared_events, None, &granted);
        tokio::try_join!(working, own_listening, shared_listening).map(drop)
    }

    fn agent_filter(&self) -> String {
        format!("$share/agent-node/{}", self.outbox.topics().agent_inbox(AGENT_ID))
    }

    async fn subscribe_to_inboxes(
        &self,
        own: &AsyncClient,
        shared: &AsyncClient,
        has_subscription_ids: bool,
        grants: &mut mpsc::Receiver<bool>,
    ) -> Result<(), Fault> {
        let topics = self.outbox.topics();
        // The roster comes before the agent's inbox: a request is ranked among the nodes that are known.
        subscribe(shared, &topics.roster("+"), None, grants).await?;
        subscribe(own, &topics.node_inbox(self.receiver.node_id().as_str()), None, grants).await?;
        subscribe(shared, &self.agent_filter(), has_subscription_ids.then_some(SHARE), grants).await
    }

    async fn read_whole_inbox(&self, shared: &AsyncClient, grants: &mut mpsc::Receiver<bool>) -> Result<(), Fault> {
        subscribe(shared, &self.outbox.topics().agent_inbox(AGENT_ID), Some(WHOLE), grants).await?;
        self.announcer.set_keeps_order(true);
        Ok(())
    }

    /// Reads the whole inbox from when there is another node.
    async fn join_fleet(&self, shared: &AsyncClient, grants: &mut mpsc::Receiver<bool>) -> Result<(), Fault> {
        self.receiver.when_in_a_fleet().await;
        self.read_whole_inbox(shared, grants).await?;
        self.announcer.correct();
        Ok(())
    }

    /// Returns only if the connection fails.
    async fn stop_taking_at_shutdown(&self, shared: &AsyncClient) -> Result<(), Fault> {
        self.shutdown.begun().await;
        shared.unsubscribe(self.agent_filter()).await?;
        std::future::pending().await
    }

    async fn announce(&self, is_back: bool, leave: &CancellationToken) {
        leave.run_until_cancelled(self.announcer.stay_online(is_back, || self.tell_first_try(Ok(())))).await;
        self.announcer.say_offline().await;
    }

    /// Polls one connection until it has been closed on purpose.
    async fn listen(
        &self,
        client: &AsyncClient,
        mut events: EventLoop,
        ended: Option<&CancellationToken>,
        granted: &mpsc::Sender<bool>,
    ) -> Result<(), Fault> {
        loop {
            match events.poll().await? {
                Event::Incoming(Packet::Publish(publish)) => self.receiver.take(client, ended, publish).await,
                Event::Incoming(Packet::SubAck(ack)) => {
                    let _ = granted.try_send(matches!(ack.return_codes[..], [SubscribeReasonCode::Success(_)]));
                }
                Event::Outgoing(rumqttc::Outgoing::Disconnect) => return Ok(()),
                _ => {}
            }
        }
    }
}
