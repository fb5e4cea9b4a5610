//! Ledgers: what has become of each key of a loop with `once`, over all runs. They are never pruned.

use super::database::{Need, Store};
use super::record::{Filter, Index, Record};
use crate::signals::Changes;
use agent_spi::results::{ItemState, LedgerEntry};
use agent_spi::{ErrorCode, Result};
use parking_lot::Mutex;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use std::collections::BTreeSet;
use std::sync::Arc;

const MAX_NAME_BYTES: usize = 128;
const MAX_KEY_BYTES: usize = 1000;
/// The roster names each of a node's ledgers.
const MAX_LEDGERS: usize = 1000;

/// A ledger's name is its owner's, as a profile's is.
#[derive(Clone, Serialize, Deserialize)]
pub struct LedgerName {
    pub owner: String,
    pub name: String,
}

impl LedgerName {
    pub fn new(owner: &str, name: &str) -> Result<Self> {
        if !(1..=MAX_NAME_BYTES).contains(&name.len()) || name.contains(char::is_control) {
            return Err(
                ErrorCode::InvalidParams.because(format!("a ledger's name must have 1 to {MAX_NAME_BYTES} bytes"))
            );
        }
        Ok(Self { owner: owner.into(), name: name.into() })
    }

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

    /// How the store and the roster name it. The roster is read by every caller.
    pub fn tag(&self) -> String {
        hex::encode(&Sha256::digest(format!("{}\n{}", self.owner, self.name))[..12])
    }
}

impl Record for LedgerName {
    const KIND: &'static str = "ledger";
    fn key(&self) -> String {
        self.tag()
    }
    fn index(&self) -> Index {
        Index { owner: self.owner.clone(), ..Index::default() }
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
    changes: Changes,
    tags: Arc<Mutex<BTreeSet<String>>>,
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
    pub fn load(store: Store, changes: Changes) -> Result<Self> {
        let tags = store.keys::<LedgerName>(Filter::default()).collect::<Result<_>>()?;
        Ok(Self { store, changes, tags: Arc::new(Mutex::new(tags)), claimed: Arc::default() })
    }

    pub fn tags(&self) -> Vec<String> {
        self.tags.lock().iter().cloned().collect()
    }

    pub fn has(&self, ledger: &LedgerName) -> bool {
        self.tags.lock().contains(&ledger.tag())
    }

    /// Makes the ledger, if it is not there yet.
    pub fn keep(&self, ledger: &LedgerName) -> Result<()> {
        if self.has(ledger) {
            return Ok(());
        }
        if self.tags.lock().len() >= MAX_LEDGERS {
            return Err(
                ErrorCode::TooLarge.because(format!("a node keeps {MAX_LEDGERS} ledgers; ledger.forget deletes one"))
            );
        }
        self.store.put(ledger, Need::Work)?;
        self.tags.lock().insert(ledger.tag());
        self.changes.announce();
        Ok(())
    }

    pub fn claim(&self, ledger: &LedgerName, key: &str) -> Result<Claim> {
        let whole_key = key_of(&ledger.tag(), key);
        if !self.claimed.lock().insert(whole_key.clone()) {
            return Err(ErrorCode::Conflict.because(format!("a run is working on the key {key:.80?} just now")));
        }
        Ok(Claim { claimed: self.claimed.clone(), key: whole_key })
    }

    pub fn entry(&self, ledger: &LedgerName, key: &str) -> Result<Option<LedgerEntry>> {
        Ok(self.store.get::<EntryRecord>(&key_of(&ledger.tag(), key))?.map(|stored| stored.entry))
    }

    /// The latest first, less the first `skip`.
    pub fn entries(
        &self,
        ledger: &LedgerName,
        state: Option<ItemState>,
        skip: usize,
    ) -> impl Iterator<Item = Result<LedgerEntry>> + use<> {
        let filter = Filter { state: state.map(|state| state.to_string()), skip, ..Filter::parts_of(&ledger.tag()) };
        self.store.list::<EntryRecord>(filter).map(|stored| Ok(stored?.entry))
    }

    pub fn put(&self, ledger: &LedgerName, entry: LedgerEntry) -> Result<()> {
        self.keep(ledger)?;
        self.store.put(&EntryRecord { ledger: ledger.tag(), entry }, Need::Decision)
    }

    pub fn forget(&self, ledger: &LedgerName) -> Result<()> {
        let tag = ledger.tag();
        if self.claimed.lock().iter().any(|key| key.starts_with(&tag)) {
            return Err(ErrorCode::Conflict.because("a run is using that ledger; wait for it, or cancel it"));
        }
        self.store.prune::<EntryRecord>(Filter::parts_of(&tag))?;
        self.store.remove::<LedgerName>(&tag, Need::Decision)?;
        self.tags.lock().remove(&tag);
        self.changes.announce();
        Ok(())
    }
}
