//! A message that begins a task: a request, a goal or a file.

use super::answering::{answer, is_a_veto};
use super::content::{Content, content_of};
use super::files::{attach, file_parts, put_request};
use super::pushes;
use super::record::TaskRecord;
use super::tasks::{Tasks, internal};
use crate::{clock::DAY_MS, door::http::Bearer, request::session_of, store::Need};
use a2a::{A2AError, Message, PartContent, SendMessageRequest};
use agent_spi::ops::{self, Params};
use agent_spi::{Call, Object};
use serde_json::{Value, json};

const DEFAULT_TIMEOUT_MS: u64 = 30_000;
/// A reply may come this long after its request's own time is up.
const REPLY_GRACE_MS: u64 = 15_000;

pub async fn send(tasks: &Tasks, bearer: &Bearer, sent: SendMessageRequest) -> Result<TaskRecord, A2AError> {
    let message = sent.message;
    if !(1..=1024).contains(&message.message_id.len()) {
        return Err(A2AError::invalid_params("the message needs a messageId of at most 1024 bytes"));
    }
    let push = sent.configuration.and_then(|wanted| wanted.task_push_notification_config);
    // Nothing else that a veto carries may keep it from its gate.
    let push = push.filter(|_| message.task_id.is_none() || !is_a_veto(&message));
    if let Some(config) = &push {
        pushes::check(tasks, config)?;
    }
    if let Some(task_id) = message.task_id.clone().filter(|id| !id.is_empty()) {
        if let Some(mut config) = push {
            config.task_id = task_id.clone();
            pushes::create(tasks, &bearer.caller, config).await?;
        }
        return answer(tasks, bearer, &task_id, message).await;
    }

    let (id, mut body) = request_in(tasks, bearer, &message).await?;
    let call = Call::flatten(body.clone()).ok();
    let starts_run =
        call.as_ref().is_some_and(|call| [ops::Run::NAME, ops::Task::NAME, ops::RunRetry::NAME].contains(&&*call.op));
    let session_id = call.as_ref().and_then(session_of).filter(|_| !starts_run);
    let call_off =
        session_id.map(|id| json!({"op": "request.cancel", "sessionId": id, "requestId": message.message_id}));
    let timeout = match body.shift_remove("timeoutMs") {
        // A run answers at once with its id, so that its task can be cancelled from the start.
        _ if starts_run => json!(1),
        Some(given) => given,
        None => json!(DEFAULT_TIMEOUT_MS),
    };
    let mut is_new = false;
    let new = || {
        is_new = true;
        submit(tasks, bearer, &id, &message, timeout.as_u64().unwrap_or(DEFAULT_TIMEOUT_MS), call_off)
    };
    let mut locked = tasks.lock_or(&id, new).await?;
    if let Some(config) = push {
        pushes::add(tasks, &mut locked.record, config)?;
    }
    if is_new {
        let request = json!({
            "messageId": message.message_id, "conversationId": locked.record.task.context_id, "timeoutMs": timeout,
            "headers": {"traceparent": bearer.traceparent}, "payload": body,
        });
        tasks.services.shutdown.spawn(deliver(tasks.clone(), bearer.clone(), id, request));
    }
    let task = locked.record.clone();
    drop(locked);
    if starts_run && *task.state() == a2a::TaskState::Submitted { tasks.changed(&task).await } else { Ok(task) }
}

/// The task's id and its request. The same message again has the same id.
async fn request_in(tasks: &Tasks, bearer: &Bearer, message: &Message) -> Result<(String, Object), A2AError> {
    let id_of = |body: Value| {
        tasks.services.store.key().sign("a2a", &json!([bearer.caller.id, message.message_id, body]).to_string())
    };
    if let [only] = message.parts.as_slice()
        && let PartContent::Raw(bytes) = &only.content
    {
        let body = put_request(only, bytes);
        return Ok((id_of(json!(body)), body));
    }
    let mut content = content_of(message)?;
    if !file_parts(message).is_empty() {
        attach(tasks, bearer, &id_of(json!(message.parts)), message, &mut content).await?;
    }
    let body = match content {
        Content::Data(body) => body,
        Content::Text(goal) => task_request(goal, message),
    };
    Ok((id_of(json!(body)), body))
}

/// The request for a goal. The message's metadata may say where to work.
fn task_request(goal: String, message: &Message) -> Object {
    let mut body = Object::from_iter([("op".into(), ops::Task::NAME.into()), ("goal".into(), goal.into())]);
    let given = |key: &str| message.metadata.as_ref()?.get(key).cloned();
    for key in ["url", "sessionId", "profile"] {
        body.insert(key.into(), given(key).unwrap_or_default());
    }
    body.extend(given("saveAs").map(|name| ("saveAs".into(), name)));
    body
}

fn submit(
    tasks: &Tasks,
    bearer: &Bearer,
    id: &str,
    message: &Message,
    timeout_ms: u64,
    call_off: Option<Value>,
) -> Result<TaskRecord, A2AError> {
    let (store, now) = (&tasks.services.store, tasks.services.clock.now());
    let context_id = message.context_id.clone().filter(|id| !id.is_empty()).unwrap_or_else(a2a::new_context_id);
    let due_at = now + timeout_ms.min(DAY_MS) + REPLY_GRACE_MS;
    let mut task = TaskRecord::submitted(id.into(), context_id, bearer.caller.id.clone(), due_at, now);
    task.call_off = call_off;
    task.add_to_history(store.key(), message.clone()).map_err(internal)?;
    store.put(&task, Need::Work).map_err(internal)?;
    Ok(task)
}

/// Sends a task's request, and stores what its reply makes of the task, whether or not anyone waits for that.
async fn deliver(tasks: Tasks, bearer: Bearer, id: String, request: Value) {
    let reply = tasks.services.inbox.ask(bearer.credential(), request).await;
    let stored = tasks.lock(&id).await.and_then(|mut locked| tasks.take_in(&mut locked.record, reply));
    if let Err(error) = stored {
        tracing::error!(why = error.message, "the reply of an A2A task could not be stored");
    }
    tasks.services.changes.announce();
}
