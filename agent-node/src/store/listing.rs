//! Lists, counts and prunes records by their index.

use super::database::{Need, Store, unreadable};
use super::records::record::{Filter, Record};
use super::records::table::Position;
use agent_spi::Result;

/// The keys that a filter picks. The store is locked for one at a time, so that a long list keeps nobody waiting.
struct Keys {
    store: Store,
    kind: &'static str,
    filter: Filter,
    /// Those that wait in memory come first, from the last of these.
    held: Vec<String>,
    given_from_memory: Vec<String>,
    last: Option<Position>,
}

impl Keys {
    fn new(store: &Store, kind: &'static str, mut filter: Filter) -> Self {
        let mut held = store.records().held.picked(kind, &filter);
        let given_from_memory = held.clone();
        let skipped = filter.skip.min(held.len());
        held.truncate(held.len() - skipped);
        filter.skip -= skipped;
        Self { store: store.clone(), kind, filter, held, given_from_memory, last: None }
    }

    fn advance(&mut self) -> Result<Option<String>> {
        if let Some(key) = self.held.pop() {
            return Ok(Some(key));
        }
        loop {
            let records = self.store.records();
            let next = records.table.next(self.kind, &self.filter, self.last.as_ref()).map_err(unreadable)?;
            let Some(next) = next else { return Ok(None) };
            let key = self.last.insert(next).key.clone();
            let is_outdated = records.held.get(&(self.kind, key.clone())).is_some();
            if !is_outdated && !self.given_from_memory.contains(&key) {
                return Ok(Some(key));
            }
        }
    }
}

impl Store {
    /// The keys of the records that `filter` picks, the newest first. It ends after an error.
    pub fn keys<R: Record>(&self, filter: Filter) -> impl Iterator<Item = Result<String>> + use<R> {
        let mut keys = Some(Keys::new(self, R::KIND, filter));
        std::iter::from_fn(move || {
            let next = keys.as_mut()?.advance();
            keys.take_if(|_| next.is_err());
            next.transpose()
        })
    }

    /// The records that `filter` picks, the newest first. Each is read only when it is asked for.
    pub fn list<R: Record>(&self, filter: Filter) -> impl Iterator<Item = Result<R>> + use<R> {
        let store = self.clone();
        self.keys::<R>(filter).filter_map(move |key| key.and_then(|key| store.get(&key)).transpose())
    }

    pub fn count<R: Record>(&self, filter: &Filter) -> Result<usize> {
        self.records().table.count(R::KIND, filter).map_err(unreadable)
    }

    /// Removes the records that `filter` picks.
    pub fn prune<R: Record>(&self, filter: Filter) -> Result<()> {
        self.keys::<R>(filter).try_for_each(|key| self.remove::<R>(&key?, Need::Outcome))
    }
}

#[cfg(test)]
mod tests {
    use super::super::records::record::Index;
    use super::*;
    use proptest::prelude::*;
    use std::collections::BTreeMap;

    #[derive(Debug, Clone, PartialEq, serde::Serialize, serde::Deserialize)]
    struct Note {
        key: u8,
        at: u64,
        is_red: bool,
        text: String,
    }

    impl Record for Note {
        const KIND: &'static str = "note";
        fn key(&self) -> String {
            self.key.to_string()
        }
        fn index(&self) -> Index {
            Index { at: self.at, state: self.is_red.then(|| "RED".into()), ..Index::default() }
        }
    }

    /// Some are too large for the table.
    fn note() -> impl Strategy<Value = Note> {
        (0u8..12, 0u64..4, any::<bool>(), prop_oneof![4 => Just(3), 1 => Just(40_000)])
            .prop_map(|(key, at, is_red, bytes)| Note { key, at, is_red, text: "x".repeat(bytes) })
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 12, rng_seed: prop::test_runner::RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

        #[test]
        fn a_list_has_each_match_once_the_newest_first_and_pruning_leaves_no_file(notes in prop::collection::vec(note(), 1..40)) {
            let (store, dir) = Store::temporary();
            let mut latest = BTreeMap::new();
            for note in notes {
                store.put(&note, Need::Work).unwrap();
                latest.insert(note.key, note);
            }
            latest.retain(|_, note| note.is_red);
            let red = Filter { state: Some("red".into()), ..Filter::default() };
            let listed: Vec<Note> = store.list(red.clone()).map(Result::unwrap).collect();
            prop_assert!(listed.is_sorted_by(|one, next| one.at >= next.at));
            prop_assert_eq!(store.count::<Note>(&red).unwrap(), listed.len());
            prop_assert_eq!(BTreeMap::from_iter(listed.iter().map(|note| (note.key, note.clone()))), latest);
            let rest: Vec<Note> = store.list(Filter { skip: 2, ..red }).map(Result::unwrap).collect();
            prop_assert_eq!(&rest[..], listed.get(2..).unwrap_or_default());

            store.prune::<Note>(Filter::default()).unwrap();
            store.mark().unwrap();
            prop_assert_eq!(std::fs::read_dir(dir.path().join("records/values")).unwrap().count(), 0);
        }
    }
}
