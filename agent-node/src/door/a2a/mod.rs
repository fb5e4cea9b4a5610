//! A2A 1.0: the agent card, and JSON-RPC over the same dispatch as the bus.

mod job;
mod send;

pub use job::Job;

use super::http::{Bearer, Shared, text_of};
use crate::node::Node;
use a2a::jsonrpc::methods;
use a2a::{A2AError, JsonRpcId, JsonRpcRequest, JsonRpcResponse, StreamResponse, TaskState};
use axum::response::{IntoResponse, Response, Sse, sse};
use axum::routing::{get, post};
use axum::{Json, Router, extract::State, http::HeaderMap};
use bytes::Bytes;
use futures_util::{Stream, StreamExt, stream};
use job::{call, internal};
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use std::{sync::Arc, time::Duration};

pub fn routes() -> Router<Arc<Node>> {
    Router::new().route("/.well-known/agent-card.json", get(card)).route("/a2a", post(rpc))
}

async fn card(State(node): Shared) -> Json<Value> {
    let skill = |id: &str, name: &str, description: &str, example: &str| json!({"id": id, "name": name, "description": description, "tags": ["browser", "automation"], "examples": [example]});
    let ops = skill(
        "ops",
        "Drive a browser",
        "A data part, or JSON in a text part, is one request: an op, or a run of steps. It calls a person for a login.",
        r#"{"op":"capabilities"}"#,
    );
    let goal = skill(
        "task",
        "Reach a goal",
        "Plain text is a goal, which the node's model works toward.",
        "Find this month's invoices at https://portal.example/",
    );
    let skills = if node.settings.llm.model.is_some() { vec![ops, goal] } else { vec![ops] };
    Json(json!({
        "name": agent_spi::AGENT_ID, "description": env!("CARGO_PKG_DESCRIPTION"), "version": env!("CARGO_PKG_VERSION"),
        "supportedInterfaces": [a2a::AgentInterface::new(format!("{}/a2a", node.http_url), a2a::TRANSPORT_PROTOCOL_JSONRPC)],
        "capabilities": {"streaming": true, "pushNotifications": false},
        "securitySchemes": {"bearer": {"httpAuthSecurityScheme": {"scheme": "Bearer"}}},
        "securityRequirements": [{"schemes": {"bearer": {"list": []}}}],
        "defaultInputModes": ["application/json", "text/plain"], "defaultOutputModes": ["application/json", "text/plain"],
        "skills": skills,
    }))
}

enum Answer {
    Once(Value),
    /// The task, then its changes until it ends; or only until it needs input.
    Follow {
        job: Box<Job>,
        to_the_end: bool,
    },
}

fn params<T: DeserializeOwned>(request: &JsonRpcRequest) -> Result<T, A2AError> {
    serde_json::from_value(request.params.clone().unwrap_or(json!({})))
        .map_err(|cause| A2AError::invalid_params(cause.to_string()))
}

fn envelope(id: JsonRpcId, outcome: Result<Value, A2AError>) -> JsonRpcResponse {
    match outcome {
        Ok(result) => JsonRpcResponse::success(id, result),
        Err(error) => JsonRpcResponse::error(id, error.to_jsonrpc_error()),
    }
}

async fn rpc(State(node): Shared, bearer: Bearer, headers: HeaderMap, body: Bytes) -> Response {
    let request = match serde_json::from_slice::<JsonRpcRequest>(&body) {
        Ok(request) => request,
        Err(cause) => {
            let error = if cause.is_data() {
                A2AError::invalid_request(cause.to_string())
            } else {
                A2AError::parse_error(cause.to_string())
            };
            return Json(envelope(JsonRpcId::Null, Err(error))).into_response();
        }
    };
    let answer = match text_of(&headers, a2a::SVC_PARAM_VERSION).filter(|version| !version.starts_with("1.")) {
        Some(version) => Err(A2AError::version_not_supported(version)),
        None => answer(&node, &bearer, &request).await,
    };
    match answer {
        Ok(Answer::Follow { job, to_the_end }) => {
            let event = move |outcome: Result<StreamResponse, A2AError>| {
                sse::Event::default().json_data(envelope(request.id.clone(), outcome.map(|event| json!(event))))
            };
            Sse::new(follow(node, bearer, *job, to_the_end).map(event))
                .keep_alive(sse::KeepAlive::new().interval(Duration::from_secs(3)))
                .into_response()
        }
        Ok(Answer::Once(result)) => Json(envelope(request.id, Ok(result))).into_response(),
        Err(error) => Json(envelope(request.id, Err(error))).into_response(),
    }
}

fn is_at_rest(job: &Job) -> bool {
    job.state().is_terminal() || *job.state() == TaskState::InputRequired
}

async fn answer(node: &Arc<Node>, bearer: &Bearer, request: &JsonRpcRequest) -> Result<Answer, A2AError> {
    let current = async |id: &str| Job::load(node, bearer, id)?.refresh(node, bearer, Duration::ZERO).await;
    Ok(match request.method.as_str() {
        methods::SEND_MESSAGE => {
            let sent: a2a::SendMessageRequest = params(request)?;
            let waits = sent.configuration.as_ref().and_then(|wanted| wanted.return_immediately) != Some(true);
            let mut job = send::send(node, bearer, sent).await?;
            while waits && !is_at_rest(&job) {
                job = job.changed(node, bearer).await?;
            }
            Answer::Once(json!(a2a::SendMessageResponse::Task(job.task)))
        }
        methods::SEND_STREAMING_MESSAGE => {
            Answer::Follow { job: send::send(node, bearer, params(request)?).await?.into(), to_the_end: false }
        }
        methods::GET_TASK => Answer::Once(json!(current(&params::<a2a::GetTaskRequest>(request)?.id).await?.task)),
        methods::LIST_TASKS => Answer::Once(json!(list(node, bearer, params(request)?).await?)),
        methods::CANCEL_TASK => {
            let job = current(&params::<a2a::CancelTaskRequest>(request)?.id).await?;
            let stop = match (&job.run_id, &job.gate_id) {
                (Some(run_id), _) if !job.state().is_terminal() => json!({"op": "run.cancel", "runId": run_id}),
                (_, Some(gate_id)) => json!({"op": "human.resume", "confirmId": gate_id, "action": "cancelled"}),
                _ => return Err(A2AError::task_not_cancelable(&job.task.id)),
            };
            call(node, bearer, stop).await.into_outcome().map_err(internal)?;
            Answer::Once(json!(current(&job.task.id).await?.task))
        }
        methods::SUBSCRIBE_TO_TASK => match current(&params::<a2a::SubscribeToTaskRequest>(request)?.id).await? {
            job if job.state().is_terminal() => {
                return Err(A2AError::unsupported_operation("the task has ended; read it with GetTask"));
            }
            job => Answer::Follow { job: job.into(), to_the_end: true },
        },
        methods::GET_EXTENDED_AGENT_CARD => return Err(A2AError::unsupported_operation("there is no extended card")),
        other if methods::is_valid(other) => return Err(A2AError::push_notification_not_supported()),
        other => return Err(A2AError::method_not_found(other)),
    })
}

fn follow(
    node: Arc<Node>,
    bearer: Bearer,
    job: Job,
    to_the_end: bool,
) -> impl Stream<Item = Result<StreamResponse, A2AError>> {
    let first = StreamResponse::Task(job.task.clone());
    let next = move |job: Option<Job>| {
        let (node, bearer) = (node.clone(), bearer.clone());
        async move {
            let job = job.filter(|job| !if to_the_end { job.state().is_terminal() } else { is_at_rest(job) })?;
            let job = match job.changed(&node, &bearer).await {
                Ok(job) => job,
                Err(error) => return Some((vec![Err(error)], None)),
            };
            let (task_id, context_id) = (&job.task.id, &job.task.context_id);
            let file = |artifact| a2a::TaskArtifactUpdateEvent {
                task_id: task_id.clone(),
                context_id: context_id.clone(),
                artifact,
                append: None,
                last_chunk: Some(true),
                metadata: None,
            };
            let status = a2a::TaskStatusUpdateEvent {
                task_id: task_id.clone(),
                context_id: context_id.clone(),
                status: job.task.status.clone(),
                metadata: None,
            };
            let files = job.task.artifacts.iter().flatten().cloned().map(file).map(StreamResponse::ArtifactUpdate);
            Some((files.chain([StreamResponse::StatusUpdate(status)]).map(Ok).collect(), Some(job)))
        }
    };
    stream::iter([Ok(first)]).chain(stream::unfold(Some(job), next).flat_map(stream::iter))
}

async fn list(node: &Node, bearer: &Bearer, filter: a2a::ListTasksRequest) -> Result<a2a::ListTasksResponse, A2AError> {
    let in_context =
        |job: &Job| filter.context_id.as_ref().is_none_or(|id| id.is_empty() || *id == job.task.context_id);
    let mut jobs = Vec::new();
    for job in node.store.all::<Job>() {
        let job = job.map_err(internal)?;
        if !bearer.caller.uses(&job.owner) || !in_context(&job) {
            continue;
        }
        let job = job.refresh(node, bearer, Duration::ZERO).await?;
        let in_state =
            filter.status.as_ref().is_none_or(|state| *state == TaskState::Unspecified || state == job.state());
        if in_state && job.task.status.timestamp >= filter.status_timestamp_after {
            jobs.push((std::cmp::Reverse(job.changed_at), job.task.id));
        }
    }
    jobs.sort();
    let token = filter.page_token.filter(|token| !token.is_empty());
    let offset = token
        .map_or(Ok(0), |token| token.parse::<usize>())
        .map_err(|_| A2AError::invalid_params("pageToken is not one that this node gave"))?;
    let page_size = filter.page_size.filter(|size| *size > 0).unwrap_or(50).min(100);
    let load = |(_, id): &(_, String)| {
        Job::load(node, bearer, id).map(|job| a2a::Task {
            artifacts: job.task.artifacts.filter(|_| filter.include_artifacts == Some(true)),
            ..job.task
        })
    };
    let tasks = jobs.iter().skip(offset).take(page_size as usize).map(load).collect::<Result<Vec<_>, _>>()?;
    let next = Some(offset.saturating_add(tasks.len())).filter(|next| *next < jobs.len());
    Ok(a2a::ListTasksResponse {
        tasks,
        next_page_token: next.map(|next| next.to_string()).unwrap_or_default(),
        page_size,
        total_size: jobs.len() as i32,
    })
}
