//! What an A2A message asks for: a request, a goal, or the answer to its task's gate.

use super::content::{Content, content_of};
use super::record::TaskRecord;
use super::tasks::Tasks;
use crate::{clock::DAY_MS, door::http::Bearer};
use a2a::{A2AError, Message};
use agent_spi::ops::{self, Decision, Params};
use agent_spi::{Call, Object};
use serde::Deserialize;
use serde_json::{Value, json};
use std::time::Duration;

const DEFAULT_TIMEOUT_MS: u64 = 30_000;
/// A reply may come this long after its request's own time is up.
const REPLY_GRACE_MS: u64 = 15_000;

pub async fn send(tasks: &Tasks, bearer: &Bearer, message: Message) -> Result<TaskRecord, A2AError> {
    let content = content_of(&message)?;
    if message.message_id.is_empty() {
        return Err(A2AError::invalid_params("the message needs a messageId"));
    }
    if let Some(id) = message.task_id.as_ref().filter(|id| !id.is_empty()) {
        return answer_gate(tasks, bearer, tasks.current(bearer, id).await?, content).await;
    }
    let body = match content {
        Content::Data(body) => body,
        Content::Text(goal) => task_request(goal, &message),
    };
    let id = tasks.id_for(bearer, &message.message_id, &json!(body));
    match tasks.load(bearer, &id) {
        Ok(known) => tasks.refresh(bearer, known, Duration::ZERO).await,
        Err(_) => begin(tasks, bearer, id, message, body).await,
    }
}

/// The request for a goal. The message's metadata may say where to work.
fn task_request(goal: String, message: &Message) -> Object {
    let mut body = Object::from_iter([("op".into(), ops::Task::NAME.into()), ("goal".into(), goal.into())]);
    for key in ["url", "sessionId", "profile"] {
        let given = message.metadata.as_ref().and_then(|metadata| metadata.get(key));
        body.insert(key.into(), given.cloned().unwrap_or_default());
    }
    body
}

async fn begin(
    tasks: &Tasks,
    bearer: &Bearer,
    id: String,
    message: Message,
    mut body: Object,
) -> Result<TaskRecord, A2AError> {
    let starts_run = Call::flatten(body.clone())
        .is_ok_and(|call| [ops::Run::NAME, ops::Task::NAME, ops::RunRetry::NAME].contains(&&*call.op));
    let timeout = match body.shift_remove("timeoutMs") {
        // A run answers at once with its id, so that its task can be cancelled from the start.
        _ if starts_run => json!(1),
        Some(given) => given,
        None => json!(DEFAULT_TIMEOUT_MS),
    };
    let due = Duration::from_millis(timeout.as_u64().unwrap_or(DEFAULT_TIMEOUT_MS).min(DAY_MS) + REPLY_GRACE_MS);
    let context_id = message.context_id.filter(|id| !id.is_empty()).unwrap_or_else(a2a::new_context_id);
    let request =
        json!({"messageId": message.message_id, "conversationId": context_id, "timeoutMs": timeout, "payload": body});
    let task = tasks.submit(bearer, id, context_id, due)?;
    let replied = tasks.start(bearer.clone(), task.clone(), request);
    if !starts_run {
        return Ok(task);
    }
    replied.await.map_err(|cause| A2AError::internal(cause.to_string()))?
}

/// What a body names, at its top or in its `parameters`.
#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase", default)]
struct Named {
    op: Value,
    action: Value,
    confirm_id: Value,
    parameters: Value,
}

/// The `human.resume` that a message on a waiting task stands for; `None` if it is about anything else.
fn resume_request(content: Content, gate_id: &str) -> Option<Object> {
    let mut body = match content {
        Content::Data(body) => body,
        Content::Text(word) => Object::from_iter([("action".into(), word.into())]),
    };
    if let Some(word) = body.shift_remove("decision") {
        body.entry("action").or_insert(word);
    }
    let outer = Named::deserialize(json!(body)).unwrap_or_default();
    let inner = Named::deserialize(&outer.parameters).unwrap_or_default();
    let is_decision = |word: &Value| word.as_str().is_some_and(|word| word.parse::<Decision>().is_ok());
    let named_op = [&outer.op, &inner.op, &outer.action].into_iter().find(|op| !op.is_null() && !is_decision(op));
    let names_other_gate = [&outer.confirm_id, &inner.confirm_id].into_iter().any(|id| !id.is_null() && id != gate_id);
    if names_other_gate || named_op.is_some_and(|op| op != ops::HumanResume::NAME) {
        return None;
    }
    body.insert("op".into(), ops::HumanResume::NAME.into());
    body.insert("confirmId".into(), gate_id.into());
    Some(body)
}

/// Only a message that states a decision answers the gate. Any other leaves the task as it is, and says so.
async fn answer_gate(
    tasks: &Tasks,
    bearer: &Bearer,
    task: TaskRecord,
    content: Content,
) -> Result<TaskRecord, A2AError> {
    let Some(gate_id) = task.gate_id.clone() else {
        return Err(A2AError::unsupported_operation("the task does not wait for input; send a message with no taskId"));
    };
    let refusal = match resume_request(content, &gate_id) {
        Some(body) => {
            tasks.ask(bearer, json!({"payload": body})).await.into_outcome().err().map(|error| error.to_string())
        }
        None => {
            Some("that message states no decision on this task's gate; send confirmed, skipped or cancelled".into())
        }
    };
    let mut task = tasks.refresh(bearer, task, Duration::ZERO).await?;
    match refusal {
        Some(why) if task.gate_id.is_some() => tasks.explain_waiting(&mut task, &why),
        // Its run may not have seen the answer yet.
        None if task.gate_id == Some(gate_id) => task = tasks.changed(bearer, &task).await?,
        _ => {}
    }
    Ok(task)
}
