//! Upgrades a data folder of format 1. It only copies: a kill before the end leaves format 1, and it is done again.

use crate::session::SessionRecord;
use crate::store::{ArtifactRecord, FormatOne, Need, Passes, ProfileRecord, Record, StepRecord, Store};
use crate::{dispatch::RepeatRecord, door::a2a::TaskRecord, flow::RunRecord, gate::GateRecord, notice::KeptRecord};
use anyhow::Result;

fn copy<R: Record>(old: &FormatOne<'_>, store: &Store) -> Result<()> {
    old.all::<R>().try_for_each(|record| Ok(store.put(&record?, Need::Work)?))
}

fn copy_runs(old: &FormatOne<'_>, store: &Store) -> Result<()> {
    for run in old.all::<RunRecord>() {
        let run = run?;
        store.put(&run, Need::Work)?;
        let results = StepRecord { run_id: run.run_id, step: 0, outputs: run.outputs, files: run.artifacts };
        if !results.is_empty() {
            store.put(&results, Need::Work)?;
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
