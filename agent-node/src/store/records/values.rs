//! The files that hold large records.

use std::collections::HashSet;
use std::io::{self, Write};
use std::{fs, path::PathBuf};

pub struct Values {
    folder: PathBuf,
    /// Files that no row names any more. A power cut could still bring such a row back, until the next checkpoint.
    spent: Vec<String>,
}

impl Values {
    pub fn open(folder: PathBuf) -> io::Result<Self> {
        fs::create_dir_all(&folder)?;
        Ok(Self { folder, spent: Vec::new() })
    }

    pub fn read(&self, name: &str) -> io::Result<Vec<u8>> {
        fs::read(self.folder.join(name))
    }

    /// Returns the new file's name once it is safely on the disk, so that no row ever names a file that is not.
    pub fn write(&self, json: &[u8]) -> io::Result<String> {
        let name = uuid::Uuid::new_v4().simple().to_string();
        let mut file = fs::File::create(self.folder.join(&name))?;
        let written = file.write_all(json).and_then(|()| file.sync_data());
        if written.is_err() {
            self.remove(&name);
        }
        written.map(|()| name)
    }

    /// A file that cannot be removed is left for the next [`Self::sweep`].
    pub fn remove(&self, name: &str) {
        let _ = fs::remove_file(self.folder.join(name));
    }

    pub fn note_spent(&mut self, names: Vec<String>) {
        self.spent.extend(names);
    }

    pub fn remove_spent(&mut self) {
        for name in std::mem::take(&mut self.spent) {
            self.remove(&name);
        }
    }

    /// Removes what a killed node has left.
    pub fn sweep(&self, in_use: &HashSet<String>) -> io::Result<()> {
        for entry in fs::read_dir(&self.folder)? {
            let name = entry?.file_name().to_string_lossy().into_owned();
            if !in_use.contains(&name) {
                self.remove(&name);
            }
        }
        Ok(())
    }
}
