//! A2A's JSON-RPC methods.

use super::card::Cards;
use super::list::list;
use super::pushes;
use super::record::TaskRecord;
use super::send::send;
use super::streams::{Following, follow};
use super::tasks::{Tasks, internal};
use crate::door::http::{Bearer, text_of};
use a2a::jsonrpc::methods;
use a2a::{A2AError, JsonRpcId, JsonRpcRequest, JsonRpcResponse, SendMessageRequest, StreamResponse};
use axum::http::{HeaderMap, Uri, header};
use axum::response::{IntoResponse, Response, Sse, sse};
use axum::{Json, Router, extract::State, routing::post};
use bytes::Bytes;
use futures_util::StreamExt;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use std::time::Duration;

const KEEP_ALIVE: Duration = Duration::from_secs(3);

pub fn routes(tasks: Tasks, has_model: bool) -> Router {
    pushes::follow_all_after_restart(&tasks);
    let cards = Cards::new(tasks.clone(), has_model);
    let calls = Router::new().route("/a2a", post(rpc)).route("/a2a/", post(rpc));
    calls.with_state((tasks, cards.clone())).merge(cards.routes())
}

/// What a method gives.
enum Given {
    Result(Value),
    Stream(Box<Following>),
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

/// A patch number does not count. A request that names no version is one of 0.3 if its method is, as `message/send`.
fn check_version(request: &JsonRpcRequest, headers: &HeaderMap, uri: &Uri) -> Result<(), A2AError> {
    let mut query = url::form_urlencoded::parse(uri.query().unwrap_or_default().as_bytes());
    let in_query = query.find(|(key, _)| key.eq_ignore_ascii_case(a2a::SVC_PARAM_VERSION)).map(|(_, version)| version);
    let version = match text_of(headers, a2a::SVC_PARAM_VERSION).or(in_query.as_deref()) {
        None if ["message/", "tasks/", "agent/"].iter().any(|start| request.method.starts_with(start)) => "0.3",
        None => a2a::VERSION,
        Some("") => "0.3",
        Some(given) => given,
    };
    if version.split('.').take(2).eq(a2a::VERSION.split('.')) {
        Ok(())
    } else {
        Err(A2AError::version_not_supported(version))
    }
}

async fn rpc(
    State((tasks, cards)): State<(Tasks, Cards)>,
    bearer: Bearer,
    uri: Uri,
    headers: HeaderMap,
    body: Bytes,
) -> Response {
    let read = serde_json::from_slice::<JsonRpcRequest>(&body);
    if text_of(&headers, header::CONTENT_TYPE).is_some_and(|kind| kind.to_lowercase().starts_with("text/")) {
        let id = read.map_or(JsonRpcId::Null, |request| request.id);
        return Json(envelope(id, Err(A2AError::content_type_not_supported()))).into_response();
    }
    let request = match read {
        Ok(request) => request,
        Err(cause) => return Json(envelope(JsonRpcId::Null, Err(unreadable(&cause)))).into_response(),
    };
    let given = match check_version(&request, &headers, &uri) {
        Ok(()) if request.jsonrpc != "2.0" => Err(A2AError::invalid_request("jsonrpc must be 2.0")),
        Ok(()) => call(&tasks, &cards, &bearer, &request).await,
        Err(error) => Err(error),
    };
    match given {
        Ok(Given::Stream(following)) => {
            let as_event = move |outcome: Result<StreamResponse, A2AError>| {
                sse::Event::default().json_data(envelope(request.id.clone(), outcome.map(|event| json!(event))))
            };
            let events = follow(tasks, bearer.caller, *following).map(as_event);
            Sse::new(events).keep_alive(sse::KeepAlive::new().interval(KEEP_ALIVE)).into_response()
        }
        Ok(Given::Result(result)) => Json(envelope(request.id, Ok(result))).into_response(),
        Err(error) => Json(envelope(request.id, Err(error))).into_response(),
    }
}

async fn call(tasks: &Tasks, cards: &Cards, bearer: &Bearer, request: &JsonRpcRequest) -> Result<Given, A2AError> {
    let caller = &bearer.caller;
    let result = match request.method.as_str() {
        methods::SEND_MESSAGE => json!(send_and_wait(tasks, bearer, params(request)?).await?),
        methods::GET_TASK => {
            let asked: a2a::GetTaskRequest = params(request)?;
            json!(tasks.view(&tasks.current(caller, &asked.id).await?, caller, asked.history_length)?)
        }
        methods::LIST_TASKS => json!(list(tasks, caller, params(request)?).await?),
        methods::CANCEL_TASK => json!(cancel(tasks, bearer, params(request)?).await?),
        methods::SEND_STREAMING_MESSAGE => {
            let sent: SendMessageRequest = params(request)?;
            let history_length = history_length_of(&sent)?;
            let task = send(tasks, bearer, sent).await?;
            return Ok(Given::Stream(Following { task, history_length, is_last: TaskRecord::is_at_rest }.into()));
        }
        methods::SUBSCRIBE_TO_TASK => {
            let task = tasks.current(caller, &params::<a2a::SubscribeToTaskRequest>(request)?.id).await?;
            if task.state().is_terminal() {
                return Err(A2AError::unsupported_operation("the task has ended; read it with GetTask"));
            }
            return Ok(Given::Stream(
                Following { task, history_length: None, is_last: |task| task.state().is_terminal() }.into(),
            ));
        }
        methods::GET_EXTENDED_AGENT_CARD => cards.for_caller(bearer).await.card,
        method if methods::is_valid(method) && !tasks.services.notices.pushes_at_all() => {
            return Err(A2AError::push_notification_not_supported());
        }
        methods::CREATE_PUSH_CONFIG => json!(pushes::create(tasks, caller, params(request)?).await?),
        methods::GET_PUSH_CONFIG => {
            let asked: a2a::GetTaskPushNotificationConfigRequest = params(request)?;
            json!(pushes::get(tasks, caller, &asked.task_id, &asked.id)?)
        }
        methods::LIST_PUSH_CONFIGS => {
            let asked: a2a::ListTaskPushNotificationConfigsRequest = params(request)?;
            json!({"configs": pushes::list(tasks, caller, &asked.task_id)?, "nextPageToken": ""})
        }
        methods::DELETE_PUSH_CONFIG => {
            let asked: a2a::DeleteTaskPushNotificationConfigRequest = params(request)?;
            pushes::delete(tasks, caller, &asked.task_id, &asked.id).await?;
            json!({})
        }
        other => return Err(A2AError::method_not_found(other)),
    };
    Ok(Given::Result(result))
}

/// It is checked before the message has any effect.
fn history_length_of(sent: &SendMessageRequest) -> Result<Option<i32>, A2AError> {
    match sent.configuration.as_ref().and_then(|wanted| wanted.history_length) {
        Some(..0) => Err(A2AError::invalid_params("historyLength cannot be negative")),
        length => Ok(length),
    }
}

async fn send_and_wait(
    tasks: &Tasks,
    bearer: &Bearer,
    sent: SendMessageRequest,
) -> Result<a2a::SendMessageResponse, A2AError> {
    let history_length = history_length_of(&sent)?;
    let waits = sent.configuration.as_ref().and_then(|wanted| wanted.return_immediately) != Some(true);
    let mut task = send(tasks, bearer, sent).await?;
    while waits && !task.is_at_rest() {
        task = tasks.changed(&task).await?;
    }
    Ok(a2a::SendMessageResponse::Task(tasks.view(&task, &bearer.caller, history_length)?))
}

async fn cancel(tasks: &Tasks, bearer: &Bearer, asked: a2a::CancelTaskRequest) -> Result<a2a::Task, A2AError> {
    tasks.overseen(&bearer.caller, &asked.id)?;
    let mut task = tasks.lock(&asked.id).await?.record;
    if let Some(call_off) = task.call_off.clone().filter(|_| *task.state() == a2a::TaskState::Submitted) {
        tasks.ask_as_owner(&task, call_off).await.into_outcome().map_err(internal)?;
        task = tasks.changed(&task).await?;
        if *task.state() == a2a::TaskState::Canceled {
            return tasks.view(&task, &bearer.caller, None);
        }
    }
    let stop = match (&task.run_id, &task.gate_id) {
        (Some(run_id), _) if !task.state().is_terminal() => json!({"op": "run.cancel", "runId": run_id}),
        (_, Some(gate_id)) => json!({"op": "human.resume", "confirmId": gate_id, "action": "cancelled"}),
        _ => return Err(A2AError::task_not_cancelable(&asked.id)),
    };
    tasks.access(bearer).call::<Value>(stop).await.map_err(internal)?;
    tasks.view(&tasks.lock(&asked.id).await?.record, &bearer.caller, None)
}
