//! `ListTasks`.

use super::tasks::{Tasks, internal};
use crate::door::http::Bearer;
use a2a::{A2AError, ListTasksRequest, ListTasksResponse, TaskState};
use std::{cmp::Reverse, time::Duration};

const DEFAULT_PAGE_SIZE: i32 = 50;
const MAX_PAGE_SIZE: i32 = 100;

/// The ids of the caller's tasks that pass the filter, the last changed first.
async fn matching_ids(tasks: &Tasks, bearer: &Bearer, filter: &ListTasksRequest) -> Result<Vec<String>, A2AError> {
    let context = filter.context_id.as_ref().filter(|id| !id.is_empty());
    let state = filter.status.as_ref().filter(|state| **state != TaskState::Unspecified);
    let mut found = Vec::new();
    for stored in tasks.all() {
        let stored = stored.map_err(internal)?;
        if !bearer.caller.uses(&stored.owner) || context.is_some_and(|id| *id != stored.task.context_id) {
            continue;
        }
        let now = tasks.refresh(bearer, stored, Duration::ZERO).await?;
        if state.is_none_or(|state| state == now.state()) && now.task.status.timestamp >= filter.status_timestamp_after
        {
            found.push((Reverse(now.changed_at), now.task.id));
        }
    }
    found.sort();
    Ok(found.into_iter().map(|(_, id)| id).collect())
}

pub async fn list(tasks: &Tasks, bearer: &Bearer, filter: ListTasksRequest) -> Result<ListTasksResponse, A2AError> {
    let offset = match filter.page_token.as_deref() {
        None | Some("") => 0,
        Some(token) => {
            token.parse().map_err(|_| A2AError::invalid_params("pageToken is not one that this node gave"))?
        }
    };
    let page_size = filter.page_size.filter(|size| *size > 0).unwrap_or(DEFAULT_PAGE_SIZE).min(MAX_PAGE_SIZE);
    let ids = matching_ids(tasks, bearer, &filter).await?;
    let mut page = Vec::new();
    for id in ids.iter().skip(offset).take(page_size as usize) {
        let mut task = tasks.load(bearer, id)?.task;
        if filter.include_artifacts != Some(true) {
            task.artifacts = None;
        }
        page.push(task);
    }
    let next = offset.saturating_add(page.len());
    let next_page_token = if next < ids.len() { next.to_string() } else { String::new() };
    Ok(ListTasksResponse { tasks: page, next_page_token, page_size, total_size: ids.len() as i32 })
}
