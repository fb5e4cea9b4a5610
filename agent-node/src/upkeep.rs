//! Keeps the data folder bounded.

use crate::dispatch::repeats::Seen;
use crate::session::{Fate, SessionRecord};
use crate::{clock, door::a2a::Job, gate::Gate, node::Node, outbox::Kept, run::Run};
use agent_spi::Result;
use std::{sync::Arc, time::Duration};

const MAX_MESSAGES: usize = 2000;
const EVERY: Duration = Duration::from_secs(60);
/// The large kinds are looked through only once in this many rounds.
const ROUNDS: u32 = 60;

fn prune(node: &Node, everything: bool) -> Result<()> {
    let (store, now) = (&node.store, clock::now());
    let (day_ago, long_ago) =
        (now - clock::DAY_MS, now.saturating_sub(node.policy.rules().limits.keep_days * clock::DAY_MS));
    let mut newer = 0;
    store.prune(|kept: &Kept| {
        newer += 1;
        kept.kept_at < day_ago || newer > MAX_MESSAGES
    })?;
    if everything {
        store.prune(|seen: &Seen| seen.at < day_ago)?;
        store.prune(|gate: &Gate| gate.is_over() && gate.decided_at < Some(long_ago))?;
        store.prune(|run: &Run| run.is_over() && run.changed_at < long_ago)?;
        store.prune(|job: &Job| job.changed_at < long_ago)?;
        store.prune(|session: &SessionRecord| match session.fate {
            Fate::Open => false,
            Fate::Closed => session.changed_at < day_ago,
            _ => session.changed_at < long_ago,
        })?;
        node.artifacts.prune(long_ago)?;
    }
    store.mark().map_err(agent_spi::Error::internal)
}

pub async fn run(node: Arc<Node>) {
    for round in (0..ROUNDS).cycle() {
        let node = node.clone();
        if let Ok(Err(error)) = tokio::task::spawn_blocking(move || prune(&node, round == 0)).await {
            tracing::error!(%error, "old records could not be pruned");
        }
        tokio::time::sleep(EVERY).await;
    }
}
