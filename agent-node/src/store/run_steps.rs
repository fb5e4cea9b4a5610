//! What a run's steps have given. Each is stored once: the run, and every stored reply that shows it, refer to these.

use super::database::Store;
use super::record::{Filter, Index, Record};
use agent_spi::results::{Run, RunFile};
use agent_spi::{Error, ErrorCode, NodeId, Object, Reply, Result};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use std::time::Duration;

#[derive(Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct StepRecord {
    pub run_id: String,
    pub step: usize,
    /// Its result, under its name. A run of format 1 has all of its results in its first step.
    pub outputs: Object,
    pub files: Vec<RunFile>,
}

fn key_of(run_id: &str, step: usize) -> String {
    format!("{run_id}/{step}")
}

impl Record for StepRecord {
    const KIND: &'static str = "step";
    fn key(&self) -> String {
        key_of(&self.run_id, self.step)
    }
    fn index(&self) -> Index {
        Index { at: self.step as u64, parent: Some(self.run_id.clone()), ..Index::default() }
    }
}

impl StepRecord {
    pub fn is_empty(&self) -> bool {
        self.outputs.is_empty() && self.files.is_empty()
    }

    /// What the first `steps` steps of a run have given.
    pub fn gathered(store: &Store, run_id: &str, steps: usize) -> Result<(Object, Vec<RunFile>)> {
        let (mut outputs, mut files) = (Object::new(), Vec::new());
        for step in 0..steps {
            if let Some(stored) = store.get::<Self>(&key_of(run_id, step))? {
                outputs.extend(stored.outputs);
                files.extend(stored.files);
            }
        }
        Ok((outputs, files))
    }

    pub fn remove_all(store: &Store, run_id: &str) -> Result<()> {
        store.prune::<Self>(Filter::parts_of(run_id))
    }
}

/// If `result` shows a run of this node, takes out what its steps have given, and returns true.
pub fn strip_results(store: &Store, result: &mut Value) -> bool {
    let Ok(run) = Run::deserialize(&*result) else { return false };
    let is_own = NodeId::owner_of(&run.run_id).as_ref() == Some(store.node_id());
    if !is_own || (run.outputs.is_empty() && run.artifacts.is_empty()) {
        return false;
    }
    *result = json!(run.outputs(Object::new()).artifacts(Vec::new()));
    true
}

/// Undoes [`strip_results`] in a reply. One whose run has been pruned since becomes an error that says so.
pub fn restore_results(store: &Store, reply: &mut Reply) -> Result<()> {
    let run = Run::deserialize(&reply.result).map_err(Error::internal)?;
    // The step that it was at has given something only if that has ended it.
    let steps = run.step + usize::from(run.status.is_over());
    let (outputs, files) = StepRecord::gathered(store, &run.run_id, steps)?;
    if outputs.is_empty() && files.is_empty() {
        let message = format!("the results of run {} are no longer kept ([limits] keep_days)", run.run_id);
        *reply = Reply::new(Err(ErrorCode::NotFound.because(message)), Duration::ZERO);
    } else {
        reply.result = json!(run.outputs(outputs).artifacts(files));
    }
    Ok(())
}
