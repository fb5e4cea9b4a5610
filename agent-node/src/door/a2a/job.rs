//! An A2A task: one request, followed through its run or its gate.

use crate::door::http::{Bearer, ask};
use crate::request::Credential;
use crate::store::Record;
use crate::{clock, node::Node};
use a2a::{A2AError, Artifact, Message, Part, Role, Task, TaskState, TaskStatus};
use agent_spi::{ErrorCode, Reply};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use std::time::Duration;

#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Job {
    pub task: Task,
    pub owner: String,
    pub run_id: Option<String>,
    pub gate_id: Option<String>,
    /// When its first reply must have come. Past that, a restart has cut the request short.
    pub due_at: u64,
    pub changed_at: u64,
}

impl Record for Job {
    const KIND: &'static str = "a2a";
    fn key(&self) -> String {
        self.task.id.clone()
    }
}

pub fn internal(error: agent_spi::Error) -> A2AError {
    A2AError::internal(error.message)
}

pub async fn call(node: &Node, bearer: &Bearer, message: Value) -> Reply {
    ask(node, Credential::Token(bearer.token.clone()), message).await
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
fn artifacts(node: &Node, result: &Value) -> Vec<Artifact> {
    let listed = ["artifacts", "downloads"].into_iter().flat_map(|key| result[key].as_array().into_iter().flatten());
    let file = |file: &Value| {
        let (id, name) = (file["artifactId"].as_str()?, file["name"].as_str()?);
        let part = Part::url(format!("{}/api/studio/a2a/artifacts/{id}", node.http_url))
            .with_filename(name)
            .with_media_type(file["mediaType"].as_str()?);
        Some(artifact(id, name, part))
    };
    let mut all = vec![artifact("result", "result", Part::data(result.clone()))];
    for file in [&result["artifact"]].into_iter().chain(listed).filter_map(file) {
        all.extend(Some(file.clone()).filter(|_| !all.contains(&file)));
    }
    all
}

impl Job {
    pub fn load(node: &Node, bearer: &Bearer, id: &str) -> Result<Self, A2AError> {
        node.store
            .get::<Self>(id)
            .map_err(internal)?
            .filter(|job| bearer.caller.uses(&job.owner) || job.gate_id.is_some() && bearer.caller.oversees(&job.owner))
            .ok_or_else(|| A2AError::task_not_found(id))
    }

    pub fn state(&self) -> &TaskState {
        &self.task.status.state
    }

    pub fn set(&mut self, state: TaskState, text: &str, data: Option<Value>) {
        let mut message =
            Message::new(Role::Agent, [Part::text(text)].into_iter().chain(data.map(Part::data)).collect());
        (message.task_id, message.context_id) = (Some(self.task.id.clone()), Some(self.task.context_id.clone()));
        if self.task.status.state != state
            || self.task.status.message.as_ref().is_none_or(|said| said.parts != message.parts)
        {
            self.changed_at = clock::now();
            self.task.status =
                TaskStatus { state, message: Some(message), timestamp: Some(std::time::SystemTime::now().into()) };
        }
    }

    /// Takes in the latest word on the request: its own reply, its run, or its gate.
    pub fn absorb(&mut self, node: &Node, mut reply: Reply) {
        reply.result.as_object_mut().and_then(|fields| fields.shift_remove("base64"));
        let result = &reply.result;
        self.run_id = result["runId"].as_str().filter(|_| result.get("outputs").is_some()).map(Into::into);
        let gate = if self.run_id.is_some() { &result["gate"] } else { result };
        let waits =
            gate["waitingForUser"] == true && (reply.success || reply.error_code == Some(ErrorCode::ApprovalRequired));
        self.gate_id = gate["confirmId"].as_str().filter(|_| waits).map(Into::into);
        if waits {
            let text = format!(
                "A person is needed: {}. Answer on this task with confirmed, skipped or cancelled.",
                gate["message"].as_str().unwrap_or_default()
            );
            return self.set(TaskState::InputRequired, &text, Some(gate.clone()));
        }
        if reply.success && self.run_id.is_some() && result["status"] != "completed" {
            return self.set(TaskState::Working, &format!("At step {}", result["step"]), None);
        }
        self.task.artifacts = Some(artifacts(node, result)).filter(|_| !result.is_null());
        let Some(code) = reply.error_code else {
            return self.set(TaskState::Completed, result["answer"].as_str().unwrap_or("Done"), None);
        };
        let state = if code == ErrorCode::Cancelled { TaskState::Canceled } else { TaskState::Failed };
        let error = json!({"errorCode": code, "errorMessage": reply.error_message, "retryable": reply.retryable});
        self.set(state, &format!("{code}: {}", reply.error_message.unwrap_or_default()), Some(error));
    }

    /// Brings the task up to date. It waits up to `wait` for its run to pause or end.
    pub async fn refresh(mut self, node: &Node, bearer: &Bearer, wait: Duration) -> Result<Self, A2AError> {
        let before = self.task.clone();
        let ended = |error: agent_spi::Error| Some(Reply::new(Err(error), Duration::ZERO));
        let news = match (&self.run_id, &self.gate_id) {
            _ if self.state().is_terminal() => None,
            (Some(run_id), _) => Some(
                call(node, bearer, json!({"op": "run.status", "runId": run_id, "waitMs": wait.as_millis() as u64}))
                    .await,
            )
            .filter(|reply| !reply.result.is_null()),
            (_, Some(gate_id)) => {
                let gate =
                    call(node, bearer, json!({"op": "gates", "confirmId": gate_id})).await.result["gates"][0].take();
                match (gate["state"].as_str(), gate["kind"] == "approval") {
                    (None | Some("PENDING"), _) => None,
                    (Some("CONFIRMED"), true) => Reply::deserialize(&gate["outcome"]).ok(),
                    (Some("TIMEOUT"), _) => {
                        ended(ErrorCode::GateTimeout.because("nobody answered the gate in time").with_result(gate))
                    }
                    (Some("CANCELLED"), _) | (_, true) => {
                        ended(ErrorCode::Cancelled.because("the person said no").with_result(gate))
                    }
                    _ => Some(Reply::new(Ok(gate), Duration::ZERO)),
                }
            }
            _ if clock::now() > self.due_at => ended(crate::dispatch::repeats::cut_short()),
            _ => return Self::load(node, bearer, &self.task.id),
        };
        news.into_iter().for_each(|reply| self.absorb(node, reply));
        if self.task != before {
            node.store.put(&self).map_err(internal)?;
        }
        Ok(self)
    }

    /// The task once it has changed.
    pub async fn changed(self, node: &Node, bearer: &Bearer) -> Result<Self, A2AError> {
        const POLL: Duration = Duration::from_secs(5);
        let mut changes = node.changes.subscribe();
        loop {
            let began = tokio::time::Instant::now();
            let now = Self::load(node, bearer, &self.task.id)?.refresh(node, bearer, POLL).await?;
            if now.task.status != self.task.status {
                return Ok(now);
            }
            // A gate on another node gives no sign here, hence the limit.
            let _ = tokio::time::timeout_at(began + POLL, changes.changed()).await;
        }
    }
}
