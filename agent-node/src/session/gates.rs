//! Opens and ends gates. What an answer does is decided in [`crate::gate`]; here it is done.

use super::endings::Endings;
use super::live::{HeldOp, Session, Turn};
use super::record::Status;
use super::registry::Sessions;
use crate::gate::{self, Effect, GateRecord};
use crate::store::{Artifacts, Batch, Need};
use crate::{notice::GateNotices, request::Request};
use agent_spi::ops::{Decision, Until};
use agent_spi::results::{Gate, GateState, HeldAction, Repair};
use agent_spi::{Reply, Result, Target};
use std::{sync::Arc, time::Duration};

const PICTURE_LIMIT: Duration = Duration::from_secs(3);
const DEFAULT_SECONDS: u64 = 600;

/// Why a person is called.
#[derive(Default)]
pub struct GateRequest {
    pub message: String,
    pub phase: Option<String>,
    pub timeout_seconds: Option<u64>,
    pub until: Option<Until>,
    pub auto: bool,
    pub records: bool,
    pub repair: Option<Repair>,
    /// For an approval: the op, and how it is shown.
    pub held: Option<(Box<dyn HeldOp>, HeldAction)>,
}

pub struct Gates {
    sessions: Arc<Sessions>,
    endings: Arc<Endings>,
    notices: Arc<GateNotices>,
    artifacts: Artifacts,
}

impl Gates {
    pub fn new(
        sessions: Arc<Sessions>,
        endings: Arc<Endings>,
        notices: Arc<GateNotices>,
        artifacts: Artifacts,
    ) -> Self {
        Self { sessions, endings, notices, artifacts }
    }

    /// A pending gate is found without the store, which a veto must not wait for.
    pub fn find(&self, confirm_id: &str) -> Result<Option<GateRecord>> {
        let pending = self.sessions.at_gate(confirm_id).and_then(|session| session.gate());
        match pending.filter(|gate| gate.confirm_id == confirm_id) {
            Some(gate) => Ok(Some(gate)),
            None => self.sessions.store().get(confirm_id),
        }
    }

    pub fn get(&self, confirm_id: &str) -> Result<GateRecord> {
        self.find(confirm_id)?.ok_or_else(|| gate::not_found(confirm_id))
    }

    /// The gate as replies show it.
    pub fn view(&self, gate: &GateRecord) -> Gate {
        gate.view_with_picture(&self.artifacts)
    }

    /// The gate's screenshot.
    pub fn jpeg(&self, gate: &GateRecord) -> Option<Vec<u8>> {
        gate.jpeg(&self.artifacts)
    }

    /// Whether an answer would still be in time.
    pub fn is_answerable(&self, gate: &GateRecord) -> bool {
        gate.is_pending() && self.sessions.now() < gate.expires_at
    }

    /// The gate once `is_ready` says so.
    pub async fn wait_until(&self, confirm_id: &str, is_ready: impl Fn(&GateRecord) -> bool) -> Result<GateRecord> {
        let mut changes = self.sessions.changes().subscribe();
        loop {
            let gate = self.get(confirm_id)?;
            if is_ready(&gate) {
                return Ok(gate);
            }
            changes.changed().await.map_err(agent_spi::Error::internal)?;
        }
    }

    /// Stores a gate and announces it.
    pub async fn open(&self, turn: &Turn, request: &Request, asked: GateRequest) -> Result<Gate> {
        let session = turn.session();
        let browser = session.browser()?;
        let (held, action) = asked.held.unzip();
        session.hold(held);
        // Without it, a restart reopens the page with the login that was known before.
        let _ = session.take_login().await;
        let tab = browser.tabs().await.into_iter().find(|tab| tab.active).map(|active| active.tab);
        if let Some(tab) = tab.filter(|_| session.setup().headed) {
            // This brings the window to the front.
            browser.switch_tab(tab).await?;
        }
        let mut gate = GateRecord {
            confirm_id: self.sessions.store().node_id().mint(),
            session_id: session.id().to_owned(),
            owner: session.owner().id.clone(),
            origin: request.origin().clone(),
            run_id: request.run_id(),
            profile: session.setup().profile.as_ref().map(|profile| profile.name.clone()),
            phase: asked.phase,
            message: session.egress().redacted(asked.message),
            until: asked.until,
            auto: asked.auto,
            records: asked.records,
            repair: asked.repair,
            action,
            state: GateState::Pending,
            opened_at: 0,
            expires_at: 0,
            url: String::new(),
            title: String::new(),
            ready_state: String::new(),
            tab,
            screenshot_id: None,
            reopened: false,
            decided_by: None,
            decided_at: None,
            comment: None,
            outcome: None,
        };
        self.capture_page(session, &mut gate).await;
        gate.opened_at = self.sessions.now();
        gate.expires_at = gate.opened_at + asked.timeout_seconds.unwrap_or(DEFAULT_SECONDS) * 1000;
        self.store_pending(session, request, &gate)?;
        self.notices.opened(&gate).await;
        Ok(self.view(&gate))
    }

    fn store_pending(&self, session: &Session, request: &Request, gate: &GateRecord) -> Result<()> {
        let _records = self.sessions.lock_records();
        session.check_not_stopped()?;
        let mut batch = Batch::default();
        batch.put(gate)?;
        batch.put(&self.sessions.resumable_record(session)?)?;
        let store = self.sessions.store();
        self.sessions.passes().grant(session.id()).map_err(|cause| store.disk().fail(cause))?;
        store.write(batch, Need::Work).inspect_err(|_| self.sessions.passes().revoke(session.id()))?;
        request.progress().acting();
        session.wait_at(gate.clone());
        self.sessions.changes().announce();
        Ok(())
    }

    /// Puts the page as it is now into `gate`. A page that gives no picture does not keep the person from being called.
    async fn capture_page(&self, session: &Session, gate: &mut GateRecord) {
        let Ok(browser) = session.browser() else { return };
        let outlined = session.held_element();
        let drawing = tokio::time::timeout(PICTURE_LIMIT, browser.frame(outlined.as_ref()));
        let (page, drawn) = tokio::join!(browser.page(), drawing);
        if let Ok(Ok(jpeg)) = drawn
            && let Ok(picture) = self.artifacts.add(&gate.owner, session.id(), "gate.jpg", &jpeg)
        {
            gate.screenshot_id = Some(picture.artifact_id);
        }
        gate.url = session.egress().redacted(page.url.clone());
        gate.title = session.egress().redacted(page.title.clone());
        gate.ready_state.clone_from(&page.ready_state);
        session.note_page(page);
    }

    /// Takes a fresh picture of a session's gate, and announces it again. `None` if it is no longer pending.
    pub async fn remind(&self, session: &Session) -> Result<Option<GateRecord>> {
        let Some(mut gate) = session.gate() else { return Ok(None) };
        self.capture_page(session, &mut gate).await;
        {
            let _records = self.sessions.lock_records();
            if session.gate_id().as_ref() != Some(&gate.confirm_id) {
                return Ok(None);
            }
            self.sessions.store().put(&gate, Need::Outcome)?;
            session.change_gate(|pending| pending.clone_from(&gate));
        }
        self.notices.call_person(&gate).await;
        Ok(Some(gate))
    }

    /// Notes what a person has pointed at, while the session's repair is pending.
    pub fn note_pointed(&self, session: &Session, target: Target) -> Result<()> {
        let _records = self.sessions.lock_records();
        session.change_gate(|gate| gate.repair.iter_mut().for_each(|repair| repair.pointed = Some(target.clone())));
        session.gate().map_or(Ok(()), |gate| self.sessions.store().put(&gate, Need::Outcome))
    }

    /// Sends the notification of each pending gate again, for those who missed it while the broker was away.
    pub async fn publish_pending(&self) {
        for gate in self.sessions.pending_gates() {
            self.notices.publish(&gate).await;
        }
    }

    /// Ends a pending gate without an answer: its time is up, or its run is cancelled.
    pub fn lapse(&self, confirm_id: &str, state: GateState, by: &str) -> Result<()> {
        let _records = self.sessions.lock_records();
        let Some(gate) = self.find(confirm_id)?.filter(GateRecord::is_pending) else { return Ok(()) };
        let gate = gate.ended(state, by, None, self.sessions.now());
        self.endings.commit(&gate.session_id.clone(), Some(gate), None).map(drop)
    }

    /// Gives a gate an answer. After a veto it returns once the browser is dead.
    pub async fn answer(
        &self,
        confirm_id: &str,
        decision: Decision,
        by: &str,
        comment: Option<String>,
    ) -> Result<(GateRecord, Effect)> {
        let mut freeze = None;
        if decision == Decision::Cancelled {
            let frozen = Status::Frozen { by: by.into(), comment: comment.clone() };
            freeze = Some(self.endings.halt(&self.get(confirm_id)?.session_id, frozen, by));
        }
        let (gate, effect, aftermath) = {
            let _records = self.sessions.lock_records();
            let now = self.sessions.now();
            let before = self.get(confirm_id)?;
            let effect = gate::effect_of(decision, before.state, before.expires_at, now);
            let gate = match effect.ends {
                Some(GateState::Timeout) => before.ended(GateState::Timeout, "nobody", None, now),
                Some(state) => before.ended(state, by, comment, now),
                None if effect.freezes => before,
                None => return Ok((before, effect)),
            };
            let ended_gate = effect.ends.map(|_| gate.clone());
            let aftermath = self.endings.commit(&gate.session_id, ended_gate, freeze)?;
            (gate, effect, aftermath)
        };
        let _ = aftermath.await;
        Ok((gate, effect))
    }

    pub fn veto_warning(&self, gate: &GateRecord) -> Option<String> {
        self.endings.veto_warning(&gate.session_id)
    }

    /// Stores the reply of an approved action, and tells the one who asked.
    pub async fn conclude(&self, mut gate: GateRecord, outcome: Reply) -> Result<()> {
        gate.outcome = Some(outcome);
        self.sessions.store().put(&gate, Need::Outcome)?;
        self.sessions.changes().announce();
        self.notices.tell_requester(&gate).await;
        Ok(())
    }
}
