//! Keeps a caller's requests for one session in order, where an earlier one has work to do before it takes its turn.

use crate::locks::Locks;
use crate::request::{Request, session_of};
use crate::session::queue_is_full;
use agent_spi::Result;
use std::sync::Arc;
use tokio::sync::OwnedMutexGuard;

/// By caller and session.
#[derive(Default)]
pub struct Lines(Locks<(String, String)>);

impl Lines {
    /// Waits behind the caller's earlier requests for the same session. Later ones wait until the result is dropped.
    pub(super) async fn join(&self, request: &Request, most_waiting: usize) -> Result<Option<OwnedMutexGuard<()>>> {
        let Some(session_id) = session_of(request.call()) else { return Ok(None) };
        let line = self.0.of((request.caller().id.clone(), session_id.into()));
        // One holds it, and one is this.
        if Arc::strong_count(&line) > most_waiting + 1 {
            return Err(queue_is_full());
        }
        let progress = request.progress();
        progress.waiting_for("the session's earlier requests to end");
        let Ok(place) = tokio::time::timeout_at(progress.deadline().into(), line.lock_owned()).await else {
            request.turn_away();
            return Err(progress.timed_out());
        };
        Ok(Some(place))
    }
}
