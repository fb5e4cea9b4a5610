//! A gate's page. Its link serves that one gate while it is pending, and opening it decides nothing.

use super::Visit;
use crate::door::http::{Shared, ask, refusal};
use crate::gate::{Gate, State as GateState};
use crate::{clock, node::Node, policy::same_token, request::Credential};
use askama::Template;
use axum::extract::{Path, State, WebSocketUpgrade};
use axum::response::{IntoResponse, Response};
use axum::{Json, http::StatusCode};
use base64::prelude::*;
use serde::Deserialize;
use serde_json::json;

/// The most that one message from the live view may have, a paste included.
const MAX_INPUT_BYTES: usize = 256 << 10;

#[derive(Template)]
#[template(path = "gate.html")]
struct Page<'a> {
    v: &'a Visit,
    gate: &'a Gate,
    left_ms: u128,
    /// For an approval: the picture with the element outlined, in base64.
    picture: Option<String>,
    headed: bool,
}

/// The gate, if the link's token is its own.
fn linked(node: &Node, id: &str, visit: &Visit) -> Option<Gate> {
    visit.token.as_ref().filter(|token| same_token(token, &node.gate_token(id)))?;
    node.store.get(id).ok()?
}

pub async fn page(State(node): Shared, Path(id): Path<String>, v: Visit) -> Response {
    let Some(gate) = linked(&node, &id, &v) else {
        let text =
            v.t("Check that you copied all of it, or ask for a new one.", "请检查链接是否完整，或索取新的链接。");
        return v.notice(StatusCode::UNAUTHORIZED, v.t("This link does not work", "链接无效"), text);
    };
    if gate.state != GateState::Pending {
        let text = v.t(
            "It was answered, or its time ran out. You can close this page.",
            "该请求已被处理或已超时，可以关闭此页面。",
        );
        return v.notice(StatusCode::GONE, v.t("This gate has ended", "该请求已结束"), text);
    }
    let picture = node
        .gate_picture(&gate)
        .filter(|_| gate.action.is_some())
        .and_then(|picture| node.artifacts.read(&picture, 0, u64::MAX).ok());
    let headed = node.sessions.get(&gate.session_id).is_some_and(|session| session.setup.headed);
    let left_ms = clock::until(gate.expires_at).as_millis();
    v.render(
        StatusCode::OK,
        &Page { v: &v, gate: &gate, left_ms, picture: picture.map(|jpeg| BASE64_STANDARD.encode(jpeg)), headed },
    )
}

#[derive(Deserialize)]
pub struct Answer {
    action: String,
}

/// A button sends the same `human.resume` as any orchestrator.
pub async fn answer(State(node): Shared, Path(id): Path<String>, visit: Visit, Json(answer): Json<Answer>) -> Response {
    if linked(&node, &id, &visit).is_none() {
        return refusal(StatusCode::UNAUTHORIZED, "that is not this gate's link");
    }
    let reply = ask(
        &node,
        Credential::Person,
        json!({"op": "human.resume", "confirmId": id, "action": answer.action, "token": visit.token}),
    )
    .await;
    let (result, outcome) = (&reply.result, &reply.result["outcome"]);
    Json(json!({"errorCode": reply.error_code, "state": result["state"], "frozen": result["frozen"], "actionError": outcome["errorCode"]})).into_response()
}

pub async fn live(State(node): Shared, Path(id): Path<String>, visit: Visit, upgrade: WebSocketUpgrade) -> Response {
    match linked(&node, &id, &visit) {
        None => refusal(StatusCode::UNAUTHORIZED, "that is not this gate's link"),
        Some(gate) if gate.state != GateState::Pending => refusal(StatusCode::GONE, "the gate has ended"),
        Some(gate) => {
            upgrade.max_message_size(MAX_INPUT_BYTES).on_upgrade(move |socket| super::live::serve(node, gate, socket))
        }
    }
}
