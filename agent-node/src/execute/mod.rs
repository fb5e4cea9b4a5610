//! Runs one op that has passed the policy, for requests, flows and the planner alike.

mod approval;
mod control;
mod files;
mod human;
mod job;
mod look;
mod moves;
pub mod op;
pub mod query;
mod table;
mod touch;
mod trail;

use crate::node::Node;
use crate::request::{Origin, Request};
use agent_spi::{Call, ErrorCode, Result};
use op::{Control, Op};
use serde_json::{Value, json};
use std::{sync::Arc, time::Duration};

pub async fn execute(node: &Arc<Node>, request: &Request, call: &Call, op: Op) -> Result<Value> {
    match op {
        Op::Query(query) => query::answer(node, request.caller(), query),
        Op::Control(Control::Open(open)) => control::open(node, request, call, *open).await,
        Op::Control(Control::Close(close)) => control::close(node, request, &close).await,
        Op::Control(Control::SessionFreeze(freeze)) => control::freeze(node, request, *freeze).await,
        Op::Control(Control::HumanResume(resume)) => human::resume(node, request, *resume).await,
        Op::Control(Control::HumanRemind(remind)) => human::remind(node, request, &remind).await,
        Op::Control(Control::ArtifactPut(put)) => files::put(node, request, *put).await,
        Op::Control(Control::ProfileForget(forget)) => control::forget_profile(node, request.caller(), *forget),
        Op::Control(Control::RosterForget(forget)) => control::forget_node(node, request.caller(), &forget).await,
        Op::Look(_) | Op::Touch(_) | Op::Steer(_) => job::in_session(node, request, call, op).await,
        Op::Runs(_) => Err(ErrorCode::InvalidParams.because(format!("{} is never a step", call.op))),
    }
}

/// How a request or a step has ended, for the audit log and the metrics.
pub struct Ending<'a> {
    pub origin: &'a Origin,
    /// Missing when the request named no op.
    pub call: Option<&'a Call>,
    pub request: Option<&'a Request>,
    pub outcome: &'a Result<Value>,
    pub took: Duration,
    pub replayed: bool,
}

/// Values are left out of the record: they may be passwords.
pub fn account(node: &Node, Ending { origin, call, request, outcome, took, replayed }: Ending<'_>) {
    let op = call.and_then(|call| op::spec(&call.op)).map_or("unknown", |spec| spec.name);
    let error = outcome.as_ref().err();
    let verdict = error.map_or("OK".into(), |error| error.code.to_string());
    node.metrics.requests.get_or_create(&[("op", op.into()), ("outcome", verdict.clone())]).inc();
    node.metrics.seconds.get_or_create(&[("op", op.into())]).observe(took.as_secs_f64());
    tracing::debug!(op, caller = origin.caller.id, outcome = verdict, "request");

    let result = outcome.as_ref().ok().or(error.and_then(|error| error.result.as_deref())).unwrap_or(&Value::Null);
    let session = call.and_then(op::session_of).or(result["sessionId"].as_str());
    let known = session.and_then(|id| node.sessions.get(id));
    let struck = |text: String| known.as_ref().map_or(text.clone(), |session| session.egress().struck(text));
    let given = |key: &str| {
        call.and_then(|call| call.params.get(key))
            .map(|value| struck(format!("{:.300}", value.as_str().map_or(value.to_string(), Into::into))))
    };
    let target = ["ref", "selector", "label", "text", "role", "name", "x", "y", "secret"]
        .map(|key| given(key).map(|value| format!("{key}={value}")));
    let is_refusal = error.is_some_and(|error| {
        matches!(
            error.code,
            ErrorCode::Unauthorized | ErrorCode::PolicyDenied | ErrorCode::RateLimited | ErrorCode::QuotaExceeded
        )
    });
    node.audit(json!({
        "kind": if is_refusal { "refusal" } else { "request" }, "caller": origin.caller.id, "op": op,
        "sessionId": session.map(|id| format!("{id:.120}")), "confirmId": given("confirmId"),
        "runId": request.and_then(|request| Some(&request.run.as_ref()?.run_id)), "requestId": origin.request_id, "traceId": origin.trace_id,
        "url": given("url").or(result["page"]["url"].as_str().map(|url| format!("{url:.300}"))),
        "target": Some(target.into_iter().flatten().collect::<Vec<_>>().join(" ")).filter(|target| !target.is_empty()),
        "outcome": verdict, "message": error.map(|error| format!("{:.500}", error.message)), "blocked": result["blocked"],
        "durationMs": took.as_millis() as u64, "replayed": replayed.then_some(true),
        "screenshotPath": request.and_then(|request| node.audit.keep_picture(request.evidence.lock().as_ref()?)).map(|path| path.to_string_lossy().into_owned()),
    }));
}
