//! The items of a loop, and the ledger that remembers them.

use super::artifact::Artifact;
use crate::Object;
use crate::ops::{self, Proof};

states! { ItemState in "lowercase" { Failed, Done, Skipped, Unknown } }

results! {
    /// What has become of a loop's items.
    pub struct ItemCounts {
        /// All of them, those that have not been begun too.
        count: usize,
        done: usize,
        /// An earlier run has done them, or a dry run has stopped them.
        skipped: usize,
        /// Nothing of them was submitted, so a later run tries them again.
        failed: usize,
        /// They may have been submitted. Only a person can settle them.
        unknown: usize,
    }

    /// The result of an `each` step.
    pub struct Looped {
        #[serde(flatten)]
        counts: ItemCounts,
    }
    optional {
        /// A line an item: key, state, error, and what was collected.
        records: Vec<Object>,
        /// The same lines, as a file.
        artifact: Artifact,
        /// With `rowsOf`: whether the rows were all of the table's, and what shows it.
        complete: bool,
        proof: Vec<Proof>,
    }

    /// An item that has failed, or whose outcome is unknown.
    pub struct ItemFailure {
        key: String,
        state: ItemState,
        error: String,
    }

    pub struct LedgerEntry {
        key: String,
        state: ItemState,
        /// The run that has last worked on it.
        run_id: Option<String>,
        at: u64,
    }

    pub struct LedgerEntries {
        entries: Vec<LedgerEntry>,
    }
    optional {
        /// The `offset` of the next page, while there is one.
        next: usize,
    }

    pub struct LedgerForgotten {
        name: String,
        forgotten: bool,
    }
}

impl ItemCounts {
    /// Takes in an item that has ended.
    pub fn add(&mut self, state: ItemState) {
        match state {
            ItemState::Done => self.done += 1,
            ItemState::Skipped => self.skipped += 1,
            ItemState::Failed => self.failed += 1,
            ItemState::Unknown => self.unknown += 1,
        }
    }

    pub fn ended(&self) -> usize {
        self.done + self.skipped + self.failed + self.unknown
    }
}

gives!(ops::Ledger => LedgerEntries,
    r#"{"name": "expenses", "state": "unknown"}"#,
    r#"{"entries": [{"key": "0042", "state": "unknown", "runId": "n1.7b…", "at": 1791400000000}]}"#);

gives!(ops::LedgerSet => LedgerEntry,
    r#"{"name": "expenses", "key": "0042", "state": "done"}"#,
    r#"{"key": "0042", "state": "done", "runId": "n1.7b…", "at": 1791400060000}"#);

gives!(ops::LedgerForget => LedgerForgotten, r#"{"name": "expenses"}"#, r#"{"name": "expenses", "forgotten": true}"#);
