//! Brings a session at a gate back, after the node or its browser has died.

use super::browsers::Browsers;
use super::endings::Endings;
use super::gates::Gates;
use super::live::{Session, Turn};
use super::record::{SessionRecord, Status};
use super::registry::Sessions;
use crate::store::{Filter, Need};
use crate::{clock, gate::GateRecord, notice::Outbox, policy::PersonGuard};
use agent_spi::browser::{Permit, gesture::Load};
use agent_spi::driver::Progress;
use agent_spi::results::GateState;
use agent_spi::{Error, ErrorCode, Reply, Result};
use std::{sync::Arc, time::Duration};
use tokio::time::timeout;

/// For starting the browser, and again for loading the page.
const REOPEN_LIMIT: Duration = Duration::from_secs(30);
/// How long the broker is waited for, since a veto may be waiting there.
const VETO_WAIT: Duration = Duration::from_secs(2);

#[derive(Clone)]
pub struct Recovery {
    sessions: Arc<Sessions>,
    gates: Arc<Gates>,
    endings: Arc<Endings>,
    browsers: Arc<Browsers>,
    outbox: Arc<Outbox>,
}

impl Recovery {
    pub fn new(
        sessions: Arc<Sessions>,
        gates: Arc<Gates>,
        endings: Arc<Endings>,
        browsers: Arc<Browsers>,
        outbox: Arc<Outbox>,
    ) -> Self {
        Self { sessions, gates, endings, browsers, outbox }
    }

    /// At a start: brings back the sessions that were at a gate, and ends the others.
    pub async fn restore(&self) -> Result<()> {
        let store = self.sessions.store();
        for gate in store.list::<GateRecord>(Filter::live()) {
            let gate = gate?;
            if gate.is_pending() {
                self.restore_pending(gate)?;
            } else {
                let message = "the node stopped while it did the approved action; look at the site before trying again";
                let unknown = Reply::new(Err(ErrorCode::OutcomeUnknown.because(message)), Duration::ZERO);
                self.gates.conclude(gate, unknown).await?;
            }
        }
        for record in store.list::<SessionRecord>(Filter::live()) {
            let record = record?;
            if self.sessions.get(&record.session_id).is_none() {
                let status = Status::ended("the node has restarted");
                store.put(&SessionRecord { status, changed_at: self.sessions.now(), ..record }, Need::Stop)?;
            }
        }
        let restored = self.sessions.all();
        Ok(self.sessions.passes().keep_only(restored.iter().map(|session| session.id()))?)
    }

    fn restore_pending(&self, gate: GateRecord) -> Result<()> {
        let record = self.sessions.record(&gate.session_id)?.filter(|record| record.status == Status::Open);
        let sealed = record.as_ref().and_then(|record| record.resume.clone());
        let Some((record, sealed)) = record.zip(sealed) else {
            return self.gates.lapse(&gate.confirm_id, GateState::Cancelled, "the node");
        };
        let resume = self.sessions.store().key().unseal(&sealed)?;
        let session = Session::resumed(self.sessions.policy().clone(), record, resume)?;
        session.wait_at(gate);
        let session = self.sessions.insert(session);
        if self.sessions.passes().redeem(session.id()) {
            self.reopen(&session);
            return Ok(());
        }
        let comment = "it was stopped, or may have been, and the record of that was lost";
        let frozen = Status::Frozen { by: "the node".into(), comment: Some(comment.into()) };
        self.endings.end_now(session.id(), frozen, "the node").map(drop)
    }

    /// Gives a session at a gate a new browser, unless an op is using it, and announces the gate again.
    pub(super) fn reopen(&self, session: &Arc<Session>) {
        let Some(mut turn) = session.free_turn() else { return };
        turn.workspace().recording.gap = Some("the session was reopened, and its earlier steps are not known");
        session.change_gate(|gate| gate.reopened = true);
        let recovery = self.clone();
        tokio::spawn(async move {
            let _ = timeout(VETO_WAIT, recovery.outbox.when_connected_is(true)).await;
            let warning = recovery.reopen_page(&mut turn).await;
            turn.workspace().warnings.push(warning);
            if let Err(error) = recovery.gates.remind(turn.session()).await {
                tracing::error!(%error, "a gate could not be announced again");
            }
        });
    }

    /// Returns what the session's next reply says of it.
    async fn reopen_page(&self, turn: &mut Turn) -> String {
        let session = turn.session().clone();
        let reopened = tokio::select! {
            biased;
            why = session.stopped() => Err(why),
            loaded = timeout(REOPEN_LIMIT * 2, self.load_last_page(turn)) => {
                loaded.unwrap_or_else(|late| Err(Error::internal(late)))
            }
        };
        let Err(error) = reopened else {
            return "the session was reopened at its page with its cookies; what was typed there is gone, and refs are stale".into();
        };
        tracing::warn!(session = session.id(), code = %error.code, "a session could not be reopened");
        format!("the session could not be reopened at its page: {}", error.message)
    }

    async fn load_last_page(&self, turn: &mut Turn) -> Result<()> {
        let session = turn.session().clone();
        let load = Load::new(session.page().url);
        let browser = self.browsers.start(turn).await?;
        let progress = Progress::on_clock(clock::instant() + REOPEN_LIMIT, clock::instant);
        let guard = PersonGuard(session.egress());
        browser.navigate(Permit::ask(&guard, load, &progress).await?).await.map(drop)
    }
}
