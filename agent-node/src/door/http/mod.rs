//! The HTTP server: its routes, and the checks that every request passes.

pub mod api;

use crate::node::Node;
use crate::policy::Caller;
use crate::request::{Credential, Delivery, Direct, Hop};
use agent_spi::{AGENT_ID, ErrorCode, MAX_REQUEST_BYTES, Reply};
use axum::extract::{DefaultBodyLimit, FromRequestParts, Request, State};
use axum::http::{HeaderMap, HeaderValue, Method, StatusCode, header, request::Parts};
use axum::response::{IntoResponse, Response};
use axum::{Json, Router, middleware, routing::get, serve::ListenerExt};
use bytes::Bytes;
use serde_json::json;
use std::{sync::Arc, time::Duration};
use tokio::{net::TcpListener, sync::oneshot};

pub type Shared = State<Arc<Node>>;

pub async fn serve(node: Arc<Node>, listener: TcpListener) {
    let routes = Router::new()
        .route("/healthz", get(async || "ok\n"))
        .route("/metrics", get(metrics))
        .nest("/api/studio/a2a", api::routes())
        .merge(super::a2a::routes())
        .merge(crate::console::routes())
        .fallback(async |_: Bearer| refusal(StatusCode::NOT_FOUND, "there is no such route"))
        .layer(DefaultBodyLimit::max(MAX_REQUEST_BYTES))
        .layer(middleware::from_fn_with_state(node.clone(), guard))
        .with_state(node);
    if let Err(error) = axum::serve(listener.tap_io(|stream| drop(stream.set_nodelay(true))), routes).await {
        tracing::error!(%error, "the HTTP server has stopped");
    }
}

/// One of HTTP's own refusals.
pub fn refusal(status: StatusCode, message: &str) -> Response {
    (status, Json(json!({"code": status.as_u16(), "message": message}))).into_response()
}

pub fn text_of(headers: &HeaderMap, name: impl header::AsHeaderName) -> Option<&str> {
    headers.get(name)?.to_str().ok()
}

/// A name that someone else controls can be pointed at this machine; an address cannot.
fn is_own_host(node: &Node, host: &str) -> bool {
    let Ok(asked) = url::Url::parse(&format!("http://{host}")) else { return false };
    let public = node.settings.http.public_url.as_ref().and_then(|url| url.domain());
    asked.domain().is_none_or(|name| name == "localhost" || Some(name) == public)
}

fn is_own_origin(node: &Node, origin: &str, host: &str) -> bool {
    let public = node.settings.http.public_url.as_ref().map(|url| url.origin().ascii_serialization());
    public.as_deref() == Some(origin) || origin.split_once("://").is_some_and(|(_, from)| from == host)
}

async fn guard(State(node): Shared, request: Request, next: middleware::Next) -> Response {
    let headers = request.headers();
    let host = text_of(headers, header::HOST).unwrap_or_default();
    let acts = request.method() != Method::GET || headers.contains_key(header::UPGRADE);
    let mut response = if !is_own_host(&node, host) && request.uri().path() != "/healthz" {
        refusal(StatusCode::FORBIDDEN, "this node is not known by that name; use its address, or set [http] public_url")
    } else if acts && text_of(headers, header::ORIGIN).is_some_and(|origin| !is_own_origin(&node, origin, host)) {
        refusal(StatusCode::FORBIDDEN, "another site's page may not use this node")
    } else {
        next.run(request).await
    };
    let safe = [
        (header::CONTENT_SECURITY_POLICY, "default-src 'none'; frame-ancestors 'none'; sandbox"),
        (header::X_FRAME_OPTIONS, "DENY"),
        (header::REFERRER_POLICY, "no-referrer"),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
        (header::CACHE_CONTROL, "no-store"),
    ];
    for (name, value) in safe {
        response.headers_mut().entry(name).or_insert(HeaderValue::from_static(value));
    }
    response
}

/// The holder of the request's `Authorization: Bearer` token.
#[derive(Clone)]
pub struct Bearer {
    pub token: String,
    pub caller: Caller,
}

impl FromRequestParts<Arc<Node>> for Bearer {
    type Rejection = Response;

    async fn from_request_parts(parts: &mut Parts, node: &Arc<Node>) -> Result<Self, Response> {
        let given = text_of(&parts.headers, header::AUTHORIZATION).and_then(|value| value.split_once(' '));
        let token = given.filter(|(scheme, _)| scheme.eq_ignore_ascii_case("bearer")).map(|(_, token)| token.trim());
        if let Some(bearer) =
            token.and_then(|token| Some(Self { token: token.into(), caller: node.policy.holder(token)? }))
        {
            return Ok(bearer);
        }
        node.audit(json!({"kind": "refusal", "op": "http", "url": format!("{:.200}", parts.uri.path()), "outcome": ErrorCode::Unauthorized}));
        let refused = refusal(
            StatusCode::UNAUTHORIZED,
            "send Authorization: Bearer with the operator's token, which is in the data folder's file token, or a caller's",
        );
        Err(([(header::WWW_AUTHENTICATE, "Bearer")], refused).into_response())
    }
}

/// Hands a message to dispatch. The returned future gives its reply.
pub async fn hand_over(
    node: &Node,
    credential: Credential,
    bytes: Bytes,
    keep_as: Option<String>,
) -> impl Future<Output = Reply> + use<> {
    let (reply, answered) = oneshot::channel();
    let direct = Some(Direct { credential, reply, keep_as });
    if let Some(inbox) = node.fleet.handler(AGENT_ID) {
        let _ = inbox
            .send(Delivery { bytes, hop: Hop::Any, response_topic: None, correlation: None, ack: None, direct })
            .await;
    }
    let dropped =
        || ErrorCode::RateLimited.because("the node has too many requests in hand").retry_after(Duration::from_secs(1));
    async move { answered.await.unwrap_or_else(|_| Reply::new(Err(dropped()), Duration::ZERO)) }
}

/// Sends a request through dispatch, and waits for its reply.
pub async fn ask(node: &Node, credential: Credential, message: serde_json::Value) -> Reply {
    hand_over(node, credential, message.to_string().into(), None).await.await
}

async fn metrics(State(node): Shared, _: Bearer) -> Response {
    let metrics = &node.metrics;
    metrics.sessions.set(node.sessions.count() as i64);
    metrics.pending_gates.set(node.sessions.pending_gates().len() as i64);
    metrics.connected.set((*node.outbox.connected.borrow()).into());
    let refused = node.policy.refused.lock();
    metrics.blocked.inc_by(refused.total - metrics.blocked.get());
    ([(header::CONTENT_TYPE, "application/openmetrics-text; version=1.0.0; charset=utf-8")], metrics.text())
        .into_response()
}
