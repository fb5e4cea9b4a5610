//! Measures a process group by `/proc`.

use rustix::process::Pid;
use std::fs;

/// The proportional set size of the whole group, in bytes.
pub fn of_group(group: Pid) -> Option<u64> {
    let mut kib = 0;
    for entry in fs::read_dir("/proc").ok()?.flatten() {
        let Ok(pid) = entry.file_name().to_string_lossy().parse() else { continue };
        if group_of(pid) == Some(group.as_raw_pid()) {
            kib += kib_of(pid).unwrap_or(0);
        }
    }
    Some(kib * 1024)
}

/// Read from `/proc`, since rustix's `getpgid` panics on a kernel thread, whose group is 0.
fn group_of(pid: u32) -> Option<i32> {
    let stat = fs::read_to_string(format!("/proc/{pid}/stat")).ok()?;
    // After the program's name come the state, the parent and the group.
    let (_, after_name) = stat.rsplit_once(") ")?;
    after_name.split(' ').nth(2)?.parse().ok()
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
