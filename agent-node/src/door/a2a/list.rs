//! `ListTasks`.

use super::record::state_name;
use super::tasks::Tasks;
use crate::{door::http::Bearer, store::Filter};
use a2a::{A2AError, ListTasksRequest, ListTasksResponse, TaskState};
use std::time::Duration;

const DEFAULT_PAGE_SIZE: i32 = 50;
const MAX_PAGE_SIZE: i32 = 100;

/// Brings the caller's tasks up to date, and returns what picks those that are asked for.
async fn wanted(tasks: &Tasks, bearer: &Bearer, asked: &ListTasksRequest) -> Result<Filter, A2AError> {
    let context = asked.context_id.clone().filter(|id| !id.is_empty());
    let own = Filter { owner: bearer.caller.used_owner(), reference: context, ..Filter::default() };
    for task in tasks.list(Filter { live: true, ..own.clone() }) {
        tasks.refresh(bearer, task?, Duration::ZERO).await?;
    }
    let state = asked.status.as_ref().filter(|state| **state != TaskState::Unspecified);
    let since = asked.status_timestamp_after.map(|time| time.timestamp_millis().max(0) as u64);
    Ok(Filter { state: state.map(state_name), since, ..own })
}

pub async fn list(tasks: &Tasks, bearer: &Bearer, filter: ListTasksRequest) -> Result<ListTasksResponse, A2AError> {
    let offset = match filter.page_token.as_deref() {
        None | Some("") => 0,
        Some(token) => {
            token.parse().map_err(|_| A2AError::invalid_params("pageToken is not one that this node gave"))?
        }
    };
    let page_size = filter.page_size.filter(|size| *size > 0).unwrap_or(DEFAULT_PAGE_SIZE).min(MAX_PAGE_SIZE);
    let wanted = wanted(tasks, bearer, &filter).await?;
    let total = tasks.count(&wanted)?;
    let mut page = Vec::new();
    for stored in tasks.list(Filter { skip: offset, ..wanted }).take(page_size as usize) {
        let mut task = stored?.task;
        if filter.include_artifacts != Some(true) {
            task.artifacts = None;
        }
        page.push(task);
    }
    let next = offset.saturating_add(page.len());
    let next_page_token = if next < total { next.to_string() } else { String::new() };
    Ok(ListTasksResponse { tasks: page, next_page_token, page_size, total_size: total as i32 })
}
