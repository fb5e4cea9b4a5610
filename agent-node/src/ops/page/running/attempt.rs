//! Runs a page op once under a guard, and finishes its outcome.

use super::answers::check_answers;
use crate::ops::page::context::{AnyPageOp, PageContext, PageServices};
use crate::ops::page::look::whole_snapshot;
use crate::ops::page::redraws::Sought;
use crate::ops::page::step::Step;
use crate::policy::ActionGuard;
use crate::request::Request;
use crate::session::{Turn, report_on_page};
use agent_spi::{ErrorCode, Result};
use serde_json::{Value, json};
use std::time::Duration;

/// The picture of a failure gets the time that its request has left, within these bounds.
const PICTURE_AT_LEAST: Duration = Duration::from_millis(700);
const PICTURE_AT_MOST: Duration = Duration::from_secs(3);

/// Runs the op, and records it as a step if it succeeds.
pub async fn attempt(
    op: &dyn AnyPageOp,
    services: &PageServices,
    request: &Request,
    turn: &mut Turn,
    guard: &ActionGuard<'_>,
) -> Result<Value> {
    let session = turn.session().clone();
    let browser = session.browser()?;
    let step = Step::of(request);
    let sought = Sought::default();
    let mut page = PageContext { request, session: &session, turn, browser: &*browser, services, step, guard, sought };
    let outcome = run_through_redraws(op, &mut page).await;
    let mut result = check_answers(&mut page, outcome).await?;
    if request.call().params.get("snapshot").is_some_and(is_true) {
        add_snapshot(&mut page, &mut result).await;
    }
    page.step.record(&mut page.turn.workspace().recording);
    Ok(result)
}

/// Starts the op again if the page has replaced its element before any input reached it.
async fn run_through_redraws(op: &dyn AnyPageOp, page: &mut PageContext<'_>) -> Result<Value> {
    loop {
        let outcome = op.run_to_json(page).await;
        let is_stale = outcome.as_ref().is_err_and(|error| error.code == ErrorCode::StaleRef);
        let may_start_again = is_stale && page.guard.may_start_again();
        if !may_start_again || !page.sought.take_redrawn(page.browser).await {
            return outcome;
        }
        page.step = Step::of(page.request);
    }
}

/// As a schema takes it, where a client that has only text may spell it out.
fn is_true(value: &Value) -> bool {
    value == true || value.as_str().is_some_and(|word| word.eq_ignore_ascii_case("true"))
}

/// The action has been done, so a page that cannot be read does not make it fail.
async fn add_snapshot(page: &mut PageContext<'_>, result: &mut Value) {
    page.step.remove("snapshot");
    match whole_snapshot(page).await {
        Ok(chunk) => result["snapshot"] = json!(chunk),
        Err(error) => page.warn(format!("the action was done, but no snapshot was taken: {}", error.message)),
    }
}

/// Adds the report on the page to an outcome, and redacts the session's secrets from it.
pub async fn finish(
    mut outcome: Result<Value>,
    services: &PageServices,
    request: &Request,
    turn: &mut Turn,
) -> Result<Value> {
    let session = turn.session().clone();
    let Ok(browser) = session.browser() else { return session.redact(outcome) };
    // A held action has the gate's picture.
    let has_failed = outcome.as_ref().is_err_and(|error| error.code != ErrorCode::ApprovalRequired);
    let picture_limit = request.progress().left().clamp(PICTURE_AT_LEAST, PICTURE_AT_MOST);
    if has_failed && let Ok(Ok(jpeg)) = tokio::time::timeout(picture_limit, browser.frame(None)).await {
        request.keep_failure_picture(jpeg);
    }
    let report = json!(report_on_page(turn, &*browser, &services.artifacts).await);
    let result = match &mut outcome {
        Ok(result) => result,
        Err(error) => error.result.get_or_insert_with(|| Box::new(json!({}))),
    };
    if let (Value::Object(result), Value::Object(report)) = (result, report) {
        result.extend(report);
    }
    session.redact(outcome)
}
