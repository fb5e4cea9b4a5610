//! The HTTP API, under `/api/studio/a2a/`.

use super::{Bearer, Shared, ask, hand_over, refusal};
use crate::{node::Node, request::Credential};
use agent_spi::{ErrorCode, Message, Reply};
use axum::extract::{Path, Query, State, rejection::BytesRejection};
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use axum::routing::{get, post};
use axum::{Json, Router, body::Body};
use base64::prelude::*;
use bytes::Bytes;
use futures_util::{StreamExt, stream};
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};
use std::{collections::BTreeMap, sync::Arc, time::Duration};

pub fn routes() -> Router<Arc<Node>> {
    let listing =
        |op: &'static str, key: &'static str| get(move |node, bearer, filters| list(node, bearer, filters, op, key));
    Router::new()
        .route("/request", post(request))
        .route("/dispatch", post(dispatch))
        .route("/agents", get(agents))
        .route("/roster", listing("roster", "nodes"))
        .route("/sessions", listing("sessions", "sessions"))
        .route("/gates", listing("gates", "gates"))
        .route("/messages", listing("messages", "messages"))
        .route(
            "/artifacts/{id}",
            get(async |State(node): Shared, bearer: Bearer, Path(id): Path<String>| {
                artifact(node, bearer.token, id).await
            }),
        )
}

fn wrapped(status: StatusCode, reply: &Reply) -> Response {
    let mut response = (status, Json(json!({"code": status.as_u16(), "data": reply}))).into_response();
    if let Some(ms) = reply.retry_after_ms.filter(|_| status == StatusCode::TOO_MANY_REQUESTS) {
        response.headers_mut().insert(header::RETRY_AFTER, ms.div_ceil(1000).into());
    }
    response
}

/// A GET has no op of its own to fail, so its failure is a status.
fn failed(reply: &Reply) -> Response {
    let status = match reply.error_code {
        Some(ErrorCode::NotFound) => StatusCode::NOT_FOUND,
        Some(ErrorCode::RateLimited) => StatusCode::TOO_MANY_REQUESTS,
        Some(ErrorCode::PolicyDenied | ErrorCode::Unauthorized) => StatusCode::FORBIDDEN,
        Some(ErrorCode::InvalidParams | ErrorCode::InvalidRequest) => StatusCode::BAD_REQUEST,
        _ => StatusCode::SERVICE_UNAVAILABLE,
    };
    wrapped(status, reply)
}

/// The body and what it says of itself, unless it is no request at all.
fn read(body: Result<Bytes, BytesRejection>) -> Result<(Bytes, agent_spi::Envelope), Box<Response>> {
    let bytes =
        body.map_err(|rejection| refusal(rejection.status(), "the body cannot be read, or has more than 1 MiB"))?;
    let Message { envelope, body, .. } = Message::parse(&bytes);
    let no_request = ErrorCode::InvalidRequest
        .because("this messageType, or headers.requestId without one, marks an answer and not a request");
    let fault = body.err().or(Some(no_request).filter(|_| !envelope.is_request()));
    fault.map_or(Ok((bytes, envelope)), |error| {
        Err(wrapped(StatusCode::BAD_REQUEST, &Reply::new(Err(error), Duration::ZERO)).into())
    })
}

async fn request(State(node): Shared, bearer: Bearer, body: Result<Bytes, BytesRejection>) -> Response {
    let bytes = match read(body) {
        Ok((bytes, _)) => bytes,
        Err(refused) => return *refused,
    };
    let reply = hand_over(&node, Credential::Token(bearer.token), bytes, None).await.await;
    // A run that a rate stopped has run, so its failure is its own and not HTTP's.
    let limited = reply.error_code == Some(ErrorCode::RateLimited) && reply.result.is_null();
    wrapped(if limited { StatusCode::TOO_MANY_REQUESTS } else { StatusCode::OK }, &reply)
}

async fn dispatch(State(node): Shared, bearer: Bearer, body: Result<Bytes, BytesRejection>) -> Response {
    let (bytes, envelope) = match read(body) {
        Ok(read) => read,
        Err(refused) => return *refused,
    };
    let id = envelope.message_id.unwrap_or_else(|| uuid::Uuid::new_v4().to_string());
    drop(hand_over(&node, Credential::Token(bearer.token), bytes, Some(id.clone())).await);
    Json(json!({"code": 200, "data": {"messageId": id}})).into_response()
}

async fn list(
    State(node): Shared,
    bearer: Bearer,
    Query(mut filters): Query<BTreeMap<String, String>>,
    op: &str,
    key: &str,
) -> Response {
    filters.insert("op".into(), op.into());
    let mut reply = ask(&node, Credential::Token(bearer.token), json!({"payload": {"parameters": filters}})).await;
    if !reply.success {
        return failed(&reply);
    }
    let mut listed = json!({"code": 200, "data": reply.result[key].take()});
    for key in ["next", "missingNodes"].into_iter().filter(|key| reply.result.get(key).is_some()) {
        listed[key] = reply.result[key].clone();
    }
    Json(listed).into_response()
}

async fn agents(State(node): Shared, bearer: Bearer) -> Response {
    let reply = ask(&node, Credential::Token(bearer.token), json!({"op": "roster"})).await;
    let hosted = |record: &Value| {
        let mut agents = record["agents"].as_array().cloned().unwrap_or_default();
        agents.iter_mut().for_each(|agent| agent["nodeId"] = record["nodeId"].clone());
        agents
    };
    let Some(nodes) = reply.result["nodes"].as_array() else { return failed(&reply) };
    Json(json!({"code": 200, "data": nodes.iter().flat_map(hosted).collect::<Value>()})).into_response()
}

/// The file itself, from whichever node has it, always as an attachment.
pub async fn artifact(node: Arc<Node>, token: String, id: String) -> Response {
    let piece = move |offset: u64| {
        let (node, credential, request) = (
            node.clone(),
            Credential::Token(token.clone()),
            json!({"op": "artifact.get", "artifactId": id, "offset": offset}),
        );
        async move { ask(&node, credential, request).await }
    };
    let first = piece(0).await;
    let about = first.result["artifact"].clone();
    let Some(((name, media_type), bytes)) =
        about["name"].as_str().zip(about["mediaType"].as_str()).zip(about["bytes"].as_u64())
    else {
        return failed(&first);
    };
    let pieces = stream::unfold(Some(first), move |reply| {
        let next = reply.as_ref().and_then(|reply| reply.result["next"].as_u64()).map(&piece);
        async move { Some((reply?, futures_util::future::OptionFuture::from(next).await)) }
    });
    let decode = |reply: Reply| {
        BASE64_STANDARD
            .decode(reply.into_outcome()?["base64"].as_str().unwrap_or_default())
            .map_err(agent_spi::Error::internal)
    };
    let disposition = format!(
        "attachment; filename*=UTF-8''{}",
        utf8_percent_encode(name, NON_ALPHANUMERIC).to_string().replace("%2E", ".")
    );
    let headers = [
        (header::CONTENT_TYPE, media_type.into()),
        (header::CONTENT_LENGTH, bytes.to_string()),
        (header::CONTENT_DISPOSITION, disposition),
    ];
    (headers, Body::from_stream(pieces.map(decode))).into_response()
}
