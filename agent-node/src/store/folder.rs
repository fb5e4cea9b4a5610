//! Locks a data folder, and finds out whose it is, which format it has, and whether it is whole.

use super::records::record::{Record, decode};
use super::records::table::Table;
use super::roster::{FORMAT, HEADER_KEY, Header, open_sled, undo_rebuild};
use crate::os;
use agent_roster::{NodeRecord, Roster};
use agent_spi::NodeId;
use anyhow::{Context, Result, anyhow, ensure};
use std::path::{Path, PathBuf};
use std::{fs, io};

/// A data folder that has been checked, and not yet changed.
pub struct Folder {
    pub(super) dir: PathBuf,
    /// sled's own lock does not outlast a rebuild of its database.
    pub(super) lock: fs::File,
    pub(super) sled: sled::Db,
    /// As sled has it; `None` in a new folder.
    pub(super) format: Option<u32>,
    /// The header that lies beside the records.
    pub(super) header: Option<Header>,
    /// `None` unless the folder has records of today's format.
    pub(super) table: Option<Table>,
}

/// The records of format 1, which kept them all in sled.
pub struct FormatOne<'a>(pub(super) &'a sled::Db);

impl FormatOne<'_> {
    /// In the order of their keys.
    pub fn all<R: Record>(&self) -> impl Iterator<Item = Result<R>> + use<R> {
        self.0.scan_prefix(format!("{}/", R::KIND)).map(|entry| Ok(decode(&entry?.1)?))
    }
}

fn locked(dir: &Path) -> anyhow::Error {
    let shown = dir.display();
    anyhow!("the data folder {shown} is locked: another node is using it; stop that one, or pass another --data-dir")
}

/// Whether the fault is the disk's, and not the data's.
fn is_failed_write(cause: &anyhow::Error) -> bool {
    use io::ErrorKind::{FileTooLarge, PermissionDenied, QuotaExceeded, ReadOnlyFilesystem, StorageFull};
    use rusqlite::ErrorCode::{CannotOpen, DiskFull, ReadOnly, SystemIoFailure};
    let of_io = match cause.downcast_ref() {
        Some(sled::Error::Io(cause)) => Some(cause),
        _ => cause.downcast_ref::<io::Error>(),
    };
    let of_sqlite = cause.downcast_ref().and_then(rusqlite::Error::sqlite_error_code);
    let kind = of_io.map(io::Error::kind);
    matches!(kind, Some(FileTooLarge | PermissionDenied | QuotaExceeded | ReadOnlyFilesystem | StorageFull))
        || matches!(of_sqlite, Some(CannotOpen | DiskFull | ReadOnly | SystemIoFailure))
}

pub(super) fn not_written(dir: &Path) -> String {
    format!("the data folder {} cannot be written; see that its disk has room, and that it is yours", dir.display())
}

/// Says why a database did not open.
fn explain(dir: &Path, cause: impl Into<anyhow::Error>) -> anyhow::Error {
    let cause = cause.into();
    if cause.to_string().contains("acquire lock") {
        locked(dir)
    } else if is_failed_write(&cause) {
        cause.context(not_written(dir))
    } else {
        cause.context(format!("the store in {} is damaged", dir.display()))
    }
}

fn lock(dir: &Path) -> Result<fs::File> {
    let made = os::create_private_folder(dir);
    made.with_context(|| format!("the data folder {} cannot be made", dir.display()))?;
    let file = fs::OpenOptions::new().write(true).create(true).truncate(false).open(dir.join("lock"));
    let file = file.with_context(|| not_written(dir))?;
    file.try_lock().map_err(|_| locked(dir))?;
    Ok(file)
}

fn read_sled_header(sled: &sled::Db, dir: &Path) -> Result<Option<Header>> {
    /// The one field that a header of any format has.
    #[derive(serde::Deserialize)]
    struct Versioned {
        format: u64,
    }
    let Some(json) = sled.get(HEADER_KEY)? else { return Ok(None) };
    let is_newer = serde_json::from_slice::<Versioned>(&json).is_ok_and(|header| header.format > FORMAT.into());
    ensure!(!is_newer, "the data folder {} is of a newer format than this agent-node reads; upgrade it", dir.display());
    Ok(Some(decode(&json)?))
}

/// Fails if the store has not come as far as the file beside it says.
fn check_mark(dir: &Path, reached: Option<u64>) -> Result<()> {
    let marked = fs::read_to_string(dir.join("store.mark")).ok().and_then(|mark| mark.trim().parse().ok());
    ensure!(
        reached >= marked,
        "the store in {} is damaged: it has lost records that it once held; restore the folder from a backup, \
         or delete store.mark there to go on with what is left",
        dir.display()
    );
    Ok(())
}

impl Folder {
    /// Fails if the folder is another node's than `wanted`.
    pub fn open(dir: &Path, wanted: Option<&NodeId>) -> Result<Self> {
        let lock = lock(dir)?;
        undo_rebuild(dir).with_context(|| not_written(dir))?;
        let sled = open_sled(dir).map_err(|cause| explain(dir, cause))?;
        let mut header = read_sled_header(&sled, dir)?;
        let format = header.as_ref().map(|header| header.format);
        let mut table = None;
        if format != Some(1) {
            let opened = Table::open(&dir.join("records")).map_err(|cause| explain(dir, cause))?;
            if let Some(json) = opened.get(&(Header::KIND, String::new()))? {
                header = Some(decode(&json)?);
            }
            table = Some(opened);
        }
        check_mark(dir, format.and(header.as_ref()).map(|header| header.mark))?;

        let folder = Self { dir: dir.into(), lock, sled, format, header, table };
        if let Some((own, wanted)) = folder.node_id().zip(wanted) {
            let shown = dir.display();
            ensure!(
                own == wanted,
                "the data folder {shown} belongs to node {own}, not {wanted}; pass another --data-dir"
            );
        }
        Ok(folder)
    }

    /// `None` if no node has used it yet.
    pub fn node_id(&self) -> Option<&NodeId> {
        self.header.as_ref().map(|header| &header.node_id)
    }

    pub fn roster(&self) -> Result<Vec<NodeRecord>> {
        Ok(Roster::open(&self.sled)?.load()?)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_newer_format_is_refused() {
        let sled = sled::Config::new().temporary(true).open().unwrap();
        sled.insert(HEADER_KEY, format!(r#"{{"format": {}}}"#, FORMAT + 1).as_str()).unwrap();
        let refusal = read_sled_header(&sled, Path::new("data")).err().unwrap();
        assert!(refusal.to_string().contains("newer format"));
    }
}
