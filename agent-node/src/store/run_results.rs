//! What a run's steps have given. Each is stored once: the run, and every stored reply that shows it, refer to these.

use super::database::Store;
use super::records::record::{Filter, Index, Record};
use agent_spi::results::{Run, RunFile};
use agent_spi::{Error, ErrorCode, NodeId, Object, Reply, Result};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use std::time::Duration;

/// The most files that one reply lists.
pub const FILES_A_REPLY: usize = 1000;
/// In a stripped reply: how many files it had.
const FILE_COUNT: &str = "fileCount";

/// The result that a step has kept by `as`.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct OutputRecord {
    pub run_id: String,
    /// Its place among the run's outputs.
    pub number: usize,
    pub name: String,
    pub result: Value,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct FileRecord {
    pub run_id: String,
    pub number: usize,
    pub file: RunFile,
    /// The id of the item that has made it.
    pub item: Option<String>,
}

fn key_of(run_id: &str, number: usize) -> String {
    format!("{run_id}/{number}")
}

fn index_of(run_id: &str, number: usize) -> Index {
    Index { at: number as u64, parent: Some(run_id.into()), ..Index::default() }
}

impl Record for OutputRecord {
    const KIND: &'static str = "output";
    fn key(&self) -> String {
        key_of(&self.run_id, self.number)
    }
    fn index(&self) -> Index {
        index_of(&self.run_id, self.number)
    }
}

impl Record for FileRecord {
    const KIND: &'static str = "file";
    fn key(&self) -> String {
        key_of(&self.run_id, self.number)
    }
    fn index(&self) -> Index {
        index_of(&self.run_id, self.number)
    }
}

fn numbered<R: Record>(store: &Store, run_id: &str, from: usize, most: usize) -> Result<Vec<R>> {
    let found = (from..from.saturating_add(most)).map_while(|number| store.get(&key_of(run_id, number)).transpose());
    found.collect()
}

/// A run's first `most` outputs.
pub fn outputs_of(store: &Store, run_id: &str, most: usize) -> Result<Object> {
    let stored = numbered::<OutputRecord>(store, run_id, 0, most)?;
    Ok(stored.into_iter().map(|output| (output.name, output.result)).collect())
}

pub fn files_of(store: &Store, run_id: &str, from: usize, most: usize) -> Result<Vec<RunFile>> {
    Ok(numbered::<FileRecord>(store, run_id, from, most)?.into_iter().map(|stored| stored.file).collect())
}

pub fn remove_results(store: &Store, run_id: &str) -> Result<()> {
    store.prune::<OutputRecord>(Filter::parts_of(run_id))?;
    store.prune::<FileRecord>(Filter::parts_of(run_id))
}

/// If `result` shows a run of this node, takes out what its steps have given, and returns true.
pub fn strip_results(store: &Store, result: &mut Value) -> bool {
    let Ok(run) = Run::deserialize(&*result) else { return false };
    let is_own = NodeId::owner_of(&run.run_id).as_ref() == Some(store.node_id());
    if !is_own || (run.outputs.is_empty() && run.artifacts.is_empty()) {
        return false;
    }
    let names: Object = run.outputs.keys().map(|name| (name.clone(), Value::Null)).collect();
    let files = run.artifacts.len();
    *result = json!(run.outputs(names).artifacts(Vec::new()));
    result[FILE_COUNT] = files.into();
    true
}

/// Undoes [`strip_results`] in a reply. One whose run has been pruned since becomes an error that says so.
pub fn restore_results(store: &Store, reply: &mut Reply) -> Result<()> {
    let run = Run::deserialize(&reply.result).map_err(Error::internal)?;
    let outputs = outputs_of(store, &run.run_id, run.outputs.len())?;
    let files = files_of(store, &run.run_id, 0, reply.result[FILE_COUNT].as_u64().unwrap_or(0) as usize)?;
    if outputs.is_empty() && files.is_empty() {
        let message = format!("the results of run {} are no longer kept ([limits] keep_days)", run.run_id);
        *reply = Reply::new(Err(ErrorCode::NotFound.because(message)), Duration::ZERO);
    } else {
        reply.result = json!(run.outputs(outputs).artifacts(files));
    }
    Ok(())
}
