//! Keeps the node's record on the bus true.

use crate::fleet::Fleet;
use crate::notice::{Outbox, Outgoing};
use crate::session::{Gates, OwnRecord};
use agent_spi::{NodeRecord, Status};
use std::{sync::Arc, time::Duration};
use tokio::sync::Notify;

const HEARTBEAT: Duration = Duration::from_secs(60);

pub struct Announcer {
    own: Arc<OwnRecord>,
    fleet: Arc<Fleet>,
    gates: Arc<Gates>,
    outbox: Arc<Outbox>,
    misrepresented: Notify,
}

impl Announcer {
    pub fn new(own: Arc<OwnRecord>, fleet: Arc<Fleet>, gates: Arc<Gates>, outbox: Arc<Outbox>) -> Self {
        Self { own, fleet, gates, outbox, misrepresented: Notify::new() }
    }

    pub(super) fn set_keeps_order(&self, keeps_order: bool) {
        self.own.set_keeps_order(keeps_order);
    }

    /// What the broker says for the node once that is gone.
    pub(super) fn will(&self) -> String {
        serde_json::json!(self.own.read(Status::Offline)).to_string()
    }

    /// The broker shows this node as it is not, so its record is said again.
    pub(super) fn correct(&self) {
        self.misrepresented.notify_one();
    }

    /// Returns once the broker has the record.
    async fn say(&self, record: NodeRecord) {
        let topic = self.outbox.topics().roster(record.node_id.as_str());
        let outgoing = Outgoing { retain: true, ..Outgoing::new(topic, serde_json::json!(record).to_string()) };
        self.fleet.heard(record);
        self.outbox.deliver(outgoing).await;
    }

    pub(super) async fn say_offline(&self) {
        self.say(self.own.read(Status::Offline)).await;
    }

    /// Says that the node is online, calls `joined`, and then says each change. It never returns.
    pub(super) async fn stay_online(&self, is_back: bool, joined: impl FnOnce()) {
        let mut changes = self.own.changes();
        let mut said = self.own.read(Status::Online);
        self.say(said.clone()).await;
        joined();
        if is_back {
            tracing::info!("back on the bus");
            self.gates.publish_pending().await;
        }
        loop {
            let is_due = tokio::select! {
                _ = changes.changed() => false,
                () = self.misrepresented.notified() => true,
                () = tokio::time::sleep(HEARTBEAT) => true,
            };
            let now = self.own.read(Status::Online);
            said.last_seen_at = now.last_seen_at;
            if is_due || said != now {
                said = now;
                self.say(said.clone()).await;
            }
        }
    }
}
