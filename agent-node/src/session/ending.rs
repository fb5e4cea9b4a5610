//! Every end of a gate or of a session goes through [`commit`]: update, save, then publish.

use super::{Fate, Session, SessionRecord, gates};
use crate::gate::{Gate, State};
use crate::store::Batch;
use crate::{clock, node::Node};
use agent_spi::{ErrorCode, Result};
use std::{sync::Arc, time::Duration};
use tokio::task::JoinHandle;

impl Gate {
    pub(super) fn ended(self, state: State, by: &str, comment: Option<String>) -> Self {
        let comment = comment.map(|comment| format!("{comment:.1000}"));
        Self { state, decided_by: Some(by.into()), decided_at: Some(clock::now()), comment, ..self }
    }
}

/// Stores an ended gate and a session's fate in one write. A session that ends takes its pending gate with it.
/// The caller holds the ledger. The returned task kills the browser and announces the gates.
pub(super) fn commit(
    node: &Arc<Node>,
    session_id: &str,
    ended: Option<Gate>,
    fate: Option<(Fate, &str)>,
) -> Result<JoinHandle<()>> {
    let session = node.sessions.get(session_id);
    let mut gates = Vec::from_iter(ended);
    let mut record = node.store.get::<SessionRecord>(session_id);
    if let Some((session, (fate, by))) = session.as_ref().zip(fate.as_ref()) {
        // Before the write: a veto holds even if the disk fails.
        session.egress().cut();
        session.stopped.send_replace(Some(fate.error()));
        let pending = session.state.lock().gate.clone().filter(|_| gates.is_empty());
        gates.extend(pending.map(|gate| gate.ended(State::Cancelled, by, None)));
        record = Ok(Some(session.record(Fate::Open)));
    }
    let mut batch = gates.iter().try_fold(Batch::default(), Batch::put)?;
    if let Some(mut record) = record? {
        record.fate = match (record.fate, fate.clone()) {
            (kept @ Fate::Closed, _) | (kept, None) => kept,
            (_, Some((fate @ Fate::Closed, _))) => fate,
            (kept @ Fate::Frozen { .. }, _) => kept,
            (_, Some((fate, _))) => fate,
        };
        batch = batch.put(&SessionRecord { changed_at: clock::now(), resume: None, ..record })?;
    }
    node.store.write(batch)?;

    let rig = session.and_then(|session| {
        session.state.lock().gate = None;
        session.egress().set_gate_pending(false);
        session.egress().typed.lock().fix();
        fate.and_then(|_| node.sessions.live.lock().remove(session_id))?.rig.lock().take()
    });
    node.changed();
    let shared = node.clone();
    Ok(node.work.spawn(async move {
        if let Some(rig) = rig {
            rig.dismantle().await;
            shared.ready_spare();
        }
        for gate in gates {
            gates::announce_end(&shared, &gate).await;
        }
    }))
}

/// Ends a session at once, and keeps nothing of its login.
pub fn end_now(node: &Arc<Node>, session_id: &str, fate: Fate, by: &str) -> Result<JoinHandle<()>> {
    let _ledger = node.sessions.ledger.lock();
    commit(node, session_id, None, Some((fate, by)))
}

impl Session {
    /// Stops the op that runs, and waits until it has let go.
    async fn pre_empt(&self, why: agent_spi::Error) {
        self.stopped.send_if_modified(|stopped| stopped.is_none() && stopped.replace(why).is_none());
        let _ = tokio::time::timeout(Duration::from_secs(2), self.desk.lock()).await;
    }

    /// Closes the session as the node shuts down, or, if it is at a gate, leaves it there for the next start.
    pub async fn shut_down(&self, node: &Arc<Node>) -> Result<()> {
        if self.pending_gate().is_none() {
            self.pre_empt(
                ErrorCode::OutcomeUnknown
                    .because("the node shut down while it worked on this; look at the site before trying again"),
            )
            .await;
            let fate = Fate::Ended { code: ErrorCode::NotFound, why: "the node was shut down".into() };
            return close(node, &self.id, fate, "the node").await.map(drop);
        }
        self.pre_empt(ErrorCode::Undeliverable.because("the node is restarting; try again")).await;
        if let Ok(browser) = self.browser() {
            let page = browser.page().await;
            self.state.lock().page = page;
            // Without it, the login as it was when the gate opened is kept.
            let _ = self.take_login().await;
        }
        let rig = self.rig.lock().take();
        if let Some(rig) = rig {
            rig.dismantle().await;
        }
        let _ledger = node.sessions.ledger.lock();
        self.pending_gate().map_or(Ok(()), |_| node.store.put(&self.resumable_record(node)?))
    }
}

/// Ends a session after saving its profile. Returns a warning if that could not be saved.
pub async fn close(node: &Arc<Node>, session_id: &str, fate: Fate, by: &str) -> Result<Option<String>> {
    let mut warning = None;
    if let Some(session) = node.sessions.get(session_id).filter(|session| session.setup.profile.is_some()) {
        session.pre_empt(fate.error()).await;
        warning = session.save_profile(node).await;
    }
    let _ = end_now(node, session_id, fate, by)?.await;
    Ok(warning)
}
