//! A session: one browser, its gate and its held action. Ops take it in turn; a freeze or a close pre-empts them.

pub mod brief;
pub mod ending;
pub mod gates;
pub mod limits;
pub mod opening;
mod record;
mod registry;
mod rig;

pub use record::{Fate, SessionRecord, Setup};
pub use registry::Sessions;

use crate::gate::Gate;
use crate::policy::{Caller, egress::Egress};
use crate::request::Request;
use agent_spi::driver::{Browser, Element, Page};
use agent_spi::{Call, Error, ErrorCode, Object, Result};
use parking_lot::Mutex;
use serde_json::Value;
use std::sync::Arc;
use std::time::Duration;
use tokio::sync::{MutexGuard, Semaphore, SemaphorePermit, watch};

pub struct Session {
    pub id: String,
    pub owner: Caller,
    pub setup: Setup,
    pub opened_at: u64,
    link: Arc<rig::Link>,
    rig: Mutex<Option<rig::Rig>>,
    desk: Arc<tokio::sync::Mutex<Desk>>,
    /// One permit for the op that runs, and one for each that may wait.
    queue: Semaphore,
    /// Places for a person's answers, so that a full queue does not shut them out.
    answers: Semaphore,
    /// Set once the session takes no more ops, to what they are told.
    stopped: watch::Sender<Option<Error>>,
    pub state: Mutex<State>,
}

/// What anyone may read at any time.
#[derive(Default)]
pub struct State {
    pub gate: Option<Gate>,
    pub held: Option<Held>,
    pub page: Page,
    /// A person has had the browser since the last op.
    pub handed_over: bool,
    /// How long it has been open, and how long unused. Time at a gate counts for neither.
    age: Duration,
    idle: Duration,
    busy: usize,
    /// The login as it was last taken, for a browser that must be started again.
    login: Option<Value>,
}

/// An action that waits for approval. It is never stored: after a restart the page is not the one that was shown.
#[derive(Clone)]
pub struct Held {
    pub call: Call,
    pub elements: Vec<Element>,
    /// Stands for the page, the elements and the form as the person is shown them.
    pub fingerprint: String,
}

/// What only the op whose turn it is may touch.
#[derive(Default)]
pub struct Desk {
    pub files: Vec<brief::File>,
    /// The document whose `download` timed out before a file began: that file may still come.
    pub owed_file: Option<String>,
    /// Goes into the next reply.
    pub warnings: Vec<String>,
    /// The steps that have worked, and why they are not all of them, if they are not.
    pub trail: Vec<Object>,
    pub trail_gap: Option<&'static str>,
    /// The action that last failed, the version of the page that it left, and how often it has.
    pub failing: Option<(String, String, u32)>,
}

/// The right to use the session's browser.
pub struct Turn<'a> {
    pub desk: MutexGuard<'a, Desk>,
    _place: SemaphorePermit<'a>,
    session: &'a Session,
}

impl Drop for Turn<'_> {
    fn drop(&mut self) {
        let mut state = self.session.state.lock();
        (state.busy, state.idle) = (state.busy - 1, Duration::ZERO);
    }
}

impl Session {
    pub fn egress(&self) -> &Egress {
        &self.link.egress
    }

    pub fn browser(&self) -> Result<Arc<dyn Browser>> {
        let browser = self.rig.lock().as_ref().map(|rig| rig.browser.clone()).filter(|browser| browser.is_alive());
        let died = || ErrorCode::BrowserCrashed.because("the session's browser has died; navigate starts it again");
        browser.ok_or_else(|| self.stopped.borrow().clone().unwrap_or_else(died))
    }

    pub fn pending_gate(&self) -> Option<String> {
        self.state.lock().gate.as_ref().map(|gate| gate.confirm_id.clone())
    }

    /// Returns once the session takes no more ops.
    pub async fn stop(&self) -> Error {
        let mut stopped = self.stopped.subscribe();
        let why = stopped.wait_for(Option::is_some).await.ok().and_then(|why| why.clone());
        why.unwrap_or_else(|| Error::internal("a session was dropped"))
    }

    /// Runs `work` until it ends, the session is stopped or the request's time is up.
    pub async fn bounded<T>(&self, request: &Request, work: impl Future<Output = Result<T>>) -> Result<T> {
        let progress = &request.progress;
        tokio::select! {
            biased;
            why = self.stop() => Err(why),
            done = tokio::time::timeout_at(progress.deadline().into(), work) => done.unwrap_or_else(|_| Err(progress.timed_out())),
        }
    }

    /// Waits behind the session's earlier ops.
    pub async fn turn(&self, request: &Request, is_answer: bool) -> Result<Turn<'_>> {
        let Ok(place) = if is_answer { &self.answers } else { &self.queue }.try_acquire() else {
            let message = "too many ops wait for this session ([limits] max_queued_ops); wait for their replies";
            return Err(ErrorCode::RateLimited.because(message).retry_after(Duration::from_secs(1)));
        };
        request.progress.waiting_for("the session's earlier ops to end");
        let desk = self.bounded(request, async { Ok(self.desk.lock().await) }).await;
        let desk = desk.inspect_err(|_| request.turned_away.store(true, std::sync::atomic::Ordering::Relaxed))?;
        request.progress.waiting_for("the page to answer; a script may be blocking it");
        self.state.lock().busy += 1;
        Ok(Turn { desk, _place: place, session: self })
    }

    pub fn check_no_gate(&self) -> Result<()> {
        let Some(gate) = self.state.lock().gate.as_ref().map(Gate::view) else { return Ok(()) };
        let message =
            format!("a person has this session at gate {}; wait for the notification of its end", gate["confirmId"]);
        Err(ErrorCode::GatePending.because(message).with_result(gate))
    }

    /// Strikes what was typed into this session's password fields, and the node's secrets.
    pub fn strike(&self, outcome: Result<Value>) -> Result<Value> {
        let strikers = self.egress().strikers();
        let strike = |mut value: Value| {
            strikers.iter().for_each(|striker| striker.value(&mut value));
            value
        };
        outcome.map(strike).map_err(|mut error| {
            error.message = self.egress().struck(error.message);
            error.result = error.result.map(|result| Box::new(strike(*result)));
            error
        })
    }
}
