//! One live run's record, and what flows and tasks both need of the node: gates, sessions and the store.

use super::machine::{Answer, Label, Note};
use super::performer::{Performer, Placed};
use super::planning::Model;
use super::recipe::Recipe;
use super::record::{Event, RunRecord};
use super::step::Step;
use super::timeline::{Begun, TimelineWriter};
use crate::notice::{News, Notices};
use crate::session::{Endings, Gates, Sessions, Status};
use crate::store::{Artifacts, Batch, Holdings, Ledgers, Need, Store, StoredFlows};
use crate::telemetry::Traces;
use crate::{clock::Clock, fleet::Fleet, gate::GateRecord, signals::Changes, signals::Shutdown};
use crate::{gate::GateLinks, ops::ForFlow, policy::Approval, policy::Caller};
use agent_spi::ops::{self, FlowRef, Params};
use agent_spi::results::{GateKind, GateState, RunState, Summary};
use agent_spi::{ErrorCode, Object, Result};
use parking_lot::Mutex;
use serde_json::Value;
use std::{collections::HashMap, sync::Arc};
use tokio::sync::watch;

/// The parts of the node that a run uses.
pub struct RunServices {
    pub performer: Performer,
    pub model: Option<Model>,
    pub sessions: Arc<Sessions>,
    pub gates: Arc<Gates>,
    pub endings: Arc<Endings>,
    pub store: Store,
    pub artifacts: Artifacts,
    pub ledgers: Ledgers,
    pub holdings: Holdings,
    pub flows: StoredFlows,
    pub notices: Arc<Notices>,
    pub links: GateLinks,
    pub traces: Traces,
    pub fleet: Arc<Fleet>,
    pub changes: Changes,
    pub shutdown: Shutdown,
    pub clock: Clock,
}

impl RunServices {
    /// The recipe of a flow that may be one of `caller`'s stored ones.
    pub(super) fn recipe_of(
        &self,
        caller: &Caller,
        flow: &FlowRef,
        version: Option<u64>,
        inputs: Object,
    ) -> Result<Recipe> {
        Recipe::of(flow, version, inputs, (&self.flows, caller.profile_owner()), self.clock.now())
    }
}

pub struct Recorder {
    pub services: Arc<RunServices>,
    pub record: watch::Sender<RunRecord>,
    pub timeline: Arc<TimelineWriter>,
    /// The number on the timeline of the step that has opened each gate.
    steps_at_gates: Mutex<HashMap<String, u64>>,
}

/// How far a step has come.
pub enum Progress {
    Answered(Answer),
    AtGate(String),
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

impl Recorder {
    pub fn new(services: Arc<RunServices>, record: watch::Sender<RunRecord>) -> Self {
        let RunServices { store, artifacts, sessions, clock, .. } = &*services;
        let run = record.borrow().clone();
        let timeline = TimelineWriter::new(
            run.run_id,
            run.origin.caller,
            store.clone(),
            artifacts.clone(),
            sessions.clone(),
            *clock,
        );
        Self { timeline: Arc::new(timeline), services, record, steps_at_gates: Mutex::default() }
    }

    /// Does a step. With a `label` it goes on the timeline.
    pub async fn perform(&self, placed: Placed<'_>, help: Option<ForFlow>, label: Option<Label>) -> Progress {
        let (step, session_id): (&Step, _) = (placed.step, placed.session_id);
        match (step.call.op.as_str(), session_id) {
            (ops::Close::NAME, Some(session_id)) => self.timeline.leave(session_id).await,
            _ if step.call.params.contains_key("secret") => self.timeline.wait_for_picture().await,
            _ => {}
        }
        let at = self.services.clock.now();
        let answer = self.services.performer.perform(placed, help).await;
        let gate_id = gate_opened_by(&answer.outcome);
        if let Some(label) = label {
            let number = self
                .timeline
                .add(Begun { label, call: Some(&step.call), session_id, at }, &answer, gate_id.is_some())
                .await;
            self.steps_at_gates.lock().extend(gate_id.clone().map(|gate_id| (gate_id, number)));
        }
        gate_id.map_or_else(
            || Progress::Answered(Answer { is_session_lost: self.is_lost(session_id), ..answer }),
            Progress::AtGate,
        )
    }

    pub fn now(&self) -> RunRecord {
        self.record.borrow().clone()
    }

    /// Every change of a run: update, save, then publish. Its end is published even if it cannot be saved.
    pub fn apply(&self, events: impl IntoIterator<Item = Event>) -> Result<()> {
        let mut run = self.now();
        let (mut batch, mut need) = (Batch::default(), None);
        for event in events {
            let begins_work = matches!(event, Event::Noted(Note::Began { .. })) || need == Some(Need::Work);
            need = Some(if begins_work { Need::Work } else { Need::Outcome });
            if let Some(event) = self.with_picture_kept(&run, event) {
                run.apply(event, self.services.clock.now(), &mut batch)?;
            }
        }
        let Some(need) = need else { return Ok(()) };
        batch.put(&run)?;
        let RunServices { store, notices, .. } = &*self.services;
        let saved = match self.news_of(&run) {
            Some(news) => notices.write_with(batch, &news, &run.origin.caller.id),
            None => store.write(batch, need),
        };
        if saved.is_ok() || run.is_over() {
            self.record.send_replace(run);
        }
        saved
    }

    /// Whoever has cancelled a run knows of it.
    fn news_of(&self, run: &RunRecord) -> Option<News> {
        let RunServices { notices, links, .. } = &*self.services;
        let is_told = notices.is_anyone_told() && matches!(run.status, RunState::Completed | RunState::Failed);
        is_told.then(|| News::Run {
            run: Box::new(run.view(None)),
            error: run.error.as_ref().map(ToString::to_string),
            url: links.run_url(&run.run_id) + if run.error.is_some() { "#failed" } else { "" },
        })
    }

    fn with_picture_kept(&self, run: &RunRecord, event: Event) -> Option<Event> {
        let Event::Noted(Note::Pictured { jpeg, is_of_item }) = event else { return Some(event) };
        if is_of_item && run.screenshot.is_some() {
            return None;
        }
        let artifacts = &self.services.artifacts;
        let folder = run.session_id.as_deref().unwrap_or(&run.run_id);
        let kept = artifacts.add(&run.origin.caller.id, folder, "failure.jpg", &jpeg).ok()?;
        Some(Event::Pictured(artifacts.view(&kept)))
    }

    /// A veto ends the run, whether or not its next step would touch that page.
    pub fn check_not_frozen(&self) -> Result<()> {
        let sessions = &self.services.sessions;
        let ended: Vec<_> = self.record.borrow().sessions().filter(|id| sessions.get(id).is_none()).cloned().collect();
        for session_id in ended {
            if let Some(session) = sessions.record(&session_id)?.filter(|session| session.status.is_frozen()) {
                return Err(session.status.error());
            }
        }
        Ok(())
    }

    pub fn is_lost(&self, session_id: Option<&str>) -> bool {
        session_id.is_some_and(|id| self.services.sessions.get(id).is_none())
    }

    /// How the step that opened a gate has gone, once that gate is over.
    pub async fn wait_at(&self, gate_id: &str) -> Answer {
        let gate = match self.services.gates.wait_until(gate_id, GateRecord::is_over).await {
            Ok(gate) => gate,
            Err(error) => return Answer { has_acted: true, ..Err(error).into() },
        };
        let outcome = gate.verdict();
        let is_approved = gate.state == GateState::Confirmed && !outcome.as_ref().is_err_and(Approval::was_not_done);
        let answer = Answer {
            // Nobody knows what a person has done with a page that was handed over.
            has_acted: gate.kind() != GateKind::Approval || is_approved,
            was_approved: gate.kind() == GateKind::Approval && is_approved,
            was_skipped: gate.state == GateState::Skipped,
            is_session_lost: self.is_lost(Some(&gate.session_id)),
            ..outcome.into()
        };
        let number = self.steps_at_gates.lock().remove(gate_id);
        if let Some(number) = number.or_else(|| self.timeline.first_waiting()) {
            self.timeline.conclude(number, &answer);
        }
        answer
    }

    /// Ends the run's gates, and the sessions that it has opened. Returns a note for each profile that was not saved.
    pub async fn release_sessions(&self, by: &str) -> Vec<Event> {
        let run = self.now();
        let mut warnings = Vec::new();
        for session_id in run.session_id.iter().chain(&run.course.open_sessions) {
            let is_own = run.owns_session || run.session_id.as_ref() != Some(session_id);
            let released = self.release(&run.run_id, session_id, is_own, by).await;
            warnings.extend(released.unwrap_or_else(|error| Some(error.message)));
        }
        warnings.into_iter().map(|text| Event::Noted(Note::Warning { place: run.place(), item: None, text })).collect()
    }

    pub async fn release(&self, run_id: &str, session_id: &str, is_own: bool, by: &str) -> Result<Option<String>> {
        let RunServices { sessions, gates, endings, .. } = &*self.services;
        let Some(session) = sessions.get(session_id) else { return Ok(None) };
        if let Some(gate) = session.gate().filter(|gate| gate.run_id.as_deref() == Some(run_id)) {
            gates.lapse(&gate.confirm_id, GateState::Cancelled, by)?;
        }
        if !is_own {
            return Ok(None);
        }
        // Not as closed: a late veto must still find it and freeze it.
        endings.close(session_id, Status::ended("its run has ended"), by).await
    }
}
