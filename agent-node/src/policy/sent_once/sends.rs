//! Shares a session's ledger between its browser, its proxy and its ops, and lets them wait on it.

use super::drops::{Span, Verdict};
use super::ledger::{Ledger, Trouble};
use crate::policy::hosts::Place;
use agent_spi::driver::Traffic;
use parking_lot::Mutex;
use std::time::Instant;
use tokio::{sync::Notify, time::timeout_at};

#[derive(Default)]
pub struct Sends {
    ledger: Mutex<Ledger>,
    changed: Notify,
}

impl Sends {
    pub fn take(&self, event: Traffic<'_>) {
        self.ledger.lock().take(event, Instant::now());
        self.changed.notify_waiters();
    }

    /// The requests from here on are the action's own.
    pub fn action_begins(&self, is_approved: bool) {
        self.ledger.lock().action_begins(is_approved);
    }

    pub fn action_ends(&self) {
        self.ledger.lock().action_ends();
    }

    /// The action's requests that change something, and still wait for their answers.
    pub fn unanswered(&self) -> Vec<String> {
        self.ledger.lock().unanswered()
    }

    /// What has gone wrong since this was last asked.
    pub fn take_troubles(&self) -> Vec<Trouble> {
        self.ledger.lock().take_troubles()
    }

    pub(super) fn connection_ended(&self, place: &Place, all: Span, unanswered: Option<Span>) {
        self.ledger.lock().connection_ended(place, all, unanswered, Instant::now());
    }

    /// Whether bytes may go to `place`, once that is known. The browser set out to send them at `since`.
    pub(super) async fn may_pass(&self, place: &Place, since: Instant) -> bool {
        loop {
            let change = self.changed.notified();
            let verdict = self.ledger.lock().judge(place, since, Instant::now());
            let Verdict::HoldUntil(end) = verdict else { return verdict == Verdict::Pass };
            let _ = timeout_at(end.into(), change).await;
        }
    }
}
