//! An A2A task as it is stored: one request, and what its latest reply makes of it. No I/O.

use super::history;
use crate::store::{Index, Key, Record, Sealed};
use a2a::{Artifact, Message, Part, Role, Task, TaskPushNotificationConfig, TaskState, TaskStatus};
use agent_spi::results::{GateKind, Separated, Summary};
use agent_spi::{ErrorCode, Reply, Result};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct TaskRecord {
    pub task: Task,
    pub owner: String,
    pub run_id: Option<String>,
    pub gate_id: Option<String>,
    /// When its first reply must have come. Past that, a restart has cut the request short.
    pub due_at: u64,
    pub changed_at: u64,
    /// The last gate that it has waited at. A veto can still reach that.
    #[serde(default)]
    pub last_gate_id: Option<String>,
    /// Its last approval but one, and its last.
    #[serde(default)]
    pub approvals: [Option<String>; 2],
    /// What calls off its request, if that is one op in a session.
    #[serde(default)]
    pub call_off: Option<Value>,
    #[serde(default)]
    pub answers: Vec<Answered>,
    /// It has addresses to push to.
    #[serde(default)]
    pub is_pushed: bool,
    /// Its [`Private`] part.
    #[serde(default)]
    private: Option<Sealed>,
}

/// A message that was sent on the task. It is about the gate that was open when it first came, and never a later one.
#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Answered {
    pub by: String,
    pub message_id: String,
    pub gate_id: Option<String>,
}

/// It is encrypted: messages hold what is typed, and addresses come with credentials.
#[derive(Default, Serialize, Deserialize)]
pub struct Private {
    pub history: Vec<Message>,
    pub pushes: Vec<TaskPushNotificationConfig>,
}

impl Record for TaskRecord {
    const KIND: &'static str = "a2a";
    fn key(&self) -> String {
        self.task.id.clone()
    }
    fn index(&self) -> Index {
        Index {
            at: self.changed_at,
            ended_at: self.state().is_terminal().then_some(self.changed_at),
            owner: self.owner.clone(),
            state: Some(state_name(self.state())),
            reference: Some(self.task.context_id.clone()),
            ..Index::default()
        }
    }
}

pub(super) fn state_name(state: &TaskState) -> String {
    json!(state).to_string()
}

fn status(state: TaskState, message: Option<Message>, now: u64) -> TaskStatus {
    TaskStatus { state, message, timestamp: Some(crate::clock::system_time(now).into()) }
}

fn artifact(id: &str, name: &str, part: Part) -> Artifact {
    Artifact {
        artifact_id: id.into(),
        name: Some(name.into()),
        description: None,
        parts: vec![part],
        metadata: None,
        extensions: None,
    }
}

/// The result as data, and each file as a link that takes the caller's own token.
fn artifacts(result: Value, summary: &Summary, http_url: &str) -> Vec<Artifact> {
    let mut all = vec![artifact("result", "result", Part::data(result))];
    for file in summary.files().into_iter().map(|file| file.artifact) {
        let link = Part::url(format!("{http_url}/api/studio/a2a/artifacts/{}", file.artifact_id));
        all.push(artifact(
            &file.artifact_id,
            &file.name,
            link.with_filename(&file.name).with_media_type(file.media_type),
        ));
    }
    all
}

impl TaskRecord {
    pub fn submitted(id: String, context_id: String, owner: String, due_at: u64, now: u64) -> Self {
        let status = status(TaskState::Submitted, None, now);
        let task = Task { id, context_id, status, artifacts: None, history: None, metadata: None };
        let (run_id, gate_id, last_gate_id, private) = (None, None, None, None);
        Self {
            task,
            owner,
            run_id,
            gate_id,
            due_at,
            changed_at: now,
            last_gate_id,
            approvals: [None, None],
            call_off: None,
            answers: Vec::new(),
            is_pushed: false,
            private,
        }
    }

    pub fn private(&self, key: &Key) -> Result<Private> {
        self.private.as_ref().map_or_else(|| Ok(Private::default()), |sealed| key.unseal(sealed))
    }

    pub fn set_private(&mut self, key: &Key, private: &Private) -> Result<()> {
        self.is_pushed = !private.pushes.is_empty();
        self.private = Some(key.seal(private)?);
        Ok(())
    }

    pub fn add_to_history(&mut self, key: &Key, mut message: Message) -> Result<()> {
        (message.task_id, message.context_id) = (Some(self.task.id.clone()), Some(self.task.context_id.clone()));
        let mut private = self.private(key)?;
        history::add(&mut private.history, message);
        self.set_private(key, &private)
    }

    pub fn state(&self) -> &TaskState {
        &self.task.status.state
    }

    /// Whether it has ended, or waits for a person.
    pub fn is_at_rest(&self) -> bool {
        self.state().is_terminal() || *self.state() == TaskState::InputRequired
    }

    /// Says why it still waits, before what it waits for. That is for one answer only, and must not be stored.
    pub fn explain_waiting(&mut self, why: &str) {
        if let Some(message) = &mut self.task.status.message {
            message.parts.insert(0, Part::text(why));
        }
    }

    fn set(&mut self, state: TaskState, text: &str, data: Option<Value>, now: u64) {
        let parts: Vec<_> = [Part::text(text)].into_iter().chain(data.map(Part::data)).collect();
        let says_the_same = self.task.status.message.as_ref().is_some_and(|said| said.parts == parts);
        if *self.state() == state && says_the_same {
            return;
        }
        let mut message = Message::new(Role::Agent, parts);
        message.task_id = Some(self.task.id.clone());
        message.context_id = Some(self.task.context_id.clone());
        self.task.status = status(state, Some(message), now);
        self.changed_at = now.max(self.changed_at);
    }

    /// Takes in the latest word on the request: its own reply, its run, or its gate.
    pub fn apply(&mut self, reply: Reply, http_url: &str, now: u64) {
        let summary = Summary::of(&reply.result);
        let result = Separated::without_bytes(reply.result);
        let is_alive = reply.success || reply.error_code == Some(ErrorCode::ApprovalRequired);
        let gate = summary.pending_gate().filter(|_| is_alive);
        self.run_id = summary.run.as_ref().map(|run| run.run_id.clone());
        self.gate_id = gate.map(|gate| gate.confirm_id.clone());
        self.last_gate_id = self.gate_id.clone().or(self.last_gate_id.take());
        if gate.is_some_and(|gate| gate.kind == GateKind::Approval) && self.approvals[1] != self.gate_id {
            self.approvals = [self.approvals[1].take(), self.gate_id.clone()];
        }

        if let Some(gate) = gate {
            let text = format!(
                "A person is needed: {}. Answer on this task with confirmed, skipped or cancelled.",
                gate.message
            );
            let data = if summary.run.is_some() { json!(gate) } else { result };
            return self.set(TaskState::InputRequired, &text, Some(data), now);
        }
        if let Some(run) = summary.run.as_ref().filter(|run| reply.success && !run.status.is_over()) {
            return self.set(TaskState::Working, &format!("At step {}", run.step), None, now);
        }
        self.task.artifacts = (!result.is_null()).then(|| artifacts(result, &summary, http_url));
        let Some(code) = reply.error_code else {
            let answer = summary.run.and_then(|run| run.answer);
            return self.set(TaskState::Completed, answer.as_deref().unwrap_or("Done"), None, now);
        };
        let state = if code == ErrorCode::Cancelled { TaskState::Canceled } else { TaskState::Failed };
        let error = json!({"errorCode": code, "errorMessage": reply.error_message, "retryable": reply.retryable});
        self.set(state, &format!("{code}: {}", reply.error_message.unwrap_or_default()), Some(error), now);
    }
}
