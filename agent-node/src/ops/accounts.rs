//! Writes how each request or step has ended into the audit log, the metrics and the traces.

use super::spec::{Kind, Spec};
use crate::audit::{Audit, AuditKind, AuditRecord, Metrics};
use crate::request::{Origin, Request, session_of};
use crate::session::Sessions;
use crate::telemetry::{Span, Traces};
use agent_spi::ops::{Params, RunStatus};
use agent_spi::results::PageReport;
use agent_spi::{Call, Error, ErrorCode, Result};
use serde::Deserialize;
use serde_json::Value;
use std::{sync::Arc, time::Duration, time::SystemTime};

/// The parameters that say what was acted on. A `value` is never among them: it may be a password.
const TARGET_KEYS: [&str; 12] =
    ["ref", "selector", "label", "text", "role", "name", "row", "column", "within", "x", "y", "secret"];

/// A request or a step that has ended.
pub struct Finished<'a> {
    pub origin: &'a Origin,
    /// Missing when the message named no op.
    pub call: Option<&'a Call>,
    /// Missing when it was not admitted.
    pub request: Option<&'a Request>,
    pub outcome: &'a Result<Value>,
    pub took: Duration,
    pub replayed: bool,
    /// A run or an approval has led to it, and no message of its own.
    pub is_step: bool,
}

pub struct Accounts {
    audit: Arc<Audit>,
    metrics: Arc<Metrics>,
    traces: Traces,
    sessions: Arc<Sessions>,
    specs: &'static [Spec],
}

/// The part of any result that names its session.
#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase")]
struct InSession {
    session_id: Option<String>,
}

fn is_refusal(error: &Error) -> bool {
    use ErrorCode::{PolicyDenied, QuotaExceeded, RateLimited, Unauthorized};
    matches!(error.code, Unauthorized | PolicyDenied | RateLimited | QuotaExceeded)
}

impl Accounts {
    pub fn new(
        audit: Arc<Audit>,
        metrics: Arc<Metrics>,
        traces: Traces,
        sessions: Arc<Sessions>,
        specs: &'static [Spec],
    ) -> Self {
        Self { audit, metrics, traces, sessions, specs }
    }

    pub fn write(&self, finished: Finished<'_>) {
        let Finished { origin, call, request, outcome, took, replayed, .. } = finished;
        let spec = call.and_then(|call| self.specs.iter().find(|spec| spec.name == call.op));
        let op = spec.map_or("unknown", |spec| spec.name);
        let error = outcome.as_ref().err();
        let verdict = error.map_or("OK".into(), |error| error.code.to_string());
        self.metrics.count_request(op, &verdict, took);
        tracing::debug!(op, caller = origin.caller.id, outcome = verdict, "request");

        let result = match outcome {
            Ok(result) => result,
            Err(error) => error.result.as_deref().unwrap_or(&Value::Null),
        };
        let report = PageReport::deserialize(result).unwrap_or_default();
        let opened = || InSession::deserialize(result).ok()?.session_id;
        let session_id = call.and_then(session_of).map(str::to_owned).or_else(opened);
        self.trace(&finished, spec, &verdict, session_id.as_deref());
        let given = |key: &str| self.parameter(call?, key, session_id.as_deref());
        let target: Vec<_> = TARGET_KEYS.iter().filter_map(|key| Some(format!("{key}={}", given(key)?))).collect();
        let picture = request.and_then(Request::failure_picture);
        self.audit.write(AuditRecord {
            kind: if error.is_some_and(is_refusal) { AuditKind::Refusal } else { AuditKind::Request },
            caller: Some(origin.caller.id.clone()),
            op: Some(op.into()),
            session_id: session_id.as_ref().map(|id| format!("{id:.120}")),
            confirm_id: given("confirmId"),
            run_id: request.and_then(Request::run_id),
            request_id: origin.request_id.clone(),
            trace_id: origin.trace_id.clone(),
            url: given("url").or(report.page.map(|page| format!("{:.300}", page.url))),
            target: (!target.is_empty()).then(|| target.join(" ")),
            outcome: verdict,
            message: error.map(|error| format!("{:.500}", error.message)),
            blocked: Some(report.blocked).filter(|hosts| !hosts.is_empty()),
            duration_ms: Some(took.as_millis() as u64),
            replayed: replayed.then_some(true),
            screenshot_path: picture.and_then(|jpeg| self.audit.keep_picture(&jpeg)),
            ..AuditRecord::default()
        });
    }

    fn trace(&self, finished: &Finished<'_>, spec: Option<&Spec>, verdict: &str, session_id: Option<&str>) {
        let only_asks = spec.is_none_or(|spec| spec.kind == Kind::Query || spec.name == RunStatus::NAME);
        // Consoles and monitors ask all the time, and each question would be a trace of its own.
        let Some(place) = finished.origin.span.clone().filter(|place| place.has_parent() || !only_asks) else { return };
        let op = spec.map_or("unknown", |spec| spec.name);
        let error = finished.outcome.as_ref().err().map(|error| error.code);
        let ended = SystemTime::now();
        self.traces.add(Span {
            place,
            name: format!("{} {op}", if finished.is_step { "step" } else { "request" }),
            is_served: !finished.is_step,
            began: ended - finished.took,
            ended,
            error: error.filter(|code| *code != ErrorCode::ApprovalRequired),
            attributes: &[
                ("op", Some(op)),
                ("outcome", Some(verdict)),
                ("caller", Some(&finished.origin.caller.id)),
                ("session_id", session_id.filter(|id| self.sessions.get(id).is_some())),
                ("replayed", finished.replayed.then_some("true")),
            ],
        });
    }

    /// A parameter as text, without the session's passwords.
    fn parameter(&self, call: &Call, key: &str, session_id: Option<&str>) -> Option<String> {
        let mut text = match call.params.get(key)? {
            Value::String(text) => text.clone(),
            other => other.to_string(),
        };
        if let Some(session) = session_id.and_then(|id| self.sessions.get(id)) {
            text = session.egress().redacted(text);
        }
        Some(format!("{text:.300}"))
    }
}
