//! `ListTasks`. A page's token is the place of its last task, so new tasks shift nothing.

use super::record::{TaskRecord, state_name};
use super::tasks::{Tasks, internal};
use crate::{policy::Caller, store::Filter};
use a2a::{A2AError, ListTasksRequest, ListTasksResponse, TaskState};

const DEFAULT_PAGE_SIZE: i32 = 50;
const MAX_PAGE_SIZE: i32 = 100;

/// The list is in falling order of this.
type Place = (u64, String);

fn place_of(task: &TaskRecord) -> Place {
    (task.changed_at, task.task.id.clone())
}

fn place_in(token: &str) -> Result<Place, A2AError> {
    let place = token.split_once('.').and_then(|(at, id)| Some((at.parse().ok()?, id.to_owned())));
    place.ok_or_else(|| A2AError::invalid_params("pageToken is not one that this node gave"))
}

/// Up to `wanted` tasks that come after a place.
fn tasks_after(
    tasks: &Tasks,
    filter: Filter,
    after: Option<&Place>,
    wanted: usize,
) -> Result<Vec<TaskRecord>, A2AError> {
    let before = after.map(|(at, _)| at.saturating_add(1));
    let mut found: Vec<TaskRecord> = Vec::new();
    for task in tasks.services.store.list::<TaskRecord>(Filter { before, ..filter }) {
        let task = task.map_err(internal)?;
        // The store has an order of its own within one millisecond.
        if found.len() >= wanted && found.last().is_some_and(|last| last.changed_at > task.changed_at) {
            break;
        }
        if after.is_none_or(|after| place_of(&task) < *after) {
            found.push(task);
        }
    }
    found.sort_by_key(|task| std::cmp::Reverse(place_of(task)));
    found.truncate(wanted);
    Ok(found)
}

pub async fn list(tasks: &Tasks, caller: &Caller, asked: ListTasksRequest) -> Result<ListTasksResponse, A2AError> {
    let store = &tasks.services.store;
    let after = asked.page_token.as_deref().filter(|token| !token.is_empty()).map(place_in).transpose()?;
    if asked.page_size.is_some_and(|size| size < 0) {
        return Err(A2AError::invalid_params("pageSize cannot be negative"));
    }
    let page_size = asked.page_size.filter(|size| *size > 0).unwrap_or(DEFAULT_PAGE_SIZE).min(MAX_PAGE_SIZE);
    let own = Filter {
        owner: caller.used_owner(),
        reference: asked.context_id.filter(|id| !id.is_empty()),
        ..Filter::default()
    };
    // A task that is brought up to date moves to the front, where a later page would miss it.
    if after.is_none() {
        for id in store.keys::<TaskRecord>(Filter { live: true, ..own.clone() }) {
            tasks.lock(&id.map_err(internal)?).await?;
        }
    }
    let state = asked.status.filter(|state| *state != TaskState::Unspecified);
    let since = asked.status_timestamp_after.map(|time| time.timestamp_millis().max(0) as u64);
    let wanted = Filter { state: state.as_ref().map(state_name), since, ..own };
    let total_size = store.count::<TaskRecord>(&wanted).map_err(internal)? as i32;

    let mut found = tasks_after(tasks, wanted, after.as_ref(), page_size as usize + 1)?;
    let has_more = found.len() > page_size as usize;
    found.truncate(page_size as usize);
    let next_page_token =
        found.last().filter(|_| has_more).map(place_of).map(|(at, id)| format!("{at}.{id}")).unwrap_or_default();
    let mut page = Vec::new();
    for task in &found {
        let mut task = tasks.view(task, caller, asked.history_length.or(Some(0)))?;
        task.artifacts.take_if(|_| asked.include_artifacts != Some(true));
        page.push(task);
    }
    Ok(ListTasksResponse { tasks: page, next_page_token, page_size, total_size })
}
