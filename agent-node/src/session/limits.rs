//! Watches the clock for every session: a gate's deadline, and the limits on lifetime, idleness and memory.

use super::{Fate, Session, ending, gates};
use crate::{clock, gate::State, node::Node};
use agent_spi::ErrorCode;
use std::sync::Arc;
use std::time::{Duration, Instant};

const TICK: Duration = Duration::from_millis(200);
/// Measuring memory reads a file for every process, so it is done once in this many ticks.
const MEMORY_TICKS: u64 = 15;

/// Counts `passed` against the session. Returns the limit that it is then past.
fn count_time(node: &Node, session: &Session, passed: Duration) -> Option<String> {
    let (limits, mut state) = (&node.policy.rules().limits, session.state.lock());
    if state.gate.is_some() {
        state.idle = Duration::ZERO;
        return None;
    }
    state.age += passed;
    if state.busy == 0 {
        state.idle += passed;
    }
    let aged = (state.age.as_secs() >= limits.session_seconds)
        .then(|| format!("it passed its lifetime of {} s ([limits] session_seconds)", limits.session_seconds));
    aged.or_else(|| {
        (state.idle.as_secs() >= limits.idle_seconds)
            .then(|| format!("it was idle for {} s ([limits] idle_seconds)", limits.idle_seconds))
    })
}

async fn check_memory(node: &Node, session: &Session) -> Option<String> {
    let (browser, most) = (session.browser().ok()?, node.policy.rules().limits.max_memory_mb);
    let used = tokio::task::spawn_blocking(move || browser.memory()).await.ok()?? >> 20;
    (used > most).then(|| format!("its browser used {used} MiB of memory, more than {most} ([limits] max_memory_mb)"))
}

pub async fn watch(node: Arc<Node>) {
    let mut before = Instant::now();
    for tick in 1u64.. {
        tokio::time::sleep(TICK).await;
        let passed = std::mem::replace(&mut before, Instant::now()).elapsed();
        for session in node.sessions.all().into_iter().filter(|session| session.stopped.borrow().is_none()) {
            let gate = session
                .state
                .lock()
                .gate
                .as_ref()
                .map(|gate| (gate.confirm_id.clone(), gate.expires_at, gate.reopened));
            match gate {
                Some((id, expires_at, _)) if expires_at <= clock::now() => {
                    if let Err(error) = gates::lapse(&node, &id, State::Timeout, "nobody") {
                        tracing::error!(%error, "a gate's timeout could not be stored");
                    }
                }
                // Once only: a page that kills its browser would do so for ever.
                Some((_, _, false)) if session.browser().is_err() => gates::reopen(&node, &session),
                _ => {}
            }
            let mut past = count_time(&node, &session, passed);
            if past.is_none() && tick % MEMORY_TICKS == 0 {
                past = check_memory(&node, &session).await;
            }
            let Some(why) = past else { continue };
            node.audit(serde_json::json!({"kind": "limit", "caller": session.owner.id, "sessionId": session.id, "outcome": ErrorCode::QuotaExceeded, "message": why}));
            let fate = Fate::Ended { code: ErrorCode::QuotaExceeded, why };
            session.stopped.send_replace(Some(fate.error()));
            let shared = node.clone();
            node.work.spawn(async move {
                if let Err(error) = ending::close(&shared, &session.id, fate, "the node").await {
                    tracing::error!(%error, "a session past its limit could not be ended");
                }
            });
        }
    }
}
