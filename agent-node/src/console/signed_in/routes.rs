//! The console's addresses, and those of them that are no page.

use super::shared::{ConsolePages, ConsoleVisit};
use super::{chores, kept, operating, overview, runs, teaching};
use crate::door::http::{api, refusal};
use agent_spi::Reply;
use axum::extract::{Path, State};
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use axum::routing::{get, post};
use axum::{Json, Router};
use serde::Deserialize;
use serde_json::{Value, json};
use std::sync::Arc;

impl ConsolePages {
    pub fn routes(self) -> Router {
        Router::new()
            .route("/", get(overview::page))
            .route("/console/panels", get(overview::panels))
            .route("/console/gates/{id}", get(overview::gate))
            .route("/console/sessions", get(operating::sessions))
            .route("/console/nodes", get(operating::nodes))
            .route("/console/audit", get(operating::audit))
            .route("/console/flows", get(chores::list))
            .route("/console/flows/{name}", get(chores::one))
            .route("/console/flows/{name}/export", get(chores::export))
            .route("/console/teach", get(teaching::form).post(teaching::begin))
            .route("/console/teach/{id}", get(teaching::review))
            .route("/console/teach/{id}/steps", get(teaching::steps).post(teaching::edit))
            .route("/console/hosts", post(operating::change_host))
            .route("/console/runs", get(runs::list))
            .route("/console/runs/{id}", get(runs::one))
            .route("/console/ledgers", get(kept::ledgers))
            .route("/console/logins", get(kept::logins))
            .route("/console/artifacts/{id}", get(artifact))
            .route("/console/op", post(op))
            .route("/console/freeze", post(freeze))
            .route("/console/sign-in", post(sign_in))
            .route("/console/sign-out", post(sign_out))
            .with_state(Arc::new(self))
    }
}

/// Every button of the console sends an ordinary request.
async fn op(at: ConsoleVisit, Json(request): Json<Value>) -> Json<Reply> {
    Json(at.ask(request).await)
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct StopPress {
    session_id: Option<String>,
}

async fn freeze(at: ConsoleVisit, Json(press): Json<StopPress>) -> Json<Reply> {
    Json(
        at.ask(json!({"op": "session.freeze", "sessionId": press.session_id, "comment": "stopped at the console"}))
            .await,
    )
}

async fn artifact(at: ConsoleVisit, Path(id): Path<String>) -> Response {
    api::artifact(at.console.inbox.clone(), at.viewer.credential(), id).await
}

#[derive(Deserialize)]
struct Given {
    token: String,
}

async fn sign_in(State(console): State<Arc<ConsolePages>>, Json(given): Json<Given>) -> Response {
    match console.sign_ins.with_token(given.token.trim()) {
        Some(viewer) => [(header::SET_COOKIE, console.sign_ins.set_cookie(Some(&viewer)))].into_response(),
        None => refusal(StatusCode::UNAUTHORIZED, "that is nobody's token"),
    }
}

async fn sign_out(State(console): State<Arc<ConsolePages>>) -> Response {
    [(header::SET_COOKIE, console.sign_ins.set_cookie(None))].into_response()
}
