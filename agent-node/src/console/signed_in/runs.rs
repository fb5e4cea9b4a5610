//! The console's pages of runs.

use super::shared::ConsoleVisit;
use crate::console::lesson_view::proofs_in_words;
use crate::console::linked_run::Steps;
use crate::console::visit::Visit;
use agent_spi::ops::Proof;
use agent_spi::results::{Run, RunEntry, RunList, RunState, StepEntry, Summary, TableFile, Timeline};
use agent_spi::{Error, Result};
use askama::Template;
use axum::extract::{Path, Query};
use axum::response::Response;
use serde::Deserialize;
use serde_json::{Value, json};

const RUNS_A_PAGE: usize = 50;
const PREVIEW_ROWS: usize = 10;
const MAX_PREVIEW_BYTES: u64 = 256 << 10;
const STATUSES: [&str; 5] = ["running", "waiting", "completed", "failed", "cancelled"];

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Wanted {
    flow: String,
    status: String,
    offset: usize,
}

#[derive(Template)]
#[template(path = "runs.html")]
struct ListPage<'a> {
    v: &'a Visit,
    at: &'a ConsoleVisit,
    wanted: &'a Wanted,
    runs: Vec<RunEntry>,
    next: Option<usize>,
    missing_nodes: Vec<String>,
}

impl ListPage<'_> {
    fn link_from(&self, offset: usize) -> String {
        let pairs =
            [("flow", self.wanted.flow.as_str()), ("status", &self.wanted.status), ("offset", &offset.to_string())];
        let query = url::form_urlencoded::Serializer::new(String::new()).extend_pairs(pairs).finish();
        self.v.link(&format!("console/runs?{query}"))
    }

    fn newer(&self) -> Option<String> {
        (self.wanted.offset > 0).then(|| self.link_from(self.wanted.offset.saturating_sub(RUNS_A_PAGE)))
    }

    fn older(&self) -> Option<String> {
        self.next.map(|next| self.link_from(next))
    }
}

pub async fn list(at: ConsoleVisit, Query(wanted): Query<Wanted>) -> Response {
    let given = |text: &str| Some(text.trim().to_owned()).filter(|text| !text.is_empty());
    let (flow, status) = (given(&wanted.flow), given(&wanted.status));
    let request = json!({"op": "runs", "fleet": true, "flow": flow, "status": status, "offset": wanted.offset, "limit": RUNS_A_PAGE});
    let page_of = |list: RunList| {
        let missing_nodes = list.missing_nodes.unwrap_or_default();
        ListPage { v: &at.v, at: &at, wanted: &wanted, runs: list.runs, next: list.next, missing_nodes }
    };
    at.show(at.call(request).await.map(page_of))
}

/// What a table's result says of its being whole.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Proved {
    complete: bool,
    row_count: Option<u64>,
    #[serde(default)]
    proof: Vec<Proof>,
}

#[derive(Deserialize)]
struct Read {
    text: String,
}

#[derive(Template)]
#[template(path = "one_run.html")]
struct OnePage<'a> {
    v: &'a Visit,
    at: &'a ConsoleVisit,
    run: Run,
    error: Option<Error>,
    tables: Vec<(String, Proved)>,
    /// The texts that it has read, each under its name.
    values: Vec<(String, String)>,
    /// The start of the first of its files that is a small table, under that file's name.
    preview: Option<(String, TableFile)>,
    steps: Steps<'a>,
}

async fn steps_of<'a>(at: &'a ConsoleVisit, run: &Run) -> Result<Steps<'a>> {
    let mut all: Vec<StepEntry> = Vec::new();
    let mut next = Some(0);
    while let Some(offset) = next {
        let request = json!({"op": "run.steps", "runId": run.run_id, "offset": offset, "limit": 1000});
        let page = at.part::<Timeline>(request).await?;
        next = page.next.filter(|next| *next > offset);
        all.extend(page.steps);
    }
    let picture_of =
        |step: &StepEntry| Some(at.v.link(&format!("console/artifacts/{}", step.picture.as_ref()?.artifact_id)));
    Ok(Steps::new(&at.v, all, run.status == RunState::Failed, picture_of))
}

async fn preview_of(at: &ConsoleVisit, run: &Run) -> Option<(String, TableFile)> {
    let mut files = run.artifacts.iter().map(|file| &file.artifact).filter(|file| file.bytes <= MAX_PREVIEW_BYTES);
    let file = files.find(|file| file.name.ends_with(".csv") || file.name.ends_with(".xlsx"))?;
    let mut table: TableFile = at.call(json!({"op": "table.read", "artifactId": file.artifact_id})).await.ok()?;
    table.rows.truncate(PREVIEW_ROWS);
    Some((file.name.clone(), table))
}

async fn read<'a>(at: &'a ConsoleVisit, run_id: &str) -> Result<OnePage<'a>> {
    let reply = at.ask(json!({"op": "run.status", "runId": run_id})).await;
    let run = Summary::of(&reply.result).run;
    let error = reply.into_outcome().err();
    let Some(run) = run else { return Err(error.unwrap_or_else(|| Error::internal("the reply has no run"))) };
    let tables = run
        .outputs
        .iter()
        .filter_map(|(name, output)| Some((name.clone(), Proved::deserialize(output).ok()?)))
        .collect();
    let text_of = |(name, output): (&String, &Value)| {
        Some((name.clone(), format!("{:.500}", Read::deserialize(output).ok()?.text)))
    };
    let values = run.outputs.iter().filter_map(text_of).collect();
    let preview = if run.status.is_over() { preview_of(at, &run).await } else { None };
    Ok(OnePage { v: &at.v, at, error, tables, values, preview, steps: steps_of(at, &run).await?, run })
}

pub async fn one(at: ConsoleVisit, Path(id): Path<String>) -> Response {
    at.show(read(&at, &id).await)
}
