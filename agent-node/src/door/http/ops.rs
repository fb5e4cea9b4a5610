//! `POST /api/ops/{op}`: the body is the op's parameters, and the status says how it went.

use super::bearer::Bearer;
use super::openapi;
use super::refusal::text_of;
use crate::inbox::Inbox;
use agent_spi::{ErrorCode, Object, Reply, Result, results::Run};
use axum::extract::rejection::{BytesRejection, QueryRejection};
use axum::extract::{Path, Query, State};
use axum::http::{HeaderMap, StatusCode, header};
use axum::response::{IntoResponse, Response};
use axum::routing::{get, post};
use axum::{Json, Router};
use bytes::Bytes;
use serde::Deserialize;
use serde_json::{Value, json};
use std::time::Duration;

pub fn routes(inbox: Inbox, http_url: String) -> Router {
    let describe = async move || Json(openapi::document(&http_url));
    Router::new().route("/openapi.json", get(describe)).route("/api/ops/{op}", post(serve)).with_state(inbox)
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
struct Options {
    timeout_ms: Option<u64>,
    to_node_id: Option<String>,
}

/// Only a fault of the node's own is a 5xx. Clients and proxies repeat those by themselves, and an op may have acted.
fn status_of(reply: &Reply) -> StatusCode {
    use ErrorCode::*;
    // A run that has failed has the code of its step, which says nothing of this request.
    let has_run = Run::deserialize(&reply.result).is_ok();
    match reply.error_code {
        None => StatusCode::OK,
        Some(_) if has_run => StatusCode::UNPROCESSABLE_ENTITY,
        Some(InvalidRequest | InvalidParams) => StatusCode::BAD_REQUEST,
        Some(Unauthorized | PolicyDenied) => StatusCode::FORBIDDEN,
        Some(NotFound | UnknownOp) => StatusCode::NOT_FOUND,
        Some(Conflict | ProfileBusy | GatePending | GateClosed | ApprovalRequired | SessionFrozen) => {
            StatusCode::CONFLICT
        }
        Some(TooLarge) => StatusCode::PAYLOAD_TOO_LARGE,
        Some(RateLimited) => StatusCode::TOO_MANY_REQUESTS,
        Some(Internal) => StatusCode::INTERNAL_SERVER_ERROR,
        Some(_) => StatusCode::UNPROCESSABLE_ENTITY,
    }
}

fn parameters_in(body: Result<Bytes, BytesRejection>) -> Result<Object> {
    let body = body.map_err(|_| ErrorCode::TooLarge.because("the body cannot be read, or has more than 1 MiB"))?;
    let json = body.strip_prefix(b"\xef\xbb\xbf").unwrap_or(&body).trim_ascii();
    let invalid = |why: String| ErrorCode::InvalidRequest.because(why);
    let parameters: Object = serde_json::from_slice(if json.is_empty() { b"{}" } else { json })
        .map_err(|cause| invalid(format!("the body must be a JSON object of the op's parameters: {cause:.200}")))?;
    if parameters.contains_key("op") {
        return Err(invalid("the path names the op, so the body cannot".into()));
    }
    Ok(parameters)
}

fn message_for(
    op: &str,
    bearer: &Bearer,
    options: Result<Query<Options>, QueryRejection>,
    headers: &HeaderMap,
    parameters: Object,
) -> Result<Value> {
    let Query(options) =
        options.map_err(|cause| ErrorCode::InvalidRequest.because(format!("{:.300}", cause.body_text())))?;
    let message_id = text_of(headers, "idempotency-key");
    if message_id.is_none() && headers.contains_key("idempotency-key") {
        return Err(ErrorCode::InvalidRequest.because("Idempotency-Key must be printable ASCII"));
    }
    Ok(json!({
        "messageId": message_id,
        "timeoutMs": options.timeout_ms,
        "headers": {"toNodeId": options.to_node_id, "traceparent": bearer.traceparent},
        "payload": {"op": op, "parameters": parameters},
    }))
}

async fn serve(
    State(inbox): State<Inbox>,
    bearer: Bearer,
    Path(op): Path<String>,
    options: Result<Query<Options>, QueryRejection>,
    headers: HeaderMap,
    body: Result<Bytes, BytesRejection>,
) -> Response {
    let message = parameters_in(body).and_then(|parameters| message_for(&op, &bearer, options, &headers, parameters));
    let reply = match message {
        Ok(message) => inbox.ask(bearer.credential(), message).await,
        Err(error) => Reply::new(Err(error), Duration::ZERO),
    };
    let status = status_of(&reply);
    let wait_ms = reply.retry_after_ms.filter(|_| status == StatusCode::TOO_MANY_REQUESTS);
    let retry_after = wait_ms.map(|ms| [(header::RETRY_AFTER, ms.div_ceil(1000))]);
    (status, retry_after, Json(reply)).into_response()
}
