//! Records that the disk has not taken, and that wait in memory until it does.

use super::record::{Batch, Filter, Place, Row};
use std::collections::BTreeMap;

/// Beyond this only stops are held. There are no more of those than there are sessions and gates.
const MAX_BYTES: usize = 32 << 20;
/// What an entry takes besides its key and its JSON.
const ENTRY_BYTES: usize = 256;

#[derive(Default)]
pub struct Held {
    rows: BTreeMap<Place, Option<Row>>,
    bytes: usize,
}

fn size_of(place: &Place, row: Option<&Row>) -> usize {
    ENTRY_BYTES + place.1.len() + row.map_or(0, |row| row.json.len())
}

impl Held {
    pub fn is_empty(&self) -> bool {
        self.rows.is_empty()
    }

    pub fn has_room(&self) -> bool {
        self.bytes < MAX_BYTES
    }

    /// The change that waits for this place, which is `None` for a removal.
    pub fn get(&self, place: &Place) -> Option<&Option<Row>> {
        self.rows.get(place)
    }

    /// The keys of the waiting records that `filter` picks, the newest last.
    pub fn picked(&self, kind: &str, filter: &Filter) -> Vec<String> {
        let rows = self.rows.iter().filter_map(|(place, row)| Some((place, &row.as_ref()?.index)));
        let mut picked: Vec<_> = rows.filter(|((own, key), index)| *own == kind && filter.picks(key, index)).collect();
        picked.sort_by_key(|(_, index)| index.at);
        picked.into_iter().map(|((_, key), _)| key.clone()).collect()
    }

    pub fn add(&mut self, batch: Batch) {
        self.forget(&batch);
        for (place, row) in batch.0 {
            self.bytes += size_of(&place, row.as_ref());
            self.rows.insert(place, row);
        }
    }

    /// Drops the changes that `newer` has overtaken.
    pub fn forget(&mut self, newer: &Batch) {
        for (place, _) in &newer.0 {
            if let Some(row) = self.rows.remove(place) {
                self.bytes -= size_of(place, row.as_ref());
            }
        }
    }

    pub fn to_batch(&self) -> Batch {
        Batch(self.rows.clone().into_iter().collect())
    }
}
