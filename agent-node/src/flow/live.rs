//! The runs that have not ended, and the order in which those that share a ledger go.

use super::execution::runner::{Runner, Work};
use super::record::RunRecord;
use super::recorder::{Recorder, RunServices};
use crate::store::{FILES_A_REPLY, Need, files_of, outputs_of};
use agent_spi::results::Run;
use agent_spi::{Error, ErrorCode, Result};
use parking_lot::Mutex;
use std::{sync::Arc, time::Duration};
use tokio::sync::watch;
use tracing::Instrument;

const MAX_LIVE: usize = 1000;

/// Things that only one run uses at a time.
#[derive(Default)]
pub struct Turns {
    /// It waits for the earlier runs that hold one of these.
    pub needs: Vec<String>,
    pub holds: Vec<String>,
}

struct LiveRun {
    run_id: String,
    record: watch::Sender<RunRecord>,
    /// Set to who has cancelled it.
    cancelled_by: watch::Sender<Option<String>>,
    holds: Vec<String>,
}

pub struct LiveRuns {
    pub services: Arc<RunServices>,
    /// The oldest first.
    runs: Mutex<Vec<LiveRun>>,
}

pub fn not_found(run_id: &str) -> Error {
    ErrorCode::NotFound.because(format!("there is no run {run_id:.120}"))
}

impl LiveRuns {
    pub fn new(services: RunServices) -> Self {
        Self { services: Arc::new(services), runs: Mutex::default() }
    }

    pub fn watch(&self, run_id: &str) -> Option<watch::Receiver<RunRecord>> {
        self.runs.lock().iter().find(|live| live.run_id == run_id).map(|live| live.record.subscribe())
    }

    pub fn cancel(&self, run_id: &str, by: &str) {
        if let Some(live) = self.runs.lock().iter().find(|live| live.run_id == run_id) {
            live.cancelled_by.send_replace(Some(by.into()));
        }
    }

    /// Any run as it is now, one that has ended too.
    pub fn current(&self, run_id: &str) -> Result<RunRecord> {
        if let Some(run) = self.watch(run_id).map(|watched| watched.borrow().clone()) {
            return Ok(run);
        }
        let store = &self.services.store;
        let mut run: RunRecord = store.get(run_id)?.ok_or_else(|| not_found(run_id))?;
        run.outputs = outputs_of(store, run_id, usize::MAX)?.into();
        run.artifacts = files_of(store, run_id, 0, FILES_A_REPLY)?.into();
        Ok(run)
    }

    pub fn view(&self, run: &RunRecord) -> Run {
        let gates = &self.services.gates;
        let gate = run.gate_id.as_ref().and_then(|id| gates.get(id).ok());
        run.view(gate.map(|gate| gates.view(&gate)))
    }

    /// Stores a new run and sets it going, if the node and its session have room for it.
    pub fn add(self: &Arc<Self>, mut run: RunRecord, work: Work, turns: Turns) -> Result<()> {
        let mut runs = self.runs.lock();
        check_room(&runs, run.session_id.as_ref())?;
        run.course.waits_for = earlier_than(&runs, &turns).last().map(|earlier| earlier.run_id.clone());
        // It has done nothing yet.
        run.course.may_restart = run.course.waits_for.is_some() && run.owns_session;
        self.services.store.put(&run, Need::Work)?;
        self.spawn(&mut runs, run, work, turns);
        Ok(())
    }

    pub fn add_restored(self: &Arc<Self>, run: RunRecord, work: Work, turns: Turns) {
        self.spawn(&mut self.runs.lock(), run, work, turns);
    }

    /// The caller holds the lock, so that a run which ends at once is still removed after it is added.
    fn spawn(self: &Arc<Self>, runs: &mut Vec<LiveRun>, run: RunRecord, work: Work, turns: Turns) {
        let run_id = run.run_id.clone();
        let span = tracing::debug_span!("run", id = run_id);
        let earlier = earlier_than(runs, &turns).map(|earlier| earlier.record.subscribe()).collect();
        let (record, cancelled_by) = (watch::Sender::new(run), watch::Sender::new(None));
        let runner = Runner::new(Arc::new(Recorder::new(self.services.clone(), record.clone())), earlier);
        let running = runner.run(work, cancelled_by.subscribe());
        runs.push(LiveRun { run_id: run_id.clone(), record, cancelled_by, holds: turns.holds });
        let all = self.clone();
        let running = async move {
            running.await;
            all.runs.lock().retain(|live| live.run_id != run_id);
        };
        tokio::spawn(running.instrument(span));
    }
}

fn earlier_than<'a>(runs: &'a [LiveRun], turns: &'a Turns) -> impl Iterator<Item = &'a LiveRun> {
    runs.iter()
        .filter(|live| live.holds.iter().any(|held| turns.needs.contains(held)) && !live.record.borrow().is_over())
}

fn check_room(runs: &[LiveRun], session_id: Option<&String>) -> Result<()> {
    let uses_session = |other: &&LiveRun| {
        let other = other.record.borrow();
        !other.is_over() && other.sessions().any(|used| Some(used) == session_id)
    };
    if let Some(LiveRun { run_id, .. }) = runs.iter().find(uses_session) {
        return Err(
            ErrorCode::Conflict.because(format!("run {run_id} is using that session; wait for it, or cancel it"))
        );
    }
    if runs.len() >= MAX_LIVE {
        return Err(ErrorCode::RateLimited
            .because("the node has too many runs; try later")
            .retry_after(Duration::from_secs(5)));
    }
    Ok(())
}
