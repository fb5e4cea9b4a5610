//! A2A's JSON-RPC methods.

use super::card::card;
use super::list::list;
use super::record::TaskRecord;
use super::send::send;
use super::tasks::{Tasks, internal};
use crate::door::http::{Bearer, text_of};
use a2a::jsonrpc::methods;
use a2a::{A2AError, JsonRpcId, JsonRpcRequest, JsonRpcResponse, StreamResponse};
use axum::response::{IntoResponse, Response, Sse, sse};
use axum::routing::{get, post};
use axum::{Json, Router, extract::State, http::HeaderMap};
use bytes::Bytes;
use futures_util::{Stream, StreamExt, stream};
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use std::time::Duration;

const KEEP_ALIVE: Duration = Duration::from_secs(3);

pub fn routes(tasks: Tasks, has_model: bool) -> Router {
    let card = Json(card(tasks.http_url(), has_model));
    Router::new().route("/.well-known/agent-card.json", get(card)).route("/a2a", post(rpc)).with_state(tasks)
}

/// What a method gives.
enum Given {
    Result(Value),
    /// The task, and then its changes until `is_last` says so.
    Stream {
        task: Box<TaskRecord>,
        is_last: fn(&TaskRecord) -> bool,
    },
}

fn params<T: DeserializeOwned>(request: &JsonRpcRequest) -> Result<T, A2AError> {
    let params = request.params.clone().unwrap_or(json!({}));
    serde_json::from_value(params).map_err(|cause| A2AError::invalid_params(cause.to_string()))
}

fn envelope(id: JsonRpcId, outcome: Result<Value, A2AError>) -> JsonRpcResponse {
    match outcome {
        Ok(result) => JsonRpcResponse::success(id, result),
        Err(error) => JsonRpcResponse::error(id, error.to_jsonrpc_error()),
    }
}

fn unreadable(cause: &serde_json::Error) -> A2AError {
    if cause.is_data() {
        A2AError::invalid_request(cause.to_string())
    } else {
        A2AError::parse_error(cause.to_string())
    }
}

async fn rpc(State(tasks): State<Tasks>, bearer: Bearer, headers: HeaderMap, body: Bytes) -> Response {
    let request = match serde_json::from_slice::<JsonRpcRequest>(&body) {
        Ok(request) => request,
        Err(cause) => return Json(envelope(JsonRpcId::Null, Err(unreadable(&cause)))).into_response(),
    };
    let given = match text_of(&headers, a2a::SVC_PARAM_VERSION) {
        Some(version) if !version.starts_with("1.") => Err(A2AError::version_not_supported(version)),
        _ => call(&tasks, &bearer, &request).await,
    };
    match given {
        Ok(Given::Stream { task, is_last }) => {
            let as_event = move |outcome: Result<StreamResponse, A2AError>| {
                sse::Event::default().json_data(envelope(request.id.clone(), outcome.map(|event| json!(event))))
            };
            let events = follow(tasks, bearer, *task, is_last).map(as_event);
            Sse::new(events).keep_alive(sse::KeepAlive::new().interval(KEEP_ALIVE)).into_response()
        }
        Ok(Given::Result(result)) => Json(envelope(request.id, Ok(result))).into_response(),
        Err(error) => Json(envelope(request.id, Err(error))).into_response(),
    }
}

async fn call(tasks: &Tasks, bearer: &Bearer, request: &JsonRpcRequest) -> Result<Given, A2AError> {
    let result = match request.method.as_str() {
        methods::SEND_MESSAGE => json!(send_and_wait(tasks, bearer, params(request)?).await?),
        methods::GET_TASK => json!(tasks.current(bearer, &params::<a2a::GetTaskRequest>(request)?.id).await?.task),
        methods::LIST_TASKS => json!(list(tasks, bearer, params(request)?).await?),
        methods::CANCEL_TASK => json!(cancel(tasks, bearer, params(request)?).await?),
        methods::SEND_STREAMING_MESSAGE => {
            let task = send(tasks, bearer, params::<a2a::SendMessageRequest>(request)?.message).await?;
            return Ok(Given::Stream { task: task.into(), is_last: TaskRecord::is_at_rest });
        }
        methods::SUBSCRIBE_TO_TASK => {
            let task = tasks.current(bearer, &params::<a2a::SubscribeToTaskRequest>(request)?.id).await?;
            if task.state().is_terminal() {
                return Err(A2AError::unsupported_operation("the task has ended; read it with GetTask"));
            }
            return Ok(Given::Stream { task: task.into(), is_last: |task| task.state().is_terminal() });
        }
        methods::GET_EXTENDED_AGENT_CARD => return Err(A2AError::unsupported_operation("there is no extended card")),
        other if methods::is_valid(other) => return Err(A2AError::push_notification_not_supported()),
        other => return Err(A2AError::method_not_found(other)),
    };
    Ok(Given::Result(result))
}

async fn send_and_wait(
    tasks: &Tasks,
    bearer: &Bearer,
    sent: a2a::SendMessageRequest,
) -> Result<a2a::SendMessageResponse, A2AError> {
    let waits = sent.configuration.and_then(|wanted| wanted.return_immediately) != Some(true);
    let mut task = send(tasks, bearer, sent.message).await?;
    while waits && !task.is_at_rest() {
        task = tasks.changed(bearer, &task).await?;
    }
    Ok(a2a::SendMessageResponse::Task(task.task))
}

async fn cancel(tasks: &Tasks, bearer: &Bearer, asked: a2a::CancelTaskRequest) -> Result<a2a::Task, A2AError> {
    let task = tasks.current(bearer, &asked.id).await?;
    let stop = match (&task.run_id, &task.gate_id) {
        (Some(run_id), _) if !task.state().is_terminal() => json!({"op": "run.cancel", "runId": run_id}),
        (_, Some(gate_id)) => json!({"op": "human.resume", "confirmId": gate_id, "action": "cancelled"}),
        _ => return Err(A2AError::task_not_cancelable(&asked.id)),
    };
    tasks.ask(bearer, stop).await.into_outcome().map_err(internal)?;
    Ok(tasks.current(bearer, &asked.id).await?.task)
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

fn follow(
    tasks: Tasks,
    bearer: Bearer,
    task: TaskRecord,
    is_last: fn(&TaskRecord) -> bool,
) -> impl Stream<Item = Result<StreamResponse, A2AError>> {
    let first = StreamResponse::Task(task.task.clone());
    let next = move |told: Option<TaskRecord>| {
        let (tasks, bearer) = (tasks.clone(), bearer.clone());
        async move {
            let told = told.filter(|told| !is_last(told))?;
            match tasks.changed(&bearer, &told).await {
                Ok(now) => Some((updates(&now.task), Some(now))),
                Err(error) => Some((vec![Err(error)], None)),
            }
        }
    };
    stream::iter([Ok(first)]).chain(stream::unfold(Some(task), next).flat_map(stream::iter))
}
