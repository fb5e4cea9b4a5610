//! Every end of a gate or of a session goes through [`Endings::commit`]: save, then publish. A session is halted first.

use super::browsers::Browsers;
use super::live::Session;
use super::profiles::Profiles;
use super::record::{SessionRecord, Status};
use super::registry::Sessions;
use crate::store::{Batch, Need};
use crate::{gate::GateRecord, notice::GateNotices, signals::Shutdown};
use agent_spi::results::GateState;
use agent_spi::{ErrorCode, Result};
use futures_util::FutureExt;
use std::sync::Arc;
use tokio::task::JoinHandle;

/// A session that has been halted: what it becomes, and who has ended it.
pub(super) struct SessionEnd<'a> {
    status: Status,
    by: &'a str,
    /// The task that waits for its browser to die.
    dying: Option<JoinHandle<()>>,
}

pub struct Endings {
    sessions: Arc<Sessions>,
    browsers: Arc<Browsers>,
    profiles: Arc<Profiles>,
    notices: Arc<GateNotices>,
    shutdown: Shutdown,
}

impl Endings {
    pub fn new(
        sessions: Arc<Sessions>,
        browsers: Arc<Browsers>,
        profiles: Arc<Profiles>,
        notices: Arc<GateNotices>,
        shutdown: Shutdown,
    ) -> Self {
        Self { sessions, browsers, profiles, notices, shutdown }
    }

    /// Cuts a session's network, ends its ops and kills its browser. It waits for no lock and no write.
    pub(super) fn halt<'a>(&self, session_id: &str, status: Status, by: &'a str) -> SessionEnd<'a> {
        let Some(session) = self.sessions.get(session_id) else { return SessionEnd { status, by, dying: None } };
        let mut dying = None;
        if let Some(instance) = session.halt(status.error()) {
            let mut stopping = Box::pin(instance.stop());
            // The signal leaves in the first poll. A spawned task might not get that before this thread is in the store.
            if (&mut stopping).now_or_never().is_none() {
                dying = Some(self.shutdown.spawn(stopping));
            }
        }
        self.sessions.passes().revoke(session_id);
        SessionEnd { status, by, dying }
    }

    /// Stores an ended gate and a session's end in one write. A session that ends takes its pending gate with it.
    /// The caller has locked the records. The returned task announces the gate, and ends once the browser is dead.
    pub(super) fn commit(
        &self,
        session_id: &str,
        mut ended_gate: Option<GateRecord>,
        end: Option<SessionEnd<'_>>,
    ) -> Result<JoinHandle<()>> {
        let now = self.sessions.now();
        let session = self.sessions.get(session_id);
        let record = match (&session, &end) {
            (Some(session), Some(end)) => {
                let pending = || Some(session.gate()?.ended(GateState::Cancelled, end.by, None, now));
                ended_gate = ended_gate.or_else(pending);
                Some(session.record(now))
            }
            _ => self.sessions.record(session_id)?,
        };

        let mut batch = Batch::default();
        if let Some(gate) = &ended_gate {
            batch.put(gate)?;
        }
        if let Some(mut record) = record {
            if let Some(end) = &end {
                record.status = record.status.followed_by(end.status.clone());
            }
            batch.put(&SessionRecord { changed_at: now, resume: None, ..record })?;
        }
        let state = ended_gate.as_ref().map(|gate| gate.state);
        let goes_on = end.is_none() && matches!(state, Some(GateState::Confirmed | GateState::Skipped));
        self.sessions.store().write(batch, if goes_on { Need::Decision } else { Need::Stop })?;

        if let Some(session) = session {
            session.leave_gate();
            self.sessions.passes().revoke(session_id);
            if end.is_some() {
                self.sessions.remove(session_id);
            }
        }
        self.sessions.changes().announce();
        Ok(self.follow_up(ended_gate, end.and_then(|end| end.dying)))
    }

    fn follow_up(&self, ended_gate: Option<GateRecord>, dying: Option<JoinHandle<()>>) -> JoinHandle<()> {
        let browsers = self.browsers.clone();
        let notices = self.notices.clone();
        let shutdown = self.shutdown.clone();
        self.shutdown.spawn(async move {
            if let Some(dying) = dying {
                let _ = dying.await;
                browsers.ready_spare();
            }
            let Some(gate) = ended_gate else { return };
            notices.ended(&gate).await;
            // What became of an approved action is told once that is known.
            if gate.state != GateState::Confirmed {
                // It follows the requester's earlier replies, which a veto must not wait for.
                shutdown.spawn(async move { notices.tell_requester(&gate).await });
            }
        })
    }

    /// Ends a session at once, and keeps nothing of its login. The returned task ends once its browser is dead.
    pub fn end_now(&self, session_id: &str, status: Status, by: &str) -> Result<JoinHandle<()>> {
        let end = self.halt(session_id, status, by);
        let _records = self.sessions.lock_records();
        self.commit(session_id, None, Some(end))
    }

    /// What the reply to a veto adds if the disk has not taken its record.
    pub fn veto_warning(&self, session_id: &str) -> Option<String> {
        let warning = "the session is stopped, but the node's disk has not taken the record of that yet; see health";
        self.sessions.store().is_held::<SessionRecord>(session_id).then(|| warning.into())
    }

    /// Ends a session after saving its profile. Returns a warning if that could not be saved.
    pub async fn close(&self, session_id: &str, status: Status, by: &str) -> Result<Option<String>> {
        let mut warning = None;
        if let Some(session) = self.sessions.get(session_id).filter(|session| session.setup().profile.is_some()) {
            session.pre_empt(status.error()).await;
            warning = self.profiles.save(&session).await;
        }
        let _ = self.end_now(session_id, status, by)?.await;
        Ok(warning)
    }

    /// As the node shuts down: closes every session, but leaves those at a gate there for the next start.
    pub async fn end_all(&self) {
        let sessions = self.sessions.all();
        let ending = futures_util::future::join_all(sessions.iter().map(|session| self.shut_down(session)));
        let (ended, ()) = tokio::join!(ending, self.browsers.stop_spare());
        for error in ended.into_iter().filter_map(Result::err) {
            tracing::error!(%error, "a session could not be closed");
        }
    }

    async fn shut_down(&self, session: &Session) -> Result<()> {
        if session.gate_id().is_some() {
            return self.suspend(session).await;
        }
        let message = "the node shut down while it worked on this; look at the site before trying again";
        session.pre_empt(ErrorCode::OutcomeUnknown.because(message)).await;
        self.close(session.id(), Status::ended("the node was shut down"), "the node").await.map(drop)
    }

    async fn suspend(&self, session: &Session) -> Result<()> {
        session.pre_empt(ErrorCode::Undeliverable.because("the node is restarting; try again")).await;
        if let Ok(browser) = session.browser() {
            session.note_page(browser.page().await);
            // Without it, the login as it was when the gate opened is kept.
            let _ = session.take_login().await;
        }
        if let Some(instance) = session.take_instance() {
            instance.stop().await;
        }
        let _records = self.sessions.lock_records();
        if session.gate_id().is_some() && !session.is_halted() {
            self.sessions.passes().extend(session.id())?;
            self.sessions.store().put(&self.sessions.resumable_record(session)?, Need::Decision)?;
        }
        Ok(())
    }
}
