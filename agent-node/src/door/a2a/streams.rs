//! A task and its changes, as a stream of events.

use super::record::TaskRecord;
use super::tasks::Tasks;
use crate::policy::Caller;
use a2a::{A2AError, StreamResponse};
use futures_util::{Stream, StreamExt, stream};

pub struct Following {
    pub task: TaskRecord,
    pub history_length: Option<i32>,
    /// Whether the stream ends with the task in this state.
    pub is_last: fn(&TaskRecord) -> bool,
}

/// The events that tell of a task's change: its files, and then its status.
fn updates(task: &a2a::Task) -> Vec<Result<StreamResponse, A2AError>> {
    let mut events = Vec::new();
    for artifact in task.artifacts.iter().flatten() {
        events.push(Ok(StreamResponse::ArtifactUpdate(a2a::TaskArtifactUpdateEvent {
            task_id: task.id.clone(),
            context_id: task.context_id.clone(),
            artifact: artifact.clone(),
            append: None,
            last_chunk: Some(true),
            metadata: None,
        })));
    }
    events.push(Ok(StreamResponse::StatusUpdate(a2a::TaskStatusUpdateEvent {
        task_id: task.id.clone(),
        context_id: task.context_id.clone(),
        status: task.status.clone(),
        metadata: None,
    })));
    events
}

pub fn follow(
    tasks: Tasks,
    caller: Caller,
    following: Following,
) -> impl Stream<Item = Result<StreamResponse, A2AError>> {
    let Following { task, history_length, is_last } = following;
    let first = tasks.view(&task, &caller, history_length).map(StreamResponse::Task);
    let next = move |told: Option<TaskRecord>| {
        let (tasks, caller) = (tasks.clone(), caller.clone());
        async move {
            let told = told.filter(|told| !is_last(told))?;
            let changed = tasks.changed(&told).await;
            match changed.and_then(|now| Ok((tasks.view(&now, &caller, Some(0))?, now))) {
                Ok((shown, now)) => Some((updates(&shown), Some(now))),
                Err(error) => Some((vec![Err(error)], None)),
            }
        }
    };
    stream::iter([first]).chain(stream::unfold(Some(task), next).flat_map(stream::iter))
}
