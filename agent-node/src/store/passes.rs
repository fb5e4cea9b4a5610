//! A pass says that a session at a gate has had no veto. A restart reopens only those that have one.
//!
//! It is an empty file, since even a full disk lets a file be removed. Its name holds the machine's boot: after a power
//! cut, or a disk that took no change at all, a removal may have been lost.

use crate::os;
use std::path::{Path, PathBuf};
use std::{fs, io};

/// Stands for the boot in the pass of a node that was shut down in good order.
const ANY_BOOT: &str = "any";

#[derive(Clone)]
pub struct Passes {
    folder: PathBuf,
    boot: String,
}

impl Passes {
    pub fn open(data_dir: &Path) -> io::Result<Self> {
        let folder = data_dir.join("passes");
        fs::create_dir_all(&folder)?;
        Ok(Self { folder, boot: os::boot_id()? })
    }

    fn path(&self, session_id: &str, boot: &str) -> PathBuf {
        self.folder.join(format!("{session_id}@{boot}"))
    }

    pub fn grant(&self, session_id: &str) -> io::Result<()> {
        fs::File::create(self.path(session_id, &self.boot)).map(drop)
    }

    pub fn revoke(&self, session_id: &str) {
        for boot in [&self.boot, ANY_BOOT] {
            let _ = fs::remove_file(self.path(session_id, boot));
        }
    }

    /// At a shutdown: lets a pass outlast the machine's next start.
    pub fn extend(&self, session_id: &str) -> io::Result<()> {
        os::rename(&self.path(session_id, &self.boot), &self.path(session_id, ANY_BOOT))
    }

    /// At a start: whether the session has a pass, which from then on holds for this boot.
    pub fn redeem(&self, session_id: &str) -> bool {
        let own = self.path(session_id, &self.boot);
        own.exists() || os::rename(&self.path(session_id, ANY_BOOT), &own).is_ok()
    }

    /// Removes all passes but those that these sessions have for this boot.
    pub fn keep_only<'a>(&self, session_ids: impl Iterator<Item = &'a str>) -> io::Result<()> {
        let kept: Vec<PathBuf> = session_ids.map(|id| self.path(id, &self.boot)).collect();
        for entry in fs::read_dir(&self.folder)? {
            let path = entry?.path();
            if !kept.contains(&path) {
                fs::remove_file(path)?;
            }
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pass_outlasts_the_machines_start_only_after_a_shutdown_and_never_a_veto() {
        let dir = tempfile::tempdir().unwrap();
        let before = Passes::open(dir.path()).unwrap();
        for session in ["cut off", "shut down", "vetoed"] {
            before.grant(session).unwrap();
        }
        before.extend("shut down").unwrap();
        before.extend("vetoed").unwrap();
        before.revoke("vetoed");
        assert!(before.redeem("cut off"));

        let after = Passes { boot: "the next".into(), ..before };
        assert_eq!(["cut off", "shut down", "vetoed"].map(|session| after.redeem(session)), [false, true, false]);
    }
}
