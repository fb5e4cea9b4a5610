//! A gate's page. Its link serves that one gate while it is pending, and opening it decides nothing.

use super::live;
use super::visit::Visit;
use crate::delivery::{Credential, Inbox};
use crate::gate::{GateLinks, GateRecord};
use crate::session::{Gates, Sessions};
use crate::{clock::Clock, door::http::refusal, signals::Shutdown};
use agent_spi::ErrorCode;
use agent_spi::results::{GateState, Resumed, Summary};
use askama::Template;
use axum::extract::{Path, State, WebSocketUpgrade};
use axum::response::{IntoResponse, Response};
use axum::routing::{get, post};
use axum::{Json, Router, http::StatusCode};
use base64::prelude::*;
use serde::{Deserialize, Serialize};
use serde_json::json;
use std::sync::Arc;

const SCRIPT: &str = include_str!("assets/gate.js");
/// The most that one message from the live view may have, a paste included.
const MAX_INPUT_BYTES: usize = 256 << 10;

#[derive(Clone)]
pub struct GatePages {
    gates: Arc<Gates>,
    sessions: Arc<Sessions>,
    links: GateLinks,
    inbox: Inbox,
    clock: Clock,
    shutdown: Shutdown,
}

impl GatePages {
    pub fn new(
        gates: Arc<Gates>,
        sessions: Arc<Sessions>,
        links: GateLinks,
        inbox: Inbox,
        clock: Clock,
        shutdown: Shutdown,
    ) -> Self {
        Self { gates, sessions, links, inbox, clock, shutdown }
    }

    pub fn routes(self) -> Router {
        Router::new()
            .route("/gate/{id}", get(page))
            .route("/gate/{id}/answer", post(answer))
            .route("/gate/{id}/live", get(live_view))
            .with_state(self)
    }

    /// The gate, if the link's token is its own.
    fn linked(&self, id: &str, visit: &Visit) -> Option<GateRecord> {
        visit.token.as_ref().filter(|token| self.links.is_token_of(id, token))?;
        self.gates.get(id).ok()
    }
}

#[derive(Template)]
#[template(path = "gate.html")]
struct Page<'a> {
    v: &'a Visit,
    gate: &'a GateRecord,
    left_ms: u128,
    /// For an approval: the picture with the element outlined, in base64.
    picture: Option<String>,
    headed: bool,
}

async fn page(State(pages): State<GatePages>, Path(id): Path<String>, v: Visit) -> Response {
    let Some(gate) = pages.linked(&id, &v) else {
        let text =
            v.t("Check that you copied all of it, or ask for a new one.", "请检查链接是否完整，或索取新的链接。");
        return v.notice(StatusCode::UNAUTHORIZED, v.t("This link does not work", "链接无效"), text);
    };
    if !gate.is_pending() {
        let text = v.t(
            "It was answered, or its time ran out. You can close this page.",
            "该请求已被处理或已超时，可以关闭此页面。",
        );
        return v.notice(StatusCode::GONE, v.t("This gate has ended", "该请求已结束"), text);
    }
    let jpeg = gate.action.as_ref().and_then(|_| pages.gates.jpeg(&gate));
    let page = Page {
        v: &v,
        gate: &gate,
        left_ms: pages.clock.until(gate.expires_at).as_millis(),
        picture: jpeg.map(|jpeg| BASE64_STANDARD.encode(jpeg)),
        headed: pages.sessions.get(&gate.session_id).is_some_and(|session| session.setup().headed),
    };
    v.render(StatusCode::OK, &page)
}

#[derive(Deserialize)]
struct ButtonPress {
    action: String,
}

/// What the page's script is told of an answer.
#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
struct Answered {
    error_code: Option<ErrorCode>,
    state: Option<GateState>,
    frozen: Option<bool>,
    /// Why the approved action failed.
    action_error: Option<ErrorCode>,
}

/// A button sends the same `human.resume` as any orchestrator.
async fn answer(
    State(pages): State<GatePages>,
    Path(id): Path<String>,
    visit: Visit,
    Json(press): Json<ButtonPress>,
) -> Response {
    if pages.linked(&id, &visit).is_none() {
        return refusal(StatusCode::UNAUTHORIZED, "that is not this gate's link");
    }
    let resume = json!({"op": "human.resume", "confirmId": id, "action": press.action, "token": visit.token});
    let mut answered = Answered::default();
    let outcome = match pages.inbox.call::<Resumed>(Credential::Person, resume).await {
        Ok(resumed) => {
            answered.state = Some(resumed.state);
            answered.frozen = Some(resumed.frozen);
            resumed.outcome
        }
        Err(error) => {
            let gate = error.result.and_then(|result| Summary::of(&result).gate);
            answered.error_code = Some(error.code);
            answered.state = gate.as_ref().map(|gate| gate.state);
            gate.and_then(|gate| gate.outcome)
        }
    };
    answered.action_error = outcome.and_then(|outcome| outcome.error_code);
    Json(answered).into_response()
}

async fn live_view(
    State(pages): State<GatePages>,
    Path(id): Path<String>,
    visit: Visit,
    upgrade: WebSocketUpgrade,
) -> Response {
    let Some(gate) = pages.linked(&id, &visit) else {
        return refusal(StatusCode::UNAUTHORIZED, "that is not this gate's link");
    };
    if !gate.is_pending() {
        return refusal(StatusCode::GONE, "the gate has ended");
    }
    // An approval gets no view: what is approved must stay what was shown.
    let session = pages.sessions.get(&gate.session_id).filter(|_| gate.action.is_none());
    let serve = move |socket| live::serve(socket, gate.confirm_id, session, pages.gates, pages.shutdown);
    upgrade.max_message_size(MAX_INPUT_BYTES).on_upgrade(serve)
}
