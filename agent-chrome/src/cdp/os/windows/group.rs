//! A browser and its children, as one job object. Windows ends them when the node's handle to it closes, however it does.

use super::memory;
use super::pipe::{Pipe, new_pipe};
use process_wrap::tokio::{ChildWrapper, CommandWrap, CreationFlags, JobObject, KillOnDrop};
use std::io;
use std::path::Path;
use tokio::process::Command;
use tokio::sync::Mutex;

/// With a hidden console of its own, the browser does not get the node's Ctrl-C before its login has been saved.
const CREATE_NO_WINDOW: u32 = 0x0800_0000;

/// Held while a pipe can be inherited, so that no browser gets the pipe of another.
static SPAWNING: parking_lot::Mutex<()> = parking_lot::Mutex::new(());

/// Its processes end when it is dropped.
pub struct ProcessGroup {
    leader_id: Option<u32>,
    job: Mutex<Box<dyn ChildWrapper>>,
}

impl ProcessGroup {
    /// Runs `command` in a new job. It is suspended until it is inside, so no child of it can get away.
    pub fn spawn(mut command: Command) -> io::Result<(Self, Pipe)> {
        let spawning = SPAWNING.lock();
        let (pipe, browser_end) = new_pipe()?;
        command.arg(browser_end.flag());
        let mut in_job = CommandWrap::from(command);
        let job = in_job.wrap(CreationFlags(CREATE_NO_WINDOW)).wrap(KillOnDrop).wrap(JobObject).spawn()?;
        drop(browser_end);
        drop(spawning);
        Ok((Self { leader_id: job.id(), job: Mutex::new(job) }, pipe))
    }

    /// Returns once every process has ended, and so has let go of its files.
    pub async fn kill(&self) {
        let mut job = self.job.lock().await;
        if job.start_kill().is_ok() {
            let _ = job.wait().await;
        }
    }

    /// In bytes, where the system tells.
    pub fn memory(&self) -> Option<u64> {
        memory::of_family(self.leader_id?)
    }
}

/// A job leaves no browser behind.
pub fn end_leftovers(_folder: &Path) {}
