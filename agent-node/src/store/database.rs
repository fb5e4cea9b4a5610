//! One sled database of JSON records.

use super::key::Key;
use super::private::{secret_file, write_private};
use agent_roster::{Roster, RosterError};
use agent_spi::{Error, NodeId, Result};
use anyhow::{Context, bail, ensure};
use serde::{Serialize, de::DeserializeOwned};
use std::fs;
use std::os::unix::fs::DirBuilderExt;
use std::path::{Path, PathBuf};

/// The format of everything in a data folder.
const FORMAT: u32 = 1;
const CACHE_BYTES: u64 = 2 << 20;

/// Something that is stored. Its JSON is part of the format.
pub trait Record: Serialize + DeserializeOwned {
    const KIND: &'static str;
    fn key(&self) -> String;
}

#[derive(Serialize, serde::Deserialize)]
#[serde(rename_all = "camelCase")]
struct Header {
    format: u32,
    node_id: NodeId,
    /// Also kept in a file. sled opens a damaged log as an older or empty one, and only this shows it.
    mark: u64,
}

impl Record for Header {
    const KIND: &'static str = "header";
    fn key(&self) -> String {
        String::new()
    }
}

#[derive(Clone)]
pub struct Store {
    db: sled::Db,
    dir: PathBuf,
    node_id: NodeId,
    key: Key,
}

/// Changes that are written together or not at all.
#[derive(Default)]
pub struct Batch(sled::Batch);

impl Batch {
    pub fn put<R: Record>(&mut self, record: &R) -> Result<()> {
        let json = serde_json::to_vec(record).map_err(Error::internal)?;
        self.0.insert(path_of::<R>(&record.key()).as_bytes(), json);
        Ok(())
    }
}

fn path_of<R: Record>(key: &str) -> String {
    format!("{}/{key}", R::KIND)
}

fn failed(cause: sled::Error) -> Error {
    Error::internal(format!("its store cannot be read or written: {cause}"))
}

fn decode<R: Record>(json: &[u8]) -> Result<R> {
    serde_json::from_slice(json).map_err(|cause| Error::internal(format!("a stored {} is damaged: {cause}", R::KIND)))
}

fn open_database(dir: &Path) -> anyhow::Result<sled::Db> {
    let shown = dir.display();
    let made = fs::DirBuilder::new().recursive(true).mode(0o700).create(dir);
    made.with_context(|| format!("the data folder {shown} cannot be made"))?;
    match sled::Config::new().path(dir.join("store")).cache_capacity(CACHE_BYTES).open() {
        Err(cause) if cause.to_string().contains("lock") => {
            bail!(
                "the data folder {shown} is locked: another node is using it; stop that one, or pass another --data-dir"
            )
        }
        Err(sled::Error::Io(cause)) if cause.kind() == std::io::ErrorKind::PermissionDenied => {
            bail!("the data folder {shown} cannot be written: {cause}")
        }
        opened => opened.with_context(|| format!("the store in {shown} is damaged")),
    }
}

/// The store's header, unless the store is new. Fails if the store is of a newer format, or has lost records.
fn read_header(db: &sled::Db, dir: &Path) -> anyhow::Result<Option<Header>> {
    /// The one field that a header of any format has.
    #[derive(serde::Deserialize)]
    struct Versioned {
        format: u64,
    }
    let shown = dir.display();
    let json = db.get(path_of::<Header>(""))?;
    let versioned = json.as_ref().and_then(|json| serde_json::from_slice::<Versioned>(json).ok());
    ensure!(
        versioned.is_none_or(|versioned| versioned.format <= FORMAT.into()),
        "the data folder {shown} is of a newer format than this agent-node reads; upgrade it"
    );
    let header: Option<Header> = json.map(|json| decode(&json)).transpose()?;
    let marked = fs::read_to_string(dir.join("store.mark")).ok().and_then(|mark| mark.trim().parse().ok());
    ensure!(
        header.as_ref().map(|header| header.mark) >= marked,
        "the store in {shown} is damaged: it has lost records that it once held; restore the folder from a backup, \
         or delete store.mark there to go on with what is left"
    );
    Ok(header)
}

impl Store {
    pub fn open(dir: &Path, wanted: Option<&NodeId>) -> anyhow::Result<Self> {
        let db = open_database(dir)?;
        let own = read_header(&db, dir)?.map(|header| header.node_id);
        if let (Some(own), Some(wanted)) = (&own, wanted) {
            let shown = dir.display();
            ensure!(
                own == wanted,
                "the data folder {shown} belongs to node {own}, not {wanted}; pass another --data-dir"
            );
        }
        if own.is_none() {
            secret_file(&dir.join("key"))?;
        }
        let node_id = own.or(wanted.cloned()).unwrap_or_else(NodeId::random);
        let store = Self { db, dir: dir.into(), node_id, key: Key::read(dir)? };
        store.mark()?;
        Ok(store)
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

    /// The folder for what need not outlive the process: browsers' folders, and files that are being written.
    pub fn scratch(&self) -> PathBuf {
        self.dir.join("scratch")
    }

    /// Empties the scratch folder. Whatever is there at a start was left by a node that was killed.
    pub fn sweep_scratch(&self) -> std::io::Result<()> {
        let _ = fs::remove_dir_all(self.scratch());
        fs::create_dir_all(self.scratch())
    }

    pub fn roster(&self) -> Result<Roster, RosterError> {
        Roster::open(&self.db)
    }

    /// A number that is greater than any given before.
    pub fn next_serial(&self) -> Result<u64> {
        self.db.generate_id().map_err(failed)
    }

    /// Notes beside the store how far it has come.
    pub fn mark(&self) -> anyhow::Result<()> {
        let mark = self.get::<Header>("")?.map_or(0, |header| header.mark) + 1;
        self.put(&Header { format: FORMAT, node_id: self.node_id.clone(), mark })?;
        write_private(&self.dir.join("store.mark"), &mark.to_string())
    }

    pub fn get<R: Record>(&self, key: &str) -> Result<Option<R>> {
        self.db.get(path_of::<R>(key)).map_err(failed)?.map(|json| decode(&json)).transpose()
    }

    /// Every record of a kind, in the order of their keys.
    pub fn all<R: Record>(&self) -> impl DoubleEndedIterator<Item = Result<R>> + use<R> {
        self.db.scan_prefix(path_of::<R>("")).map(|entry| decode(&entry.map_err(failed)?.1))
    }

    pub fn matching<R: Record>(&self, wanted: impl Fn(&R) -> bool) -> Result<Vec<R>> {
        self.all().filter(|record| record.as_ref().map_or(true, &wanted)).collect()
    }

    /// Writes and flushes, so that the change outlives a killed process.
    pub fn write(&self, batch: Batch) -> Result<()> {
        self.db.apply_batch(batch.0).map_err(failed)?;
        self.flush()
    }

    pub fn put<R: Record>(&self, record: &R) -> Result<()> {
        let json = serde_json::to_vec(record).map_err(Error::internal)?;
        self.db.insert(path_of::<R>(&record.key()), json).map_err(failed)?;
        self.flush()
    }

    pub fn remove<R: Record>(&self, key: &str) -> Result<()> {
        self.db.remove(path_of::<R>(key)).map_err(failed)?;
        self.flush()
    }

    fn flush(&self) -> Result<()> {
        self.db.flush().map(drop).map_err(failed)
    }

    /// Removes the records that `is_old` picks, which sees them from the last key to the first.
    pub fn prune<R: Record>(&self, mut is_old: impl FnMut(&R) -> bool) -> Result<()> {
        for record in self.all::<R>().rev() {
            let record = record?;
            if is_old(&record) {
                self.db.remove(path_of::<R>(&record.key())).map_err(failed)?;
            }
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_newer_format_is_refused() {
        let dir = tempfile::tempdir().unwrap();
        let store = Store::open(dir.path(), None).unwrap();
        store.put(&Header { format: FORMAT + 1, node_id: store.node_id.clone(), mark: 9 }).unwrap();
        drop(store);
        // sled's own threads let go of the lock a moment after the last handle.
        let refusal = std::iter::repeat_with(|| Store::open(dir.path(), None).err().unwrap().to_string())
            .find(|why| !why.contains("locked"));
        assert!(refusal.unwrap().contains("newer format"));
    }
}
