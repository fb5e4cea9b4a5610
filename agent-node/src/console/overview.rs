//! The operator's console: signing in, and its routes.

use super::panels::{PanelSources, Panels};
use super::visit::Visit;
use crate::delivery::{Credential, Inbox};
use crate::door::http::{api, refusal, text_of};
use crate::policy::{Policy, Role, same_token};
use crate::store::Store;
use askama::Template;
use axum::extract::{FromRequestParts, Path, State};
use axum::http::{StatusCode, header, request::Parts};
use axum::response::{AppendHeaders, IntoResponse, Response};
use axum::routing::{get, post};
use axum::{Json, Router};
use serde::Deserialize;
use serde_json::json;
use std::sync::Arc;

const SCRIPT: &str = include_str!("assets/console.js");

pub struct Overview {
    sources: PanelSources,
    policy: Arc<Policy>,
    inbox: Inbox,
    node_id: String,
    /// The sign-in cookie, as `name=value`.
    cookie: String,
    is_https: bool,
}

impl Overview {
    pub fn new(sources: PanelSources, policy: Arc<Policy>, inbox: Inbox, store: &Store, http_url: &str) -> Self {
        let node_id = store.node_id().to_string();
        // Cookies are shared by all the ports of a host, so the name is the node's own, and the value works nowhere else.
        let cookie = format!("agent-node-{node_id}={}", store.key().sign("console", policy.operator_token()));
        Self { sources, policy, inbox, node_id, cookie, is_https: http_url.starts_with("https") }
    }

    pub fn routes(self) -> Router {
        Router::new()
            .route("/", get(page))
            .route("/console/panels", get(panels))
            .route("/console/freeze", post(freeze))
            .route("/console/artifacts/{id}", get(artifact))
            .with_state(Arc::new(self))
    }

    fn operator(&self) -> Credential {
        Credential::Token(self.policy.operator_token().into())
    }
}

/// The operator, known by the sign-in link, its cookie, or a bearer token.
struct SignedIn;

impl FromRequestParts<Arc<Overview>> for SignedIn {
    type Rejection = Response;

    async fn from_request_parts(parts: &mut Parts, console: &Arc<Overview>) -> Result<Self, Response> {
        let Ok(v) = Visit::from_request_parts(parts, console).await;
        let bearer = text_of(&parts.headers, header::AUTHORIZATION).and_then(|value| value.strip_prefix("Bearer "));
        let holder = v.token.as_deref().or(bearer).and_then(|token| console.policy.holder(token));
        let mut cookies = text_of(&parts.headers, header::COOKIE).unwrap_or_default().split("; ");
        if holder.is_some_and(|caller| caller.role == Role::Operator)
            || cookies.any(|given| same_token(given, &console.cookie))
        {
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
#[template(path = "console.html")]
struct Page<'a> {
    v: &'a Visit,
    node_id: &'a str,
    panels: Panels<'a>,
}

fn unreadable(error: &agent_spi::Error) -> Response {
    refusal(StatusCode::INTERNAL_SERVER_ERROR, &error.message)
}

async fn page(State(console): State<Arc<Overview>>, _: SignedIn, v: Visit) -> Response {
    let page = match console.sources.read(&v) {
        Ok(panels) => v.render(StatusCode::OK, &Page { v: &v, node_id: &console.node_id, panels }),
        Err(error) => unreadable(&error),
    };
    let secure = if console.is_https { "; Secure" } else { "" };
    let cookie = format!("{}; HttpOnly; SameSite=Strict{secure}", console.cookie);
    (AppendHeaders([(header::SET_COOKIE, cookie)]), page).into_response()
}

async fn panels(State(console): State<Arc<Overview>>, _: SignedIn, v: Visit) -> Response {
    match console.sources.read(&v) {
        Ok(panels) => v.render(StatusCode::OK, &panels),
        Err(error) => unreadable(&error),
    }
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct StopPress {
    session_id: Option<String>,
}

async fn freeze(State(console): State<Arc<Overview>>, _: SignedIn, Json(press): Json<StopPress>) -> Response {
    let request = json!({"op": "session.freeze", "sessionId": press.session_id, "comment": "stopped at the console"});
    Json(console.inbox.ask(console.operator(), request).await).into_response()
}

async fn artifact(State(console): State<Arc<Overview>>, _: SignedIn, Path(id): Path<String>) -> Response {
    api::artifact(console.inbox.clone(), console.operator(), id).await
}
