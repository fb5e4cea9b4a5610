//! What an A2A message asks for: a request, a goal, or the answer to its task's gate.

use super::job::{Job, call, internal};
use crate::door::http::Bearer;
use crate::{clock, node::Node};
use a2a::{A2AError, Message, PartContent, SendMessageRequest, Task, TaskState, TaskStatus};
use agent_spi::ops::Decision;
use serde_json::{Value, json};
use std::{sync::Arc, time::Duration};

/// Protobuf has only floats, and 2026.0 must not be typed where 2026 was meant.
fn whole_numbers(value: &mut Value) {
    match value {
        Value::Number(number) => {
            if let Some(whole) = number.as_f64().filter(|n| number.is_f64() && n.fract() == 0.0 && n.abs() < 1e15) {
                *value = (whole as i64).into();
            }
        }
        Value::Array(items) => items.iter_mut().for_each(whole_numbers),
        Value::Object(object) => object.values_mut().for_each(whole_numbers),
        _ => {}
    }
}

/// The message's request body, or else its text.
fn content(message: &Message) -> Result<Result<Value, String>, A2AError> {
    let text = message.parts.iter().filter_map(|part| part.as_text()).collect::<Vec<_>>().join("\n");
    let data = message
        .parts
        .iter()
        .find_map(|part| if let PartContent::Data(data) = &part.content { Some(data.clone()) } else { None });
    let mut body = match data {
        Some(data) => data,
        // Broken JSON is a mistake to report, not a goal to hand to a model.
        None if text.trim_start().starts_with('{') => serde_json::from_str(&text)
            .map_err(|cause| A2AError::invalid_params(format!("the text part is not JSON: {cause}")))?,
        None if text.trim().is_empty() => return Err(A2AError::content_type_not_supported()),
        None => return Ok(Err(text)),
    };
    whole_numbers(&mut body);
    if body.is_object() { Ok(Ok(body)) } else { Err(A2AError::invalid_params("a data part must be a JSON object")) }
}

pub async fn send(node: &Arc<Node>, bearer: &Bearer, sent: SendMessageRequest) -> Result<Job, A2AError> {
    let message = sent.message;
    let content = content(&message)?;
    if message.message_id.is_empty() {
        return Err(A2AError::invalid_params("the message needs a messageId"));
    }
    if let Some(id) = message.task_id.as_ref().filter(|id| !id.is_empty()) {
        return resume(
            node,
            bearer,
            Job::load(node, bearer, id)?.refresh(node, bearer, Duration::ZERO).await?,
            content,
        )
        .await;
    }
    let mut body = content.unwrap_or_else(|goal| {
        let given = |key: &str| message.metadata.as_ref().and_then(|metadata| metadata.get(key));
        json!({"op": "task", "goal": goal, "url": given("url"), "sessionId": given("sessionId"), "profile": given("profile")})
    });
    // The same message again is the same task, and so runs once.
    let id = node.store.key.sign("a2a", &json!([bearer.caller.id, message.message_id, body]).to_string());
    if let Ok(job) = Job::load(node, bearer, &id) {
        return job.refresh(node, bearer, Duration::ZERO).await;
    }
    let context_id = message.context_id.filter(|id| !id.is_empty()).unwrap_or_else(a2a::new_context_id);
    let starts_run =
        [&body["op"], &body["action"], &body["parameters"]["op"]].iter().any(|op| *op == "run" || *op == "task");
    // A run answers at once with its id, so that its task can be cancelled from the start.
    let timeout = body
        .as_object_mut()
        .and_then(|keys| keys.shift_remove("timeoutMs"))
        .filter(|_| !starts_run)
        .unwrap_or(json!(if starts_run { 1 } else { 30_000 }));
    let status =
        TaskStatus { state: TaskState::Submitted, message: None, timestamp: Some(std::time::SystemTime::now().into()) };
    let task = Task { id, context_id, status, artifacts: None, history: None, metadata: None };
    let due_at = clock::now() + timeout.as_u64().unwrap_or(30_000).min(clock::DAY_MS) + 15_000;
    let job =
        Job { task, owner: bearer.caller.id.clone(), run_id: None, gate_id: None, due_at, changed_at: clock::now() };
    node.store.put(&job).map_err(internal)?;
    let request = json!({"messageId": message.message_id, "conversationId": job.task.context_id, "timeoutMs": timeout, "payload": body});
    let (shared, own, mut answered) = (node.clone(), bearer.clone(), job.clone());
    let answering = node.work.spawn(async move {
        answered.absorb(&shared, call(&shared, &own, request).await);
        let stored = shared.store.put(&answered).map(|()| answered);
        shared.changed();
        stored
    });
    if starts_run {
        answering.await.map_err(|cause| A2AError::internal(cause.to_string()))?.map_err(internal)
    } else {
        Ok(job)
    }
}

/// Only a message that states a decision answers the gate. Any other leaves the task as it is, and says so.
async fn resume(node: &Node, bearer: &Bearer, mut job: Job, content: Result<Value, String>) -> Result<Job, A2AError> {
    let Some(gate_id) = job.gate_id.clone() else {
        return Err(A2AError::unsupported_operation("the task does not wait for input; send a message with no taskId"));
    };
    let mut body = content.unwrap_or_else(|word| json!({"action": word}));
    let is_decision = |word: &Value| word.as_str().is_some_and(|word| word.parse::<Decision>().is_ok());
    if let Some(word) =
        body.as_object_mut().and_then(|keys| keys.shift_remove("decision")).filter(|_| body.get("action").is_none())
    {
        body["action"] = word;
    }
    let named = [&body["op"], &body["parameters"]["op"], &body["action"]]
        .into_iter()
        .find(|op| !op.is_null() && !is_decision(op))
        .cloned();
    let other_gate =
        [&body["confirmId"], &body["parameters"]["confirmId"]].into_iter().any(|id| !id.is_null() && *id != gate_id);
    let refusal = if named.is_some_and(|op| op != "human.resume") || other_gate {
        Some("that message states no decision on this task's gate; send confirmed, skipped or cancelled".into())
    } else {
        (body["op"], body["confirmId"]) = (json!("human.resume"), json!(gate_id));
        call(node, bearer, json!({"payload": body})).await.into_outcome().err().map(|error| error.to_string())
    };
    let waited = job.clone();
    job = job.refresh(node, bearer, Duration::ZERO).await?;
    match refusal {
        Some(why) if job.gate_id.is_some() => job.set(TaskState::InputRequired, &why, None),
        // Its run may not have seen the answer yet.
        None if job.gate_id == waited.gate_id => job = job.changed(node, bearer).await?,
        _ => {}
    }
    Ok(job)
}
