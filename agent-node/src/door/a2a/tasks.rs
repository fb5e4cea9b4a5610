//! Stores A2A tasks, and keeps each up with its run or its gate.

use super::record::TaskRecord;
use crate::door::{access::NodeAccess, http::Bearer};
use crate::inbox::{Credential, Inbox};
use crate::locks::Locks;
use crate::notice::{Notices, Push};
use crate::policy::{Caller, Policy};
use crate::signals::{Changes, Shutdown};
use crate::store::{Batch, Store};
use crate::{clock::Clock, dispatch::cut_short, gate::GateRecord};
use a2a::{A2AError, StreamResponse, Task, TaskPushNotificationConfig, TaskState};
use agent_spi::results::{Gate, GateKind, GateList, GateState};
use agent_spi::{Error, ErrorCode, Reply};
use serde_json::{Value, json};
use std::{sync::Arc, time::Duration};
use tokio::{sync::OwnedMutexGuard, time::timeout};

/// A run or a gate on another node gives no sign here. It is asked about after pauses that double from the one to the other.
const FIRST_PAUSE: Duration = Duration::from_millis(250);
const LONGEST_PAUSE: Duration = Duration::from_secs(8);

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

/// The whole task is sent, so a push that takes the place of an undelivered one loses nothing.
fn push_of(task: &Task, config: &TaskPushNotificationConfig) -> Option<Push> {
    let mut headers = Vec::from_iter(config.token.clone().map(|token| ("X-A2A-Notification-Token".to_owned(), token)));
    if let Some(login) = &config.authentication {
        let credentials = login.credentials.as_deref().unwrap_or_default();
        headers.push(("Authorization".into(), format!("{} {credentials}", login.scheme).trim().into()));
    }
    let subject = format!("{} {}", task.id, config.id.as_deref()?);
    Some(Push {
        subject,
        url: config.url.parse().ok()?,
        headers,
        body: json!(StreamResponse::Task(task.clone())).to_string(),
    })
}

/// The parts of the node that tasks use.
pub struct TaskServices {
    pub store: Store,
    pub inbox: Inbox,
    pub policy: Arc<Policy>,
    pub notices: Arc<Notices>,
    pub changes: Changes,
    pub shutdown: Shutdown,
    pub clock: Clock,
    pub http_url: String,
}

#[derive(Clone)]
pub struct Tasks {
    pub(super) services: Arc<TaskServices>,
    /// By task, so that older news cannot be stored over newer.
    locks: Arc<Locks<String>>,
}

/// A task that nothing else changes while this is held.
pub struct Locked {
    pub record: TaskRecord,
    _lock: OwnedMutexGuard<()>,
}

impl Tasks {
    pub fn new(services: TaskServices) -> Self {
        Self { services: Arc::new(services), locks: Arc::default() }
    }

    pub(super) fn access(&self, bearer: &Bearer) -> NodeAccess {
        NodeAccess::Inside(self.services.inbox.clone(), bearer.clone())
    }

    /// A task is followed as its owner, whoever looks at it.
    pub(super) async fn ask_as_owner(&self, task: &TaskRecord, message: Value) -> Reply {
        self.services.inbox.ask(Credential::Token(self.services.policy.token_of(&task.owner)), message).await
    }

    pub(super) fn stored(&self, id: &str) -> Result<Option<TaskRecord>, A2AError> {
        self.services.store.get(id).map_err(internal)
    }

    /// The task as it is now, or else the one that `new` makes, which is not stored yet.
    pub(super) async fn lock_or(
        &self,
        id: &str,
        new: impl FnOnce() -> Result<TaskRecord, A2AError>,
    ) -> Result<Locked, A2AError> {
        let lock = self.locks.of(id.into()).lock_owned().await;
        let Some(mut record) = self.stored(id)? else { return Ok(Locked { record: new()?, _lock: lock }) };
        if let Some(reply) = self.news_of(&record).await {
            self.take_in(&mut record, reply)?;
        }
        Ok(Locked { record, _lock: lock })
    }

    pub(super) async fn lock(&self, id: &str) -> Result<Locked, A2AError> {
        self.lock_or(id, || Err(A2AError::task_not_found(id))).await
    }

    /// A task as it was stored, if `caller` may stop it.
    pub(super) fn overseen(&self, caller: &Caller, id: &str) -> Result<TaskRecord, A2AError> {
        self.stored(id)?.filter(|task| caller.oversees(&task.owner)).ok_or_else(|| A2AError::task_not_found(id))
    }

    /// An approver also sees a task that waits at a gate, and one that it has answered.
    pub(super) async fn lock_for(&self, caller: &Caller, id: &str) -> Result<Locked, A2AError> {
        self.overseen(caller, id)?;
        let locked = self.lock(id).await?;
        let task = &locked.record;
        let has_answered = task.answers.iter().any(|answer| answer.by == caller.id);
        if caller.uses(&task.owner) || task.gate_id.is_some() || has_answered {
            Ok(locked)
        } else {
            Err(A2AError::task_not_found(id))
        }
    }

    pub(super) async fn current(&self, caller: &Caller, id: &str) -> Result<TaskRecord, A2AError> {
        Ok(self.lock_for(caller, id).await?.record)
    }

    pub(super) fn save(&self, task: &TaskRecord, pushes: &[TaskPushNotificationConfig]) -> Result<(), A2AError> {
        let pushes = pushes.iter().filter_map(|config| push_of(&task.task, config)).collect();
        let batch = Batch::of(task).map_err(internal)?;
        self.services.notices.write_with_pushes(batch, pushes, &task.owner).map_err(internal)
    }

    /// Stores what a reply makes of a task. A new state or a new gate is pushed, and a gate's question joins the history.
    pub(super) fn take_in(&self, task: &mut TaskRecord, reply: Reply) -> Result<(), A2AError> {
        let TaskServices { store, http_url, clock, .. } = &*self.services;
        let before = task.clone();
        task.apply(reply, http_url, clock.now());
        if task.task == before.task {
            return Ok(());
        }
        let is_new_gate = task.gate_id != before.gate_id && *task.state() == TaskState::InputRequired;
        if let Some(question) = task.task.status.message.clone().filter(|_| is_new_gate) {
            task.add_to_history(store.key(), question).map_err(internal)?;
        }
        let is_pushed = task.is_pushed && (is_new_gate || task.state() != before.state());
        let pushes = if is_pushed { task.private(store.key()).map_err(internal)?.pushes } else { Vec::new() };
        self.save(task, &pushes)
    }

    /// The task as `caller` may see it, with its last `history_length` messages. Results are for whoever may use them, and
    /// the history for the one who sent it.
    pub(super) fn view(
        &self,
        task: &TaskRecord,
        caller: &Caller,
        history_length: Option<i32>,
    ) -> Result<Task, A2AError> {
        let wanted = usize::try_from(history_length.unwrap_or(i32::MAX));
        let wanted = wanted.map_err(|_| A2AError::invalid_params("historyLength cannot be negative"))?;
        let mut shown = task.task.clone();
        if !caller.uses(&task.owner) {
            shown.artifacts = None;
            shown.status.message.take_if(|_| task.state().is_terminal());
        }
        if caller.id == task.owner && wanted > 0 {
            let mut history = task.private(self.services.store.key()).map_err(internal)?.history;
            history.drain(..history.len().saturating_sub(wanted));
            shown.history = Some(history).filter(|history| !history.is_empty());
        }
        Ok(shown)
    }

    async fn news_of(&self, task: &TaskRecord) -> Option<Reply> {
        match (&task.run_id, &task.gate_id) {
            _ if task.state().is_terminal() => None,
            (Some(run_id), _) => {
                let reply = self.ask_as_owner(task, json!({"op": "run.status", "runId": run_id})).await;
                // A run that is no longer kept ends its task. Any other failure to ask may pass.
                Some(reply).filter(|reply| !reply.result.is_null() || reply.error_code == Some(ErrorCode::NotFound))
            }
            (None, Some(gate_id)) => {
                let listed = self.ask_as_owner(task, json!({"op": "gates", "confirmId": gate_id})).await;
                reply_at(listed.read::<GateList>().ok()?.gates.into_iter().next()?)
            }
            (None, None) => (self.services.clock.now() > task.due_at).then(|| failure(cut_short())),
        }
    }

    /// Returns once the task may have changed.
    async fn wait_for_news(&self, task: &TaskRecord, pause: Duration) {
        let TaskServices { store, changes, .. } = &*self.services;
        let mut changes = changes.subscribe();
        let is_open_here =
            |id: &String| store.get::<GateRecord>(id).is_ok_and(|gate| gate.is_some_and(|gate| gate.is_pending()));
        let is_at_gate_here = || task.gate_id.as_ref().is_some_and(is_open_here);
        match &task.run_id {
            _ if is_at_gate_here() => {
                while is_at_gate_here() {
                    let _ = timeout(LONGEST_PAUSE, changes.changed()).await;
                }
            }
            Some(run_id) => {
                let status = json!({"op": "run.status", "runId": run_id, "waitMs": pause.as_millis() as u64});
                if self.ask_as_owner(task, status).await.result.is_null() {
                    tokio::time::sleep(pause).await;
                }
            }
            None if self.stored(&task.task.id).is_ok_and(|now| now.is_some_and(|now| now.task != task.task)) => {}
            None => drop(timeout(pause, changes.changed()).await),
        }
    }

    /// The task once it has changed.
    pub(super) async fn changed(&self, before: &TaskRecord) -> Result<TaskRecord, A2AError> {
        let mut pause = FIRST_PAUSE;
        loop {
            let now = self.lock(&before.task.id).await?.record;
            if now.task.status != before.task.status {
                return Ok(now);
            }
            tokio::select! {
                biased;
                () = self.services.shutdown.begun() => return Err(A2AError::internal("the node is stopping; ask again with GetTask")),
                () = self.wait_for_news(&now, pause) => pause = (pause * 2).min(LONGEST_PAUSE),
            }
        }
    }
}
