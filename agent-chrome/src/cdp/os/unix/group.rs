//! A browser and its children, as one process group: launch scripts do not always `exec`.

use super::memory;
use super::pipe::{Pipe, attach_pipe};
use rustix::process::{Pid, Signal};
use std::io;
use tokio::process::{Child, Command};
use tokio::sync::Mutex;

/// Its processes end when it is dropped.
pub struct ProcessGroup {
    id: Option<Pid>,
    /// `None` once it has been waited for. From then on, the group's number may be another's.
    leader: Mutex<Option<Child>>,
}

impl ProcessGroup {
    /// Runs `command` as the leader of a new group.
    pub fn spawn(mut command: Command) -> io::Result<(Self, Pipe)> {
        let pipe = attach_pipe(&mut command)?;
        let leader = command.process_group(0).spawn()?;
        let id = leader.id().and_then(|id| Pid::from_raw(id as i32));
        Ok((Self { id, leader: Mutex::new(Some(leader)) }, pipe))
    }

    pub async fn kill(&self) {
        // The lock is held throughout, so that a second caller also returns only when the browser has ended.
        let mut unreaped = self.leader.lock().await;
        if let Some(mut leader) = unreaped.take() {
            self.send_kill();
            let _ = leader.wait().await;
        }
    }

    fn send_kill(&self) {
        if let Some(id) = self.id {
            let _ = rustix::process::kill_process_group(id, Signal::KILL);
        }
    }

    /// In bytes, where the system tells.
    pub fn memory(&self) -> Option<u64> {
        memory::of_group(self.id?)
    }
}

impl Drop for ProcessGroup {
    fn drop(&mut self) {
        if self.leader.get_mut().is_some() {
            self.send_kill();
        }
    }
}
