//! The two phases of a gate: calling a person, and taking the answer.

use super::{approval, job::Job, look};
use crate::gate::{self, Gate, State};
use crate::policy::same_token;
use crate::session::gates::{self, Summons};
use crate::session::{Fate, SessionRecord};
use crate::{clock, node::Node, request::Request};
use agent_spi::driver::Browser;
use agent_spi::ops::{Decision, HumanRemind, HumanRequest, HumanResume, Until};
use agent_spi::{Error, ErrorCode, Reply, Result};
use serde_json::{Value, json};
use std::sync::Arc;
use std::time::{Duration, Instant};

/// A person often presses "Done" while the page that they asked for is still coming.
const UNTIL_GRACE: Duration = Duration::from_millis(1500);
/// A page that does not answer has not shown what was waited for.
const LOOK_LIMIT: Duration = Duration::from_secs(5);

/// Whether `until` holds by `end`.
async fn is_met(browser: &dyn Browser, until: &Until, end: Instant) -> Result<bool> {
    let looking = async {
        loop {
            let met = match &until.url {
                Some(part) => look::url_matches(&browser.page().await.url, part),
                None => browser
                    .is_visible(&until.target)
                    .await
                    .or_else(|error| if error.code == ErrorCode::DialogOpen { Ok(false) } else { Err(error) })?,
            };
            if met || Instant::now() >= end {
                return Ok(met);
            }
            browser.changed(end.saturating_duration_since(Instant::now())).await;
        }
    };
    tokio::time::timeout_at((end + LOOK_LIMIT).into(), looking).await.unwrap_or(Ok(false))
}

pub async fn request(job: &mut Job<'_>, op: HumanRequest) -> Result<Value> {
    let mut step = job.call.params.clone();
    if let Some(until) = &op.until {
        let end = job.progress().within(Duration::from_millis(until.target.wait_ms.unwrap_or(0)));
        if is_met(&*job.browser, until, end).await? {
            job.note_step(step);
            return Ok(json!({"waitingForUser": false}));
        }
        if until.target.reference.is_some() {
            step.shift_remove("until");
        }
    }
    let message = op.message.unwrap_or("A person is needed in this browser".into());
    let summons =
        Summons { message, phase: op.phase, timeout_seconds: op.timeout_seconds, until: op.until, held: None };
    let gate = gates::open(job.node, job.session, job.request, summons).await?;
    job.note_step(step);
    Ok(job.node.gate_view(&gate))
}

fn closed(gate: &Gate) -> Error {
    let by = gate.decided_by.as_deref().unwrap_or_default();
    ErrorCode::GateClosed
        .because(format!("the gate has already ended as {}, by {by}; only cancelled can still be sent", gate.state))
        .with_result(gate.view())
}

pub async fn resume(node: &Arc<Node>, request: &Request, op: HumanResume) -> Result<Value> {
    let load = || node.store.get::<Gate>(&op.confirm_id)?.ok_or_else(|| gate::not_found(&op.confirm_id));
    let gate = load()?;
    let has_token = op.token.as_ref().map(|token| same_token(token, &node.gate_token(&gate.confirm_id)));
    gate.check_answerer(request.caller(), op.action, has_token, node.policy.has_callers())?;

    // A veto waits for nothing. Other answers take the session's turn, so that an approved action runs once and first.
    let session = node.sessions.get(&gate.session_id).filter(|_| op.action != Decision::Cancelled && !gate.is_over());
    let mut turn = match &session {
        Some(session) => match session.turn(request, true).await {
            Err(error)
                if matches!(error.code, ErrorCode::Timeout | ErrorCode::Undeliverable | ErrorCode::RateLimited) =>
            {
                return Err(error);
            }
            turn => turn.ok(),
        },
        None => None,
    };
    let gate = load()?;
    let confirms = op.action == Decision::Confirmed && gate.state == State::Pending && clock::now() < gate.expires_at;
    if let Some((session, until)) = session.as_ref().zip(gate.until.as_ref()).filter(|_| confirms && turn.is_some()) {
        let end = request.progress.within(until.target.wait_ms.map_or(UNTIL_GRACE, Duration::from_millis));
        let checking = async { is_met(&*session.browser()?, until, end).await };
        if !session.bounded(request, checking).await.unwrap_or(false) && load()?.state == State::Pending {
            let message = format!(
                "the page does not show {} yet, so the gate stays pending; finish there, and confirm again under a new messageId",
                json!(until)
            );
            return Err(ErrorCode::GateUnmet.because(message).with_result(gate.view()));
        }
    }

    let comment = op.comment.as_ref().map(|comment| node.struck_comment(&gate.session_id, comment));
    let (mut gate, effect) = gates::answer(node, &op.confirm_id, op.action, &request.caller().id, comment).await?;
    if effect.refused {
        return Err(closed(&gate));
    }
    let mut answer = json!({"confirmId": gate.confirm_id, "sessionId": gate.session_id, "state": gate.state});
    if effect.ends == Some(State::Confirmed) {
        if gate.action.is_some() {
            let began = Instant::now();
            let outcome = match session.as_ref().zip(turn.as_mut()) {
                Some((session, turn)) => approval::release(node, session, &mut turn.desk, &gate).await,
                None => Err(ErrorCode::StaleRef.because("the approved action was not done: its session has ended")),
            };
            gates::conclude(node, &mut gate, Reply::new(outcome, began.elapsed())).await?;
        }
        if let Some(warning) = async { session.as_ref()?.save_profile(node).await }.await {
            answer["warnings"] = json!([warning]);
        }
    }
    let is_frozen = |record: SessionRecord| matches!(record.fate, Fate::Frozen { .. });
    answer["frozen"] = json!(effect.freezes || node.store.get(&gate.session_id)?.is_some_and(is_frozen));
    if let Some(outcome) = gate.outcome.filter(|_| op.action == Decision::Confirmed) {
        answer["outcome"] = json!(outcome);
    }
    if gate.reopened {
        answer["reopened"] = json!(true);
    }
    Ok(answer)
}

pub async fn remind(node: &Node, request: &Request, op: &HumanRemind) -> Result<Value> {
    let load = || {
        let gate = node.store.get::<Gate>(&op.confirm_id)?.filter(|gate| request.caller().oversees(&gate.owner));
        gate.ok_or_else(|| gate::not_found(&op.confirm_id))
    };
    let gate = load()?;
    let Some(session) = node.sessions.get(&gate.session_id).filter(|_| gate.state == State::Pending) else {
        return Err(closed(&gate));
    };
    match gates::remind(node, &session).await? {
        Some(gate) => Ok(node.gate_view(&gate)),
        None => Err(closed(&load()?)),
    }
}
