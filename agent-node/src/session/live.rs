//! An open session, and the turn that an op takes on it.

use super::called_off::CalledOff;
use super::instance::Instance;
use super::record::{Resume, SessionRecord, Setup, Status};
use super::workspace::Workspace;
use crate::gate::GateRecord;
use crate::policy::{Caller, Egress, HostList, Policy, Visitor};
use crate::request::{Request, TimeLimit};
use crate::teaching::SharedLesson;
use agent_spi::browser::Browser;
use agent_spi::driver::{Element, Page};
use agent_spi::{Error, ErrorCode, Result};
use async_trait::async_trait;
use parking_lot::Mutex;
use serde_json::Value;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::{sync::Arc, time::Duration};
use tokio::sync::{OwnedMutexGuard, OwnedSemaphorePermit, Semaphore, watch};
use tokio::time::{Instant, timeout, timeout_at};

/// How many answers to a gate may wait for the session at once.
const MAX_WAITING_ANSWERS: usize = 8;
/// A page that does not answer must not keep a gate from opening, or a session from closing.
const LOGIN_LIMIT: Duration = Duration::from_secs(5);
const LET_GO_LIMIT: Duration = Duration::from_secs(2);

pub fn queue_is_full() -> Error {
    let message = "too many ops wait for this session ([limits] max_queued_ops); wait for their replies";
    ErrorCode::RateLimited.because(message).retry_after(Duration::from_secs(1))
}

/// An op that waits for approval. It is never stored: after a restart the page is not the one that was shown.
#[async_trait]
pub trait HeldOp: Send + Sync {
    /// The element to outline in the gate's picture.
    fn element(&self) -> Option<Element>;

    /// Does it as the caller who asked. The approver's own request had the limit `approver`, and ends at `answer_by`.
    async fn run(self: Box<Self>, turn: &mut Turn, approver: TimeLimit, answer_by: Instant) -> Result<Value>;
}

/// Where a request waits for its turn. A person's answers have a lane of their own, so a full queue does not shut them out.
#[derive(Clone, Copy)]
pub enum Lane {
    Ops,
    Answers,
}

/// How long a session has been open, and how long unused. Time at a gate counts for neither.
#[derive(Clone, Copy, Default)]
pub(super) struct Usage {
    pub age: Duration,
    pub idle: Duration,
}

#[derive(Default)]
struct State {
    /// When an op last got the turn.
    last_op_at: Option<Instant>,
    gate: Option<GateRecord>,
    held: Option<Box<dyn HeldOp>>,
    page: Page,
    /// A person has had the browser since the last op.
    handed_over: bool,
    usage: Usage,
    busy: bool,
    /// The login as it was last taken, for a browser that must be started again.
    login: Option<Value>,
    /// What a person is showing, until the next op takes it into the recording.
    lesson: Option<SharedLesson>,
}

pub struct Session {
    id: String,
    owner: Caller,
    setup: Setup,
    opened_at: u64,
    egress: Arc<Egress>,
    last_ref: Arc<AtomicU64>,
    instance: Mutex<Option<Instance>>,
    /// A fair lock, so ops have their turns in the order in which they came.
    workspace: Arc<tokio::sync::Mutex<Workspace>>,
    /// One place for the op that runs, and one for each that may wait.
    op_places: Arc<Semaphore>,
    answer_places: Arc<Semaphore>,
    /// Set once the session takes no more ops, to what they are told.
    stopped: watch::Sender<Option<Error>>,
    called_off: CalledOff,
    state: Mutex<State>,
}

/// The right to use the session's browser.
pub struct Turn {
    session: Arc<Session>,
    workspace: OwnedMutexGuard<Workspace>,
    _place: Option<OwnedSemaphorePermit>,
}

impl Turn {
    fn new(session: &Arc<Session>, workspace: OwnedMutexGuard<Workspace>, place: Option<OwnedSemaphorePermit>) -> Self {
        session.state.lock().busy = true;
        Self { session: session.clone(), workspace, _place: place }
    }

    pub fn session(&self) -> &Arc<Session> {
        &self.session
    }

    pub fn workspace(&mut self) -> &mut Workspace {
        &mut self.workspace
    }
}

impl Drop for Turn {
    fn drop(&mut self) {
        let mut state = self.session.state.lock();
        state.busy = false;
        state.usage.idle = Duration::ZERO;
    }
}

impl Session {
    pub(super) fn new(policy: Arc<Policy>, id: String, owner: Caller, setup: Setup, opened_at: u64) -> Result<Self> {
        let narrowed = setup.allow_domains.as_ref().map(HostList::parse).transpose();
        let narrowed = narrowed.map_err(|why| ErrorCode::InvalidParams.because(format!("allowDomains: {why}")))?;
        let op_places = Semaphore::new(policy.rules().limits.max_queued_ops + 1);
        Ok(Self {
            egress: Arc::new(Egress::new(policy, owner.clone(), narrowed, setup.single_page)),
            id,
            owner,
            setup,
            opened_at,
            last_ref: Arc::default(),
            instance: Mutex::default(),
            workspace: Arc::default(),
            op_places: Arc::new(op_places),
            answer_places: Arc::new(Semaphore::new(MAX_WAITING_ANSWERS)),
            stopped: watch::Sender::new(None),
            called_off: CalledOff::default(),
            state: Mutex::default(),
        })
    }

    /// The session that a restart has cut off at a gate. It has no browser yet.
    pub(super) fn resumed(policy: Arc<Policy>, record: SessionRecord, resume: Resume) -> Result<Self> {
        let mut session = Self::new(policy, record.session_id, record.owner, record.setup, record.opened_at)?;
        session.last_ref.store(record.refs, Relaxed);
        for (at, password) in resume.typed.iter().enumerate() {
            session.egress.passwords().learn(&at.to_string(), password);
        }
        let state = session.state.get_mut();
        state.page.url = resume.url;
        state.page.title = record.title;
        state.login = resume.login;
        Ok(session)
    }

    pub fn id(&self) -> &str {
        &self.id
    }

    pub fn owner(&self) -> &Caller {
        &self.owner
    }

    pub fn setup(&self) -> &Setup {
        &self.setup
    }

    pub fn egress(&self) -> &Egress {
        &self.egress
    }

    /// The page as it was last seen.
    pub fn page(&self) -> Page {
        self.state.lock().page.clone()
    }

    pub fn note_page(&self, page: Page) {
        self.state.lock().page = page;
    }

    /// What is stored of it while it is open.
    pub(super) fn record(&self, now: u64) -> SessionRecord {
        let page = self.page();
        SessionRecord {
            session_id: self.id.clone(),
            owner: self.owner.clone(),
            setup: self.setup.clone(),
            status: Status::Open,
            opened_at: self.opened_at,
            changed_at: now,
            url: self.egress.redacted(page.url),
            title: self.egress.redacted(page.title),
            refs: self.last_ref.load(Relaxed),
            resume: None,
        }
    }

    pub(super) fn resume(&self) -> Resume {
        Resume { url: self.page().url, login: self.last_login(), typed: self.egress.passwords().values() }
    }

    /// Redacts the node's secrets and this session's passwords from an op's outcome.
    pub fn redact(&self, mut outcome: Result<Value>) -> Result<Value> {
        let result = match &mut outcome {
            Ok(result) => Some(result),
            Err(error) => {
                error.message = self.egress.redacted(std::mem::take(&mut error.message));
                error.result.as_deref_mut()
            }
        };
        if let Some(result) = result {
            for redactor in self.egress.redactors() {
                redactor.value(result);
            }
        }
        outcome
    }
}

/// Its browser.
impl Session {
    pub fn browser(&self) -> Result<Arc<dyn Browser>> {
        let browser = self.instance.lock().as_ref().map(|instance| instance.browser().clone());
        if let Some(browser) = browser.filter(|browser| browser.is_alive()) {
            return Ok(browser);
        }
        self.check_not_stopped()?;
        Err(ErrorCode::BrowserCrashed.because("the session's browser has died; navigate starts it again"))
    }

    pub(super) fn attach(&self, instance: &Instance) -> Result<()> {
        instance.attach(self.egress.clone(), self.last_ref.clone())
    }

    pub(super) fn put_instance(&self, instance: Instance) -> Result<Arc<dyn Browser>> {
        let mut slot = self.instance.lock();
        // Whoever stopped the session has already looked for a browser to kill.
        self.check_not_stopped()?;
        Ok(slot.insert(instance).browser().clone())
    }

    pub(super) fn take_instance(&self) -> Option<Instance> {
        self.instance.lock().take()
    }

    /// Takes the login out of the browser, and remembers it.
    pub(super) async fn take_login(&self) -> Result<Value> {
        let Ok(exported) = timeout(LOGIN_LIMIT, self.browser()?.export_login()).await else {
            return Err(ErrorCode::Timeout.because("the browser did not hand over the login in time"));
        };
        let login = exported?;
        self.state.lock().login = Some(login.clone());
        Ok(login)
    }

    pub(super) fn last_login(&self) -> Option<Value> {
        self.state.lock().login.clone()
    }
}

/// Its turns, and their end.
impl Session {
    /// Waits behind the session's earlier ops.
    pub async fn turn(self: &Arc<Self>, request: &Request, lane: Lane) -> Result<Turn> {
        let places = match lane {
            Lane::Ops => &self.op_places,
            Lane::Answers => &self.answer_places,
        };
        let place = places.clone().try_acquire_owned().map_err(|_| queue_is_full())?;
        request.progress().waiting_for("the session's earlier ops to end");
        let workspace = self.bounded(request, async { Ok(self.workspace.clone().lock_owned().await) }).await;
        let workspace = workspace.inspect_err(|_| request.turn_away())?;
        self.state.lock().last_op_at = Some(Instant::now());
        request.progress().waiting_for("the page to answer; a script may be blocking it");
        Ok(Turn::new(self, workspace, Some(place)))
    }

    /// Whether no op has the turn, and none has begun within `pause`.
    pub(super) fn has_paused_for(&self, pause: Duration) -> bool {
        let is_free = self.workspace.try_lock().is_ok();
        is_free && self.state.lock().last_op_at.is_none_or(|at| at.elapsed() >= pause)
    }

    /// The turn, if no op has it.
    pub fn free_turn(self: &Arc<Self>) -> Option<Turn> {
        let workspace = self.workspace.clone().try_lock_owned().ok()?;
        Some(Turn::new(self, workspace, None))
    }

    pub fn called_off(&self) -> &CalledOff {
        &self.called_off
    }

    /// Runs `work` until it ends, the session is stopped, the request is called off or its time is up.
    pub async fn bounded<T>(&self, request: &Request, work: impl Future<Output = Result<T>>) -> Result<T> {
        let progress = request.progress();
        tokio::select! {
            biased;
            why = self.stopped() => Err(why),
            why = self.called_off.reaches(request) => Err(why),
            done = timeout_at(progress.deadline().into(), work) => done.unwrap_or_else(|_| Err(progress.timed_out())),
        }
    }

    /// Returns once the session takes no more ops, with what they are told.
    pub async fn stopped(&self) -> Error {
        let mut stopped = self.stopped.subscribe();
        let why = stopped.wait_for(Option::is_some).await.ok().and_then(|why| why.clone());
        why.unwrap_or_else(|| Error::internal("a session was dropped"))
    }

    pub(super) fn check_not_stopped(&self) -> Result<()> {
        self.stopped.borrow().clone().map_or(Ok(()), Err)
    }

    /// Ends the op that runs, and all that wait, with `why`.
    pub(super) fn stop(&self, why: Error) {
        self.stopped.send_replace(Some(why));
    }

    /// Cuts it off for good. Returns its browser, which is to be killed.
    pub(super) fn halt(&self, why: Error) -> Option<Instance> {
        self.egress.cut();
        self.stop(why);
        self.take_instance()
    }

    /// Its end has begun, and nothing more of it may be kept.
    pub fn is_halted(&self) -> bool {
        self.egress.is_cut()
    }

    /// Stops the session unless it is stopped already, and waits until the op that runs has let go.
    pub(super) async fn pre_empt(&self, why: Error) {
        self.stopped.send_if_modified(|stopped| {
            let is_first = stopped.is_none();
            stopped.get_or_insert(why);
            is_first
        });
        let _ = timeout(LET_GO_LIMIT, self.workspace.lock()).await;
    }

    /// Counts `passed` against the session. `None` while it is at a gate.
    pub(super) fn count_time(&self, passed: Duration) -> Option<Usage> {
        let mut state = self.state.lock();
        if state.gate.is_some() {
            state.usage.idle = Duration::ZERO;
            return None;
        }
        state.usage.age += passed;
        if !state.busy {
            state.usage.idle += passed;
        }
        Some(state.usage)
    }
}

/// Its gate.
impl Session {
    pub fn gate(&self) -> Option<GateRecord> {
        self.state.lock().gate.clone()
    }

    pub fn gate_id(&self) -> Option<String> {
        self.state.lock().gate.as_ref().map(|gate| gate.confirm_id.clone())
    }

    pub fn check_no_gate(&self) -> Result<()> {
        let Some(gate) = self.gate() else { return Ok(()) };
        let id = &gate.confirm_id;
        let message = format!("a person has this session at gate {id:?}; wait for the notification of its end");
        Err(ErrorCode::GatePending.because(message).showing(&gate.view()))
    }

    pub(super) fn wait_at(&self, gate: GateRecord) {
        let is_handover = gate.action.is_none();
        self.egress.set_visitor(if is_handover { Visitor::Person } else { Visitor::Approver });
        let mut state = self.state.lock();
        state.handed_over = is_handover;
        state.gate = Some(gate);
    }

    /// Changes the pending gate, if there still is one.
    pub(super) fn change_gate(&self, change: impl FnOnce(&mut GateRecord)) {
        if let Some(gate) = &mut self.state.lock().gate {
            change(gate);
        }
    }

    pub(super) fn leave_gate(&self) {
        self.state.lock().gate = None;
        self.egress.set_visitor(Visitor::Agent);
        self.egress.passwords().finish();
    }

    /// Whether a person has had the browser since this was last asked.
    pub fn take_handed_over(&self) -> bool {
        std::mem::take(&mut self.state.lock().handed_over)
    }

    /// The lesson, with all that the browser has seen so far.
    pub fn lesson(&self) -> Option<SharedLesson> {
        let shared = self.state.lock().lesson.clone()?;
        if let Ok(browser) = self.browser() {
            let mut lesson = shared.lock();
            browser.take_seen().into_iter().for_each(|seen| lesson.take_in(seen));
            lesson.url = self.page().url;
        }
        Some(shared)
    }

    pub fn set_lesson(&self, lesson: Option<SharedLesson>) {
        self.state.lock().lesson = lesson;
    }

    pub(super) fn hold(&self, held: Option<Box<dyn HeldOp>>) {
        self.state.lock().held = held;
    }

    pub(super) fn held_element(&self) -> Option<Element> {
        self.state.lock().held.as_ref()?.element()
    }

    pub fn take_held(&self) -> Option<Box<dyn HeldOp>> {
        self.state.lock().held.take()
    }
}
