//! The timeline as it is stored.

use crate::store::{Artifacts, Filter, Index, Need, Record, Store};
use agent_spi::Result;
use agent_spi::results::StepEntry;
use serde::{Deserialize, Serialize};

/// A long run keeps so many of its first steps and of its last, and the failures between them.
const KEPT_AT_EACH_END: u64 = 1000;
const MAX_FAILURES_BETWEEN: usize = 200;

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
struct StepRecord {
    run_id: String,
    entry: StepEntry,
}

fn key_of(run_id: &str, number: u64) -> String {
    format!("{run_id}/{number}")
}

impl Record for StepRecord {
    const KIND: &'static str = "step";
    fn key(&self) -> String {
        key_of(&self.run_id, self.entry.number)
    }
    /// A list gives the highest first.
    fn index(&self) -> Index {
        Index { at: i64::MAX as u64 - self.entry.number, parent: Some(self.run_id.clone()), ..Index::default() }
    }
}

/// The steps from the first on, less the first `skip`.
pub fn timeline_of(store: &Store, run_id: &str, skip: usize) -> impl Iterator<Item = Result<StepEntry>> + use<> {
    store.list::<StepRecord>(Filter { skip, ..Filter::parts_of(run_id) }).map(|stored| Ok(stored?.entry))
}

/// How many steps are kept, and how many there have been.
pub fn lengths_of(store: &Store, run_id: &str) -> Result<(usize, u64)> {
    let kept = store.count::<StepRecord>(&Filter::parts_of(run_id))?;
    let last = timeline_of(store, run_id, kept.saturating_sub(1)).next().transpose()?;
    Ok((kept, last.map_or(0, |entry| entry.number + 1)))
}

pub fn entry_of(store: &Store, run_id: &str, number: u64) -> Result<Option<StepEntry>> {
    Ok(store.get::<StepRecord>(&key_of(run_id, number))?.map(|stored| stored.entry))
}

pub fn put_entry(store: &Store, run_id: &str, entry: StepEntry) -> Result<()> {
    store.put(&StepRecord { run_id: run_id.into(), entry }, Need::Outcome)
}

/// Drops the step that the one with this number has pushed out of the last ones.
pub fn thin_out(store: &Store, run_id: &str, number: u64, failures_between: &mut usize) -> Result<()> {
    let Some(old) = number.checked_sub(KEPT_AT_EACH_END).filter(|old| *old >= KEPT_AT_EACH_END) else { return Ok(()) };
    let has_failed = entry_of(store, run_id, old)?.is_some_and(|entry| entry.error_message.is_some());
    if has_failed && *failures_between < MAX_FAILURES_BETWEEN {
        *failures_between += 1;
        return Ok(());
    }
    store.remove::<StepRecord>(&key_of(run_id, old), Need::Outcome)
}

pub fn picture_of(store: &Store, artifacts: &Artifacts, run_id: &str, number: u64) -> Result<Option<Vec<u8>>> {
    let picture = entry_of(store, run_id, number)?.and_then(|entry| entry.picture);
    let kept = picture.map(|picture| artifacts.get(&picture.artifact_id)).transpose()?.flatten();
    kept.map(|kept| artifacts.read(&kept, 0, u64::MAX)).transpose()
}

pub fn remove_timeline(store: &Store, artifacts: &Artifacts, run_id: &str) -> Result<()> {
    for picture in timeline_of(store, run_id, 0).flatten().filter_map(|entry| entry.picture) {
        artifacts.get(&picture.artifact_id)?.iter().try_for_each(|kept| artifacts.delete(kept))?;
    }
    store.prune::<StepRecord>(Filter::parts_of(run_id))
}
