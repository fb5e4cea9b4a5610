//! The audit log: JSON Lines, rotated, with a picture of the page where something went wrong.

use crate::{clock::Clock, policy::Policy};
use file_rotate::{ContentLimit, FileRotate, compression::Compression, suffix::AppendCount};
use parking_lot::Mutex;
use serde::{Deserialize, Serialize};
use std::path::{Path, PathBuf};
use std::{collections::VecDeque, fs, io, io::Write, sync::Arc};

const FILE_BYTES: usize = 16 << 20;
const OLD_FILES: usize = 9;
const PICTURES: usize = 200;
const RECENT: usize = 30;

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum AuditKind {
    #[default]
    Request,
    Refusal,
    Gate,
    Limit,
}

impl std::fmt::Display for AuditKind {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.serialize(f)
    }
}

/// One line of the log, where an empty field is left out. What was typed is never among them: it may be a password.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct AuditRecord {
    pub at: u64,
    pub kind: AuditKind,
    pub caller: Option<String>,
    pub op: Option<String>,
    pub session_id: Option<String>,
    pub confirm_id: Option<String>,
    pub run_id: Option<String>,
    pub request_id: Option<String>,
    pub trace_id: Option<String>,
    pub url: Option<String>,
    pub target: Option<String>,
    /// `OK`, an error code, or a gate's state.
    pub outcome: String,
    pub message: Option<String>,
    pub blocked: Option<Vec<String>>,
    pub duration_ms: Option<u64>,
    pub replayed: Option<bool>,
    pub screenshot_path: Option<String>,
}

impl AuditRecord {
    pub fn to_json(&self) -> serde_json::Value {
        let mut json = serde_json::json!(self);
        if let Some(fields) = json.as_object_mut() {
            fields.retain(|_, value| !value.is_null());
        }
        json
    }
}

pub struct Audit {
    policy: Arc<Policy>,
    clock: Clock,
    dir: PathBuf,
    file: Mutex<FileRotate<AppendCount>>,
    pictures: Mutex<VecDeque<PathBuf>>,
    recent: Mutex<VecDeque<AuditRecord>>,
}

/// The log's files, the oldest first.
pub fn files(data_dir: &Path) -> Vec<PathBuf> {
    let names = (1..=OLD_FILES).rev().map(|age| format!("audit.jsonl.{age}")).chain(["audit.jsonl".into()]);
    names.map(|name| data_dir.join("audit").join(name)).filter(|file| file.exists()).collect()
}

impl Audit {
    pub fn open(data_dir: &Path, policy: Arc<Policy>, clock: Clock) -> io::Result<Self> {
        let dir = data_dir.join("audit");
        fs::create_dir_all(dir.join("pictures"))?;
        let path = dir.join("audit.jsonl");
        fs::OpenOptions::new().append(true).create(true).open(&path)?;
        let mut pictures = Vec::new();
        for entry in fs::read_dir(dir.join("pictures"))? {
            pictures.push(entry?.path());
        }
        pictures.sort();
        let limit = ContentLimit::BytesSurpassed(FILE_BYTES);
        let file = FileRotate::new(path, AppendCount::new(OLD_FILES), limit, Compression::None, None);
        Ok(Self {
            policy,
            clock,
            dir,
            file: file.into(),
            pictures: Mutex::new(pictures.into()),
            recent: Mutex::default(),
        })
    }

    /// Writes a record, with the time and without the node's secrets.
    pub fn write(&self, mut record: AuditRecord) {
        record.at = self.clock.now();
        let mut line = record.to_json();
        self.policy.rules().redactor.value(&mut line);
        if let Err(cause) = self.file.lock().write_all(format!("{line}\n").as_bytes()) {
            tracing::error!(%cause, "the audit log cannot be written");
        }
        let mut recent = self.recent.lock();
        recent.push_front(serde_json::from_value(line).unwrap_or_default());
        recent.truncate(RECENT);
    }

    /// The last few records, the newest first.
    pub fn recent(&self) -> Vec<AuditRecord> {
        self.recent.lock().iter().cloned().collect()
    }

    /// Keeps a JPEG, in place of the oldest once there are enough, and returns its path.
    pub fn keep_picture(&self, jpeg: &[u8]) -> Option<String> {
        let path = self.dir.join(format!("pictures/{}-{:.8}.jpg", self.clock.now(), uuid::Uuid::new_v4().to_string()));
        fs::write(&path, jpeg).ok()?;
        let mut pictures = self.pictures.lock();
        pictures.push_back(path.clone());
        let surplus = pictures.len().saturating_sub(PICTURES);
        for old in pictures.drain(..surplus) {
            let _ = fs::remove_file(old);
        }
        Some(path.to_string_lossy().into_owned())
    }
}
