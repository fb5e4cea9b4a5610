//! Ends the browsers of a node that was killed. A browser leaves when its pipe closes, unless it hangs or is suspended.

use super::processes;
use rustix::process::{Pid, Signal, kill_process_group};
use std::{fs, path::Path};

/// Whether the process is a browser that a node drives, with its user data in `folder`.
fn runs_in(pid: u32, folder: &Path) -> bool {
    // Chromium rewrites its command line as one text, so it cannot be read as arguments.
    let command_line = fs::read(format!("/proc/{pid}/cmdline")).unwrap_or_default();
    let command_line = String::from_utf8_lossy(&command_line);
    let own_data = format!("--user-data-dir={}/", folder.display());
    command_line.contains(&own_data) && command_line.contains("--remote-debugging-pipe")
}

pub fn end_leftovers(folder: &Path) {
    let own_group = processes::group_of(std::process::id());
    for pid in processes::all().filter(|pid| runs_in(*pid, folder)) {
        let group = processes::group_of(pid).filter(|group| Some(*group) != own_group);
        if let Some(group) = group.and_then(Pid::from_raw) {
            let _ = kill_process_group(group, Signal::KILL);
        }
    }
}
