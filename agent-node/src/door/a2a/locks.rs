//! Lets one thing at a time happen to each task, so that older news cannot be stored over newer.

use parking_lot::Mutex;
use std::collections::HashMap;
use std::sync::{Arc, Weak};
use tokio::sync::OwnedMutexGuard;

/// A lock is gone once nobody holds or waits for it.
#[derive(Default)]
pub struct Locks(Mutex<HashMap<String, Weak<tokio::sync::Mutex<()>>>>);

impl Locks {
    pub async fn lock(&self, id: &str) -> OwnedMutexGuard<()> {
        let lock = {
            let mut all = self.0.lock();
            all.retain(|_, lock| lock.strong_count() > 0);
            let lock = all.get(id).and_then(Weak::upgrade).unwrap_or_default();
            all.insert(id.into(), Arc::downgrade(&lock));
            lock
        };
        lock.lock_owned().await
    }
}
