//! Measures a process with all that it has started.

use sysinfo::{Pid, Process, ProcessRefreshKind, ProcessesToUpdate, System};

/// The sum of their private bytes. Working sets would count the browser's shared code once for each process.
pub fn of_family(leader: u32) -> Option<u64> {
    let mut system = System::new().ok()?;
    system.refresh_processes_specifics(ProcessesToUpdate::All, true, ProcessRefreshKind::nothing().with_memory());
    let mut family = vec![system.process(Pid::from_u32(leader))?];
    let mut visited = 0;
    while let Some(parent) = family.get(visited).copied() {
        visited += 1;
        for process in system.processes().values().filter(|process| is_child(process, parent)) {
            if family.iter().all(|member| member.pid() != process.pid()) {
                family.push(process);
            }
        }
    }
    // On Windows, sysinfo gives the private bytes under this name.
    Some(family.into_iter().map(Process::virtual_memory).sum())
}

/// An orphan goes on naming its parent, whose number Windows gives out again.
fn is_child(process: &Process, parent: &Process) -> bool {
    process.parent() == Some(parent.pid()) && process.start_time() >= parent.start_time()
}

#[cfg(test)]
mod tests {
    #[test]
    fn memory_that_is_taken_is_counted() {
        let taken = std::hint::black_box(vec![1u8; 64 << 20]);
        assert!(super::of_family(std::process::id()).unwrap() >= taken.len() as u64);
    }
}
