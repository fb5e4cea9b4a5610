//! Keeps the data folder bounded.

use crate::clock::{Clock, DAY_MS};
use crate::session::{SessionRecord, Status};
use crate::store::{Artifacts, Store};
use crate::{
    dispatch::RepeatRecord, door::a2a::TaskRecord, flow::RunRecord, gate::GateRecord, notice::KeptRecord,
    policy::Policy,
};
use agent_spi::{Error, Result};
use std::{sync::Arc, time::Duration};

const MAX_MESSAGES: usize = 2000;
const EVERY: Duration = Duration::from_secs(60);
/// The large kinds are looked through only once in this many rounds.
const ROUNDS: u32 = 60;

#[derive(Clone)]
pub struct Upkeep {
    store: Store,
    artifacts: Artifacts,
    policy: Arc<Policy>,
    clock: Clock,
}

impl Upkeep {
    pub fn new(store: Store, artifacts: Artifacts, policy: Arc<Policy>, clock: Clock) -> Self {
        Self { store, artifacts, policy, clock }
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
        let day_ago = self.clock.now().saturating_sub(DAY_MS);
        let mut newer = 0;
        self.store.prune(|kept: &KeptRecord| {
            newer += 1;
            kept.kept_at < day_ago || newer > MAX_MESSAGES
        })?;
        if everything {
            self.prune_large_kinds(day_ago)?;
        }
        self.store.mark().map_err(Error::internal)
    }

    fn prune_large_kinds(&self, day_ago: u64) -> Result<()> {
        let store = &self.store;
        let long_ago = self.clock.now().saturating_sub(self.policy.rules().limits.keep_days * DAY_MS);
        store.prune(|repeat: &RepeatRecord| repeat.at < day_ago)?;
        store.prune(|gate: &GateRecord| gate.is_over() && gate.decided_at < Some(long_ago))?;
        store.prune(|run: &RunRecord| run.is_over() && run.changed_at < long_ago)?;
        store.prune(|task: &TaskRecord| task.changed_at < long_ago)?;
        store.prune(|session: &SessionRecord| match session.status {
            Status::Open => false,
            Status::Closed => session.changed_at < day_ago,
            _ => session.changed_at < long_ago,
        })?;
        self.artifacts.prune(long_ago)
    }
}
