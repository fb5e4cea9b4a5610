//! A fair lock for each key, which is gone once nobody holds or waits for it.

use parking_lot::Mutex;
use std::collections::HashMap;
use std::hash::Hash;
use std::sync::{Arc, Weak};

type Lock = tokio::sync::Mutex<()>;

#[derive(Default)]
pub struct Locks<K>(Mutex<HashMap<K, Weak<Lock>>>);

impl<K: Eq + Hash> Locks<K> {
    pub fn of(&self, key: K) -> Arc<Lock> {
        let mut all = self.0.lock();
        if let Some(lock) = all.get(&key).and_then(Weak::upgrade) {
            return lock;
        }
        all.retain(|_, lock| lock.strong_count() > 0);
        let lock = Arc::default();
        all.insert(key, Arc::downgrade(&lock));
        lock
    }
}
