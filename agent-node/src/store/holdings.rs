//! The ledgers, stored flows and schedules that live on this node. The roster names them, so that requests find them.

use super::database::{Need, Store};
use super::records::record::{Filter, Index, Record};
use crate::signals::Changes;
use agent_spi::{ErrorCode, Result};
use parking_lot::Mutex;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use std::{collections::BTreeSet, sync::Arc};

const MAX_NAME_BYTES: usize = 128;
const MAX_HOLDINGS: usize = 2000;

/// Its name is its owner's, as a profile's is.
#[derive(Clone, Serialize, Deserialize)]
pub struct Holding {
    /// `ledger`, `flow` or `schedule`.
    pub kind: String,
    pub owner: String,
    pub name: String,
}

impl Holding {
    fn new(kind: &str, owner: &str, name: &str) -> Result<Self> {
        if !(1..=MAX_NAME_BYTES).contains(&name.len()) || name.contains(char::is_control) {
            return Err(
                ErrorCode::InvalidParams.because(format!("a {kind}'s name must have 1 to {MAX_NAME_BYTES} bytes"))
            );
        }
        Ok(Self { kind: kind.into(), owner: owner.into(), name: name.into() })
    }

    pub fn ledger(owner: &str, name: &str) -> Result<Self> {
        Self::new("ledger", owner, name)
    }

    pub fn flow(owner: &str, name: &str) -> Result<Self> {
        Self::new("flow", owner, name)
    }

    pub fn schedule(owner: &str, name: &str) -> Result<Self> {
        Self::new("schedule", owner, name)
    }

    pub fn is_ledger(&self) -> bool {
        self.kind == "ledger"
    }

    /// How the store and the roster name it. The roster is read by every caller.
    pub fn tag(&self) -> String {
        hex::encode(&Sha256::digest(format!("{}\n{}\n{}", self.kind, self.owner, self.name))[..12])
    }
}

impl Record for Holding {
    const KIND: &'static str = "holding";
    fn key(&self) -> String {
        self.tag()
    }
    fn index(&self) -> Index {
        Index::default()
    }
}

#[derive(Clone)]
pub struct Holdings {
    store: Store,
    changes: Changes,
    tags: Arc<Mutex<BTreeSet<String>>>,
}

impl Holdings {
    pub fn load(store: Store, changes: Changes) -> Result<Self> {
        let tags = store.keys::<Holding>(Filter::default()).collect::<Result<_>>()?;
        Ok(Self { store, changes, tags: Arc::new(Mutex::new(tags)) })
    }

    pub fn tags(&self) -> Vec<String> {
        self.tags.lock().iter().cloned().collect()
    }

    pub fn has(&self, holding: &Holding) -> bool {
        self.tags.lock().contains(&holding.tag())
    }

    /// It comes before whatever is stored under it.
    pub fn keep(&self, holding: &Holding) -> Result<()> {
        if self.has(holding) {
            return Ok(());
        }
        if self.tags.lock().len() >= MAX_HOLDINGS {
            return Err(ErrorCode::TooLarge
                .because(format!("a node keeps {MAX_HOLDINGS} ledgers, flows and schedules in all; delete one")));
        }
        self.store.put(holding, Need::Work)?;
        self.tags.lock().insert(holding.tag());
        self.changes.announce();
        Ok(())
    }

    pub fn forget(&self, holding: &Holding) -> Result<()> {
        self.store.remove::<Holding>(&holding.tag(), Need::Decision)?;
        self.tags.lock().remove(&holding.tag());
        self.changes.announce();
        Ok(())
    }
}
