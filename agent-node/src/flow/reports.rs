//! Tells a run's caller how it goes, in `TASK_STATUS` messages.

use super::live::LiveRuns;
use super::record::RunRecord;
use crate::notice::{Outbox, ReplyKind, Urgency};
use agent_spi::results::{ItemCounts, Run, RunState, TableProgress};
use agent_spi::{Reply, Result};
use std::sync::Arc;
use tokio::sync::watch;

/// A long loop is told of in about this many messages, since each holds the run's outputs.
const MAX_ITEM_REPORTS: usize = 200;

/// What a status is sent for.
#[derive(PartialEq)]
struct News {
    status: RunState,
    step: usize,
    gate_id: Option<String>,
    progress: Option<TableProgress>,
    items: Option<usize>,
}

impl News {
    fn new(
        status: RunState,
        step: usize,
        gate_id: Option<String>,
        progress: Option<TableProgress>,
        items: Option<&ItemCounts>,
    ) -> Self {
        let stride = items.map_or(1, |items| items.count.div_ceil(MAX_ITEM_REPORTS).max(1));
        let is_in_long_loop = stride > 1 && items.is_some_and(|items| items.ended() < items.count);
        Self {
            status,
            step,
            gate_id,
            progress: progress.filter(|_| !is_in_long_loop),
            items: items.map(|items| items.ended() / stride),
        }
    }

    fn of(run: &RunRecord) -> Self {
        Self::new(run.status, run.step, run.gate_id.clone(), run.progress.clone(), run.course.items.as_ref())
    }
}

/// The run as a reply: one that has ended badly is a failure, with the run as its result.
pub fn outcome_of(run: &RunRecord, view: Run) -> Result<Run> {
    match run.error.clone() {
        Some(error) => Err(error.showing(&view)),
        None => Ok(view),
    }
}

#[derive(Clone)]
pub struct Reports {
    live: Arc<LiveRuns>,
    outbox: Arc<Outbox>,
}

impl Reports {
    pub fn new(live: Arc<LiveRuns>, outbox: Arc<Outbox>) -> Self {
        Self { live, outbox }
    }

    /// Sends a status at each change of a run since it was `told`.
    pub fn report_from(&self, told: Run) {
        let watched = self.live.watch(&told.run_id);
        let news = News::new(
            told.status,
            told.step,
            told.gate.map(|gate| gate.confirm_id),
            told.progress,
            told.items.as_ref(),
        );
        tokio::spawn(self.clone().keep_reporting(told.run_id, news, watched));
    }

    async fn keep_reporting(self, run_id: String, mut told: News, mut watched: Option<watch::Receiver<RunRecord>>) {
        let services = &self.live.services;
        loop {
            if let Some(watched) = &mut watched {
                watched.mark_unchanged();
            }
            let Ok(run) = self.live.current(&run_id) else { return };
            let news = News::of(&run);
            if news != told {
                let _delay = services.shutdown.delay();
                let outcome = outcome_of(&run, self.live.view(&run)).map(|view| serde_json::json!(view));
                let reply = Reply::new(outcome, services.clock.since(run.began_at));
                self.outbox
                    .reply(&run.origin, ReplyKind::Status { last: run.is_over() }, &reply, Urgency::Ordinary)
                    .await;
                told = news;
            }
            let Some(watched) = watched.as_mut().filter(|_| !run.is_over()) else { return };
            if watched.changed().await.is_err() {
                return;
            }
        }
    }
}
