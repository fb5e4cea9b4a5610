//! The console's routes, and what its pages share. A page asks the node as its viewer, so it shows only what they may see.

use super::panels::PanelSources;
use super::sign_in::{SignIns, Viewer};
use super::visit::Visit;
use super::{chores, overview, records, runs};
use crate::delivery::Inbox;
use crate::door::http::{api, refusal};
use agent_spi::{Error, ErrorCode, Reply};
use askama::Template;
use axum::extract::{FromRequestParts, Path, State};
use axum::http::{StatusCode, header, request::Parts};
use axum::response::{IntoResponse, Response};
use axum::routing::{get, post};
use axum::{Json, Router};
use serde::{Deserialize, de::DeserializeOwned};
use serde_json::{Value, json};
use std::sync::Arc;

pub struct Desk {
    pub(super) sources: PanelSources,
    pub(super) sign_ins: SignIns,
    inbox: Inbox,
}

impl Desk {
    pub fn new(sources: PanelSources, sign_ins: SignIns, inbox: Inbox) -> Self {
        Self { sources, sign_ins, inbox }
    }

    pub fn routes(self) -> Router {
        Router::new()
            .route("/", get(overview::page))
            .route("/console/panels", get(overview::panels))
            .route("/console/flows", get(chores::list))
            .route("/console/flows/{name}", get(chores::one))
            .route("/console/runs", get(runs::list))
            .route("/console/runs/{id}", get(runs::one))
            .route("/console/ledgers", get(records::ledgers))
            .route("/console/logins", get(records::logins))
            .route("/console/artifacts/{id}", get(artifact))
            .route("/console/op", post(op))
            .route("/console/freeze", post(freeze))
            .route("/console/sign-in", post(sign_in))
            .route("/console/sign-out", post(sign_out))
            .with_state(Arc::new(self))
    }
}

/// A visit by someone who is signed in.
pub struct AtDesk {
    pub v: Visit,
    pub viewer: Viewer,
    pub desk: Arc<Desk>,
}

#[derive(Template)]
#[template(path = "sign_in.html")]
struct SignInPage<'a> {
    v: &'a Visit,
}

#[derive(Template)]
#[template(path = "failed.html")]
struct FailedPage<'a> {
    v: &'a Visit,
    at: &'a AtDesk,
    error: Error,
}

impl FromRequestParts<Arc<Desk>> for AtDesk {
    type Rejection = Response;

    async fn from_request_parts(parts: &mut Parts, desk: &Arc<Desk>) -> Result<Self, Response> {
        let Ok(v) = Visit::from_request_parts(parts, desk).await;
        match desk.sign_ins.viewer_of(&parts.headers, &v) {
            Some(viewer) => Ok(Self { v, viewer, desk: desk.clone() }),
            None => Err(v.render(StatusCode::UNAUTHORIZED, &SignInPage { v: &v })),
        }
    }
}

impl AtDesk {
    pub async fn ask(&self, request: Value) -> Reply {
        self.desk.inbox.ask(self.viewer.credential(), request).await
    }

    pub async fn call<T: DeserializeOwned>(&self, request: Value) -> agent_spi::Result<T> {
        self.ask(request).await.read()
    }

    /// Sends a page, or why there is none.
    pub fn show(&self, page: agent_spi::Result<impl Template>) -> Response {
        let shown = match page {
            Ok(page) => self.v.render(StatusCode::OK, &page),
            Err(error) => {
                let status = match error.code {
                    ErrorCode::NotFound => StatusCode::NOT_FOUND,
                    ErrorCode::PolicyDenied | ErrorCode::Unauthorized => StatusCode::FORBIDDEN,
                    ErrorCode::InvalidParams => StatusCode::BAD_REQUEST,
                    _ => StatusCode::INTERNAL_SERVER_ERROR,
                };
                self.v.render(status, &FailedPage { v: &self.v, at: self, error })
            }
        };
        ([(header::SET_COOKIE, self.desk.sign_ins.set_cookie(Some(&self.viewer)))], shown).into_response()
    }
}

/// Every button of the console sends an ordinary request.
async fn op(at: AtDesk, Json(request): Json<Value>) -> Json<Reply> {
    Json(at.ask(request).await)
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct StopPress {
    session_id: Option<String>,
}

async fn freeze(at: AtDesk, Json(press): Json<StopPress>) -> Json<Reply> {
    Json(
        at.ask(json!({"op": "session.freeze", "sessionId": press.session_id, "comment": "stopped at the console"}))
            .await,
    )
}

async fn artifact(at: AtDesk, Path(id): Path<String>) -> Response {
    api::artifact(at.desk.inbox.clone(), at.viewer.credential(), id).await
}

#[derive(Deserialize)]
struct Given {
    token: String,
}

async fn sign_in(State(desk): State<Arc<Desk>>, Json(given): Json<Given>) -> Response {
    match desk.sign_ins.with_token(given.token.trim()) {
        Some(viewer) => [(header::SET_COOKIE, desk.sign_ins.set_cookie(Some(&viewer)))].into_response(),
        None => refusal(StatusCode::UNAUTHORIZED, "that is nobody's token"),
    }
}

async fn sign_out(State(desk): State<Arc<Desk>>) -> Response {
    [(header::SET_COOKIE, desk.sign_ins.set_cookie(None))].into_response()
}
