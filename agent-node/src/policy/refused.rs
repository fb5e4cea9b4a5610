//! The hosts that have been refused since the node started, for the operator to build an allow list from.

use super::caller::Caller;
use crate::clock::Clock;
use agent_spi::results::BlockedHost;
use parking_lot::Mutex;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::{cmp::Reverse, collections::BTreeMap};

const MAX_HOSTS: usize = 1000;

pub struct RefusedHosts {
    clock: Clock,
    /// By host and caller.
    hosts: Mutex<BTreeMap<(String, String), BlockedHost>>,
    total: AtomicU64,
}

impl RefusedHosts {
    pub(super) fn new(clock: Clock) -> Self {
        Self { clock, hosts: Mutex::default(), total: AtomicU64::default() }
    }

    pub(super) fn note(&self, host: &str, caller: &Caller, reason: String) {
        self.total.fetch_add(1, Relaxed);
        let mut hosts = self.hosts.lock();
        let key = (host.to_owned(), caller.id.clone());
        let entry = hosts.entry(key).or_insert_with(|| BlockedHost::default().host(host).caller(&caller.id));
        entry.count += 1;
        entry.last_at = self.clock.now();
        entry.reason = reason;
        if hosts.len() > MAX_HOSTS
            && let Some(oldest) = hosts.iter().min_by_key(|(_, entry)| entry.last_at).map(|(key, _)| key.clone())
        {
            hosts.remove(&oldest);
        }
    }

    /// Those that `caller` may see, the latest first.
    pub fn seen_by(&self, caller: &Caller) -> Vec<BlockedHost> {
        let mut own: Vec<_> = self.hosts.lock().values().filter(|entry| caller.uses(&entry.caller)).cloned().collect();
        own.sort_by_key(|entry| Reverse(entry.last_at));
        own
    }

    pub fn total(&self) -> u64 {
        self.total.load(Relaxed)
    }
}
