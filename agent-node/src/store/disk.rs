//! Whether the data folder's disk takes writes, and the room on it that is kept for a person's decisions.

use agent_spi::{Error, ErrorCode, Result};
use std::path::{Path, PathBuf};
use std::{fmt::Display, fs, io, io::Seek, io::Write, time::Duration};
use tokio::sync::watch;

/// A file is refused, and a download stopped, if it would leave less than this.
const FILES_LEAVE_BYTES: u64 = 16 << 20;
/// With less than this, the node takes no new work.
const WORK_LEAVES_BYTES: u64 = 8 << 20;
const RESERVE_BYTES: u64 = 2 << 20;
/// The reserve is given up in parts, since whatever has filled the disk may take what a decision leaves.
const RESERVE_PART_BYTES: u64 = 256 << 10;

#[derive(Clone)]
pub struct Disk {
    dir: PathBuf,
    fault: watch::Sender<Option<String>>,
}

/// What a request is told that needs the store while that has failed.
pub(super) fn unwritable(why: &str) -> Error {
    let message = format!("the node's store cannot be written ({why}); it goes on by itself once its disk has room");
    ErrorCode::Undeliverable.because(message).retry_after(Duration::from_secs(5))
}

impl Disk {
    pub(super) fn new(dir: &Path) -> Self {
        Self { dir: dir.into(), fault: watch::Sender::new(None) }
    }

    /// Why the store has failed, for as long as it has.
    pub fn fault(&self) -> Option<String> {
        self.fault.borrow().clone()
    }

    pub fn watch(&self) -> watch::Receiver<Option<String>> {
        self.fault.subscribe()
    }

    /// Notes that a write has failed. Returns what its request is told.
    pub fn fail(&self, cause: impl Display) -> Error {
        let why = cause.to_string();
        if self.fault().is_none() {
            tracing::error!(why, "the store cannot be written; no new work is taken until it can");
            self.fault.send_replace(Some(why.clone()));
        }
        unwritable(&why)
    }

    pub(super) fn clear_fault(&self) {
        if self.fault.send_replace(None).is_some() {
            tracing::info!("the store can be written again");
        }
    }

    /// A file system that does not tell is taken to have room.
    fn free_bytes(&self) -> u64 {
        let space = fs2::statvfs(&self.dir).ok().filter(|space| space.total_space() > 0);
        space.map_or(u64::MAX, |space| space.available_space())
    }

    /// Whether files may take `bytes` more.
    pub fn has_room_for(&self, bytes: u64) -> bool {
        self.free_bytes() >= FILES_LEAVE_BYTES.saturating_add(bytes)
    }

    pub fn check_room_for(&self, bytes: u64) -> Result<()> {
        if self.has_room_for(bytes) {
            return Ok(());
        }
        Err(ErrorCode::QuotaExceeded
            .because("the node's disk has no room for the file; free some, as by artifact.delete"))
    }

    /// Fails the store before the disk is quite full.
    pub fn check_space(&self) {
        if self.free_bytes() < WORK_LEAVES_BYTES {
            self.fail("its disk is full");
        }
    }

    fn open_reserve(&self) -> io::Result<(fs::File, u64)> {
        let mut file =
            fs::OpenOptions::new().write(true).create(true).truncate(false).open(self.dir.join("reserve"))?;
        let bytes = file.seek(io::SeekFrom::End(0))?;
        Ok((file, bytes))
    }

    pub(super) fn fill_reserve(&self) -> io::Result<()> {
        let (mut file, bytes) = self.open_reserve()?;
        file.write_all(&vec![1; RESERVE_BYTES.saturating_sub(bytes) as usize])
    }

    /// Returns false once there is nothing left to give.
    pub(super) fn give_from_reserve(&self) -> bool {
        let Ok((file, bytes)) = self.open_reserve() else { return false };
        bytes > 0 && file.set_len(bytes.saturating_sub(RESERVE_PART_BYTES)).is_ok()
    }
}
