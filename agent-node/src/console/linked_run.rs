//! A run's own page: how it went, and its timeline. Its link shows that run, and can do nothing.

use super::visit::Visit;
use crate::flow::{RunRecord, picture_of, timeline_of};
use crate::store::{Artifacts, Store};
use crate::{gate::GateLinks, policy::same_token};
use agent_spi::Result;
use agent_spi::results::{RunState, StepEntry};
use askama::Template;
use axum::extract::{Path, State};
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use axum::{Router, routing::get};
use serde_json::Value;

/// The page has a run's last steps, and the failures before them.
const LAST_STEPS: u64 = 200;

#[derive(Clone)]
pub struct RunPages {
    store: Store,
    artifacts: Artifacts,
    links: GateLinks,
}

#[derive(Template)]
#[template(path = "linked_run.html")]
struct Page<'a> {
    v: &'a Visit,
    run: RunRecord,
    steps: Steps<'a>,
}

#[derive(Template)]
#[template(path = "steps.html")]
pub struct Steps<'a> {
    v: &'a Visit,
    /// Each with the address of its picture.
    steps: Vec<(StepEntry, Option<String>)>,
    left_out: u64,
    /// The step that a notice's link leads to.
    failed: Option<u64>,
}

impl<'a> Steps<'a> {
    /// Keeps the last of a run's steps, and the failures before them.
    pub fn new(
        v: &'a Visit,
        mut steps: Vec<StepEntry>,
        has_failed: bool,
        picture_of: impl Fn(&StepEntry) -> Option<String>,
    ) -> Self {
        let count = steps.last().map_or(0, |last| last.number + 1);
        steps.retain(|step| step.number + LAST_STEPS >= count || step.error_message.is_some());
        let failed = steps.iter().rfind(|step| has_failed && step.error_message.is_some()).map(|step| step.number);
        let left_out = count.saturating_sub(steps.len() as u64);
        let pictures: Vec<_> = steps.iter().map(picture_of).collect();
        Self { v, steps: steps.into_iter().zip(pictures).collect(), left_out, failed }
    }

    fn target(step: &StepEntry) -> String {
        let in_words = |(key, value): (&String, &Value)| {
            format!("{key}={}", value.as_str().map_or_else(|| value.to_string(), Into::into))
        };
        step.target.iter().filter(|(key, _)| *key != "exact").map(in_words).collect::<Vec<_>>().join("  ")
    }

    fn is_the_failure(&self, step: &StepEntry) -> bool {
        self.failed == Some(step.number)
    }
}

impl RunPages {
    pub fn new(store: Store, artifacts: Artifacts, links: GateLinks) -> Self {
        Self { store, artifacts, links }
    }

    pub fn routes(self) -> Router {
        Router::new().route("/runs/{id}", get(page)).route("/runs/{id}/{step}", get(picture)).with_state(self)
    }

    fn is_linked(&self, run_id: &str, visit: &Visit) -> bool {
        visit.token.as_ref().is_some_and(|token| same_token(token, &self.links.run_token(run_id)))
    }

    fn page_of<'a>(&self, run_id: &str, v: &'a Visit) -> Result<Option<Page<'a>>> {
        let Some(run) = self.store.get::<RunRecord>(run_id)?.filter(|_| self.is_linked(run_id, v)) else {
            return Ok(None);
        };
        let steps = timeline_of(&self.store, run_id, 0).collect::<Result<_>>()?;
        let token = self.links.run_token(run_id);
        let picture_of =
            |step: &StepEntry| step.picture.as_ref().map(|_| format!("./{run_id}/{}?token={token}", step.number));
        let steps = Steps::new(v, steps, run.status == RunState::Failed, picture_of);
        Ok(Some(Page { v, run, steps }))
    }
}

async fn page(State(pages): State<RunPages>, Path(id): Path<String>, v: Visit) -> Response {
    match crate::blocking::in_place(|| pages.page_of(&id, &v)) {
        Ok(Some(page)) => v.render(StatusCode::OK, &page),
        Ok(None) => {
            let text = v.t("The link is not whole, or the run is no longer kept.");
            v.notice(StatusCode::NOT_FOUND, v.t("There is no such run"), text)
        }
        Err(error) => v.notice(StatusCode::INTERNAL_SERVER_ERROR, v.t("The run cannot be read"), &error.message),
    }
}

async fn picture(State(pages): State<RunPages>, Path((id, step)): Path<(String, u64)>, v: Visit) -> Response {
    match pages.is_linked(&id, &v).then(|| picture_of(&pages.store, &pages.artifacts, &id, step)) {
        Some(Ok(Some(jpeg))) => ([(header::CONTENT_TYPE, "image/jpeg")], jpeg).into_response(),
        _ => StatusCode::NOT_FOUND.into_response(),
    }
}
