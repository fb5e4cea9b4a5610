//! The store: JSON records by kind and key, and what becomes of a write that the disk does not take.

use super::disk::{Disk, unwritable};
use super::folder::{Folder, FormatOne, not_written};
use super::key::Key;
use super::private::{secret_file, write_private};
use super::records::held::Held;
use super::records::record::{Batch, Record, decode};
use super::records::table::Table;
use super::roster::{self, FORMAT, Header, StoredRoster};
use crate::blocking;
use agent_roster::Roster;
use agent_spi::{Error, NodeId, Result};
use anyhow::Context;
use parking_lot::{Mutex, MutexGuard};
use std::path::{Path, PathBuf};
use std::{fs, sync::Arc};

/// How badly a write is needed, which decides what a failed store does with it.
#[derive(Clone, Copy, PartialEq)]
pub enum Need {
    /// New work. It is refused, so nothing happens that has no record.
    Work,
    /// What has already happened. It waits in memory, while there is room there.
    Outcome,
    /// A person's yes or no. It may use the reserve, and fails if that does not help.
    Decision,
    /// The end of a session. It may use the reserve, or else waits in memory. It never fails.
    Stop,
}

pub(super) struct Records {
    pub table: Table,
    pub held: Held,
}

#[derive(Clone)]
pub struct Store {
    records: Arc<Mutex<Records>>,
    disk: Disk,
    dir: PathBuf,
    node_id: NodeId,
    key: Key,
    _lock: Arc<fs::File>,
}

pub(super) fn unreadable(cause: anyhow::Error) -> Error {
    Error::internal(format!("its store cannot be read: {cause}"))
}

impl Store {
    /// Opens a folder for a node. `migrate` copies the records of a folder of format 1.
    pub fn open(
        dir: &Path,
        wanted: Option<&NodeId>,
        migrate: impl FnOnce(FormatOne<'_>, &Self) -> anyhow::Result<()>,
    ) -> anyhow::Result<(Self, StoredRoster)> {
        if let Some(id) = wanted {
            // The names of files begin with it.
            anyhow::ensure!(
                sanitize_filename::is_sanitized(id.to_string()),
                "this system keeps the name {id} for a device"
            );
        }
        let folder = Folder::open(dir, wanted)?;
        let nodes = folder.roster().context("the roster cannot be loaded")?;
        if folder.node_id().is_none() {
            secret_file(&dir.join("key"))?;
        }
        let node_id = folder.node_id().or(wanted).cloned().unwrap_or_else(NodeId::random);
        let Folder { dir, lock, sled, format, header, table } = folder;
        let table = table.map_or_else(|| empty_table(&dir), Ok).with_context(|| not_written(&dir))?;
        table.sweep()?;
        let records = Arc::new(Mutex::new(Records { table, held: Held::default() }));
        let store = Self { records, disk: Disk::new(&dir), key: Key::read(&dir)?, node_id, dir, _lock: lock.into() };

        if format == Some(1) {
            migrate(FormatOne(&sled), &store).context("the data folder cannot be upgraded, and is left as it was")?;
        }
        if format != Some(FORMAT) {
            store.write_header(header.map_or(0, |header| header.mark))?;
        }
        let roster = match format {
            Some(FORMAT) => Roster::open(&sled)?,
            None => roster::fill(&sled, &store.dir, &store.node_id, &nodes).with_context(|| not_written(&store.dir))?,
            Some(_) => {
                drop(sled);
                roster::rebuild(&store.dir, &store.node_id, &nodes).with_context(|| not_written(&store.dir))?
            }
        };
        store.mark()?;
        if let Err(cause) = store.disk.fill_reserve() {
            store.disk.fail(cause);
        }
        let roster = StoredRoster::new(&store.dir, store.node_id.clone(), store.disk.clone(), roster);
        Ok((store, roster))
    }

    pub fn node_id(&self) -> &NodeId {
        &self.node_id
    }

    pub fn key(&self) -> &Key {
        &self.key
    }

    pub fn dir(&self) -> &Path {
        &self.dir
    }

    pub fn disk(&self) -> &Disk {
        &self.disk
    }

    /// The folder for what need not outlive the process: browsers' folders, and files that are being written.
    pub fn scratch(&self) -> PathBuf {
        self.dir.join("scratch")
    }

    /// Empties the scratch folder. Whatever is there at a start was left by a node that was killed.
    pub fn sweep_scratch(&self) -> std::io::Result<()> {
        let _ = fs::remove_dir_all(self.scratch());
        fs::create_dir_all(self.scratch())
    }

    pub(super) fn records(&self) -> MutexGuard<'_, Records> {
        blocking::lock(&self.records)
    }

    fn write_header(&self, mark: u64) -> anyhow::Result<()> {
        let header = Batch::of(&Header { format: FORMAT, node_id: self.node_id.clone(), mark })?;
        let table = &mut self.records().table;
        table.write(&header.0).and_then(|()| table.checkpoint()).with_context(|| not_written(&self.dir))
    }

    /// Makes a checkpoint, and notes beside the store how far it has come.
    pub fn mark(&self) -> anyhow::Result<()> {
        let mark = self.get::<Header>("")?.map_or(0, |header| header.mark) + 1;
        self.write_header(mark)?;
        write_private(&self.dir.join("store.mark"), &mark.to_string())
    }

    pub fn get<R: Record>(&self, key: &str) -> Result<Option<R>> {
        let place = (R::KIND, key.to_owned());
        let records = self.records();
        let json = match records.held.get(&place) {
            Some(row) => row.as_ref().map(|row| row.json.clone()),
            None => records.table.get(&place).map_err(unreadable)?,
        };
        drop(records);
        json.map(|json| decode(&json)).transpose()
    }

    /// Whether a record waits in memory.
    pub fn is_held<R: Record>(&self, key: &str) -> bool {
        self.records().held.get(&(R::KIND, key.to_owned())).is_some()
    }

    /// Once this returns, the change outlives a killed process, unless its need lets it wait in memory.
    pub fn write(&self, batch: Batch, need: Need) -> Result<()> {
        let mut records = self.records();
        // An outcome may build on one that is held, so it must not reach the disk first.
        let must_wait = need == Need::Work || (need == Need::Outcome && !records.held.is_empty());
        let written = match self.disk.fault() {
            Some(why) if must_wait => Err(unwritable(&why)),
            _ => self.write_to_disk(&mut records.table, &batch, need),
        };
        match (written, need) {
            (Ok(()), _) => records.held.forget(&batch),
            (Err(_), Need::Stop) => records.held.add(batch),
            (Err(_), Need::Outcome) if records.held.has_room() => records.held.add(batch),
            (Err(error), _) => return Err(error),
        }
        Ok(())
    }

    fn write_to_disk(&self, table: &mut Table, batch: &Batch, need: Need) -> Result<()> {
        let Err(cause) = table.write(&batch.0) else { return Ok(()) };
        let error = self.disk.fail(cause);
        let may_use_reserve = matches!(need, Need::Decision | Need::Stop);
        while may_use_reserve && self.disk.give_from_reserve() {
            if table.write(&batch.0).is_ok() {
                return Ok(());
            }
        }
        Err(error)
    }

    /// Makes all that has been written outlive a power cut.
    pub fn sync(&self) -> Result<()> {
        self.records().table.flush().map_err(|cause| self.disk.fail(cause))
    }

    pub fn put<R: Record>(&self, record: &R, need: Need) -> Result<()> {
        self.write(Batch::of(record)?, need)
    }

    pub fn remove<R: Record>(&self, key: &str, need: Need) -> Result<()> {
        self.write(Batch::removing::<R>(key), need)
    }

    /// Writes what is held, and takes new work again. It fails while the disk takes no writes.
    pub fn recover(&self) -> anyhow::Result<()> {
        self.disk.fill_reserve()?;
        self.mark()?;
        let mut records = self.records();
        let held = records.held.to_batch();
        records.table.write(&held.0)?;
        records.held.forget(&held);
        self.disk.clear_fault();
        Ok(())
    }
}

/// What lies in its place was left by a migration that was cut short.
fn empty_table(dir: &Path) -> anyhow::Result<Table> {
    roster::remove_folder(&dir.join("records"))?;
    Table::open(&dir.join("records"))
}

#[cfg(test)]
impl Store {
    /// A new store, with the folder that must outlive it.
    pub fn temporary() -> (Self, tempfile::TempDir) {
        let dir = tempfile::tempdir().unwrap();
        let (store, _) = Self::open(dir.path(), None, |_, _| Ok(())).unwrap();
        store.sweep_scratch().unwrap();
        (store, dir)
    }
}
