//! Stores A2A tasks, and follows each through its run or its gate.

use super::record::TaskRecord;
use crate::signals::{Changes, Shutdown};
use crate::store::{Filter, Need, Store};
use crate::{clock::Clock, delivery::Inbox, dispatch::cut_short, door::http::Bearer};
use a2a::{A2AError, TaskState};
use agent_spi::results::{Gate, GateKind, GateList, GateState};
use agent_spi::{Error, ErrorCode, Reply};
use serde_json::{Value, json};
use std::time::Duration;
use tokio::task::JoinHandle;
use tokio::time::{Instant, timeout_at};

/// A gate on another node gives no sign here, so a task is looked at again this often.
const POLL: Duration = Duration::from_secs(5);

pub fn internal(error: Error) -> A2AError {
    A2AError::internal(error.message)
}

fn failure(error: Error) -> Reply {
    Reply::new(Err(error), Duration::ZERO)
}

/// What a gate's end means for the request that opened it; `None` while there is no end.
fn reply_at(gate: Gate) -> Option<Reply> {
    match (gate.state, gate.kind) {
        (GateState::Pending, _) => None,
        (GateState::Confirmed, GateKind::Approval) => gate.outcome,
        (GateState::Timeout, _) => {
            Some(failure(ErrorCode::GateTimeout.because("nobody answered the gate in time").showing(&gate)))
        }
        (GateState::Cancelled, _) | (_, GateKind::Approval) => {
            Some(failure(ErrorCode::Cancelled.because("the person said no").showing(&gate)))
        }
        _ => Some(Reply::new(Ok(json!(gate)), Duration::ZERO)),
    }
}

#[derive(Clone)]
pub struct Tasks {
    store: Store,
    inbox: Inbox,
    changes: Changes,
    shutdown: Shutdown,
    clock: Clock,
    http_url: String,
}

impl Tasks {
    pub fn new(
        store: Store,
        inbox: Inbox,
        changes: Changes,
        shutdown: Shutdown,
        clock: Clock,
        http_url: String,
    ) -> Self {
        Self { store, inbox, changes, shutdown, clock, http_url }
    }

    pub(super) fn http_url(&self) -> &str {
        &self.http_url
    }

    pub(super) async fn ask(&self, bearer: &Bearer, message: Value) -> Reply {
        self.inbox.ask(bearer.credential(), message).await
    }

    /// The same message again has the same id, and so runs once.
    pub(super) fn id_for(&self, bearer: &Bearer, message_id: &str, body: &Value) -> String {
        self.store.key().sign("a2a", &json!([bearer.caller.id, message_id, body]).to_string())
    }

    pub(super) fn list(&self, filter: Filter) -> impl Iterator<Item = Result<TaskRecord, A2AError>> + use<> {
        self.store.list(filter).map(|task| task.map_err(internal))
    }

    pub(super) fn count(&self, filter: &Filter) -> Result<usize, A2AError> {
        self.store.count::<TaskRecord>(filter).map_err(internal)
    }

    /// A task as it was stored. An approver also sees the tasks that wait at a gate.
    pub(super) fn load(&self, bearer: &Bearer, id: &str) -> Result<TaskRecord, A2AError> {
        let caller = &bearer.caller;
        let may_see =
            |task: &TaskRecord| caller.uses(&task.owner) || (task.gate_id.is_some() && caller.oversees(&task.owner));
        let task = self.store.get::<TaskRecord>(id).map_err(internal)?;
        task.filter(may_see).ok_or_else(|| A2AError::task_not_found(id))
    }

    /// A task as it is now.
    pub(super) async fn current(&self, bearer: &Bearer, id: &str) -> Result<TaskRecord, A2AError> {
        self.refresh(bearer, self.load(bearer, id)?, Duration::ZERO).await
    }

    /// Stores a new task, whose first reply comes within `due`.
    pub(super) fn submit(
        &self,
        bearer: &Bearer,
        id: String,
        context_id: String,
        due: Duration,
    ) -> Result<TaskRecord, A2AError> {
        let now = self.clock.now();
        let task = TaskRecord::submitted(id, context_id, bearer.caller.id.clone(), now + due.as_millis() as u64, now);
        self.store.put(&task, Need::Work).map_err(internal)?;
        Ok(task)
    }

    /// Sends a task's request, and stores what its reply makes of the task, whether or not anyone waits for that.
    pub(super) fn start(
        &self,
        bearer: Bearer,
        mut task: TaskRecord,
        request: Value,
    ) -> JoinHandle<Result<TaskRecord, A2AError>> {
        let tasks = self.clone();
        self.shutdown.spawn(async move {
            let reply = tasks.ask(&bearer, request).await;
            task.apply(reply, &tasks.http_url, tasks.clock.now());
            let stored = tasks.store.put(&task, Need::Outcome);
            tasks.changes.announce();
            stored.map(|()| task).map_err(internal)
        })
    }

    /// Says in a task why it still waits. That is for this answer only, and is not stored.
    pub(super) fn explain_waiting(&self, task: &mut TaskRecord, why: &str) {
        task.set(TaskState::InputRequired, why, None, self.clock.now());
    }

    /// Brings a task up to date. It waits up to `wait` for its run to pause or end.
    pub(super) async fn refresh(
        &self,
        bearer: &Bearer,
        mut task: TaskRecord,
        wait: Duration,
    ) -> Result<TaskRecord, A2AError> {
        let news = match (&task.run_id, &task.gate_id) {
            _ if task.state().is_terminal() => None,
            (Some(run_id), _) => self.news_of_run(bearer, run_id, wait).await,
            (None, Some(gate_id)) => self.news_of_gate(bearer, gate_id).await,
            (None, None) if self.clock.now() > task.due_at => Some(failure(cut_short())),
            (None, None) => return self.load(bearer, &task.task.id),
        };
        let Some(reply) = news else { return Ok(task) };
        let before = task.task.clone();
        task.apply(reply, &self.http_url, self.clock.now());
        if task.task != before {
            self.store.put(&task, Need::Outcome).map_err(internal)?;
        }
        Ok(task)
    }

    async fn news_of_run(&self, bearer: &Bearer, run_id: &str, wait: Duration) -> Option<Reply> {
        let status = json!({"op": "run.status", "runId": run_id, "waitMs": wait.as_millis() as u64});
        Some(self.ask(bearer, status).await).filter(|reply| !reply.result.is_null())
    }

    async fn news_of_gate(&self, bearer: &Bearer, gate_id: &str) -> Option<Reply> {
        let listed = self.ask(bearer, json!({"op": "gates", "confirmId": gate_id})).await.read::<GateList>().ok()?;
        reply_at(listed.gates.into_iter().next()?)
    }

    /// The task once it has changed.
    pub(super) async fn changed(&self, bearer: &Bearer, before: &TaskRecord) -> Result<TaskRecord, A2AError> {
        let mut changes = self.changes.subscribe();
        loop {
            let began = Instant::now();
            let now = self.refresh(bearer, self.load(bearer, &before.task.id)?, POLL).await?;
            if now.task.status != before.task.status {
                return Ok(now);
            }
            let _ = timeout_at(began + POLL, changes.changed()).await;
        }
    }
}
