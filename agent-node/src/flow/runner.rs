//! Takes one run from step to step, to its end.

use super::model::Model;
use super::performer::{Performed, Performer};
use super::planner::{Move, Planner};
use super::record::{Event, RunRecord};
use super::step::Step;
use super::task;
use crate::session::{Endings, Gates, Sessions, Status};
use crate::store::{Artifacts, Batch, Need, Store};
use crate::{clock::Clock, gate::GateRecord, request::own_fault, signals::Shutdown};
use agent_spi::results::{Artifact, GateState, Summary};
use agent_spi::{Error, ErrorCode, Result};
use futures_util::FutureExt;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use std::{panic::AssertUnwindSafe, sync::Arc};
use tokio::sync::watch;
use tokio_util::task::task_tracker::TaskTrackerToken;

/// What a run has yet to do.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Plan {
    Flow(Vec<Step>),
    Task(Box<Planner>),
    /// The node stopped in mid-step.
    Lost,
}

/// The parts of the node that a run uses.
pub struct RunServices {
    pub performer: Performer,
    pub model: Option<Model>,
    pub sessions: Arc<Sessions>,
    pub gates: Arc<Gates>,
    pub endings: Arc<Endings>,
    pub store: Store,
    pub artifacts: Artifacts,
    pub clock: Clock,
}

/// A run that has not ended, as others see and stop it.
#[derive(Clone)]
pub struct LiveRun {
    pub record: watch::Sender<RunRecord>,
    /// Set to who has cancelled it.
    pub cancelled_by: watch::Sender<Option<String>>,
}

pub struct Runner {
    services: Arc<RunServices>,
    live: LiveRun,
    plan: Plan,
    shutdown: Shutdown,
    /// Makes a shutdown wait, except while the run itself waits for a person.
    delay: Option<TaskTrackerToken>,
}

/// The gate that a step has opened.
fn gate_opened_by(outcome: &Result<Value>) -> Option<String> {
    let result = match outcome {
        Ok(result) => result,
        Err(error) if error.code == ErrorCode::ApprovalRequired => error.result.as_deref()?,
        Err(_) => return None,
    };
    Summary::of(result).pending_gate().map(|gate| gate.confirm_id.clone())
}

impl Runner {
    pub fn new(services: Arc<RunServices>, shutdown: Shutdown, live: LiveRun, plan: Plan) -> Self {
        Self { services, live, plan, delay: Some(shutdown.delay()), shutdown }
    }

    fn record(&self) -> RunRecord {
        self.live.record.borrow().clone()
    }

    /// Every change of a run: update, save, then publish. Its end is published even if it cannot be saved.
    fn apply(&self, event: Event) -> Result<()> {
        let mut run = self.record();
        let need = if matches!(event, Event::StepBegan { .. }) { Need::Work } else { Need::Outcome };
        let added = run.apply(event, self.services.clock.now());
        let mut batch = Batch::of(&run)?;
        if !added.is_empty() {
            batch.put(&added)?;
        }
        let saved = self.services.store.write(batch, need);
        if saved.is_ok() || run.is_over() {
            self.live.record.send_replace(run);
        }
        saved
    }

    pub async fn run(mut self) {
        let mut cancelled_by = self.live.cancelled_by.subscribe();
        let cancelled = async {
            let by = cancelled_by.wait_for(Option::is_some).await.ok().and_then(|by| by.clone());
            by.unwrap_or_default()
        };
        let (ended, by) = tokio::select! {
            biased;
            by = cancelled => (Err(ErrorCode::Cancelled.because(format!("{by} cancelled the run"))), by),
            ended = AssertUnwindSafe(self.advance()).catch_unwind() => {
                (ended.unwrap_or_else(|_| Err(own_fault())), "its run".into())
            }
        };
        let warning = self.release_session(&by).await.unwrap_or_else(|error| Some(error.message));
        if let Err(error) = self.apply(Event::Ended { error: ended.err(), warning }) {
            tracing::error!(%error, "the end of a run could not be stored");
        }
    }

    /// Goes on until there is no step left, or one has ended the run.
    async fn advance(&mut self) -> Result<()> {
        loop {
            let run = self.record();
            self.check_can_go_on(&run)?;
            if let Some(gate_id) = &run.gate_id {
                let outcome = self.wait_at(gate_id).await?;
                self.end_step(Performed { outcome, picture: None })?;
                continue;
            }
            let Some(step) = self.next_step(run.step).await? else { return Ok(()) };
            self.apply(Event::StepBegan { op: step.call.op.clone() })?;
            let performed = self.services.performer.perform(&self.live.record, &step).await;
            match gate_opened_by(&performed.outcome) {
                Some(gate_id) => {
                    let plan = self.services.store.key().seal(&self.plan)?;
                    self.apply(Event::GateOpened { gate_id, plan })?;
                }
                None => self.end_step(performed)?,
            }
        }
    }

    fn check_can_go_on(&self, run: &RunRecord) -> Result<()> {
        // A veto ends the run, whether or not its next step would touch the page.
        if let Some(session_id) = &run.session_id
            && let Some(session) = self.services.sessions.record(session_id)?
            && session.status.is_frozen()
        {
            return Err(session.status.error());
        }
        if matches!(self.plan, Plan::Lost) {
            let message = format!("the node stopped during steps[{}], which may or may not have happened", run.step);
            return Err(ErrorCode::OutcomeUnknown.because(message));
        }
        Ok(())
    }

    /// The step to do now; `None` once the run is complete.
    async fn next_step(&mut self, at: usize) -> Result<Option<Step>> {
        let planner = match &mut self.plan {
            Plan::Flow(steps) => return Ok(steps.get(at).cloned()),
            Plan::Task(planner) => planner,
            Plan::Lost => return Ok(None),
        };
        let RunServices { model, performer, sessions, .. } = &*self.services;
        let model = model.as_ref().ok_or_else(|| ErrorCode::PolicyDenied.because("[llm] is no longer set"))?;
        match task::next_move(planner, model, performer, sessions, &self.live.record).await? {
            Move::Do(step) => Ok(Some(step)),
            Move::Done { answer, success } => {
                let gave_up = ErrorCode::Incomplete.because(format!("the model gave up: {answer:.500}"));
                self.apply(Event::Answered(answer))?;
                if success { Ok(None) } else { Err(gave_up) }
            }
        }
    }

    /// Returns the outcome of the step that opened the gate. Fails if the gate's end is also the run's.
    async fn wait_at(&mut self, gate_id: &str) -> Result<Result<Value>> {
        self.delay = None;
        let gate = self.services.gates.wait_until(gate_id, GateRecord::is_over).await?;
        self.delay = Some(self.shutdown.delay());
        if matches!(gate.state, GateState::Timeout | GateState::Cancelled) {
            gate.verdict()?;
        }
        self.apply(Event::GatePassed { skipped: gate.state == GateState::Skipped })?;
        Ok(gate.verdict())
    }

    /// Takes in a step's outcome. Fails if the run cannot go on.
    fn end_step(&mut self, Performed { outcome, picture }: Performed) -> Result<()> {
        let run = self.record();
        let (name, may_fail) = match &mut self.plan {
            Plan::Flow(steps) => steps.get(run.step).map_or((None, false), |step| (step.name.clone(), step.optional)),
            Plan::Task(planner) => (None, planner.observe(&outcome)),
            Plan::Lost => (None, false),
        };
        let mut error = match outcome {
            Err(error) if !may_fail || self.is_final(&run, &error) => error,
            outcome => return self.apply(Event::StepEnded { name, outcome }),
        };
        let screenshot = picture.and_then(|jpeg| self.keep_picture(&run, &jpeg));
        self.apply(Event::StepFailed { name, error: error.clone(), screenshot })?;
        error.message = format!("steps[{}] ({}): {}", run.step, run.op.unwrap_or_default(), error.message);
        Err(error)
    }

    /// Whether nothing can follow this error: not an optional step's successor, nor another try by a model.
    fn is_final(&self, run: &RunRecord, error: &Error) -> bool {
        use ErrorCode::{Cancelled, GateTimeout, OutcomeUnknown, SessionFrozen, Unauthorized};
        let has_session = run.session_id.as_ref().is_some_and(|id| self.services.sessions.get(id).is_some());
        !has_session || matches!(error.code, SessionFrozen | Cancelled | GateTimeout | OutcomeUnknown | Unauthorized)
    }

    fn keep_picture(&self, run: &RunRecord, jpeg: &[u8]) -> Option<Artifact> {
        let artifacts = &self.services.artifacts;
        let folder = run.session_id.as_deref().unwrap_or(&run.run_id);
        let kept = artifacts.add(&run.origin.caller.id, folder, "failure.jpg", jpeg).ok()?;
        Some(artifacts.view(&kept))
    }

    /// Ends the run's gate, and the session if the run has opened it. Returns a warning if a profile was not saved.
    async fn release_session(&self, by: &str) -> Result<Option<String>> {
        let RunServices { sessions, gates, endings, .. } = &*self.services;
        let run = self.record();
        let Some(session) = run.session_id.as_ref().and_then(|id| sessions.get(id)) else { return Ok(None) };
        if let Some(gate) = session.gate().filter(|gate| gate.run_id.as_ref() == Some(&run.run_id)) {
            gates.lapse(&gate.confirm_id, GateState::Cancelled, by)?;
        }
        if !run.owns_session {
            return Ok(None);
        }
        // Not as closed: a late veto must still find it and freeze it.
        endings.close(session.id(), Status::ended("its run has ended"), by).await
    }
}
