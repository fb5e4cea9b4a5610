//! A message on a task that exists. One that states a decision is a `human.resume`, under the message's own id.

use super::content::{Content, content_of};
use super::record::{Answered, TaskRecord};
use super::tasks::{Tasks, internal};
use crate::{delivery::is_veto, door::http::Bearer};
use a2a::{A2AError, Message, TaskState};
use agent_spi::Object;
use agent_spi::ops::{self, Decision, Params};
use serde::Deserialize;
use serde_json::{Value, json};

/// None is ever forgotten, since its repeat would then reach a later gate.
const MAX_ANSWERS: usize = 5000;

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

fn is_a_veto(content: Content, gate_id: &str) -> bool {
    resume_request(content, gate_id).is_some_and(|body| is_veto(json!({"payload": body}).to_string().as_bytes()))
}

/// The gate that a message is about: the one that was open when it first came. It is stored before the gate is answered.
async fn gate_for(tasks: &Tasks, bearer: &Bearer, task_id: &str, message: &Message) -> Result<String, A2AError> {
    let by = &bearer.caller.id;
    let mut locked = tasks.lock_for(&bearer.caller, task_id).await?;
    let task = &mut locked.record;
    if message.context_id.as_ref().is_some_and(|id| !id.is_empty() && *id != task.task.context_id) {
        return Err(A2AError::invalid_params("contextId is not that of this task, so nothing was decided"));
    }
    let not_waiting =
        || A2AError::unsupported_operation("the task does not wait for input; send a message with no taskId");
    if let Some(earlier) =
        task.answers.iter().find(|answer| answer.by == *by && answer.message_id == message.message_id)
    {
        return earlier.gate_id.clone().ok_or_else(not_waiting);
    }
    if task.state().is_terminal() {
        return Err(not_waiting());
    }
    let content = content_of(message)?;
    let vetoed = task.last_gate_id.clone().filter(|gate_id| is_a_veto(content, gate_id));
    if task.answers.len() >= MAX_ANSWERS {
        let full = format!("a task takes {MAX_ANSWERS} messages; answer its gates with human.resume");
        return vetoed.ok_or_else(|| A2AError::unsupported_operation(full));
    }
    let gate_id = task.gate_id.clone().or(vetoed);
    task.answers.push(Answered { by: by.clone(), message_id: message.message_id.clone(), gate_id: gate_id.clone() });
    task.add_to_history(tasks.services.store.key(), message.clone()).map_err(internal)?;
    tasks.save(task, &[])?;
    gate_id.ok_or_else(not_waiting)
}

/// A message that decides nothing leaves the task as it is, and says why.
pub async fn answer(tasks: &Tasks, bearer: &Bearer, task_id: &str, message: Message) -> Result<TaskRecord, A2AError> {
    let gate_id = gate_for(tasks, bearer, task_id, &message).await?;
    let refusal = match resume_request(content_of(&message)?, &gate_id) {
        Some(body) => {
            let request = json!({"messageId": message.message_id, "headers": {"traceparent": bearer.traceparent}, "payload": body});
            let reply = tasks.services.inbox.ask(bearer.credential(), request).await;
            reply.into_outcome().err().map(|error| error.to_string())
        }
        None => {
            Some("that message states no decision on this task's gate; send confirmed, skipped or cancelled".into())
        }
    };
    let mut task = tasks.lock(task_id).await?.record;
    let is_at_that_gate = task.gate_id.as_ref() == Some(&gate_id);
    match refusal {
        // That is for this answer only, and is not stored.
        Some(why) if is_at_that_gate => task.set(TaskState::InputRequired, &why, None, tasks.services.clock.now()),
        // Its run may not have seen the answer yet, or the approved action is still going on.
        None if is_at_that_gate => task = tasks.changed(&task).await?,
        _ => {}
    }
    Ok(task)
}
