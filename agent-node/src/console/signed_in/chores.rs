//! The console's pages of stored flows: running one from a form, its versions, and its schedules.

use super::shared::ConsoleVisit;
use super::timetable::schedule_in_words;
use crate::console::visit::Visit;
use crate::flow::{FlowInput, coming_times, inputs_of};
use crate::teaching::HIDDEN_PREFIX;
use agent_spi::Result;
use agent_spi::results::{FlowList, RunEntry, RunList, Schedule, ScheduleList, StoredFlow};
use askama::Template;
use axum::extract::{Path, Query};
use axum::http::header;
use axum::response::{IntoResponse, Response};
use serde::Deserialize;
use serde_json::json;

const TIMES_SHOWN: usize = 3;

#[derive(Template)]
#[template(path = "flows.html")]
struct ListPage<'a> {
    v: &'a Visit,
    at: &'a ConsoleVisit,
    flows: FlowList,
    schedules: Vec<Schedule>,
}

#[derive(Deserialize)]
pub struct FlowQuery {
    offset: Option<usize>,
    version: Option<u64>,
}

async fn schedules_of(at: &ConsoleVisit) -> Result<Vec<Schedule>> {
    let all = at.part::<ScheduleList>(json!({"op": "schedules", "limit": 1000})).await?.schedules;
    let is_own = |schedule: &Schedule| schedule.owner.is_none() || !at.viewer.caller.is_operator();
    Ok(all.into_iter().filter(is_own).collect())
}

pub async fn list(at: ConsoleVisit, Query(asked): Query<FlowQuery>) -> Response {
    let flows = at.call(json!({"op": "flows", "offset": asked.offset})).await;
    let schedules = schedules_of(&at).await;
    at.show(flows.and_then(|flows| Ok(ListPage { v: &at.v, at: &at, flows, schedules: schedules? })))
}

struct Input {
    name: String,
    /// `None` if it has no default.
    default: Option<String>,
    /// Its default is no text, so what is typed is read as JSON.
    is_json: bool,
    /// A step uploads it.
    is_file: bool,
    /// It stands for a password that was not kept.
    is_secret: bool,
}

#[derive(Template)]
#[template(path = "flow.html")]
struct OnePage<'a> {
    v: &'a Visit,
    at: &'a ConsoleVisit,
    stored: StoredFlow,
    latest: u64,
    inputs: Vec<Input>,
    /// Each with its next times.
    schedules: Vec<(Schedule, Vec<u64>)>,
    /// The schedule that the form would replace, in words.
    namesake: Option<String>,
    runs: Vec<RunEntry>,
    source: String,
}

impl From<FlowInput> for Input {
    fn from(FlowInput { name, default, is_file }: FlowInput) -> Self {
        let is_json = default.as_ref().is_some_and(|value| !value.is_string());
        let default = default.map(|value| value.as_str().map_or_else(|| value.to_string(), Into::into));
        Self { is_secret: name.starts_with(HIDDEN_PREFIX), name, default, is_json, is_file }
    }
}

async fn read<'a>(at: &'a ConsoleVisit, name: &str, version: Option<u64>) -> Result<OnePage<'a>> {
    let mut stored: StoredFlow = at.call(json!({"op": "flow.get", "name": name})).await?;
    let latest = stored.version;
    if version.is_some() {
        stored = at.call(json!({"op": "flow.get", "name": name, "version": version})).await?;
    }
    let flow = stored.flow.take().unwrap_or_default();
    let with_times = |schedule: Schedule| {
        let times = coming_times(&schedule, TIMES_SHOWN);
        (schedule, times)
    };
    let all = schedules_of(at).await?;
    let namesake = all.iter().find(|schedule| schedule.name == name).map(|schedule| schedule_in_words(schedule, &at.v));
    let schedules = all.into_iter().filter(|schedule| schedule.flow == name).map(with_times).collect();
    let runs = at.part::<RunList>(json!({"op": "runs", "flow": name, "fleet": true, "limit": 5})).await?.runs;
    Ok(OnePage {
        v: &at.v,
        at,
        stored,
        latest,
        inputs: inputs_of(&flow).into_iter().map(Input::from).collect(),
        schedules,
        namesake,
        runs,
        source: format!("{:#}", json!(flow)),
    })
}

pub async fn one(at: ConsoleVisit, Path(name): Path<String>, Query(asked): Query<FlowQuery>) -> Response {
    at.show(read(&at, &name, asked.version).await)
}

/// The flow as a file that `agent-node run` and `flows put` take.
pub async fn export(at: ConsoleVisit, Path(name): Path<String>, Query(asked): Query<FlowQuery>) -> Response {
    match at.call::<StoredFlow>(json!({"op": "flow.get", "name": name, "version": asked.version})).await {
        Ok(stored) => {
            ([(header::CONTENT_TYPE, "application/json")], format!("{:#}\n", json!(stored.flow))).into_response()
        }
        Err(error) => at.show(Err::<OnePage<'_>, _>(error)),
    }
}
