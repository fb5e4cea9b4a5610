//! Keeps the data folder bounded.

use crate::clock::{Clock, DAY_MS};
use crate::session::SessionRecord;
use crate::store::FileRecord;
use crate::store::{Artifacts, Filter, Store};
use crate::{
    dispatch::RepeatRecord, door::a2a::TaskRecord, flow::RunRecord, flow::remove_run, gate::GateRecord,
    notice::KeptRecord, notice::Notices, policy::Policy,
};
use agent_spi::Result;
use agent_spi::results::RunState;
use std::collections::HashSet;
use std::{sync::Arc, time::Duration};

const MAX_MESSAGES: usize = 2000;
const EVERY: Duration = Duration::from_secs(60);
/// What is kept for `keep_days` is looked through only once in this many rounds.
const ROUNDS: u32 = 60;
/// Files that are still to be delivered outlast even a yearly schedule.
const OWED_DAYS: u64 = 400;

#[derive(Clone)]
pub struct Upkeep {
    store: Store,
    artifacts: Artifacts,
    policy: Arc<Policy>,
    notices: Arc<Notices>,
    clock: Clock,
}

impl Upkeep {
    pub fn new(store: Store, artifacts: Artifacts, policy: Arc<Policy>, notices: Arc<Notices>, clock: Clock) -> Self {
        Self { store, artifacts, policy, notices, clock }
    }

    pub async fn run(self) {
        for round in (0..ROUNDS).cycle() {
            let upkeep = self.clone();
            if let Ok(Err(error)) = tokio::task::spawn_blocking(move || upkeep.prune(round == 0)).await {
                tracing::error!(%error, "old records could not be pruned");
            }
            tokio::time::sleep(EVERY).await;
        }
    }

    fn prune(&self, everything: bool) -> Result<()> {
        let store = &self.store;
        let now = self.clock.now();
        let day_ago = now.saturating_sub(DAY_MS);
        store.prune::<KeptRecord>(Filter { skip: MAX_MESSAGES, ..Filter::default() })?;
        store.prune::<KeptRecord>(Filter::before(day_ago))?;
        store.prune::<RepeatRecord>(Filter::before(day_ago))?;
        self.notices.prune()?;
        if everything {
            let closed = Some(SessionRecord::CLOSED.into());
            store.prune::<SessionRecord>(Filter { state: closed, ..Filter::ended_before(day_ago) })?;
            self.prune_before(now.saturating_sub(self.policy.rules().limits.keep_days * DAY_MS))?;
        }
        store.mark().map_err(|cause| store.disk().fail(cause.root_cause()))
    }

    fn prune_before(&self, long_ago: u64) -> Result<()> {
        let store = &self.store;
        let owed = self.runs_and_files_owed()?;
        self.artifacts.prune(long_ago, &owed)?;
        store.prune::<GateRecord>(Filter::ended_before(long_ago))?;
        store.prune::<SessionRecord>(Filter::ended_before(long_ago))?;
        store.prune::<TaskRecord>(Filter::before(long_ago))?;
        for run_id in store.keys::<RunRecord>(Filter::ended_before(long_ago)) {
            if let Some(run_id) = Some(run_id?).filter(|run_id| !owed.contains(run_id)) {
                remove_run(store, &self.artifacts, &run_id)?;
            }
        }
        Ok(())
    }

    /// The ids of the runs that a later one is to deliver for, and of their items' files.
    fn runs_and_files_owed(&self) -> Result<HashSet<String>> {
        let mut owed = HashSet::new();
        let oldest = self.clock.now().saturating_sub(OWED_DAYS * DAY_MS);
        for state in [RunState::Failed, RunState::Cancelled] {
            for run in self.store.list::<RunRecord>(Filter { state: Some(state.to_string()), ..Filter::default() }) {
                let Some(run) = Some(run?).filter(|run| run.owes_files() && run.began_at > oldest) else { continue };
                for file in self.store.list::<FileRecord>(Filter::parts_of(&run.run_id)) {
                    let file = file?;
                    owed.extend(file.item.map(|_| file.file.artifact.artifact_id));
                }
                owed.insert(run.run_id);
            }
        }
        Ok(owed)
    }
}
