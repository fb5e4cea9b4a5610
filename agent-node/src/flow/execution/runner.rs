//! Takes one run from its turn to its end, however that comes.

use super::delivering::deliver;
use super::driver::Driver;
use super::item_book::failures_of;
use super::plan::WaitingAt;
use super::task;
use crate::flow::machine::State;
use crate::flow::planning::Planner;
use crate::flow::recipe::Recipe;
use crate::flow::record::{Event, RunRecord};
use crate::flow::recorder::Recorder;
use crate::{blocking, clock, request::own_fault, telemetry::Span};
use agent_spi::results::RunState;
use agent_spi::{Error, ErrorCode, Result};
use futures_util::FutureExt;
use std::{panic::AssertUnwindSafe, sync::Arc, time::Duration};
use tokio::sync::watch;
use tokio_util::task::task_tracker::TaskTrackerToken;

/// A veto or a cancel may be waiting at the broker, and comes first.
const RESTART_PAUSE: Duration = Duration::from_secs(1);

/// What a run has yet to do.
pub enum Work {
    Flow {
        recipe: Recipe,
        state: Box<State>,
        gates: WaitingAt,
    },
    /// The node has stopped in the middle of a loop.
    FlowAgain(Recipe),
    Task(Box<Planner>),
    /// The node has stopped while it copied the files to this `[deliver]` folder.
    Deliver(String),
    /// A schedule's time has come, and its flow cannot run.
    Refused(Error),
    /// The node has stopped in mid-step.
    Lost,
}

pub struct Runner {
    recorder: Arc<Recorder>,
    /// The runs that must end before it begins.
    earlier: Vec<watch::Receiver<RunRecord>>,
    driver: Option<Driver>,
    delay: Option<TaskTrackerToken>,
}

impl Runner {
    pub fn new(recorder: Arc<Recorder>, earlier: Vec<watch::Receiver<RunRecord>>) -> Self {
        Self { delay: Some(recorder.services.shutdown.delay()), recorder, earlier, driver: None }
    }

    pub async fn run(mut self, work: Work, mut cancelled_by: watch::Receiver<Option<String>>) {
        let cancelled = async {
            let by = cancelled_by.wait_for(Option::is_some).await.ok().and_then(|by| by.clone());
            by.unwrap_or_default()
        };
        let (ended, by) = tokio::select! {
            biased;
            by = cancelled => (Err(ErrorCode::Cancelled.because(format!("{by} cancelled the run"))), by),
            ended = AssertUnwindSafe(self.work(work)).catch_unwind() => {
                (ended.unwrap_or_else(|_| Err(own_fault())), "its run".into())
            }
        };
        self.delay = Some(self.recorder.services.shutdown.delay());
        if let Err(error) = self.end(ended, &by).await {
            tracing::error!(%error, "the end of a run could not be stored");
        }
        self.trace();
    }

    fn trace(&self) {
        let run = self.recorder.now();
        self.recorder.services.traces.add(Span {
            place: run.origin.span_of(&run.run_id),
            name: "run".into(),
            is_served: false,
            began: clock::system_time(run.began_at),
            ended: clock::system_time(run.changed_at),
            error: run.error.as_ref().map(|error| error.code),
            attributes: &[
                ("run_id", Some(&run.run_id)),
                ("outcome", Some(&run.status.to_string())),
                ("caller", Some(&run.origin.caller.id)),
                ("flow", run.course.flow.as_deref()),
                ("schedule", run.course.schedule.as_deref()),
            ],
        });
    }

    async fn end(&mut self, ended: Result<()>, by: &str) -> Result<()> {
        let mut events = Vec::from_iter(self.driver.take().and_then(Driver::cut_off));
        events.extend(self.recorder.release_sessions(by).await);
        let (store, run_id) = (&self.recorder.services.store, self.recorder.now().run_id);
        events.push(Event::Ended { error: ended.err(), failures: failures_of(store, &run_id).unwrap_or_default() });
        self.recorder.apply(events)?;
        // Only a failed run can be retried.
        if self.recorder.now().status == RunState::Failed { Ok(()) } else { Recipe::remove(store, &run_id) }
    }

    async fn work(&mut self, work: Work) -> Result<()> {
        let recorder = self.recorder.clone();
        let (recipe, state, gates) = match work {
            Work::Flow { recipe, state, gates } => (recipe, *state, gates),
            Work::FlowAgain(recipe) => {
                self.prepare_restart().await?;
                (recipe, State::start(None), WaitingAt::new())
            }
            Work::Task(mut planner) => return task::drive(&mut planner, &recorder, &mut self.delay).await,
            Work::Deliver(name) => return self.deliver(&name),
            Work::Refused(error) => return Err(error),
            Work::Lost => {
                recorder.check_not_frozen()?;
                let message =
                    format!("the node stopped during {}, which may or may not have happened", recorder.now().place());
                return Err(ErrorCode::OutcomeUnknown.because(message));
            }
        };
        self.wait_for_turn().await;
        let deliver = recipe.read().deliver.filter(|_| !recipe.is_dry);
        if recorder.now().op.is_none() {
            recorder.apply([Event::HasTurn { will_deliver: deliver.is_some() }])?;
        }
        let driver = self.driver.insert(Driver::new(recorder, recipe.machine(state), recipe.is_dry, gates));
        drop(recipe);
        let driven = driver.drive(&mut self.delay).await;
        if let Some(session_id) = self.recorder.now().session_id {
            self.recorder.timeline.leave(&session_id).await;
        }
        driven.and_then(|()| deliver.map_or(Ok(()), |name| self.deliver(&name)))
    }

    fn deliver(&self, name: &str) -> Result<()> {
        let recorder = &self.recorder;
        recorder.apply([Event::Delivering])?;
        let delivered = blocking::in_place(|| deliver(&recorder.services, &recorder.now(), name))?;
        recorder.apply([Event::Delivered(delivered)])
    }

    async fn prepare_restart(&mut self) -> Result<()> {
        self.delay = None;
        tokio::time::sleep(RESTART_PAUSE).await;
        self.recorder.check_not_frozen()?;
        let warnings = self.recorder.release_sessions("the node").await;
        self.recorder.apply(warnings.into_iter().chain([Event::Restarted]))
    }

    async fn wait_for_turn(&mut self) {
        let shutdown = &self.recorder.services.shutdown;
        let has_waited = self.delay.is_none() || !self.earlier.is_empty();
        for mut earlier in std::mem::take(&mut self.earlier) {
            self.delay = None;
            let _ = earlier.wait_for(RunRecord::is_over).await;
        }
        // It is left for the node's next start.
        if has_waited && shutdown.has_begun() {
            std::future::pending::<()>().await;
        }
        self.delay = Some(shutdown.delay());
    }
}
