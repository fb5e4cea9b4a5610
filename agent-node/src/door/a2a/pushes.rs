//! The addresses that a task's changes are pushed to.

use super::record::TaskRecord;
use super::tasks::{Tasks, internal};
use crate::{policy::Caller, store::Filter};
use a2a::{A2AError, TaskPushNotificationConfig as Config};
use axum::http::HeaderValue;
use serde_json::json;

const MAX_A_TASK: usize = 10;
const MAX_CONFIG_BYTES: usize = 8 << 10;

pub fn check(tasks: &Tasks, config: &Config) -> Result<(), A2AError> {
    if !tasks.services.notices.pushes_at_all() {
        return Err(A2AError::push_notification_not_supported());
    }
    if !config.url.parse().is_ok_and(|url| tasks.services.notices.pushes_to(&url)) {
        return Err(A2AError::invalid_params(
            "url must be an http or https address on a host of the node's [a2a] push_hosts",
        ));
    }
    let login = config.authentication.iter().flat_map(|login| [Some(&login.scheme), login.credentials.as_ref()]);
    if login.chain([config.token.as_ref()]).flatten().any(|text| HeaderValue::from_str(text).is_err()) {
        return Err(A2AError::invalid_params("token and authentication must be texts that fit into a header"));
    }
    if json!(config).to_string().len() > MAX_CONFIG_BYTES {
        return Err(A2AError::invalid_params("a push configuration may have 8 KiB"));
    }
    Ok(())
}

/// Adds an address to a task that is locked, in place of one with its id. One with no id is known by its URL.
pub fn add(tasks: &Tasks, task: &mut TaskRecord, mut config: Config) -> Result<Config, A2AError> {
    let key = tasks.services.store.key();
    let mut private = task.private(key).map_err(internal)?;
    let id = config.id.take().filter(|id| !id.is_empty()).unwrap_or_else(|| key.sign("push", &config.url));
    (config.id, config.task_id) = (Some(id), task.task.id.clone());
    private.pushes.retain(|other| other.id != config.id);
    private.pushes.push(config.clone());
    if private.pushes.len() > MAX_A_TASK {
        return Err(A2AError::invalid_params(format!("a task may have {MAX_A_TASK} push configurations")));
    }
    let is_followed = task.is_pushed;
    task.set_private(key, &private).map_err(internal)?;
    // What it has come to already would never be pushed otherwise.
    tasks.save(task, if task.is_at_rest() { std::slice::from_ref(&config) } else { &[] })?;
    if !is_followed {
        follow(tasks.clone(), task.clone());
    }
    Ok(config)
}

/// Keeps a task up to date while nobody asks about it, until it ends or has no address left.
fn follow(tasks: Tasks, mut task: TaskRecord) {
    tokio::spawn(async move {
        while task.is_pushed && !task.state().is_terminal() {
            match tasks.changed(&task).await {
                Ok(now) => task = now,
                Err(error) => return tracing::debug!(why = error.message, "a task is no longer followed"),
            }
        }
    });
}

pub fn follow_all_after_restart(tasks: &Tasks) {
    for task in tasks.services.store.list::<TaskRecord>(Filter::live()).flatten().filter(|task| task.is_pushed) {
        follow(tasks.clone(), task);
    }
}

/// Only its owner says where a task's results go, and reads the credentials back.
fn check_owner(tasks: &Tasks, caller: &Caller, task_id: &str) -> Result<TaskRecord, A2AError> {
    tasks.stored(task_id)?.filter(|task| task.owner == caller.id).ok_or_else(|| A2AError::task_not_found(task_id))
}

pub async fn create(tasks: &Tasks, caller: &Caller, config: Config) -> Result<Config, A2AError> {
    check_owner(tasks, caller, &config.task_id)?;
    check(tasks, &config)?;
    let mut locked = tasks.lock(&config.task_id).await?;
    add(tasks, &mut locked.record, config)
}

pub fn list(tasks: &Tasks, caller: &Caller, task_id: &str) -> Result<Vec<Config>, A2AError> {
    Ok(check_owner(tasks, caller, task_id)?.private(tasks.services.store.key()).map_err(internal)?.pushes)
}

pub fn get(tasks: &Tasks, caller: &Caller, task_id: &str, id: &str) -> Result<Config, A2AError> {
    let found = list(tasks, caller, task_id)?.into_iter().find(|config| config.id.as_deref() == Some(id));
    found.ok_or_else(|| A2AError::new(a2a::error_code::TASK_NOT_FOUND, "the task has no such push configuration"))
}

pub async fn delete(tasks: &Tasks, caller: &Caller, task_id: &str, id: &str) -> Result<(), A2AError> {
    check_owner(tasks, caller, task_id)?;
    let key = tasks.services.store.key();
    let mut locked = tasks.lock(task_id).await?;
    let mut private = locked.record.private(key).map_err(internal)?;
    private.pushes.retain(|config| config.id.as_deref() != Some(id));
    locked.record.set_private(key, &private).map_err(internal)?;
    tasks.save(&locked.record, &[])?;
    tasks.services.notices.withdraw(&caller.id, &format!("{task_id} {id}")).map_err(internal)
}
