//! Writes one live run's timeline. What it cannot write is logged, and never fails the run.

use super::camera::Camera;
use super::entries::{entry_of, lengths_of, put_entry, thin_out, timeline_of};
use crate::flow::machine::{Answer, Label};
use crate::session::{Session, Sessions};
use crate::store::{Artifacts, Store};
use crate::{clock::Clock, policy::Caller};
use agent_spi::driver::Scope;
use agent_spi::ops::{self, Budget, Params};
use agent_spi::results::{PageReport, StepEntry};
use agent_spi::{Call, Object, Result};
use parking_lot::Mutex;
use serde::Deserialize;
use serde_json::Value;
use std::{sync::Arc, time::Duration};
use tokio::time::{Instant, timeout};
use tokio_util::task::AbortOnDropHandle;

/// What says where a step is aimed. A `value` is never among them: it may be a password.
const TARGET_KEYS: [&str; 17] = [
    "url", "history", "ref", "selector", "label", "text", "role", "name", "row", "column", "within", "x", "y", "nth",
    "frame", "secret", "until",
];
const LOOK_LIMIT: Duration = Duration::from_secs(1);
const MAX_TARGET_BYTES: usize = 2000;
const MAX_REQUESTS: usize = 20;
const SNAPSHOT_CHARS: usize = 6000;
/// Later failures have neither snapshot nor picture.
const MAX_FAILURES_SHOWN: usize = 50;
const WAITING: &str = "WAITING";
pub const PICTURE_NAME: &str = "step.jpg";

/// A step as it began.
pub struct Begun<'a> {
    pub label: Label,
    pub call: Option<&'a Call>,
    pub session_id: Option<&'a str>,
    pub at: u64,
}

#[derive(Default)]
struct Counts {
    /// `None` until the store has been asked.
    steps: Option<u64>,
    failures: usize,
    failures_between: usize,
}

pub struct TimelineWriter {
    run_id: String,
    caller: Caller,
    store: Store,
    artifacts: Artifacts,
    sessions: Arc<Sessions>,
    clock: Clock,
    /// Held while an entry is read, changed and written.
    counts: Mutex<Counts>,
    camera: Mutex<Camera>,
    picturing: Mutex<Option<AbortOnDropHandle<()>>>,
}

fn log_failure(written: Result<()>) {
    if let Err(error) = written {
        tracing::warn!(%error, "a step could not be put on its run's timeline");
    }
}

fn target_of(call: Option<&Call>, session: Option<&Arc<Session>>) -> Object {
    let mut target = call.map(|call| call.params.clone()).unwrap_or_default();
    target.retain(|key, value| TARGET_KEYS.contains(&key.as_str()) && value.to_string().len() <= MAX_TARGET_BYTES);
    let Some(session) = session else { return target };
    session.redact(Ok(target.into())).ok().and_then(|target| Object::deserialize(target).ok()).unwrap_or_default()
}

/// A field that takes a password gives no value back.
fn types_secret(call: &Call, outcome: &Result<Value>) -> bool {
    let is_hidden = outcome.as_ref().is_ok_and(|typed| typed["value"].is_null());
    [ops::Fill::NAME, ops::Type::NAME].contains(&call.op.as_str()) && (is_hidden || call.params.contains_key("secret"))
}

fn take_outcome(entry: &mut StepEntry, outcome: &Result<Value>) {
    let result = outcome.as_ref().map_or_else(|error| error.result.as_deref(), Some);
    let mut report = result.and_then(|result| PageReport::deserialize(result).ok()).unwrap_or_default();
    report.requests.truncate(MAX_REQUESTS);
    entry.requests.append(&mut report.requests);
    entry.page = report.page.or(entry.page.take());
    entry.outcome = outcome.as_ref().map_or_else(|error| error.code.to_string(), |_| "OK".into());
    entry.error_message = outcome.as_ref().err().map(|error| format!("{:.2000}", error.message));
}

impl TimelineWriter {
    pub fn new(
        run_id: String,
        caller: Caller,
        store: Store,
        artifacts: Artifacts,
        sessions: Arc<Sessions>,
        clock: Clock,
    ) -> Self {
        let (counts, camera, picturing) = Default::default();
        Self { run_id, caller, store, artifacts, sessions, clock, counts, camera, picturing }
    }

    /// Adds a step that has ended, or that has opened a gate. Returns its number.
    pub async fn add(self: &Arc<Self>, begun: Begun<'_>, answer: &Answer, is_at_gate: bool) -> u64 {
        let opened = answer.outcome.as_ref().ok().and_then(|result| result["sessionId"].as_str());
        let session = begun.session_id.or(opened).and_then(|id| self.sessions.get(id));
        let Label { place, op, item } = begun.label;
        let mut entry =
            StepEntry::default().place(place).op(op).item(item).began_at(begun.at).ended_at(self.clock.now());
        entry.target = target_of(begun.call, session.as_ref());
        take_outcome(&mut entry, &answer.outcome);
        if is_at_gate {
            (entry.outcome, entry.error_message) = (WAITING.into(), None);
        }
        let is_shown_failure = entry.error_message.is_some() && self.count_failure();
        if let Some(session) = session.as_ref().filter(|_| is_shown_failure) {
            entry.snapshot = self.snapshot_of(session).await;
        }
        let number = self.append(entry);
        let Some(session) = session else { return number };
        let has_secret = begun.call.is_some_and(|call| types_secret(call, &answer.outcome));
        if !self.camera.lock().note(session.id(), number, &session.page().url, has_secret) {
            return number;
        }
        match &answer.picture {
            Some(jpeg) if is_shown_failure => {
                let steps = self.camera.lock().take_steps(session.id());
                log_failure(self.attach(&steps, jpeg));
            }
            None if is_shown_failure => self.picture_now(session.id()).await,
            _ => self.picture_meanwhile(session),
        }
        number
    }

    /// After a restart, nothing else says which step has opened a gate.
    pub fn first_waiting(&self) -> Option<u64> {
        timeline_of(&self.store, &self.run_id, 0)
            .flatten()
            .find(|entry| entry.outcome == WAITING)
            .map(|entry| entry.number)
    }

    /// A step that was at a gate has ended.
    pub fn conclude(&self, number: u64, answer: &Answer) {
        log_failure(self.change(number, |entry| {
            take_outcome(entry, &answer.outcome);
            entry.ended_at = self.clock.now();
        }));
    }

    fn count_failure(&self) -> bool {
        let mut counts = self.counts.lock();
        counts.failures += 1;
        counts.failures <= MAX_FAILURES_SHOWN
    }

    fn append(&self, entry: StepEntry) -> u64 {
        let mut counts = self.counts.lock();
        let number =
            counts.steps.unwrap_or_else(|| lengths_of(&self.store, &self.run_id).map_or(0, |(_, steps)| steps));
        counts.steps = Some(number + 1);
        log_failure(put_entry(&self.store, &self.run_id, entry.number(number)));
        log_failure(thin_out(&self.store, &self.run_id, number, &mut counts.failures_between));
        number
    }

    fn change(&self, number: u64, change: impl FnOnce(&mut StepEntry)) -> Result<()> {
        let _counts = self.counts.lock();
        let Some(mut entry) = entry_of(&self.store, &self.run_id, number)? else { return Ok(()) };
        change(&mut entry);
        put_entry(&self.store, &self.run_id, entry)
    }

    async fn snapshot_of(&self, session: &Session) -> Option<String> {
        session.egress().policy().allows(&self.caller, ops::Snapshot::NAME).ok()?;
        let mut budget = Budget::default();
        budget.max_chars = Some(SNAPSHOT_CHARS);
        let chunk =
            timeout(LOOK_LIMIT, session.browser().ok()?.snapshot(Scope::Page, None, &budget)).await.ok()?.ok()?;
        session.redact(Ok(chunk.text.into())).ok()?.as_str().map(Into::into)
    }

    fn picture_meanwhile(self: &Arc<Self>, session: Arc<Session>) {
        let steps = self.camera.lock().begin(session.id(), Instant::now(), false);
        if !steps.is_empty() {
            let writer = self.clone();
            *self.picturing.lock() =
                Some(AbortOnDropHandle::new(tokio::spawn(async move { writer.picture(&session, &steps).await })));
        }
    }

    /// Waits for the picture that is under way, which would otherwise show what is about to be typed.
    pub async fn wait_for_picture(&self) {
        let picturing = self.picturing.lock().take();
        if let Some(picturing) = picturing {
            let _ = picturing.await;
        }
    }

    async fn picture_now(&self, session_id: &str) {
        self.wait_for_picture().await;
        let steps = self.camera.lock().begin(session_id, Instant::now(), true);
        if let Some(session) = self.sessions.get(session_id).filter(|_| !steps.is_empty()) {
            self.picture(&session, &steps).await;
        }
    }

    /// Takes the last picture of a session that is about to be closed.
    pub async fn leave(&self, session_id: &str) {
        self.picture_now(session_id).await;
        self.camera.lock().forget(session_id);
    }

    async fn picture(&self, session: &Session, steps: &[u64]) {
        let began = Instant::now();
        let taken = timeout(LOOK_LIMIT, async { session.browser()?.frame(None).await }).await;
        self.camera.lock().end(began, Instant::now());
        if let Ok(Ok(jpeg)) = taken {
            log_failure(self.attach(steps, &jpeg));
        }
    }

    /// `steps` has the latest first.
    fn attach(&self, steps: &[u64], jpeg: &[u8]) -> Result<()> {
        let picture = self.artifacts.view(&self.artifacts.add(&self.caller.id, &self.run_id, PICTURE_NAME, jpeg)?);
        for number in steps {
            let later = steps.first().copied().filter(|latest| latest != number);
            self.change(*number, |entry| (entry.picture, entry.picture_after) = (Some(picture.clone()), later))?;
        }
        Ok(())
    }
}
