//! Tells a client that has asked for it how a call is getting on.

use agent_spi::results::Run;
use rmcp::model::{ProgressNotificationParam, ProgressToken};
use rmcp::service::{Peer, RequestContext, RoleServer};
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

pub struct Reporter {
    peer: Peer<RoleServer>,
    token: Option<ProgressToken>,
    /// The protocol wants a number that grows with each report.
    reports: AtomicU32,
}

impl Reporter {
    pub fn of(context: &RequestContext<RoleServer>) -> Self {
        Self { peer: context.peer.clone(), token: context.meta.get_progress_token(), reports: AtomicU32::new(0) }
    }

    pub async fn say(&self, message: String) {
        let Some(token) = self.token.clone() else { return };
        let mut report = ProgressNotificationParam::new(token, f64::from(self.reports.fetch_add(1, Relaxed) + 1));
        report.message = Some(message);
        // A client that has gone needs no news.
        let _ = self.peer.notify_progress(report).await;
    }

    pub async fn tell_of(&self, run: &Run) {
        let of = run.steps.map(|steps| format!(" of {steps}")).unwrap_or_default();
        let mut words = vec![format!("step {}{of}", run.step + 1)];
        words.extend(run.op.clone());
        words.extend(run.items.as_ref().map(|items| format!("{} items done", items.done)));
        words.extend(run.progress.as_ref().map(|table| format!("{} rows of {} pages", table.row_count, table.pages)));
        self.say(words.join(", ")).await;
    }
}
