//! Work that waits for the disk.

use tokio::runtime::{Handle, RuntimeFlavor};

/// Does `work` here and now, while the thread's other tasks move on to another. A runtime with one thread has none.
pub fn in_place<T>(work: impl FnOnce() -> T) -> T {
    match Handle::try_current().map(|runtime| runtime.runtime_flavor()) {
        Ok(RuntimeFlavor::MultiThread) => tokio::task::block_in_place(work),
        _ => work(),
    }
}
