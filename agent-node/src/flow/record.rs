//! A run as it is stored and shown: an event and the time go in, and the run changes. No I/O.

use super::machine::Note;
use crate::request::Origin;
use crate::store::{Batch, FILES_A_REPLY, FileRecord, Index, OutputRecord, Record, Sealed};
use agent_spi::results::{
    Artifact, Delivered, Gate, ItemCounts, ItemFailure, Run, RunEntry, RunFile, RunState, StoredFlow, Summary,
    TableProgress,
};
use agent_spi::{Error, ErrorCode, Object, Result};
use serde::{Deserialize, Deserializer, Serialize};
use serde_json::{Value, json};
use std::{collections::BTreeSet, sync::Arc};

const MAX_OUTPUT_BYTES: usize = 512 << 10;
const AND_OTHERS: &str = " and other items";
const MAX_WARNINGS: usize = 50;
/// A veto of one of its last so many sessions still ends a run.
const MAX_CLOSED_SESSIONS: usize = 64;
/// The parts of a result that are dropped when the outputs grow too large.
const LONG_KEYS: [&str; 5] = ["rows", "records", "text", "value", "requests"];

#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct RunRecord {
    pub run_id: String,
    pub origin: Origin,
    pub session_id: Option<String>,
    /// It opens its session, and closes it.
    pub owns_session: bool,
    pub status: RunState,
    /// The step that it is at, from 0, with its op; and how many a flow has.
    pub step: usize,
    pub op: Option<String>,
    pub steps: Option<usize>,
    pub progress: Option<TableProgress>,
    /// These two are stored piece by piece, in records of their own. Format 1 had them here.
    #[serde(default, skip_serializing, deserialize_with = "shared")]
    pub outputs: Arc<Object>,
    /// Those that the first reply lists.
    #[serde(default, skip_serializing, deserialize_with = "shared")]
    pub artifacts: Arc<Vec<RunFile>>,
    pub warnings: Vec<String>,
    pub gate_id: Option<String>,
    pub answer: Option<String>,
    /// The page as the step that ended the run left it.
    pub screenshot: Option<Artifact>,
    pub error: Option<Error>,
    pub began_at: u64,
    pub changed_at: u64,
    /// While all of it waits at gates: a [`super::execution::plan::Plan`].
    pub plan: Option<Sealed>,
    #[serde(default)]
    pub course: Course,
}

/// What a run has beyond a straight list of steps.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct Course {
    /// The flow's name.
    pub flow: Option<String>,
    pub version: Option<u64>,
    pub schedule: Option<String>,
    pub place: Option<String>,
    pub file_count: usize,
    pub items: Option<ItemCounts>,
    pub item: Option<String>,
    pub failures: Vec<ItemFailure>,
    /// The sessions of its items.
    pub open_sessions: Vec<String>,
    pub closed_sessions: Vec<String>,
    pub may_restart: bool,
    pub restarts: u32,
    /// A step outside its loops has submitted.
    pub has_submitted: bool,
    /// Its flow has a `deliver`.
    pub will_deliver: bool,
    pub waits_for: Option<String>,
    pub retried_as: Option<String>,
    /// The other runs that have done items which this one has skipped.
    pub builds_on: BTreeSet<String>,
    /// Its steps are all done, and its files are being copied.
    pub is_delivering: bool,
    pub delivered: Option<Delivered>,
}

fn shared<'de, D: Deserializer<'de>, T: Deserialize<'de>>(from: D) -> Result<Arc<T>, D::Error> {
    T::deserialize(from).map(Arc::new)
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
            state: Some(self.status.to_string()),
            reference: self.course.flow.clone(),
            ..Index::default()
        }
    }
}

/// What can happen to a run.
pub enum Event {
    Noted(Note),
    Pictured(Artifact),
    /// The gate that it waits at, if any, and what a restart needs to go on from there.
    Waits {
        gate_id: Option<String>,
        plan: Option<Sealed>,
    },
    Answered(String),
    /// A task's steps have been stored as this flow.
    SavedAs(StoredFlow),
    BuildsOn(String),
    Delivering,
    Delivered(Delivered),
    /// The node has stopped in the middle of a loop, and the flow begins again.
    Restarted,
    /// Its first step is about to begin.
    HasTurn {
        will_deliver: bool,
    },
    Ended {
        error: Option<Error>,
        failures: Vec<ItemFailure>,
    },
}

impl RunRecord {
    pub fn new(run_id: String, origin: Origin, session_id: Option<String>, now: u64) -> Self {
        Self {
            run_id,
            origin,
            owns_session: session_id.is_none(),
            session_id,
            status: RunState::Running,
            step: 0,
            op: None,
            steps: None,
            progress: None,
            outputs: Arc::default(),
            artifacts: Arc::default(),
            warnings: Vec::new(),
            gate_id: None,
            answer: None,
            screenshot: None,
            error: None,
            began_at: now,
            changed_at: now,
            plan: None,
            course: Course::default(),
        }
    }

    pub fn is_over(&self) -> bool {
        self.status.is_over()
    }

    /// It may have done items whose files it has not delivered. A later run that skips those items does.
    pub fn owes_files(&self) -> bool {
        let course = &self.course;
        let has_fallen_short = matches!(self.status, RunState::Failed | RunState::Cancelled);
        has_fallen_short && course.items.is_some() && course.will_deliver && course.delivered.is_none()
    }

    pub fn place(&self) -> String {
        self.course.place.clone().unwrap_or_else(|| format!("steps[{}]", self.step))
    }

    /// Every session that it works in, or lately has.
    pub fn sessions(&self) -> impl Iterator<Item = &String> {
        self.session_id.iter().chain(&self.course.open_sessions).chain(&self.course.closed_sessions)
    }

    /// What the event adds to the run's results goes into `added`.
    pub fn apply(&mut self, event: Event, now: u64, added: &mut Batch) -> Result<()> {
        self.changed_at = now;
        match event {
            Event::Noted(note) => return self.take_note(note, added),
            Event::Pictured(screenshot) => self.screenshot = Some(screenshot),
            Event::Waits { gate_id, plan } => {
                self.status = if gate_id.is_some() { RunState::Waiting } else { RunState::Running };
                (self.gate_id, self.plan) = (gate_id, plan);
            }
            Event::Answered(answer) => self.answer = Some(answer),
            Event::SavedAs(stored) => {
                (self.course.flow, self.course.version) = (Some(stored.name), Some(stored.version))
            }
            Event::BuildsOn(run_id) => drop(self.course.builds_on.insert(run_id)),
            Event::Delivering => self.course.is_delivering = true,
            Event::Delivered(delivered) => self.course.delivered = Some(delivered),
            Event::HasTurn { will_deliver } => {
                (self.course.may_restart, self.course.will_deliver) = (false, will_deliver)
            }
            Event::Restarted => self.restart(),
            Event::Ended { error, failures } => self.end(error, failures),
        }
        Ok(())
    }

    fn take_note(&mut self, note: Note, added: &mut Batch) -> Result<()> {
        let course = &mut self.course;
        match note {
            Note::Reached(step) => (self.step, self.progress, course.place) = (step, None, None),
            Note::Began { place, op } => (course.place, self.op, self.progress) = (Some(place), Some(op), None),
            Note::Gave { name, result, item } => return self.keep(name, result, item, added),
            Note::Warning { place, item, text } => self.warn(&place, item, &text),
            Note::Opened { session_id, is_of_item: true } => course.open_sessions.push(session_id),
            Note::Opened { session_id, .. } => self.session_id = Some(session_id),
            Note::Closed { session_id } => {
                course.open_sessions.retain(|open| *open != session_id);
                course.closed_sessions.insert(0, session_id);
                course.closed_sessions.truncate(MAX_CLOSED_SESSIONS);
            }
            Note::Items { counts, key } => (course.items, course.item) = (Some(counts), key.or(course.item.take())),
            Note::MayRestart(may_restart) => course.may_restart = may_restart,
            Note::Submitted(has_submitted) => course.has_submitted = has_submitted,
            // These are for others.
            Note::Pictured { .. } | Note::Decided { .. } | Note::Repaired { .. } | Note::Ended(_) => {}
        }
        Ok(())
    }

    fn restart(&mut self) {
        if self.op.is_some() {
            self.warn(&self.place(), None, "the node stopped here, and the run went on with its next item");
        }
        let course = &mut self.course;
        course.restarts += 1;
        course.closed_sessions.splice(..0, course.open_sessions.drain(..).chain(self.session_id.take()));
        course.closed_sessions.truncate(MAX_CLOSED_SESSIONS);
        (self.status, self.step, self.gate_id, self.plan) = (RunState::Running, 0, None, None);
    }

    fn end(&mut self, mut error: Option<Error>, failures: Vec<ItemFailure>) {
        if let Some(error) = &mut error {
            error.result = None;
            // Earlier steps have had their effect, so the whole run is safe to repeat only if there were none.
            error.retryable &= self.place() == "steps[0]" && self.course.items.is_none();
            if error.code == ErrorCode::SessionFrozen {
                error.code = ErrorCode::Cancelled;
            }
        }
        self.status = match error.as_ref().map(|error| error.code) {
            None => RunState::Completed,
            Some(ErrorCode::Cancelled) => RunState::Cancelled,
            Some(_) => RunState::Failed,
        };
        self.error = error;
        self.course.failures = failures;
        self.plan = None;
    }

    /// Keeps a step's files and, under `name`, its result.
    fn keep(&mut self, name: Option<String>, result: Value, item: Option<String>, added: &mut Batch) -> Result<()> {
        for file in Summary::of(&result).files() {
            if self.artifacts.iter().any(|known| known.artifact.artifact_id == file.artifact.artifact_id) {
                continue;
            }
            if self.artifacts.len() < FILES_A_REPLY {
                Arc::make_mut(&mut self.artifacts).push(file.clone());
            }
            added.put(&FileRecord {
                run_id: self.run_id.clone(),
                number: self.course.file_count,
                file,
                item: item.clone(),
            })?;
            self.course.file_count += 1;
        }
        let (Some(name), Value::Object(mut fields)) = (name, result) else { return Ok(()) };
        fields.shift_remove("base64");
        let others: Vec<_> = self.outputs.iter().filter(|(other, _)| **other != name).collect();
        if json!([others, fields]).to_string().len() > MAX_OUTPUT_BYTES {
            fields.retain(|key, _| !LONG_KEYS.contains(&key.as_str()));
            self.warn(
                &self.place(),
                None,
                "its rows, records, text or value were left out, since a run's outputs may have 512 KiB",
            );
        }
        let number = self.outputs.keys().position(|other| *other == name).unwrap_or(self.outputs.len());
        let output = OutputRecord { run_id: self.run_id.clone(), number, name, result: fields.into() };
        added.put(&output)?;
        Arc::make_mut(&mut self.outputs).insert(output.name, output.result);
        Ok(())
    }

    /// What one step warns of in many items is told once, and says that there are more.
    fn warn(&mut self, place: &str, item: Option<String>, text: &str) {
        let item = item.map(|key| format!("item {key:.100?}: ")).unwrap_or_default();
        let (start, warning) = (format!("{place}: "), format!("{place}: {item}{text}"));
        let has_room = self.warnings.len() < MAX_WARNINGS;
        match self.warnings.iter_mut().find(|told| told.starts_with(&start) && told.ends_with(text)) {
            Some(told) if *told != warning => {
                let first_item = told.strip_suffix(text).and_then(|before| before.strip_suffix(": "));
                if let Some(first_item) = first_item.filter(|first| !first.ends_with(AND_OTHERS)) {
                    *told = format!("{first_item}{AND_OTHERS}: {text}");
                }
            }
            None if has_room => self.warnings.push(warning),
            _ => {}
        }
    }

    /// The run as the protocol shows it, with the gate that `gate_id` names.
    pub fn view(&self, gate: Option<Gate>) -> Run {
        let course = self.course.clone();
        Run::default()
            .run_id(&self.run_id)
            .session_id(self.session_id.clone())
            .status(self.status)
            .step(self.step)
            .outputs(Object::clone(&self.outputs))
            .gate(gate)
            .artifacts(Vec::clone(&self.artifacts))
            .next_file(Some(self.artifacts.len()).filter(|listed| *listed < course.file_count))
            .op(self.op.clone())
            .steps(self.steps)
            .progress(self.progress.clone())
            .answer(self.answer.clone())
            .screenshot(self.screenshot.clone())
            .warnings(self.warnings.clone())
            .error_code(self.error.as_ref().map(|error| error.code))
            .flow(course.flow)
            .version(course.version)
            .schedule(course.schedule)
            .delivered(course.delivered)
            .place(course.place)
            .items(course.items)
            .item(course.item)
            .failures(course.failures)
            .waits_for(course.waits_for)
            .retried_as(course.retried_as)
    }

    pub fn entry(self) -> RunEntry {
        RunEntry::default()
            .ended_at(self.is_over().then_some(self.changed_at))
            .warning_count(Some(self.warnings.len()).filter(|count| *count > 0))
            .run_id(self.run_id)
            .flow(self.course.flow)
            .schedule(self.course.schedule)
            .status(self.status)
            .owner(self.origin.caller.id)
            .began_at(self.began_at)
            .items(self.course.items)
            .error_code(self.error.as_ref().map(|error| error.code))
            .error_message(self.error.map(|error| format!("{:.500}", error.message)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::policy::Caller;

    fn after(events: Vec<Event>) -> RunRecord {
        let origin = Origin::new(Caller::operator(), &Default::default(), None);
        let mut run = RunRecord::new("n.1".into(), origin, None, 0);
        for event in events {
            run.apply(event, 7, &mut Batch::default()).unwrap();
        }
        run
    }

    fn end(code: ErrorCode) -> Event {
        Event::Ended { error: Some(code.because("why")), failures: Vec::new() }
    }

    #[test]
    fn a_warning_of_many_items_is_told_once_and_says_that_there_are_more() {
        let warning = |key: &str| {
            Event::Noted(Note::Warning { place: "steps[0]".into(), item: Some(key.into()), text: "slow".into() })
        };
        assert_eq!(after(vec![warning("a"), warning("a")]).warnings, [r#"steps[0]: item "a": slow"#]);
        let of_three = after(vec![warning("a"), warning("b"), warning("c")]).warnings;
        assert_eq!(of_three, [r#"steps[0]: item "a" and other items: slow"#]);
    }

    #[test]
    fn a_failed_run_is_safe_to_repeat_only_before_its_first_step_has_ended() {
        assert!(after(vec![end(ErrorCode::Timeout)]).error.unwrap().retryable);
        assert!(!after(vec![Event::Noted(Note::Reached(1)), end(ErrorCode::Timeout)]).error.unwrap().retryable);
    }

    #[test]
    fn a_freeze_cancels_a_run() {
        assert_eq!(after(vec![end(ErrorCode::SessionFrozen)]).status, RunState::Cancelled);
    }

    #[test]
    fn outputs_that_grow_too_large_lose_their_long_parts_with_a_warning() {
        let result = json!({"text": "x".repeat(MAX_OUTPUT_BYTES), "next": "c"});
        let run = after(vec![Event::Noted(Note::Gave { name: Some("a".into()), result, item: None })]);
        assert_eq!(run.outputs["a"], json!({"next": "c"}));
        assert!(run.warnings[0].contains("left out"));
    }
}
