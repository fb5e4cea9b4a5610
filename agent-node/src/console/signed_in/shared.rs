//! What the console's pages share. A page asks the node as its viewer, so it shows only what they may see.

use super::sources::Sources;
use crate::console::drafts::Teaching;
use crate::console::sign_in::{SignIns, Viewer};
use crate::console::visit::Visit;
use crate::door::http::status_of;
use crate::inbox::Inbox;
use agent_spi::{Error, ErrorCode, Reply};
use askama::Template;
use axum::extract::FromRequestParts;
use axum::http::{StatusCode, header, request::Parts};
use axum::response::{IntoResponse, Response};
use serde::de::DeserializeOwned;
use serde_json::Value;
use std::sync::Arc;

pub struct ConsolePages {
    pub(in crate::console) sources: Sources,
    pub(in crate::console) teaching: Teaching,
    pub(in crate::console) sign_ins: SignIns,
    pub(in crate::console) inbox: Inbox,
}

impl ConsolePages {
    pub fn new(sources: Sources, teaching: Teaching, sign_ins: SignIns, inbox: Inbox) -> Self {
        Self { sources, teaching, sign_ins, inbox }
    }
}

/// A visit by someone who is signed in.
pub struct ConsoleVisit {
    pub v: Visit,
    pub viewer: Viewer,
    pub console: Arc<ConsolePages>,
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
    at: &'a ConsoleVisit,
    error: Error,
}

impl FromRequestParts<Arc<ConsolePages>> for ConsoleVisit {
    type Rejection = Response;

    async fn from_request_parts(parts: &mut Parts, console: &Arc<ConsolePages>) -> Result<Self, Response> {
        let Ok(v) = Visit::from_request_parts(parts, console).await;
        match console.sign_ins.viewer_of(&parts.headers, &v) {
            Some(viewer) => Ok(Self { v, viewer, console: console.clone() }),
            None => Err(v.render(StatusCode::UNAUTHORIZED, &SignInPage { v: &v })),
        }
    }
}

impl ConsoleVisit {
    pub async fn ask(&self, request: Value) -> Reply {
        self.console.inbox.ask(self.viewer.credential(), request).await
    }

    pub async fn call<T: DeserializeOwned>(&self, request: Value) -> agent_spi::Result<T> {
        self.ask(request).await.read()
    }

    /// A part of a page. It is empty if the viewer may not have it.
    pub async fn part<T: DeserializeOwned + Default>(&self, request: Value) -> agent_spi::Result<T> {
        self.call(request)
            .await
            .or_else(|error| if error.code == ErrorCode::PolicyDenied { Ok(T::default()) } else { Err(error) })
    }

    /// Sends a page, or why there is none.
    pub fn show(&self, page: agent_spi::Result<impl Template>) -> Response {
        let shown = match page {
            Ok(page) => self.v.render(StatusCode::OK, &page),
            Err(error) => self.v.render(status_of(error.code), &FailedPage { v: &self.v, at: self, error }),
        };
        // Only a sign-in link sets the cookie, so that an answer which is on its way undoes no signing out.
        let cookie =
            self.v.token.as_ref().map(|_| [(header::SET_COOKIE, self.console.sign_ins.set_cookie(Some(&self.viewer)))]);
        (cookie, shown).into_response()
    }
}
