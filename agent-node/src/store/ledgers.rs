//! Ledgers: what has become of each key of a loop with `once`, over all runs. They are never pruned.

use super::database::{Need, Store};
use super::holdings::{Holding, Holdings};
use super::records::record::{Filter, Index, Record};
use agent_spi::results::{ItemState, LedgerEntry};
use agent_spi::{ErrorCode, Result};
use parking_lot::Mutex;
use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;
use std::sync::Arc;

const MAX_KEY_BYTES: usize = 1000;

/// A key as a ledger has it. The spaces around a spreadsheet's cell must not make it another key.
pub fn key_from(text: &str) -> Result<String> {
    match text.trim() {
        "" => Err(ErrorCode::InvalidParams.because("its key is empty")),
        key if key.len() > MAX_KEY_BYTES => {
            Err(ErrorCode::TooLarge.because(format!("a key may have {MAX_KEY_BYTES} bytes")))
        }
        key => Ok(key.into()),
    }
}

#[derive(Serialize, Deserialize)]
pub struct EntryRecord {
    /// Its ledger's tag.
    pub ledger: String,
    pub entry: LedgerEntry,
}

fn key_of(ledger: &str, key: &str) -> String {
    format!("{ledger}/{key}")
}

impl Record for EntryRecord {
    const KIND: &'static str = "entry";
    fn key(&self) -> String {
        key_of(&self.ledger, &self.entry.key)
    }
    fn index(&self) -> Index {
        let state = Some(self.entry.state.to_string());
        Index { at: self.entry.at, state, parent: Some(self.ledger.clone()), ..Index::default() }
    }
}

#[derive(Clone)]
pub struct Ledgers {
    store: Store,
    holdings: Holdings,
    claimed: Arc<Mutex<BTreeSet<String>>>,
}

/// The right to change one key, which one item or one person has at a time.
pub struct Claim {
    claimed: Arc<Mutex<BTreeSet<String>>>,
    key: String,
}

impl Drop for Claim {
    fn drop(&mut self) {
        self.claimed.lock().remove(&self.key);
    }
}

impl Ledgers {
    pub fn new(store: Store, holdings: Holdings) -> Self {
        Self { store, holdings, claimed: Arc::default() }
    }

    pub fn has(&self, ledger: &Holding) -> bool {
        self.holdings.has(ledger)
    }

    pub fn claim(&self, ledger: &Holding, key: &str) -> Result<Claim> {
        let whole_key = key_of(&ledger.tag(), key);
        if !self.claimed.lock().insert(whole_key.clone()) {
            return Err(ErrorCode::Conflict.because(format!("a run is working on the key {key:.80?} just now")));
        }
        Ok(Claim { claimed: self.claimed.clone(), key: whole_key })
    }

    pub fn entry(&self, ledger: &Holding, key: &str) -> Result<Option<LedgerEntry>> {
        Ok(self.store.get::<EntryRecord>(&key_of(&ledger.tag(), key))?.map(|stored| stored.entry))
    }

    /// The latest first, less the first `skip`.
    pub fn entries(
        &self,
        ledger: &Holding,
        state: Option<ItemState>,
        skip: usize,
    ) -> impl Iterator<Item = Result<LedgerEntry>> + use<> {
        let filter = Filter { state: state.map(|state| state.to_string()), skip, ..Filter::parts_of(&ledger.tag()) };
        self.store.list::<EntryRecord>(filter).map(|stored| Ok(stored?.entry))
    }

    pub fn put(&self, ledger: &Holding, entry: LedgerEntry) -> Result<()> {
        self.holdings.keep(ledger)?;
        self.store.put(&EntryRecord { ledger: ledger.tag(), entry }, Need::Decision)
    }

    pub fn forget(&self, ledger: &Holding) -> Result<()> {
        let tag = ledger.tag();
        if self.claimed.lock().iter().any(|key| key.starts_with(&tag)) {
            return Err(ErrorCode::Conflict.because("a run is using that ledger; wait for it, or cancel it"));
        }
        self.store.prune::<EntryRecord>(Filter::parts_of(&tag))?;
        self.holdings.forget(ledger)
    }
}
