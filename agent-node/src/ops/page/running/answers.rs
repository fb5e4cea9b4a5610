//! An action has succeeded only once the site has answered what it sent, and has had that once.

use crate::ops::page::context::PageContext;
use crate::policy::{Mishap, Trouble};
use crate::session::describe_trouble;
use agent_spi::{ErrorCode, Result};
use serde_json::Value;
use std::time::Duration;
use tokio::time::Instant;

/// Returns the requests that have no answer as the op's time runs out.
async fn wait_for_answers(page: &PageContext<'_>) -> Vec<String> {
    let sends = page.session.egress().sends();
    let end = Instant::from(page.progress().within(Duration::MAX));
    let mut unanswered = sends.unanswered();
    while let Some(first) = unanswered.first() {
        // The page is paused, and the caller must answer it first.
        if page.browser.dialog().is_some() {
            return Vec::new();
        }
        if Instant::now() >= end || !page.browser.is_alive() {
            break;
        }
        page.progress().waiting_for(format!("the answer to {first}"));
        page.browser.changed(end - Instant::now()).await;
        if sends.unanswered().is_empty() {
            page.browser.settle(page.progress()).await;
        }
        unanswered = sends.unanswered();
    }
    unanswered
}

/// Makes an op's outcome `OUTCOME_UNKNOWN` if one of its own requests got no answer, or was sent twice.
pub async fn check_answers(page: &mut PageContext<'_>, outcome: Result<Value>) -> Result<Value> {
    let unanswered = if outcome.is_ok() { wait_for_answers(page).await } else { Vec::new() };
    let mut troubles = page.session.egress().sends().take_troubles();
    troubles.extend(unanswered.into_iter().map(|request| Trouble { mishap: Mishap::NoAnswer, request, is_own: true }));
    let mut failure = None;
    for trouble in troubles {
        let words = describe_trouble(&trouble);
        if trouble.is_own && trouble.mishap != Mishap::GivenUp && failure.is_none() {
            failure = Some(ErrorCode::OutcomeUnknown.because(format!("{words}; look at the site before trying again")));
        } else {
            page.warn(words);
        }
    }
    failure.map_or(outcome, Err)
}
