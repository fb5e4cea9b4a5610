//! The sled database in `store/`: the roster, and the header that tells any release which format the folder has.

use super::disk::Disk;
use super::records::record::{Index, Record};
use crate::os;
use agent_roster::{NodeRecord, Roster, Status};
use agent_spi::NodeId;
use anyhow::Result;
use parking_lot::Mutex;
use serde::{Deserialize, Serialize};
use std::path::{Path, PathBuf};
use std::{fs, io};

/// The format of everything in a data folder.
pub const FORMAT: u32 = 2;
pub const HEADER_KEY: &str = "header/";
const CACHE_BYTES: u64 = 2 << 20;
/// How old the stored time and count of sessions of a node that is online may grow.
const REFRESH_MS: u64 = 60 * 60 * 1000;

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Header {
    pub format: u32,
    pub node_id: NodeId,
    /// Beside the records, and also kept in a file. A damaged log opens as an older one, and only this shows it.
    pub mark: u64,
}

impl Record for Header {
    const KIND: &'static str = "header";
    fn key(&self) -> String {
        String::new()
    }
    fn index(&self) -> Index {
        Index::default()
    }
}

pub fn open_sled(dir: &Path) -> sled::Result<sled::Db> {
    sled::Config::new().path(dir.join("store")).cache_capacity(CACHE_BYTES).open()
}

pub fn remove_folder(folder: &Path) -> io::Result<()> {
    if folder.exists() { fs::remove_dir_all(folder) } else { Ok(()) }
}

/// Puts the earlier database back if a [`rebuild`] was cut short.
pub fn undo_rebuild(dir: &Path) -> io::Result<()> {
    if dir.join("store.old").exists() {
        remove_folder(&dir.join("store"))?;
        os::rename(&dir.join("store.old"), &dir.join("store"))?;
    }
    remove_folder(&dir.join("store.gone"))
}

/// Writes a new database in place of the old one. The last rename is what makes it count.
pub fn rebuild(dir: &Path, node_id: &NodeId, nodes: &[NodeRecord]) -> Result<Roster> {
    undo_rebuild(dir)?;
    os::rename(&dir.join("store"), &dir.join("store.old"))?;
    let roster = fill(&open_sled(dir)?, dir, node_id, nodes)?;
    os::rename(&dir.join("store.old"), &dir.join("store.gone"))?;
    remove_folder(&dir.join("store.gone"))?;
    Ok(roster)
}

/// Writes the header and `nodes` into the new database of `dir`, all the way to the disk.
pub fn fill(db: &sled::Db, dir: &Path, node_id: &NodeId, nodes: &[NodeRecord]) -> Result<Roster> {
    let header = Header { format: FORMAT, node_id: node_id.clone(), mark: 0 };
    db.insert(HEADER_KEY, serde_json::to_vec(&header)?)?;
    let roster = Roster::open(db)?;
    for node in nodes {
        roster.store(node)?;
    }
    db.flush()?;
    // sled's flush does not reach the disk itself.
    for file in ["conf", "db"] {
        fs::OpenOptions::new().write(true).open(dir.join("store").join(file))?.sync_all()?;
    }
    Ok(roster)
}

/// The roster on disk. After one failed write sled takes no other, so it is then written anew from memory.
pub struct StoredRoster {
    dir: PathBuf,
    node_id: NodeId,
    disk: Disk,
    /// `None` from a failed write until it is mended.
    roster: Mutex<Option<Roster>>,
}

impl StoredRoster {
    pub(super) fn new(dir: &Path, node_id: NodeId, disk: Disk, roster: Roster) -> Self {
        Self { dir: dir.into(), node_id, disk, roster: Mutex::new(Some(roster)) }
    }

    pub fn load(&self) -> Result<Vec<NodeRecord>> {
        Ok(self.roster.lock().as_ref().map(Roster::load).transpose()?.unwrap_or_default())
    }

    pub fn store(&self, record: &NodeRecord) {
        self.change(|roster| match roster.get(&record.node_id) {
            Ok(Some(stored)) if still_stands_for(&stored, record) => Ok(()),
            _ => roster.store(record),
        });
    }

    pub fn forget(&self, node_id: &NodeId) {
        self.change(|roster| roster.forget(node_id));
    }

    fn change(&self, change: impl FnOnce(&Roster) -> Result<(), agent_roster::RosterError>) {
        let mut roster = self.roster.lock();
        if let Some(Err(cause)) = roster.as_ref().map(change) {
            *roster = None;
            self.disk.fail(cause);
        }
    }

    pub fn has_failed(&self) -> bool {
        self.roster.lock().is_none()
    }

    /// Writes it anew, with the records that `nodes` gives, if it has failed.
    pub fn mend(&self, nodes: impl FnOnce() -> Vec<NodeRecord>) -> Result<()> {
        let mut roster = self.roster.lock();
        if roster.is_none() {
            *roster = Some(rebuild(&self.dir, &self.node_id, &nodes())?);
        }
        Ok(())
    }
}

/// sled's memory and file grow with each write, so a heartbeat, or a session that opens or closes, is worth none.
fn still_stands_for(stored: &NodeRecord, now: &NodeRecord) -> bool {
    let is_recent = now.last_seen_at.abs_diff(stored.last_seen_at) < REFRESH_MS;
    let mut refreshed = stored.clone();
    refreshed.last_seen_at = now.last_seen_at;
    refreshed.sessions = now.sessions;
    now.status == Status::Online && is_recent && refreshed == *now
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sessions_and_heartbeats_reach_the_disk_with_the_next_other_change_or_after_an_hour() {
        let dir = tempfile::tempdir().unwrap();
        let mut record = NodeRecord::new("a".parse().unwrap(), vec![]).with_status(Status::Online);
        let filled = fill(&open_sled(dir.path()).unwrap(), dir.path(), &record.node_id, &[record.clone()]).unwrap();
        let roster = StoredRoster::new(dir.path(), record.node_id.clone(), Disk::new(dir.path()), filled);
        type Change = fn(&mut NodeRecord);
        let changes: [(Change, bool); 6] = [
            (|record| record.sessions += 1, false),
            (|record| record.last_seen_at += 60_000, false),
            (|record| record.last_seen_at += REFRESH_MS, true),
            (|record| record.profiles.push("tax".into()), true),
            (|record| record.status = Status::Offline, true),
            (|record| record.last_seen_at += 1, true),
        ];
        for (change, is_stored) in changes {
            change(&mut record);
            roster.store(&record);
            assert_eq!(roster.load().unwrap() == [record.clone()], is_stored, "{record:?}");
        }
    }
}
