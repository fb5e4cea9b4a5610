//! The audit log: JSON Lines, rotated, with a picture of the page where something went wrong.

use crate::clock;
use file_rotate::{ContentLimit, FileRotate, compression::Compression, suffix::AppendCount};
use parking_lot::Mutex;
use serde_json::Value;
use std::path::{Path, PathBuf};
use std::{collections::VecDeque, fs, io, io::Write};

const FILE_BYTES: usize = 16 << 20;
const OLD_FILES: usize = 9;
const PICTURES: usize = 200;
const RECENT: usize = 30;

pub struct Audit {
    dir: PathBuf,
    file: Mutex<FileRotate<AppendCount>>,
    pictures: Mutex<VecDeque<PathBuf>>,
    /// The newest first.
    pub recent: Mutex<VecDeque<Value>>,
}

/// The log's files, the oldest first.
pub fn files(data_dir: &Path) -> Vec<PathBuf> {
    let names = (1..=OLD_FILES).rev().map(|age| format!("audit.jsonl.{age}")).chain(["audit.jsonl".into()]);
    names.map(|name| data_dir.join("audit").join(name)).filter(|file| file.exists()).collect()
}

impl Audit {
    pub fn open(data_dir: &Path) -> io::Result<Self> {
        let dir = data_dir.join("audit");
        fs::create_dir_all(dir.join("pictures"))?;
        let path = dir.join("audit.jsonl");
        fs::OpenOptions::new().append(true).create(true).open(&path)?;
        let mut pictures =
            fs::read_dir(dir.join("pictures"))?.map(|entry| Ok(entry?.path())).collect::<io::Result<Vec<_>>>()?;
        pictures.sort();
        let file = FileRotate::new(
            path,
            AppendCount::new(OLD_FILES),
            ContentLimit::BytesSurpassed(FILE_BYTES),
            Compression::None,
            None,
        );
        Ok(Self { dir, file: file.into(), pictures: Mutex::new(pictures.into()), recent: Mutex::default() })
    }

    /// Writes a record whose secrets have been struck.
    pub fn write(&self, mut record: Value) {
        if let Some(fields) = record.as_object_mut() {
            fields.retain(|_, value| !value.is_null());
            fields.shift_insert(0, "at".into(), clock::now().into());
        }
        if let Err(cause) = self.file.lock().write_all(format!("{record}\n").as_bytes()) {
            tracing::error!(%cause, "the audit log cannot be written");
        }
        let mut recent = self.recent.lock();
        recent.push_front(record);
        recent.truncate(RECENT);
    }

    /// Keeps a JPEG, in place of the oldest once there are enough.
    pub fn keep_picture(&self, jpeg: &[u8]) -> Option<PathBuf> {
        let path = self.dir.join(format!("pictures/{}-{:.8}.jpg", clock::now(), uuid::Uuid::new_v4().to_string()));
        fs::write(&path, jpeg).ok()?;
        let mut pictures = self.pictures.lock();
        pictures.push_back(path.clone());
        let surplus = pictures.len().saturating_sub(PICTURES);
        pictures.drain(..surplus).for_each(|old| drop(fs::remove_file(old)));
        Some(path)
    }
}
