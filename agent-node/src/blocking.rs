//! Work that waits for the disk.

use parking_lot::{Mutex, MutexGuard};
use tokio::runtime::{Handle, RuntimeFlavor};

/// Does `work` here and now, while the thread's other tasks move on to another. A runtime with one thread has none.
pub fn in_place<T>(work: impl FnOnce() -> T) -> T {
    match Handle::try_current().map(|runtime| runtime.runtime_flavor()) {
        Ok(RuntimeFlavor::MultiThread) => tokio::task::block_in_place(work),
        _ => work(),
    }
}

/// Takes a lock that is held across writes. While a slow disk keeps its holder, those that wait must not keep the other
/// tasks from a veto.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.try_lock().unwrap_or_else(|| in_place(|| mutex.lock()))
}
