//! Watches the disk, and brings the node back to work once that takes writes again.

use crate::{audit::Audit, fleet::Fleet, signals::Changes, store::Store};
use std::{sync::Arc, time::Duration};

const EVERY: Duration = Duration::from_secs(1);

#[derive(Clone)]
pub struct Mender {
    store: Store,
    fleet: Arc<Fleet>,
    audit: Arc<Audit>,
    changes: Changes,
}

impl Mender {
    pub fn new(store: Store, fleet: Arc<Fleet>, audit: Arc<Audit>, changes: Changes) -> Self {
        Self { store, fleet, audit, changes }
    }

    pub async fn run(self) {
        let disk = self.store.disk();
        let mut fault = disk.watch();
        loop {
            disk.check_space();
            if tokio::time::timeout(EVERY, fault.changed()).await.is_ok() {
                self.changes.announce();
            } else if self.is_needed() && disk.has_room_for(0) {
                let mender = self.clone();
                if let Ok(Err(cause)) = tokio::task::spawn_blocking(move || mender.mend()).await {
                    disk.fail(cause.root_cause());
                }
            }
        }
    }

    fn is_needed(&self) -> bool {
        self.store.disk().fault().is_some() || self.fleet.is_behind() || self.audit.is_behind()
    }

    /// Writes all that waits in memory. The store is last, since that ends the fault.
    pub fn mend(&self) -> anyhow::Result<()> {
        self.audit.catch_up()?;
        self.fleet.catch_up()?;
        self.store.recover()
    }
}
