//! The operator's console.

use super::Visit;
use crate::door::http::{Shared, api, ask, refusal, text_of};
use crate::execute::query;
use crate::node::{Node, gate_url};
use crate::policy::{Caller, Role, same_token};
use crate::store::{Record, artifacts::Artifact};
use crate::{clock, gate::Gate, request::Credential, run::Run};
use agent_roster::NodeRecord;
use agent_spi::ops::{Params, Sessions};
use askama::Template;
use axum::Json;
use axum::extract::{FromRequestParts, Path, State};
use axum::http::{StatusCode, header, request::Parts};
use axum::response::{AppendHeaders, IntoResponse, Response};
use serde_json::{Value, json};
use std::sync::Arc;

const SHOWN: usize = 15;

/// Cookies are shared by all the ports of a host, so the name is the node's own, and the value works nowhere else.
fn cookie(node: &Node) -> String {
    format!("agent-node-{}={}", node.id, node.store.key.sign("console", node.policy.operator_token()))
}

/// The operator, known by the sign-in link, its cookie, or a bearer token.
pub struct SignedIn;

impl FromRequestParts<Arc<Node>> for SignedIn {
    type Rejection = Response;

    async fn from_request_parts(parts: &mut Parts, node: &Arc<Node>) -> Result<Self, Response> {
        let Ok(v) = Visit::from_request_parts(parts, node).await;
        let bearer = text_of(&parts.headers, header::AUTHORIZATION).and_then(|value| value.strip_prefix("Bearer "));
        let by_token = v
            .token
            .as_deref()
            .or(bearer)
            .and_then(|token| node.policy.holder(token))
            .is_some_and(|caller| caller.role == Role::Operator);
        let mut cookies = text_of(&parts.headers, header::COOKIE).unwrap_or_default().split("; ");
        if by_token || cookies.any(|given| same_token(given, &cookie(node))) {
            return Ok(Self);
        }
        let text = v.t(
            "Open the link that agent-node serve printed, or run agent-node console to see it again.",
            "请打开 agent-node serve 输出的链接，或运行 agent-node console 再次查看。",
        );
        Err(v.notice(StatusCode::UNAUTHORIZED, v.t("Sign in with your link", "请使用登录链接"), text))
    }
}

#[derive(Template)]
#[template(path = "panels.html")]
struct Panels<'a> {
    v: &'a Visit,
    gates: Vec<(Gate, String)>,
    nodes: Vec<NodeRecord>,
    sessions: Vec<Value>,
    runs: Vec<Run>,
    artifacts: Vec<Artifact>,
    records: Vec<Value>,
    connected: bool,
}

#[derive(Template)]
#[template(path = "console.html")]
struct Page<'a> {
    v: &'a Visit,
    node_id: &'a str,
    panels: Panels<'a>,
}

/// The newest few records of a kind, without holding them all.
fn newest<R: Record>(node: &Node, when: impl Fn(&R) -> Option<u64>) -> agent_spi::Result<Vec<R>> {
    node.store.all::<R>().try_fold(Vec::new(), |mut newest, record| {
        newest.extend(Some(record?).filter(|record| when(record).is_some()));
        newest.sort_by_key(|record| std::cmp::Reverse(when(record)));
        newest.truncate(SHOWN);
        Ok(newest)
    })
}

impl<'a> Panels<'a> {
    fn read(node: &Node, v: &'a Visit) -> agent_spi::Result<Self> {
        let mut gates = node.sessions.pending_gates();
        gates.sort_by_key(|gate| gate.expires_at);
        let link = |gate: &Gate| {
            format!("{}&lang={}", gate_url(".", &gate.confirm_id, &node.gate_token(&gate.confirm_id)), v.t("en", "zh"))
        };
        Ok(Self {
            v,
            gates: gates.into_iter().map(|gate| (gate.clone(), link(&gate))).collect(),
            nodes: node.fleet.nodes(),
            sessions: query::sessions(node, &Caller::operator(), &Sessions::parse(Default::default())?)?
                .into_iter()
                .take(100)
                .collect(),
            runs: newest(node, |run: &Run| Some(if run.is_over() { run.began_at } else { u64::MAX }))?,
            artifacts: newest(node, |artifact: &Artifact| {
                Some(artifact.made_at).filter(|_| artifact.name != "gate.jpg")
            })?,
            records: node.audit.recent.lock().iter().take(SHOWN).cloned().collect(),
            connected: *node.outbox.connected.borrow(),
        })
    }

    /// A value of the protocol as plain text.
    fn plain(value: impl serde::Serialize) -> String {
        match json!(value) {
            Value::String(text) => text,
            Value::Null => String::new(),
            other => other.to_string(),
        }
    }

    /// Enough of an id to tell it from its neighbours.
    fn short(id: impl serde::Serialize) -> String {
        format!("{:.8}", Self::plain(id).rsplit('.').next().unwrap_or_default())
    }

    fn time(at: impl serde::Serialize) -> String {
        clock::local(json!(at).as_u64().unwrap_or_default())
    }

    fn size(bytes: &u64) -> String {
        match *bytes {
            0..1024 => format!("{bytes} B"),
            1024..1_048_576 => format!("{:.1} KiB", *bytes as f64 / 1024.0),
            _ => format!("{:.1} MiB", *bytes as f64 / 1_048_576.0),
        }
    }
}

fn unreadable(error: &agent_spi::Error) -> Response {
    refusal(StatusCode::INTERNAL_SERVER_ERROR, &error.message)
}

pub async fn page(State(node): Shared, _: SignedIn, v: Visit) -> Response {
    let page = Panels::read(&node, &v)
        .map(|panels| v.render(StatusCode::OK, &Page { v: &v, node_id: node.id.as_str(), panels }));
    let secure = if node.http_url.starts_with("https") { "; Secure" } else { "" };
    let signed_in =
        AppendHeaders([(header::SET_COOKIE, format!("{}; HttpOnly; SameSite=Strict{secure}", cookie(&node)))]);
    (signed_in, page.unwrap_or_else(|error| unreadable(&error))).into_response()
}

pub async fn panels(State(node): Shared, _: SignedIn, v: Visit) -> Response {
    Panels::read(&node, &v).map_or_else(|error| unreadable(&error), |panels| v.render(StatusCode::OK, &panels))
}

pub async fn freeze(State(node): Shared, _: SignedIn, Json(asked): Json<Value>) -> Response {
    let request = json!({"op": "session.freeze", "sessionId": asked["sessionId"], "comment": "stopped at the console"});
    Json(ask(&node, Credential::Token(node.policy.operator_token().into()), request).await).into_response()
}

pub async fn artifact(State(node): Shared, _: SignedIn, Path(id): Path<String>) -> Response {
    let token = node.policy.operator_token().into();
    api::artifact(node, token, id).await
}
