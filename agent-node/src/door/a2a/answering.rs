//! A message on a task that exists. One that states a decision is a `human.resume`, under the message's own id.

use super::content::{Content, content_of};
use super::record::{Answered, TaskRecord};
use super::tasks::{Tasks, internal};
use crate::{door::http::Bearer, inbox::is_veto};
use a2a::{A2AError, Message};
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
    token: Value,
    parameters: Value,
}

/// The `human.resume` that a message stands for, less its gate.
struct Resume {
    body: Object,
    named_gate: Option<Value>,
    /// A token fits only one gate.
    has_token: bool,
}

impl Resume {
    /// `None` if the message is about anything else.
    fn of(content: Content) -> Option<Self> {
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
        if named_op.is_some_and(|op| op != ops::HumanResume::NAME) {
            return None;
        }
        body.insert("op".into(), ops::HumanResume::NAME.into());
        let has_token = !outer.token.is_null() || !inner.token.is_null();
        Some(Self {
            body,
            has_token,
            named_gate: [inner.confirm_id, outer.confirm_id].into_iter().find(|id| !id.is_null()),
        })
    }

    fn at(&self, gate_id: &str) -> Value {
        let mut body = self.body.clone();
        body.insert("confirmId".into(), gate_id.into());
        body.into()
    }

    fn is_veto(&self) -> bool {
        is_veto(json!({"payload": self.at("")}).to_string().as_bytes())
    }
}

pub fn is_a_veto(message: &Message) -> bool {
    content_of(message).ok().and_then(Resume::of).is_some_and(|resume| resume.is_veto())
}

fn not_waiting() -> A2AError {
    A2AError::unsupported_operation("the task does not wait for input; send a message with no taskId")
}

fn check_context(task: &TaskRecord, message: &Message) -> Result<(), A2AError> {
    if message.context_id.as_ref().is_some_and(|id| !id.is_empty() && *id != task.task.context_id) {
        return Err(A2AError::invalid_params("contextId is not that of this task, so nothing was decided"));
    }
    Ok(())
}

/// A veto is never too late, and is safe to repeat. So it reaches a gate that has ended too, and needs no id.
async fn veto(
    tasks: &Tasks,
    bearer: &Bearer,
    task_id: &str,
    message: Message,
    resume: Resume,
) -> Result<TaskRecord, A2AError> {
    let known = tasks.overseen(&bearer.caller, task_id)?;
    check_context(&known, &message)?;
    let named = resume.named_gate.as_ref().and_then(Value::as_str).map(str::to_owned);
    let gate_id = match named {
        Some(named) => named,
        None => {
            let task = tasks.lock(task_id).await?.record;
            task.gate_id.or(task.last_gate_id).ok_or_else(not_waiting)?
        }
    };
    let vetoed = tasks.access(bearer).call::<Value>(resume.at(&gate_id)).await;
    vetoed.map_err(|error| A2AError::invalid_params(format!("nothing was frozen: {error}")))?;
    let mut locked = tasks.lock(task_id).await?;
    locked.record.add_to_history(tasks.services.store.key(), message).map_err(internal)?;
    tasks.save(&locked.record, &[])?;
    let task = locked.record.clone();
    drop(locked);
    if task.gate_id == Some(gate_id) { tasks.changed(&task).await } else { Ok(task) }
}

/// The task, and the gate that a message is about: the one that was open when it first came. That is stored before the gate
/// is answered.
async fn gate_for(
    tasks: &Tasks,
    bearer: &Bearer,
    task_id: &str,
    message: &Message,
) -> Result<(TaskRecord, String), A2AError> {
    let by = &bearer.caller.id;
    let mut locked = tasks.lock_for(&bearer.caller, task_id).await?;
    let task = &mut locked.record;
    check_context(task, message)?;
    if let Some(earlier) =
        task.answers.iter().find(|answer| answer.by == *by && answer.message_id == message.message_id)
    {
        return Ok((task.clone(), earlier.gate_id.clone().ok_or_else(not_waiting)?));
    }
    if task.state().is_terminal() {
        return Err(not_waiting());
    }
    if task.answers.len() >= MAX_ANSWERS {
        let full = format!("a task takes {MAX_ANSWERS} messages; answer its gates with human.resume");
        return Err(A2AError::unsupported_operation(full));
    }
    task.answers.push(Answered {
        by: by.clone(),
        message_id: message.message_id.clone(),
        gate_id: task.gate_id.clone(),
    });
    task.add_to_history(tasks.services.store.key(), message.clone()).map_err(internal)?;
    tasks.save(task, &[])?;
    Ok((task.clone(), task.gate_id.clone().ok_or_else(not_waiting)?))
}

/// Whether `by` may mean the approval before this one, which somebody else has answered.
fn may_be_late(task: &TaskRecord, by: &str, gate_id: &str) -> bool {
    let [earlier, latest] = &task.approvals;
    let has_answered_earlier = task.answers.iter().any(|answer| answer.by == by && answer.gate_id == *earlier);
    latest.as_deref() == Some(gate_id) && earlier.is_some() && !has_answered_earlier
}

/// A message that decides nothing leaves the task as it is, and says why.
pub async fn answer(tasks: &Tasks, bearer: &Bearer, task_id: &str, message: Message) -> Result<TaskRecord, A2AError> {
    let resume = match Resume::of(content_of(&message)?) {
        Some(resume) if resume.is_veto() => return veto(tasks, bearer, task_id, message, resume).await,
        other => other,
    };
    let (task, gate_id) = gate_for(tasks, bearer, task_id, &message).await?;
    let refusal = match resume.filter(|resume| resume.named_gate.as_ref().is_none_or(|named| *named == gate_id)) {
        None => Some("that message states no decision on this task's gate; send confirmed, skipped or cancelled".into()),
        Some(Resume { named_gate: None, has_token: false, .. }) if may_be_late(&task, &bearer.caller.id, &gate_id) => {
            Some("somebody else has answered the approval before this one, so say which you mean: send action with confirmId".into())
        }
        Some(resume) => {
            let request = json!({"messageId": message.message_id, "headers": {"traceparent": bearer.traceparent}, "payload": resume.at(&gate_id)});
            let reply = tasks.services.inbox.ask(bearer.credential(), request).await;
            reply.into_outcome().err().map(|error| error.to_string())
        }
    };
    let mut task = tasks.lock(task_id).await?.record;
    match (refusal, task.gate_id.as_ref() == Some(&gate_id)) {
        (Some(why), true) => task.explain_waiting(&why),
        (Some(why), false) => return Err(A2AError::invalid_params(format!("that message's gate has ended: {why}"))),
        // Its run may not have seen the answer yet, or the approved action is still going on.
        (None, true) => task = tasks.changed(&task).await?,
        (None, false) => {}
    }
    Ok(task)
}
