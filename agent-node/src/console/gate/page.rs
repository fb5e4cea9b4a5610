//! A gate's page. Its link serves that one gate while it is pending, and opening it decides nothing.

use super::audience::Audiences;
use super::ending::Ending;
use super::live::Seat;
use crate::console::drafts::TEACHING;
use crate::console::scripts::script;
use crate::console::sign_in::SignIns;
use crate::console::visit::Visit;
use crate::gate::{GateLinks, GateRecord, key_facts};
use crate::inbox::{Credential, Inbox};
use crate::policy::Role;
use crate::session::{Gates, Sessions};
use crate::store::Artifacts;
use crate::{clock::Clock, door::http::refusal, signals::Shutdown};
use agent_spi::ops::{self, Params};
use agent_spi::results::{GateState, Resumed};
use agent_spi::{ErrorCode, Object, Target};
use askama::Template;
use axum::body::Bytes;
use axum::extract::{DefaultBodyLimit, FromRef, FromRequestParts, Path, Query, State, WebSocketUpgrade};
use axum::http::{HeaderMap, header};
use axum::response::{IntoResponse, Response};
use axum::routing::{get, post};
use axum::{Extension, Json, Router, http::StatusCode, http::request::Parts};
use base64::prelude::*;
use serde::{Deserialize, Serialize};
use serde_json::json;
use std::{sync::Arc, time::Duration};

const PICTURE_LIMIT: Duration = Duration::from_secs(15);
const MAX_FILE_BYTES: usize = 32 << 20;
/// The most that one message from the live view may have, a paste included.
const MAX_INPUT_BYTES: usize = 256 << 10;

#[derive(Clone)]
pub struct GatePages {
    gates: Arc<Gates>,
    pub(in crate::console) sessions: Arc<Sessions>,
    links: GateLinks,
    inbox: Inbox,
    clock: Clock,
    shutdown: Shutdown,
    pub(in crate::console) artifacts: Artifacts,
    audiences: Audiences,
}

impl GatePages {
    pub fn new(
        gates: Arc<Gates>,
        sessions: Arc<Sessions>,
        links: GateLinks,
        inbox: Inbox,
        clock: Clock,
        shutdown: Shutdown,
        artifacts: Artifacts,
    ) -> Self {
        Self { gates, sessions, links, inbox, clock, shutdown, artifacts, audiences: Audiences::default() }
    }

    pub fn routes(self, sign_ins: SignIns) -> Router {
        Router::new()
            .route("/gate/{id}", get(page).layer(Extension(sign_ins.clone())))
            .route("/gate/{id}/answer", post(answer).layer(Extension(sign_ins)))
            .route("/gate/{id}/whole", get(whole_page))
            .route("/gate/{id}/live", get(live_view))
            .route("/gate/{id}/file", post(take_file).layer(DefaultBodyLimit::max(MAX_FILE_BYTES)))
            .route("/scripts/{name}", get(script))
            .with_state(self)
    }

    /// The gate, if the link's token is its own.
    fn linked(&self, id: &str, visit: &Visit) -> Option<GateRecord> {
        visit.token.as_ref().filter(|token| self.links.is_token_of(id, token))?;
        self.gates.get(id).ok()
    }

    fn ending_of(&self, gate: &GateRecord, visit: &Visit) -> Ending {
        let record = self.sessions.record(&gate.session_id).ok().flatten();
        Ending::of(gate, record.is_some_and(|own| own.status.is_frozen()), visit)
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
    key_facts: Vec<&'a (String, String)>,
    host: String,
    is_operator: bool,
}

/// What a person would call the element of a target.
pub fn wording_of(target: &Target) -> String {
    let hinted = target.hints.as_ref().and_then(|hints| hints.wording.as_ref());
    let own = [&target.label, &target.name, &target.text, &target.column, &target.selector].into_iter().flatten();
    hinted.into_iter().chain(own).next().cloned().unwrap_or_default()
}

impl Page<'_> {
    /// Where a new chore is tried and saved, once it has been shown.
    fn review_link(&self) -> Option<String> {
        let is_new_chore = self.gate.records && self.gate.phase.as_deref() == Some(TEACHING);
        is_new_chore.then(|| self.v.link_to("console/teach/", &self.gate.confirm_id))
    }
}

#[derive(Template)]
#[template(path = "ended.html")]
struct EndedPage<'a> {
    v: &'a Visit,
    ending: Ending,
}

async fn page(
    State(pages): State<GatePages>,
    Path(id): Path<String>,
    Extension(sign_ins): Extension<SignIns>,
    headers: HeaderMap,
    v: Visit,
) -> Response {
    let Some(gate) = pages.linked(&id, &v) else {
        let text = v.t("Check that you copied all of it, or ask for a new one.");
        return v.notice(StatusCode::UNAUTHORIZED, v.t("This link does not work"), text);
    };
    if !gate.is_pending() {
        return v.render(StatusCode::GONE, &EndedPage { v: &v, ending: pages.ending_of(&gate, &v) });
    }
    let jpeg = gate.action.as_ref().and_then(|_| pages.gates.jpeg(&gate));
    let page = Page {
        v: &v,
        gate: &gate,
        left_ms: pages.clock.until(gate.expires_at).as_millis(),
        picture: jpeg.map(|jpeg| BASE64_STANDARD.encode(jpeg)),
        is_operator: sign_ins.by_cookie(&headers).is_some_and(|viewer| viewer.caller.is_operator()),
        headed: pages.sessions.get(&gate.session_id).is_some_and(|session| session.setup().headed),
        key_facts: gate.action.as_ref().map(key_facts).unwrap_or_default(),
        host: url::Url::parse(&gate.url).ok().and_then(|url| url.host_str().map(Into::into)).unwrap_or_default(),
    };
    v.render(StatusCode::OK, &page)
}

/// A picture of all of the page that a pending approval is about, taken when it is asked for.
async fn whole_page(State(pages): State<GatePages>, Path(id): Path<String>, v: Visit) -> Response {
    let gate = pages.linked(&id, &v).filter(GateRecord::is_pending);
    let Some(session) = gate.and_then(|gate| pages.sessions.get(&gate.session_id)) else {
        return v.notice(StatusCode::GONE, v.t("This link does not work"), v.t("This gate has ended"));
    };
    let drawing = async {
        let options = ops::Screenshot::parse(Object::from_iter([
            ("sessionId".into(), session.id().into()),
            ("fullPage".into(), true.into()),
        ]))?;
        session.browser()?.screenshot(None, &options).await
    };
    match tokio::time::timeout(PICTURE_LIMIT, drawing).await {
        Ok(Ok(picture)) => ([(header::CONTENT_TYPE, "image/png")], picture.png).into_response(),
        Ok(Err(error)) => v.notice(StatusCode::BAD_GATEWAY, v.t("That did not work:"), &error.message),
        Err(_) => v.notice(StatusCode::GATEWAY_TIMEOUT, v.t("That did not work:"), v.t("The page does not answer.")),
    }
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
    ending: Option<Ending>,
}

/// A button sends the same `human.resume` as any orchestrator.
async fn answer(
    State(pages): State<GatePages>,
    Path(id): Path<String>,
    Extension(sign_ins): Extension<SignIns>,
    headers: HeaderMap,
    visit: Visit,
    Json(press): Json<ButtonPress>,
) -> Response {
    if pages.linked(&id, &visit).is_none() {
        return refusal(StatusCode::UNAUTHORIZED, "that is not this gate's link");
    }
    let resume = json!({"op": "human.resume", "confirmId": id, "action": press.action, "token": visit.token});
    let mut answered = Answered::default();
    // An approver who is signed in at the console answers under their own name.
    let approver = sign_ins.by_cookie(&headers).filter(|viewer| viewer.caller.role == Role::Approver);
    let credential = approver.map_or(Credential::Person, |approver| approver.credential());
    match pages.inbox.call::<Resumed>(credential, resume).await {
        Ok(resumed) => answered.frozen = Some(resumed.frozen),
        Err(error) => answered.error_code = Some(error.code),
    }
    if let Ok(gate) = pages.gates.get(&id) {
        answered.state = Some(gate.state);
        answered.action_error = gate.outcome.as_ref().and_then(|outcome| outcome.error_code);
        answered.ending = (!gate.is_pending()).then(|| pages.ending_of(&gate, &visit));
    }
    Json(answered).into_response()
}

#[derive(Deserialize)]
struct FileName {
    name: String,
}

/// The gate of a link through which a person has the browser. It is checked before a file's body is read.
pub struct HandedOver(pub GateRecord);

impl<S: Sync> FromRequestParts<S> for HandedOver
where
    GatePages: FromRef<S>,
{
    type Rejection = Response;

    async fn from_request_parts(parts: &mut Parts, state: &S) -> Result<Self, Response> {
        let pages = &GatePages::from_ref(state);
        let Ok(visit) = Visit::from_request_parts(parts, pages).await;
        let id = Path::<String>::from_request_parts(parts, pages).await.map_err(IntoResponse::into_response)?;
        let gate = pages.linked(&id, &visit).filter(|gate| gate.is_pending() && gate.action.is_none());
        gate.map(Self).ok_or_else(|| refusal(StatusCode::UNAUTHORIZED, "that is not the link of a pending handover"))
    }
}

/// Keeps a file for the page's chooser, among the session's artifacts.
async fn take_file(
    State(pages): State<GatePages>,
    HandedOver(gate): HandedOver,
    Query(file): Query<FileName>,
    bytes: Bytes,
) -> Response {
    let audience = pages.audiences.of(&gate.confirm_id);
    if !audience.has_room_for_file() {
        return refusal(StatusCode::PAYLOAD_TOO_LARGE, "a chooser takes 10 files");
    }
    match crate::blocking::in_place(|| pages.artifacts.add(&gate.owner, &gate.session_id, &file.name, &bytes)) {
        Ok(kept) => {
            audience.add_file(pages.artifacts.view(&kept));
            StatusCode::NO_CONTENT.into_response()
        }
        Err(error) => refusal(StatusCode::INSUFFICIENT_STORAGE, &error.message),
    }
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
    if gate.is_over() {
        return refusal(StatusCode::GONE, "the gate has ended");
    }
    // An approval gets no view: what is approved must stay what was shown.
    let session = pages.sessions.get(&gate.session_id).filter(|_| gate.action.is_none());
    let audience = pages.audiences.of(&id);
    let seat = Seat { gate_id: id, session, audience, gates: pages.gates.clone(), shutdown: pages.shutdown.clone() };
    let serve = move |socket| seat.serve(socket, move |gate| pages.ending_of(gate, &visit));
    upgrade.max_message_size(MAX_INPUT_BYTES).on_upgrade(serve)
}
