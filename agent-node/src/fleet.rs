//! The nodes that this one knows: the directory in memory, kept in step with the roster on disk.

use crate::{inbox::Inbox, store::StoredRoster};
use agent_roster::{Directory, NodeRecord, Status};
use agent_spi::NodeId;
use parking_lot::Mutex;
use std::collections::HashMap;
use std::time::Duration;
use tokio::time::Instant;

pub const MAX_NODES: usize = 1000;

pub struct Fleet {
    own: NodeId,
    roster: StoredRoster,
    known: Mutex<Known>,
    grace: Duration,
}

struct Known {
    directory: Directory<Inbox>,
    /// When each node that was online stopped being so.
    lost_at: HashMap<NodeId, Instant>,
}

impl Fleet {
    /// The first point of registration: the directory is refilled from the roster, with placeholders.
    pub fn load(own: NodeId, roster: StoredRoster, grace: Duration) -> anyhow::Result<Self> {
        let remembered = roster.load()?;
        let were_online = remembered.iter().filter(|record| record.status == Status::Online);
        let lost_at = were_online.map(|record| (record.node_id.clone(), Instant::now())).collect();
        Ok(Self { own, roster, known: Mutex::new(Known { directory: Directory::refill(remembered), lost_at }), grace })
    }

    /// The second point: the real handler replaces this node's placeholder, and the record is stored.
    pub fn register(&self, record: NodeRecord, inbox: Inbox) {
        self.known.lock().directory.register(record.clone(), inbox);
        self.roster.store(&record);
    }

    pub fn own_id(&self) -> &NodeId {
        &self.own
    }

    pub fn handler(&self, agent_id: &str) -> Option<Inbox> {
        self.known.lock().directory.handler(agent_id).cloned()
    }

    /// Takes in what a node has said of itself.
    pub fn heard(&self, mut record: NodeRecord) {
        let mut known = self.known.lock();
        let before = known.directory.node(&record.node_id).cloned();
        match before {
            None if known.directory.nodes().count() >= MAX_NODES => return,
            // A will was written when its node connected, so what was heard since is newer.
            Some(before) if record.status == Status::Offline => {
                if before.status == Status::Online {
                    known.lost_at.insert(record.node_id.clone(), Instant::now());
                }
                if before.last_seen_at > record.last_seen_at {
                    record = before.with_status(Status::Offline);
                }
            }
            _ => {}
        }
        known.directory.update(record.clone());
        drop(known);
        self.roster.store(&record);
    }

    /// After a reconnection nobody is known to be online until heard from.
    pub fn doubt_all(&self) {
        for record in self.others().into_iter().filter(|record| record.status == Status::Online) {
            let mut known = self.known.lock();
            known.lost_at.insert(record.node_id.clone(), Instant::now());
            known.directory.update(record.with_status(Status::Offline));
        }
    }

    pub fn forget(&self, node_id: &NodeId) {
        let mut known = self.known.lock();
        known.directory.forget(node_id);
        known.lost_at.remove(node_id);
        drop(known);
        self.roster.forget(node_id);
    }

    /// Whether the roster on disk has missed a write.
    pub fn is_behind(&self) -> bool {
        self.roster.has_failed()
    }

    pub fn catch_up(&self) -> anyhow::Result<()> {
        self.roster.mend(|| self.nodes())
    }

    pub fn node(&self, node_id: &NodeId) -> Option<NodeRecord> {
        self.known.lock().directory.node(node_id).cloned()
    }

    pub fn nodes(&self) -> Vec<NodeRecord> {
        self.known.lock().directory.nodes().cloned().collect()
    }

    /// All the nodes but this one.
    pub fn others(&self) -> Vec<NodeRecord> {
        self.nodes().into_iter().filter(|record| record.node_id != self.own).collect()
    }

    pub fn is_online(&self, node_id: &NodeId) -> bool {
        self.node(node_id).is_some_and(|record| record.status == Status::Online)
    }

    /// How much longer an offline node keeps its share of new sessions.
    pub fn grace_left(&self, node_id: &NodeId) -> Option<Duration> {
        self.grace.checked_sub(self.known.lock().lost_at.get(node_id)?.elapsed())
    }
}
