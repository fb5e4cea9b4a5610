//! Every end of a gate or of a session goes through [`Endings::commit`]: update, save, then publish.

use super::browsers::Browsers;
use super::live::Session;
use super::profiles::Profiles;
use super::record::{SessionRecord, Status};
use super::registry::Sessions;
use crate::{gate::GateRecord, notice::GateNotices, signals::Shutdown, store::Batch};
use agent_spi::results::GateState;
use agent_spi::{ErrorCode, Result};
use std::sync::Arc;
use tokio::task::JoinHandle;

/// The end of a session: what it becomes, and who has ended it.
pub(super) struct SessionEnd<'a> {
    pub status: Status,
    pub by: &'a str,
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

    /// Stores an ended gate and a session's end in one write. A session that ends takes its pending gate with it.
    /// The caller has locked the records. The returned task kills the browser and announces the gate.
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
                // Before the write: a veto holds even if the disk fails.
                session.egress().cut();
                session.stop(end.status.error());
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
        self.sessions.store().write(batch)?;

        let mut instance = None;
        if let Some(session) = session {
            session.leave_gate();
            if end.is_some() {
                self.sessions.remove(session_id);
                instance = session.take_instance();
            }
        }
        self.sessions.changes().announce();
        let browsers = self.browsers.clone();
        let notices = self.notices.clone();
        Ok(self.shutdown.spawn(async move {
            if let Some(instance) = instance {
                instance.stop().await;
                browsers.ready_spare();
            }
            if let Some(gate) = ended_gate {
                notices.ended(&gate).await;
            }
        }))
    }

    /// Ends a session at once, and keeps nothing of its login. The returned task ends once its browser is dead.
    pub fn end_now(&self, session_id: &str, status: Status, by: &str) -> Result<JoinHandle<()>> {
        let _records = self.sessions.lock_records();
        self.commit(session_id, None, Some(SessionEnd { status, by }))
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
        if session.gate_id().is_some() {
            self.sessions.store().put(&self.sessions.resumable_record(session)?)?;
        }
        Ok(())
    }
}
