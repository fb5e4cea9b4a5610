//! Upgrades a data folder of format 1. It only copies: a kill before the end leaves format 1, and it is done again.

use crate::session::SessionRecord;
use crate::store::{ArtifactRecord, FileRecord, FormatOne, Need, OutputRecord, Passes, ProfileRecord, Record, Store};
use crate::{dispatch::RepeatRecord, door::a2a::TaskRecord, flow::RunRecord, gate::GateRecord, notice::KeptRecord};
use anyhow::Result;
use std::sync::Arc;

fn copy<R: Record>(old: &FormatOne<'_>, store: &Store) -> Result<()> {
    old.all::<R>().try_for_each(|record| Ok(store.put(&record?, Need::Work)?))
}

fn copy_runs(old: &FormatOne<'_>, store: &Store) -> Result<()> {
    for run in old.all::<RunRecord>() {
        let mut run = run?;
        run.course.file_count = run.artifacts.len();
        store.put(&run, Need::Work)?;
        for (number, (name, result)) in Arc::unwrap_or_clone(run.outputs).into_iter().enumerate() {
            store.put(&OutputRecord { run_id: run.run_id.clone(), number, name, result }, Need::Work)?;
        }
        for (number, file) in Arc::unwrap_or_clone(run.artifacts).into_iter().enumerate() {
            store.put(&FileRecord { run_id: run.run_id.clone(), number, file, item: None }, Need::Work)?;
        }
    }
    Ok(())
}

fn copy_gates(old: &FormatOne<'_>, store: &Store) -> Result<()> {
    let passes = Passes::open(store.dir())?;
    for gate in old.all::<GateRecord>() {
        let gate = gate?;
        store.put(&gate, Need::Work)?;
        if gate.is_pending() {
            passes.grant(&gate.session_id)?;
        }
    }
    Ok(())
}

pub fn from_format_1(old: FormatOne<'_>, store: &Store) -> Result<()> {
    tracing::info!("upgrading the data folder from format 1");
    copy::<ArtifactRecord>(&old, store)?;
    copy::<ProfileRecord>(&old, store)?;
    copy::<SessionRecord>(&old, store)?;
    copy::<RepeatRecord>(&old, store)?;
    copy::<KeptRecord>(&old, store)?;
    copy::<TaskRecord>(&old, store)?;
    copy_gates(&old, store)?;
    copy_runs(&old, store)
}
