//! Watches the clock for every session: a gate's deadline, and the limits on lifetime, idleness and memory.

use super::endings::Endings;
use super::gates::Gates;
use super::live::Session;
use super::record::Status;
use super::recovery::Recovery;
use super::registry::Sessions;
use crate::audit::{Audit, AuditKind, AuditRecord};
use crate::signals::Shutdown;
use agent_spi::ErrorCode;
use agent_spi::results::GateState;
use std::{sync::Arc, time::Duration};
use tokio::time::Instant;

const TICK: Duration = Duration::from_millis(200);
/// Measuring memory reads a file for every process, so it is done once in this many ticks.
const MEMORY_TICKS: u64 = 15;

pub struct Watchdog {
    sessions: Arc<Sessions>,
    gates: Arc<Gates>,
    endings: Arc<Endings>,
    recovery: Recovery,
    audit: Arc<Audit>,
    shutdown: Shutdown,
}

impl Watchdog {
    pub fn new(
        sessions: Arc<Sessions>,
        gates: Arc<Gates>,
        endings: Arc<Endings>,
        recovery: Recovery,
        audit: Arc<Audit>,
        shutdown: Shutdown,
    ) -> Self {
        Self { sessions, gates, endings, recovery, audit, shutdown }
    }

    pub async fn run(self) {
        let mut last_tick = Instant::now();
        for tick in 1u64.. {
            tokio::time::sleep(TICK).await;
            let passed = last_tick.elapsed();
            last_tick += passed;
            for session in self.sessions.all() {
                if session.check_not_stopped().is_err() {
                    continue;
                }
                self.watch_gate(&session);
                let mut exceeded = self.time_exceeded(&session, passed);
                if exceeded.is_none() && tick % MEMORY_TICKS == 0 {
                    exceeded = self.memory_exceeded(&session).await;
                }
                if let Some(why) = exceeded {
                    self.end(session, why);
                }
            }
        }
    }

    fn watch_gate(&self, session: &Arc<Session>) {
        let Some(gate) = session.gate() else { return };
        if !self.gates.is_answerable(&gate) {
            if let Err(error) = self.gates.lapse(&gate.confirm_id, GateState::Timeout, "nobody") {
                tracing::error!(%error, "a gate's timeout could not be stored");
            }
        } else if session.browser().is_err() && !gate.reopened {
            // Once only: a page that kills its browser would do so for ever.
            self.recovery.reopen(session);
        }
    }

    /// Counts `passed` against the session. Returns the limit that it is then past.
    fn time_exceeded(&self, session: &Session, passed: Duration) -> Option<String> {
        let usage = session.count_time(passed)?;
        let limits = &self.sessions.policy().rules().limits;
        if usage.age.as_secs() >= limits.session_seconds {
            return Some(format!("it passed its lifetime of {} s ([limits] session_seconds)", limits.session_seconds));
        }
        if usage.idle.as_secs() >= limits.idle_seconds {
            return Some(format!("it was idle for {} s ([limits] idle_seconds)", limits.idle_seconds));
        }
        None
    }

    async fn memory_exceeded(&self, session: &Session) -> Option<String> {
        let browser = session.browser().ok()?;
        let bytes = tokio::task::spawn_blocking(move || browser.memory()).await.ok()??;
        let used = bytes >> 20;
        let most = self.sessions.policy().rules().limits.max_memory_mb;
        (used > most)
            .then(|| format!("its browser used {used} MiB of memory, more than {most} ([limits] max_memory_mb)"))
    }

    fn end(&self, session: Arc<Session>, why: String) {
        self.audit.write(AuditRecord {
            kind: AuditKind::Limit,
            caller: Some(session.owner().id.clone()),
            session_id: Some(session.id().to_owned()),
            outcome: ErrorCode::QuotaExceeded.to_string(),
            message: Some(why.clone()),
            ..AuditRecord::default()
        });
        let status = Status::Ended { code: ErrorCode::QuotaExceeded, why };
        session.stop(status.error());
        let endings = self.endings.clone();
        self.shutdown.spawn(async move {
            if let Err(error) = endings.close(session.id(), status, "the node").await {
                tracing::error!(%error, "a session past its limit could not be ended");
            }
        });
    }
}
