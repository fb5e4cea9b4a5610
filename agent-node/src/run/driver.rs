//! Takes one run from step to step, to its end.

use super::planner::{Move, Planner};
use super::{Live, Run, Runs, Status, flow::Step};
use crate::execute::{self, Ending, op::Op};
use crate::gate::{Gate, State};
use crate::request::{Request, StepOf};
use crate::session::{Fate, SessionRecord, ending, gates};
use crate::{clock, node::Node};
use agent_spi::{Error, ErrorCode, Result};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use std::{sync::Arc, time::Instant};
use tokio_util::task::task_tracker::TaskTrackerToken;

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Plan {
    Flow(Vec<Step>),
    Task(Box<Planner>),
    /// The node stopped in mid-step.
    Lost,
}

pub struct Driver {
    runs: Arc<Runs>,
    live: Live,
    plan: Plan,
    /// Makes a shutdown wait, except while the run itself waits for a person.
    working: Option<TaskTrackerToken>,
}

/// The gate that a step has opened.
fn gate_of(outcome: &Result<Value>) -> Option<String> {
    let gate = match outcome {
        Ok(result) => Some(result).filter(|result| result["waitingForUser"] == true),
        Err(error) => error.result.as_deref().filter(|_| error.code == ErrorCode::ApprovalRequired),
    };
    Some(gate?["confirmId"].as_str()?.into())
}

/// Whether nothing can follow this error: not an optional step's successor, nor another try by a model.
fn is_final(node: &Node, run: &Run, error: &Error) -> bool {
    use ErrorCode::*;
    matches!(error.code, SessionFrozen | Cancelled | GateTimeout | OutcomeUnknown | Unauthorized)
        || run.session_id.as_ref().and_then(|id| node.sessions.get(id)).is_none()
}

/// Does one step as the run's caller. Returns its outcome, and a picture of the page if it failed.
pub(super) async fn perform(node: &Arc<Node>, live: &Live, step: &Step) -> (Result<Value>, Option<Vec<u8>>) {
    let (origin, run_id, call) = {
        let run = live.run.borrow();
        (run.origin.clone(), run.run_id.clone(), step.in_session(run.session_id.as_deref().unwrap_or_default()))
    };
    let (began, mut request) = (Instant::now(), None);
    let outcome = async {
        let op = Op::parse(&call)?;
        let permit = loop {
            match node.policy.permit(&origin.caller, &op.intent(&call)) {
                // A run has no caller who could try again, so it waits for room itself.
                Err(Error { retry_after_ms: Some(ms), .. }) if began.elapsed() < step.timeout() * 4 => {
                    tokio::time::sleep(std::time::Duration::from_millis(ms)).await
                }
                permit => break permit?,
            }
        };
        let run = live.run.clone();
        let report = Box::new(move |progress| run.send_modify(|run| run.progress = Some(progress)));
        let request =
            request.insert(Request::new(permit, origin.clone(), step.timeout(), Some(StepOf { run_id, report })));
        execute::execute(node, request, &call, op).await
    }
    .await;
    execute::account(
        node,
        Ending {
            origin: &origin,
            call: Some(&call),
            request: request.as_ref(),
            outcome: &outcome,
            took: began.elapsed(),
            replayed: false,
        },
    );
    (outcome, request.and_then(|request| request.evidence.into_inner()))
}

impl Driver {
    pub(super) fn new(runs: Arc<Runs>, live: Live, plan: Plan) -> Self {
        Self { working: Some(runs.node.work.token()), runs, live, plan }
    }

    fn run(&self) -> Run {
        self.live.run.borrow().clone()
    }

    /// Every change of a run: update, save, then publish.
    fn update(&self, change: impl FnOnce(&mut Run)) -> Result<()> {
        let mut run = self.run();
        change(&mut run);
        run.changed_at = clock::now();
        let saved = self.runs.node.store.put(&run);
        if saved.is_ok() || run.is_over() {
            self.live.run.send_replace(run);
        }
        saved
    }

    pub async fn drive(mut self) {
        let mut cancel = self.live.cancel.subscribe();
        let cancelled =
            async { cancel.wait_for(Option::is_some).await.ok().and_then(|by| by.clone()).unwrap_or_default() };
        let (ended, by) = tokio::select! {
            biased;
            by = cancelled => (Err(ErrorCode::Cancelled.because(format!("{by} cancelled the run"))), by),
            ended = self.advance() => (ended, "its run".into()),
        };
        if let Err(error) = self.finish(ended, &by).await {
            tracing::error!(%error, "the end of a run could not be stored");
        }
        let run_id = self.run().run_id;
        self.runs.live.lock().remove(&run_id);
    }

    async fn advance(&mut self) -> Result<()> {
        let runs = self.runs.clone();
        loop {
            let (node, run) = (&runs.node, self.run());
            // A veto ends the run, whether or not its next step would touch the page.
            let session = run.session_id.as_ref().map(|id| node.store.get::<SessionRecord>(id)).transpose()?.flatten();
            if let Some(fate @ Fate::Frozen { .. }) = session.map(|session| session.fate) {
                return Err(fate.error());
            }
            let step = match (&mut self.plan, &run.gate_id) {
                (Plan::Lost, _) => {
                    return Err(ErrorCode::OutcomeUnknown.because(format!(
                        "the node stopped during steps[{}], which may or may not have happened",
                        run.step
                    )));
                }
                (_, Some(gate_id)) => {
                    let verdict = self.wait_at(gate_id).await?;
                    self.absorb(verdict, None)?;
                    continue;
                }
                (Plan::Flow(steps), None) => match steps.get(run.step) {
                    Some(step) => step.clone(),
                    None => return Ok(()),
                },
                (Plan::Task(planner), None) => match planner.next(&runs, &self.live, &run).await? {
                    Move::Do(step) => step,
                    Move::Done { answer, success } => {
                        self.update(|run| run.answer = Some(answer.clone()))?;
                        return if success {
                            Ok(())
                        } else {
                            Err(ErrorCode::Incomplete.because(format!("the model gave up: {answer:.500}")))
                        };
                    }
                },
            };
            self.update(|run| run.op = Some(step.call.op.clone()))?;
            let (outcome, picture) = perform(node, &self.live, &step).await;
            match gate_of(&outcome) {
                Some(gate_id) => {
                    let plan = node.store.key.seal(&self.plan)?;
                    self.update(|run| {
                        (run.status, run.gate_id, run.plan) = (Status::Waiting, Some(gate_id), Some(plan))
                    })?;
                }
                None => self.absorb(outcome, picture)?,
            }
        }
    }

    /// Returns what the step that opened the gate has come to.
    async fn wait_at(&mut self, gate_id: &str) -> Result<Result<Value>> {
        let node = self.runs.node.clone();
        let mut changes = node.changes.subscribe();
        self.working = None;
        let gate = loop {
            match node.store.get::<Gate>(gate_id)?.ok_or_else(|| crate::gate::not_found(gate_id))? {
                gate if gate.is_over() => break gate,
                _ => changes.changed().await.map_err(Error::internal)?,
            }
        };
        self.working = Some(node.work.token());
        if matches!(gate.state, State::Timeout | State::Cancelled) {
            return gate.verdict().map(Ok);
        }
        self.update(|run| {
            (run.status, run.gate_id, run.plan) = (Status::Running, None, None);
            if gate.state == State::Skipped {
                run.warn("the person skipped this step");
            }
        })?;
        Ok(gate.verdict())
    }

    /// Takes in a step's outcome. Fails if the run cannot go on.
    fn absorb(&mut self, outcome: Result<Value>, picture: Option<Vec<u8>>) -> Result<()> {
        let (node, run) = (self.runs.node.clone(), self.run());
        let (name, may_fail) = match &mut self.plan {
            Plan::Flow(steps) => steps.get(run.step).map_or((None, false), |step| (step.name.clone(), step.optional)),
            Plan::Task(planner) => (None, planner.observe(&outcome)),
            Plan::Lost => (None, false),
        };
        let error = outcome.as_ref().err().cloned();
        let result = outcome.unwrap_or_else(|error| {
            let mut result = error.result.map_or(json!({}), |result| *result);
            (result["errorCode"], result["errorMessage"]) = (json!(error.code), json!(error.message));
            result
        });
        let ends = error.clone().filter(|error| !may_fail || is_final(&node, &run, error));
        let folder = run.session_id.as_deref().unwrap_or(&run.run_id);
        let screenshot = picture
            .filter(|_| ends.is_some())
            .and_then(|jpeg| node.artifacts.add(&run.origin.caller.id, folder, "failure.jpg", &jpeg).ok());
        self.update(|run| {
            if run.session_id.is_none() {
                run.session_id = result["sessionId"].as_str().map(Into::into);
            }
            run.keep(name.as_deref(), result);
            run.screenshot = screenshot.map(|screenshot| node.artifacts.view(&screenshot));
            if ends.is_none() {
                error.iter().for_each(|error| run.warn(&format!("it failed, and the run went on: {error}")));
                (run.step, run.progress) = (run.step + 1, None);
            }
        })?;
        ends.map_or(Ok(()), |mut error| {
            error.message = format!("steps[{}] ({}): {}", run.step, run.op.unwrap_or_default(), error.message);
            Err(error)
        })
    }

    async fn finish(&mut self, ended: Result<()>, by: &str) -> Result<()> {
        let (node, run) = (&self.runs.node, self.run());
        let (mut error, mut warning) = (ended.err(), None);
        if let Some(session_id) = &run.session_id {
            let own_gate =
                node.sessions.pending_gates().into_iter().find(|gate| gate.run_id.as_ref() == Some(&run.run_id));
            let closing = async {
                own_gate.iter().try_for_each(|gate| gates::lapse(node, &gate.confirm_id, State::Cancelled, by))?;
                // Not as Closed: a late veto must still find it and freeze it.
                let fate = Fate::Ended { code: ErrorCode::NotFound, why: "its run has ended".into() };
                if run.owns_session && node.sessions.get(session_id).is_some() {
                    ending::close(node, session_id, fate, by).await
                } else {
                    Ok(None)
                }
            };
            warning = closing.await.unwrap_or_else(|error| Some(error.message));
        }
        if let Some(error) = &mut error {
            error.result = None;
            // Earlier steps have had their effect, so the whole run is safe to repeat only if there were none.
            error.retryable &= run.step == 0;
            if error.code == ErrorCode::SessionFrozen {
                error.code = ErrorCode::Cancelled;
            }
        }
        self.update(|run| {
            run.status = match error.as_ref().map(|error| error.code) {
                None => Status::Completed,
                Some(ErrorCode::Cancelled) => Status::Cancelled,
                Some(_) => Status::Failed,
            };
            warning.iter().for_each(|warning| run.warn(warning));
            (run.error, run.plan) = (error, None);
        })
    }
}
