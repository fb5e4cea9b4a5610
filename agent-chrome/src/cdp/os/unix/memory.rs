//! Measures a process group by `/proc`.

use super::processes;
use rustix::process::Pid;
use std::fs;

/// The proportional set size of the whole group, in bytes.
pub fn of_group(group: Pid) -> Option<u64> {
    let members = processes::all().filter(|pid| processes::group_of(*pid) == Some(group.as_raw_pid()));
    let kib = members.filter_map(kib_of).reduce(|sum, kib| sum + kib)?;
    Some(kib * 1024)
}

fn kib_of(pid: u32) -> Option<u64> {
    if let Ok(maps) = fs::read_to_string(format!("/proc/{pid}/smaps_rollup")) {
        return number_after("Pss:", &maps);
    }
    // A sandboxed process hides its maps, and tells only its resident size.
    let status = fs::read_to_string(format!("/proc/{pid}/status")).ok()?;
    number_after("RssAnon:", &status)
}

fn number_after(key: &str, text: &str) -> Option<u64> {
    let value = text.lines().find_map(|line| line.strip_prefix(key))?;
    value.split_whitespace().next()?.parse().ok()
}
