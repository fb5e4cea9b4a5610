//! Holds an action that a confirm rule covers, and does it once a person has approved.

use super::op::{Op, Touch};
use super::{job::Job, touch};
use crate::gate::{Action, Gate};
use crate::node::Node;
use crate::policy::{hosts::Place, rules::Confirm};
use crate::request::{Request, StepOf};
use crate::session::gates::{self, Summons};
use crate::session::{Desk, Held, Session};
use agent_spi::driver::{Element, Reach};
use agent_spi::ops::{Click, Params};
use agent_spi::{ErrorCode, Result};
use serde_json::{Value, json};
use std::{sync::Arc, time::Duration};

const ACTION_LIMIT: Duration = Duration::from_secs(25);

async fn reaches(job: &Job<'_>, elements: &[Element]) -> Result<Vec<Reach>> {
    futures_util::future::try_join_all(elements.iter().map(|element| job.browser.reach(element))).await
}

/// The names of the controls that an action could set off as a click would; `None` if that could be any.
fn clicked(op: &Touch, reaches: &[Reach]) -> Option<Vec<String>> {
    let clicks = || reaches.iter().flat_map(|reach| reach.clicks.clone());
    let submits = || reaches.iter().flat_map(|reach| reach.submits.clone());
    Some(match op {
        Touch::Click(_) | Touch::Check(_) | Touch::Drag(_) | Touch::Upload(_) | Touch::Download(_) => {
            clicks().collect()
        }
        Touch::Select(op) => clicks().chain(op.value.as_slice().to_vec()).collect(),
        Touch::Fill(op) if op.value.as_ref().is_some_and(|value| value.contains(['\n', '\r'])) => submits().collect(),
        Touch::Press(op) => match op.key.to_lowercase() {
            // Alt works a control's access key from anywhere.
            key if key.contains("alt") => return None,
            key if ["enter", "return", "\n", "\r"].iter().any(|name| key.contains(name)) => {
                clicks().chain(submits()).collect()
            }
            key if key.ends_with("space") && !key.ends_with("backspace") || key.ends_with(' ') => clicks().collect(),
            _ => Vec::new(),
        },
        Touch::Evaluate(_) => return None,
        Touch::Fill(_) | Touch::Hover(_) | Touch::Scroll(_) | Touch::Navigate(_) | Touch::Dialog(_) => Vec::new(),
    })
}

/// What goes with an action besides its element.
fn detail(job: &Job<'_>, op: &Touch) -> Option<String> {
    match op {
        Touch::Navigate(op) => op.url.clone(),
        Touch::Press(op) => Some(op.key.clone()),
        Touch::Select(op) => Some(op.value.as_slice().join(", ")),
        Touch::Evaluate(op) => Some(op.script.clone()),
        Touch::Dialog(_) => job.browser.dialog().map(|dialog| dialog.message),
        _ => None,
    }
}

fn fingerprint(job: &Job<'_>, op: &Touch, url: &str, elements: &[Element], reaches: &[Reach]) -> String {
    let elements: Vec<_> = elements.iter().map(|element| (element.reference, &element.role, &element.name)).collect();
    json!([url, elements, reaches, detail(job, op)]).to_string()
}

/// Fails with `APPROVAL_REQUIRED`, having opened a gate, if a rule covers the action.
pub async fn hold_if_ruled(job: &Job<'_>, op: &Touch, elements: &[Element], url: &str) -> Result<()> {
    let (rules, name, detail) = (job.node.policy.rules(), job.call.op.as_str(), detail(job, op));
    let goal = detail.as_deref().filter(|_| matches!(op, Touch::Navigate(_)));
    let places: Vec<_> =
        elements.iter().map(|element| element.origin.as_str()).chain([url]).chain(goal).filter_map(Place::of).collect();
    let near: Vec<_> = rules
        .confirm
        .iter()
        .filter(|rule| rule.applies_at(&places) && (rule.ops.contains(name) || rule.ops.contains(Click::NAME)))
        .collect();
    if near.is_empty() || matches!(op, Touch::Dialog(op) if !op.accept) {
        return Ok(());
    }
    let reaches = reaches(job, elements).await?;
    let own: Vec<_> = reaches.iter().flat_map(|reach| &reach.clicks).chain(&detail).collect();
    let clicked = clicked(op, &reaches);
    let covers = |rule: &&Confirm| {
        let by_op = rule.ops.contains(name) && (rule.name.is_none() || own.iter().any(|name| rule.matches(name)));
        by_op
            || (rule.ops.contains(Click::NAME)
                && clicked.as_ref().is_none_or(|names| names.iter().any(|name| rule.matches(name))))
    };
    if !near.iter().any(covers) {
        return Ok(());
    }
    let struck = |text: &str| format!("{:.2000}", job.session.egress().struck(text.into()));
    let action = Action {
        op: name.into(),
        element: elements.first().map(|element| struck(&format!("{} \"{}\"", element.role, element.name))),
        detail: detail.as_deref().map(struck),
        form: reaches
            .iter()
            .take(1)
            .flat_map(|reach| &reach.form)
            .map(|(name, value)| (struck(name), struck(value)))
            .collect(),
    };
    let what = [Some(&action.op), action.element.as_ref(), action.detail.as_ref()]
        .into_iter()
        .flatten()
        .cloned()
        .collect::<Vec<_>>()
        .join(" ");
    let held = Held {
        call: job.call.clone(),
        elements: elements.to_vec(),
        fingerprint: fingerprint(job, op, url, elements, &reaches),
    };
    let message = format!("{} asks to {what:.300}", job.request.caller().id);
    let summons = Summons { message, phase: Some("approval".into()), held: Some((held, action)), ..Summons::default() };
    let gate = gates::open(job.node, job.session, job.request, summons).await?;
    let message = format!(
        "a [policy] confirm rule covers this, so it was not done; a person has been asked at gate {}, and a TASK_STATUS will tell the outcome",
        gate.confirm_id
    );
    Err(ErrorCode::ApprovalRequired.because(message).with_result(job.node.gate_view(&gate)))
}

fn stale(why: &str) -> agent_spi::Error {
    ErrorCode::StaleRef.because(format!("the approved action was not done: {why}; ask again"))
}

/// Does the held action as the caller who asked, if all is still as the person was shown it.
pub async fn release(node: &Arc<Node>, session: &Arc<Session>, desk: &mut Desk, gate: &Gate) -> Result<Value> {
    let held = session
        .state
        .lock()
        .held
        .take()
        .filter(|_| !gate.reopened)
        .ok_or_else(|| stale("the page has been loaded again since it was shown"))?;
    let op = Op::parse(&held.call)?;
    // It was counted against the rates when it was asked for; the lists may have changed since.
    node.policy.allows(&gate.origin.caller, &held.call.op)?;
    let permit =
        node.policy.permit(&gate.origin.caller, &crate::policy::Intent { stops: true, ..op.intent(&held.call) })?;
    let Op::Touch(op) = op else { return Err(stale("it is no action")) };
    let run = gate.run_id.clone().map(|run_id| StepOf { run_id, report: Box::new(drop) });
    let request = &Request::new(permit, gate.origin.clone(), ACTION_LIMIT, run);
    let mut job = Job { node, request, call: &held.call, session, browser: session.browser()?, desk };
    let began = std::time::Instant::now();
    let doing = async {
        let changed = || stale("the page, the element or the form is no longer the one that was shown");
        let elements = touch::aim(&job, &op).await.map_err(|_| changed())?;
        let reaches = reaches(&job, &elements).await.map_err(|_| changed())?;
        if fingerprint(&job, &op, &job.browser.page().await.url, &elements, &reaches) != held.fingerprint {
            return Err(changed());
        }
        touch::perform(&mut job, &op, &elements).await
    };
    let outcome = session.bounded(request, doing).await;
    let outcome = job.finish(outcome).await;
    let ending = super::Ending {
        origin: &gate.origin,
        call: Some(&held.call),
        request: Some(request),
        outcome: &outcome,
        took: began.elapsed(),
        replayed: false,
    };
    super::account(node, ending);
    outcome
}
