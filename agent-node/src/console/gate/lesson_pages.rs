//! What a gate's link can do where a person is recorded or repairs a step: see the steps, change them, and point.

use super::page::{GatePages, HandedOver};
use crate::console::lesson_view::LessonView;
use crate::console::visit::Visit;
use crate::ops::{Pointing, Teacher};
use crate::{flow::earlier_picture, gate::GateRecord, session::Session, store::Store, teaching::Edit};
use agent_spi::{ErrorCode, Result};
use axum::extract::{FromRef, State};
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use axum::routing::{get, post};
use axum::{Json, Router};
use serde::{Deserialize, Serialize};
use std::sync::Arc;

#[derive(Clone)]
pub struct LessonPages {
    gate_pages: GatePages,
    teacher: Teacher,
    store: Store,
}

impl FromRef<LessonPages> for GatePages {
    fn from_ref(pages: &LessonPages) -> Self {
        pages.gate_pages.clone()
    }
}

/// What the page's script is told of a change.
#[derive(Default, Serialize)]
pub struct Changed {
    error: Option<String>,
    /// What has been pointed at, for a repair.
    pointed: Option<String>,
}

impl Changed {
    pub fn of(outcome: Result<()>, v: &Visit) -> Self {
        Self { error: outcome.err().map(|error| v.t(&error.message).into()), pointed: None }
    }
}

impl LessonPages {
    pub fn new(gate_pages: GatePages, teacher: Teacher, store: Store) -> Self {
        Self { gate_pages, teacher, store }
    }

    pub fn routes(self) -> Router {
        Router::new()
            .route("/gate/{id}/steps", get(steps).post(edit))
            .route("/gate/{id}/point", post(point))
            .route("/gate/{id}/earlier", get(earlier))
            .with_state(self)
    }

    fn session_of(&self, gate: &GateRecord) -> Result<Arc<Session>> {
        self.gate_pages.sessions.get(&gate.session_id).ok_or_else(|| ErrorCode::NotFound.because("This gate has ended"))
    }
}

async fn steps(State(pages): State<LessonPages>, HandedOver(gate): HandedOver, v: Visit) -> Response {
    match pages.session_of(&gate).ok().and_then(|session| session.lesson()) {
        Some(lesson) => v.render(StatusCode::OK, &LessonView::new(&lesson.lock(), &v)),
        None => StatusCode::GONE.into_response(),
    }
}

async fn edit(
    State(pages): State<LessonPages>,
    HandedOver(gate): HandedOver,
    v: Visit,
    Json(edit): Json<Edit>,
) -> Json<Changed> {
    let lesson = pages
        .session_of(&gate)
        .and_then(|session| session.lesson().ok_or_else(|| ErrorCode::NotFound.because("Nothing is being recorded.")));
    Json(Changed::of(lesson.and_then(|lesson| lesson.lock().edit(edit)), &v))
}

#[derive(Deserialize)]
struct Pointed {
    pointing: Pointing,
    x: f64,
    y: f64,
}

async fn point(
    State(pages): State<LessonPages>,
    HandedOver(gate): HandedOver,
    v: Visit,
    Json(at): Json<Pointed>,
) -> Json<Changed> {
    let session = match pages.session_of(&gate) {
        Ok(session) => session,
        Err(error) => return Json(Changed::of(Err(error), &v)),
    };
    // It goes on if the viewer leaves, so that the recording is not left paused.
    let (teacher, own) = (pages.teacher.clone(), session.clone());
    let pointing = tokio::spawn(async move { teacher.point(&own, &gate, at.pointing, [at.x, at.y]).await });
    let outcome = pointing.await.unwrap_or_else(|panic| Err(agent_spi::Error::internal(panic)));
    let pointed = session.gate().and_then(|gate| gate.repair?.pointed).map(|target| super::page::wording_of(&target));
    Json(Changed { pointed, ..Changed::of(outcome, &v) })
}

async fn earlier(State(pages): State<LessonPages>, HandedOver(gate): HandedOver) -> Response {
    let find = || {
        earlier_picture(&pages.store, &pages.gate_pages.artifacts, gate.run_id.as_ref()?, &gate.repair.as_ref()?.place)
    };
    match crate::blocking::in_place(find) {
        Some(jpeg) => ([(header::CONTENT_TYPE, "image/jpeg")], jpeg).into_response(),
        None => StatusCode::NO_CONTENT.into_response(),
    }
}
