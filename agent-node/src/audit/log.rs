//! The audit log: JSON Lines, rotated, with a picture of the page where something went wrong.

use super::lines::{Lines, OLD_FILES};
use crate::store::{Disk, Store};
use crate::{clock::Clock, policy::Policy};
use agent_spi::ErrorCode;
use parking_lot::Mutex;
use serde::{Deserialize, Serialize};
use std::path::{Path, PathBuf};
use std::{collections::VecDeque, fs, io, sync::Arc};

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
    /// Whether its caller, op, outcome, address, target or one of its ids holds `words`, in any letter case.
    pub fn mentions(&self, words: &str) -> bool {
        let words = words.trim().to_lowercase();
        let fields =
            [&self.caller, &self.op, &self.url, &self.target, &self.session_id, &self.run_id, &self.confirm_id];
        fields.into_iter().flatten().chain([&self.outcome]).any(|field| field.to_lowercase().contains(&words))
    }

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
    disk: Disk,
    lines: Mutex<Lines>,
    pictures: Mutex<VecDeque<PathBuf>>,
    recent: Mutex<VecDeque<AuditRecord>>,
}

/// The log's files, the oldest first.
pub fn files(data_dir: &Path) -> Vec<PathBuf> {
    files_in(&data_dir.join("audit"))
}

fn files_in(dir: &Path) -> Vec<PathBuf> {
    let names = (1..=OLD_FILES).rev().map(|age| format!("audit.jsonl.{age}")).chain(["audit.jsonl".into()]);
    names.map(|name| dir.join(name)).filter(|file| file.exists()).collect()
}

impl Audit {
    pub fn open(store: &Store, policy: Arc<Policy>, clock: Clock) -> io::Result<Self> {
        let dir = store.dir().join("audit");
        fs::create_dir_all(dir.join("pictures"))?;
        let lines = Lines::open(dir.join("audit.jsonl"))?;
        let mut pictures = Vec::new();
        for entry in fs::read_dir(dir.join("pictures"))? {
            pictures.push(entry?.path());
        }
        pictures.sort();
        Ok(Self {
            policy,
            clock,
            dir,
            disk: store.disk().clone(),
            lines: lines.into(),
            pictures: Mutex::new(pictures.into()),
            recent: Mutex::default(),
        })
    }

    /// Writes a record, with the time and without the node's secrets.
    pub fn write(&self, mut record: AuditRecord) {
        record.at = self.clock.now();
        let mut line = record.to_json();
        self.policy.rules().redactor.value(&mut line);
        if let Err(cause) = self.lines.lock().add(line.to_string()) {
            self.disk.fail(cause);
        }
        let mut recent = self.recent.lock();
        recent.push_front(serde_json::from_value(line).unwrap_or_default());
        recent.truncate(RECENT);
    }

    /// Whether records wait in memory.
    pub fn is_behind(&self) -> bool {
        self.lines.lock().is_behind()
    }

    /// Writes the records that wait, and one that counts those that were lost.
    pub fn catch_up(&self) -> io::Result<()> {
        let lost = self.lines.lock().catch_up()?;
        if lost > 0 {
            self.write(AuditRecord {
                kind: AuditKind::Limit,
                outcome: ErrorCode::Incomplete.to_string(),
                message: Some(format!("{lost} records were lost while the disk took no writes")),
                ..AuditRecord::default()
            });
        }
        Ok(())
    }

    /// The last few records, the newest first.
    pub fn recent(&self) -> Vec<AuditRecord> {
        self.recent.lock().iter().cloned().collect()
    }

    /// Up to `most` of the wanted records, the newest first, less the first `skip`. One file is in memory at a time.
    pub fn newest(
        &self,
        is_wanted: impl Fn(&AuditRecord) -> bool,
        skip: usize,
        most: usize,
    ) -> io::Result<Vec<AuditRecord>> {
        let mut found = Vec::new();
        let mut to_skip = skip;
        for file in files_in(&self.dir).into_iter().rev() {
            let bytes = fs::read(file)?;
            let records = bytes.rsplit(|byte| *byte == b'\n').filter_map(|line| serde_json::from_slice(line).ok());
            for record in records.filter(&is_wanted) {
                match to_skip.checked_sub(1) {
                    Some(fewer) => to_skip = fewer,
                    None => found.push(record),
                }
                if found.len() == most {
                    return Ok(found);
                }
            }
        }
        Ok(found)
    }

    /// Keeps a JPEG, in place of the oldest once there are enough, and returns its path.
    pub fn keep_picture(&self, jpeg: &[u8]) -> Option<String> {
        let name = format!("{}-{:.8}.jpg", self.clock.now(), uuid::Uuid::new_v4().to_string());
        let path = self.dir.join("pictures").join(name);
        self.disk.check_room_for(jpeg.len() as u64).ok()?;
        fs::write(&path, jpeg).inspect_err(|_| drop(fs::remove_file(&path))).ok()?;
        let mut pictures = self.pictures.lock();
        pictures.push_back(path.clone());
        let surplus = pictures.len().saturating_sub(PICTURES);
        for old in pictures.drain(..surplus) {
            let _ = fs::remove_file(old);
        }
        Some(path.to_string_lossy().into_owned())
    }
}
