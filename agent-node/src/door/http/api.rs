//! The HTTP API, under `/api/studio/a2a/`.

use super::bearer::Bearer;
use super::refusal::refusal;
use crate::inbox::{Credential, Inbox};
use agent_spi::results::{FilePiece, GateList, List, MessageList, NodeList, SessionList};
use agent_spi::{Agent, Envelope, Error, ErrorCode, Message, NodeId, Reply};
use axum::extract::{Path, Query, State, rejection::BytesRejection};
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use axum::routing::{MethodRouter, get, post};
use axum::{Json, Router, body::Body};
use base64::prelude::*;
use bytes::Bytes;
use futures_util::stream;
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use serde::Serialize;
use serde_json::json;
use std::{collections::BTreeMap, time::Duration};

type Filters = Query<BTreeMap<String, String>>;

pub fn routes(inbox: Inbox) -> Router {
    let file = async |State(inbox): State<Inbox>, bearer: Bearer, Path(id): Path<String>| {
        artifact(inbox, bearer.credential(), id).await
    };
    let api = Router::new()
        .route("/request", post(request))
        .route("/dispatch", post(dispatch))
        .route("/agents", get(agents))
        .route("/roster", get(roster))
        .route("/sessions", listing::<SessionList>("sessions"))
        .route("/gates", listing::<GateList>("gates"))
        .route("/messages", listing::<MessageList>("messages"))
        .route("/artifacts/{id}", get(file));
    Router::new().nest("/api/studio/a2a", api).with_state(inbox)
}

/// The body of every answer but a file.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Wrapped<T> {
    code: u16,
    data: T,
    #[serde(skip_serializing_if = "Option::is_none")]
    next: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    missing_nodes: Option<Vec<String>>,
}

fn wrapped(status: StatusCode, data: impl Serialize) -> Response {
    (status, Json(Wrapped { code: status.as_u16(), data, next: None, missing_nodes: None })).into_response()
}

fn wrapped_reply(status: StatusCode, reply: &Reply) -> Response {
    let mut response = wrapped(status, reply);
    if let Some(ms) = reply.retry_after_ms.filter(|_| status == StatusCode::TOO_MANY_REQUESTS) {
        response.headers_mut().insert(header::RETRY_AFTER, ms.div_ceil(1000).into());
    }
    response
}

/// A GET has no op of its own to fail, so its failure is a status.
pub fn status_of(code: ErrorCode) -> StatusCode {
    match code {
        ErrorCode::NotFound => StatusCode::NOT_FOUND,
        ErrorCode::RateLimited => StatusCode::TOO_MANY_REQUESTS,
        ErrorCode::PolicyDenied | ErrorCode::Unauthorized => StatusCode::FORBIDDEN,
        ErrorCode::InvalidParams | ErrorCode::InvalidRequest => StatusCode::BAD_REQUEST,
        _ => StatusCode::SERVICE_UNAVAILABLE,
    }
}

fn failed(error: Error) -> Response {
    wrapped_reply(status_of(error.code), &Reply::new(Err(error), Duration::ZERO))
}

/// The body and what it says of itself, unless it is no request at all.
fn read(body: Result<Bytes, BytesRejection>) -> Result<(Bytes, Envelope), Box<Response>> {
    let bytes =
        body.map_err(|rejection| refusal(rejection.status(), "the body cannot be read, or has more than 1 MiB"))?;
    let Message { envelope, body, .. } = Message::parse(&bytes);
    let fault = match body {
        Ok(_) if envelope.is_request() => return Ok((bytes, envelope)),
        Ok(_) => ErrorCode::InvalidRequest
            .because("this messageType, or headers.requestId without one, marks an answer and not a request"),
        Err(error) => error,
    };
    Err(wrapped_reply(StatusCode::BAD_REQUEST, &Reply::new(Err(fault), Duration::ZERO)).into())
}

async fn request(State(inbox): State<Inbox>, bearer: Bearer, body: Result<Bytes, BytesRejection>) -> Response {
    let (bytes, _) = match read(body) {
        Ok(read) => read,
        Err(refused) => return *refused,
    };
    let reply = inbox.hand_over(bearer.credential(), bytes, None).await.await;
    // A run that a rate stopped has run, so its failure is its own and not HTTP's.
    let is_limited = reply.error_code == Some(ErrorCode::RateLimited) && reply.result.is_null();
    wrapped_reply(if is_limited { StatusCode::TOO_MANY_REQUESTS } else { StatusCode::OK }, &reply)
}

async fn dispatch(State(inbox): State<Inbox>, bearer: Bearer, body: Result<Bytes, BytesRejection>) -> Response {
    let (bytes, envelope) = match read(body) {
        Ok(read) => read,
        Err(refused) => return *refused,
    };
    let id = envelope.message_id.unwrap_or_else(|| uuid::Uuid::new_v4().to_string());
    drop(inbox.hand_over(bearer.credential(), bytes, Some(id.clone())).await);
    wrapped(StatusCode::OK, json!({"messageId": id}))
}

/// The request for `op`, with a route's query as its parameters.
fn query(op: &str, Query(mut filters): Filters) -> serde_json::Value {
    filters.insert("op".into(), op.into());
    json!({"payload": {"parameters": filters}})
}

fn listing<L: List + 'static>(op: &'static str) -> MethodRouter<Inbox> {
    get(async move |State(inbox): State<Inbox>, bearer: Bearer, filters: Filters| {
        let page = match inbox.ask(bearer.credential(), query(op, filters)).await.read::<L>() {
            Ok(list) => list.into_page(),
            Err(error) => return failed(error),
        };
        Json(Wrapped { code: 200, data: page.items, next: page.next, missing_nodes: page.missing_nodes })
            .into_response()
    })
}

async fn roster(State(inbox): State<Inbox>, bearer: Bearer, filters: Filters) -> Response {
    let roster = inbox.call::<NodeList>(bearer.credential(), query("roster", filters)).await;
    roster.map_or_else(failed, |roster| wrapped(StatusCode::OK, roster.nodes))
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct HostedAgent<'a> {
    #[serde(flatten)]
    agent: &'a Agent,
    node_id: &'a NodeId,
}

async fn agents(State(inbox): State<Inbox>, bearer: Bearer) -> Response {
    let roster = match inbox.call::<NodeList>(bearer.credential(), json!({"op": "roster"})).await {
        Ok(roster) => roster,
        Err(error) => return failed(error),
    };
    let mut hosted = Vec::new();
    for node in &roster.nodes {
        hosted.extend(node.agents.iter().map(|agent| HostedAgent { agent, node_id: &node.node_id }));
    }
    wrapped(StatusCode::OK, hosted)
}

/// A file that is being fetched, a piece at a time.
struct Fetch {
    inbox: Inbox,
    credential: Credential,
    artifact_id: String,
    /// The first piece, which was fetched before the response began.
    first: Option<FilePiece>,
    next: Option<u64>,
}

impl Fetch {
    async fn piece_at(&self, offset: u64) -> agent_spi::Result<FilePiece> {
        let get = json!({"op": "artifact.get", "artifactId": self.artifact_id, "offset": offset});
        self.inbox.call(self.credential.clone(), get).await
    }

    async fn next_bytes(mut self) -> agent_spi::Result<Option<(Vec<u8>, Self)>> {
        let piece = match (self.first.take(), self.next) {
            (Some(first), _) => first,
            (None, Some(offset)) => self.piece_at(offset).await?,
            (None, None) => return Ok(None),
        };
        self.next = piece.next;
        Ok(Some((BASE64_STANDARD.decode(piece.base64).map_err(Error::internal)?, self)))
    }
}

/// The file itself, from whichever node has it, always as an attachment.
pub async fn artifact(inbox: Inbox, credential: Credential, artifact_id: String) -> Response {
    let mut fetch = Fetch { inbox, credential, artifact_id, first: None, next: None };
    let file = match fetch.piece_at(0).await {
        Ok(first) => fetch.first.insert(first).artifact.clone(),
        Err(error) => return failed(error),
    };
    let name = utf8_percent_encode(&file.name, NON_ALPHANUMERIC).to_string().replace("%2E", ".");
    let headers = [
        (header::CONTENT_TYPE, file.media_type),
        (header::CONTENT_LENGTH, file.bytes.to_string()),
        (header::CONTENT_DISPOSITION, format!("attachment; filename*=UTF-8''{name}")),
    ];
    (headers, Body::from_stream(stream::try_unfold(fetch, Fetch::next_bytes))).into_response()
}
