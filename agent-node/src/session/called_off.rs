//! The requests in a session that their senders have called off.

use crate::{policy::Caller, request::Request};
use agent_spi::{Error, ErrorCode};
use std::collections::VecDeque;
use tokio::sync::watch;

/// They are remembered, since a cancel can overtake its request.
const MAX_REMEMBERED: usize = 256;

/// Each is a caller's id and a `messageId`.
#[derive(Default)]
pub struct CalledOff(watch::Sender<VecDeque<(String, String)>>);

impl CalledOff {
    pub fn add(&self, caller: &Caller, request_id: &str) {
        self.0.send_modify(|all| {
            all.push_front((caller.id.clone(), request_id.into()));
            all.truncate(MAX_REMEMBERED);
        });
    }

    /// Returns once `request` is among them, with what it is told.
    pub(super) async fn reaches(&self, request: &Request) -> Error {
        let is_own = |(caller, id): &(String, String)| {
            *caller == request.caller().id && Some(id) == request.origin().request_id.as_ref()
        };
        // This fails only without a sender, and `self` is one.
        drop(self.0.subscribe().wait_for(|all| all.iter().any(is_own)).await);
        ErrorCode::Cancelled.because(match request.progress().has_sent() {
            true => "its sender called it off after it had begun, so look at the page before trying again",
            false => "its sender called it off, and nothing of it was done",
        })
    }
}
