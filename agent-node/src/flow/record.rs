//! A run as it is stored, and its state machine: an event and the time go in, and the run changes. No I/O.

use crate::request::Origin;
use crate::store::{Index, Record, Sealed, StepRecord};
use agent_spi::results::{Artifact, Gate, Run, RunFile, RunState, Summary, TableProgress};
use agent_spi::{Error, ErrorCode, Object, Result};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

const MAX_OUTPUT_BYTES: usize = 512 << 10;
const MAX_WARNINGS: usize = 50;
/// The parts of a result that are dropped when the outputs grow too large.
const LONG_KEYS: [&str; 4] = ["rows", "text", "value", "requests"];

#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct RunRecord {
    pub run_id: String,
    pub origin: Origin,
    pub session_id: Option<String>,
    /// It opened its session, and closes it.
    pub owns_session: bool,
    pub status: RunState,
    /// The step that it is at, from 0, with its op; and how many a flow has.
    pub step: usize,
    pub op: Option<String>,
    pub steps: Option<usize>,
    pub progress: Option<TableProgress>,
    /// These two are stored step by step, as [`StepRecord`]s. Format 1 had them here.
    #[serde(default, skip_serializing)]
    pub outputs: Object,
    #[serde(default, skip_serializing)]
    pub artifacts: Vec<RunFile>,
    pub warnings: Vec<String>,
    pub gate_id: Option<String>,
    pub answer: Option<String>,
    /// The page as the step that ended the run left it.
    pub screenshot: Option<Artifact>,
    pub error: Option<Error>,
    pub began_at: u64,
    pub changed_at: u64,
    /// While it waits: what it will do next. Encrypted, since steps hold what is typed.
    pub plan: Option<Sealed>,
}

impl Record for RunRecord {
    const KIND: &'static str = "run";
    fn key(&self) -> String {
        self.run_id.clone()
    }
    fn index(&self) -> Index {
        Index {
            at: self.began_at,
            ended_at: self.is_over().then_some(self.changed_at),
            owner: self.origin.caller.id.clone(),
            ..Index::default()
        }
    }
}

/// What can happen to a run.
pub enum Event {
    StepBegan {
        op: String,
    },
    /// The step has opened a gate. `plan` is what a restart needs to go on from there.
    GateOpened {
        gate_id: String,
        plan: Sealed,
    },
    GatePassed {
        skipped: bool,
    },
    /// The run goes on after this step, even if that has failed. Its result is kept under `name`.
    StepEnded {
        name: Option<String>,
        outcome: Result<Value>,
    },
    /// The run cannot go on after this step.
    StepFailed {
        name: Option<String>,
        error: Error,
        screenshot: Option<Artifact>,
    },
    Answered(String),
    Ended {
        error: Option<Error>,
        warning: Option<String>,
    },
}

/// What is kept of a failed step: what it had to show, and why it failed.
fn failure_as_result(error: Error) -> Value {
    let mut result = error.result.map_or(json!({}), |result| *result);
    if let Some(fields) = result.as_object_mut() {
        fields.insert("errorCode".into(), json!(error.code));
        fields.insert("errorMessage".into(), json!(error.message));
    }
    result
}

impl RunRecord {
    pub fn new(run_id: String, origin: Origin, session_id: Option<String>, steps: Option<usize>, now: u64) -> Self {
        Self {
            run_id,
            origin,
            owns_session: session_id.is_none(),
            session_id,
            status: RunState::Running,
            step: 0,
            op: None,
            steps,
            progress: None,
            outputs: Object::new(),
            artifacts: Vec::new(),
            warnings: Vec::new(),
            gate_id: None,
            answer: None,
            screenshot: None,
            error: None,
            began_at: now,
            changed_at: now,
            plan: None,
        }
    }

    pub fn is_over(&self) -> bool {
        self.status.is_over()
    }

    /// Returns what the event has added to the run's results.
    pub fn apply(&mut self, event: Event, now: u64) -> StepRecord {
        self.changed_at = now;
        let mut added = StepRecord { run_id: self.run_id.clone(), step: self.step, ..StepRecord::default() };
        match event {
            Event::StepBegan { op } => self.op = Some(op),
            Event::GateOpened { gate_id, plan } => {
                self.status = RunState::Waiting;
                self.gate_id = Some(gate_id);
                self.plan = Some(plan);
            }
            Event::GatePassed { skipped } => {
                self.status = RunState::Running;
                self.gate_id = None;
                self.plan = None;
                if skipped {
                    self.warn("the person skipped this step");
                }
            }
            Event::StepEnded { name, outcome } => {
                let warning = outcome.as_ref().err().map(|error| format!("it failed, and the run went on: {error}"));
                self.keep(name, outcome.unwrap_or_else(failure_as_result), &mut added);
                if let Some(warning) = warning {
                    self.warn(&warning);
                }
                self.step += 1;
                self.progress = None;
            }
            Event::StepFailed { name, error, screenshot } => {
                self.keep(name, failure_as_result(error), &mut added);
                self.screenshot = screenshot;
            }
            Event::Answered(answer) => self.answer = Some(answer),
            Event::Ended { error, warning } => self.end(error, warning),
        }
        self.outputs.extend(added.outputs.clone());
        self.artifacts.extend(added.files.clone());
        added
    }

    fn end(&mut self, mut error: Option<Error>, warning: Option<String>) {
        if let Some(error) = &mut error {
            error.result = None;
            // Earlier steps have had their effect, so the whole run is safe to repeat only if there were none.
            error.retryable &= self.step == 0;
            if error.code == ErrorCode::SessionFrozen {
                error.code = ErrorCode::Cancelled;
            }
        }
        self.status = match error.as_ref().map(|error| error.code) {
            None => RunState::Completed,
            Some(ErrorCode::Cancelled) => RunState::Cancelled,
            Some(_) => RunState::Failed,
        };
        if let Some(warning) = warning {
            self.warn(&warning);
        }
        self.error = error;
        self.plan = None;
    }

    /// Keeps a step's session and warnings. Its files and, under `name`, its result go into `added`.
    fn keep(&mut self, name: Option<String>, result: Value, added: &mut StepRecord) {
        let summary = Summary::of(&result);
        for file in summary.files() {
            if !self.artifacts.iter().any(|known| known.artifact.artifact_id == file.artifact.artifact_id) {
                added.files.push(file);
            }
        }
        for warning in &summary.report.warnings {
            self.warn(warning);
        }
        if self.session_id.is_none() {
            self.session_id = summary.session_id;
        }
        let (Some(name), Value::Object(mut fields)) = (name, result) else { return };
        fields.shift_remove("base64");
        if json!([self.outputs, fields]).to_string().len() > MAX_OUTPUT_BYTES {
            fields.retain(|key, _| !LONG_KEYS.contains(&key.as_str()));
            self.warn("its rows, text or value were left out, since a run's outputs may have 512 KiB");
        }
        added.outputs.insert(name, fields.into());
    }

    fn warn(&mut self, warning: &str) {
        if self.warnings.len() < MAX_WARNINGS {
            self.warnings.push(format!("steps[{}]: {warning}", self.step));
        }
    }

    /// The run as the protocol shows it, with the gate that `gate_id` names.
    pub fn view(&self, gate: Option<Gate>) -> Run {
        Run::default()
            .run_id(&self.run_id)
            .session_id(self.session_id.clone())
            .status(self.status)
            .step(self.step)
            .outputs(self.outputs.clone())
            .gate(gate)
            .artifacts(self.artifacts.clone())
            .op(self.op.clone())
            .steps(self.steps)
            .progress(self.progress.clone())
            .answer(self.answer.clone())
            .screenshot(self.screenshot.clone())
            .warnings(self.warnings.clone())
            .error_code(self.error.as_ref().map(|error| error.code))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::policy::Caller;

    fn after(events: Vec<Event>) -> RunRecord {
        let origin = Origin::new(Caller::operator(), &Default::default(), None);
        let mut run = RunRecord::new("n.1".into(), origin, None, Some(3), 0);
        for event in events {
            run.apply(event, 7);
        }
        run
    }

    fn step(name: &str, outcome: Result<Value>) -> Event {
        Event::StepEnded { name: Some(name.into()), outcome }
    }

    fn end(code: ErrorCode) -> Event {
        Event::Ended { error: Some(code.because("why")), warning: None }
    }

    #[test]
    fn the_first_step_gives_the_run_its_session() {
        let run = after(vec![step("opened", Ok(json!({"sessionId": "n.2", "warnings": ["slow"]})))]);
        assert_eq!(run.session_id.as_deref(), Some("n.2"));
        assert_eq!((run.step, run.changed_at), (1, 7));
        assert_eq!(run.warnings, ["steps[0]: slow"]);
    }

    #[test]
    fn a_failed_run_is_safe_to_repeat_only_before_its_first_step_has_ended() {
        assert!(after(vec![end(ErrorCode::Timeout)]).error.unwrap().retryable);
        assert!(!after(vec![step("a", Ok(json!({}))), end(ErrorCode::Timeout)]).error.unwrap().retryable);
    }

    #[test]
    fn a_freeze_cancels_a_run() {
        assert_eq!(after(vec![end(ErrorCode::SessionFrozen)]).status, RunState::Cancelled);
    }

    #[test]
    fn outputs_that_grow_too_large_lose_their_long_parts_with_a_warning() {
        let run = after(vec![step("a", Ok(json!({"text": "x".repeat(MAX_OUTPUT_BYTES), "next": "c"})))]);
        assert_eq!(run.outputs["a"], json!({"next": "c"}));
        assert!(run.warnings[0].contains("left out"));
    }
}
