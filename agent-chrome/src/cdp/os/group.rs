//! A browser and its children, as one process group: launch scripts do not always `exec`.

use super::memory;
use rustix::process::{Pid, Signal};
use tokio::process::{Child, Command};

pub struct ProcessGroup {
    id: Option<Pid>,
}

impl ProcessGroup {
    /// Runs `command` as the leader of a new group.
    pub fn spawn(command: &mut Command) -> std::io::Result<(Self, Child)> {
        let leader = command.process_group(0).spawn()?;
        let id = leader.id().and_then(|id| Pid::from_raw(id as i32));
        Ok((Self { id }, leader))
    }

    /// Only while the leader has not been waited for: until then its number cannot be another group's.
    pub fn kill(&self) {
        if let Some(id) = self.id {
            let _ = rustix::process::kill_process_group(id, Signal::KILL);
        }
    }

    /// In bytes, where the system tells.
    pub fn memory(&self) -> Option<u64> {
        memory::of_group(self.id?)
    }
}
