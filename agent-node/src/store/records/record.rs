//! What can be stored, and how it is found again.

use agent_spi::{Error, Result};
use serde::{Serialize, de::DeserializeOwned};

/// Something that is stored. Its JSON is part of the format.
pub trait Record: Serialize + DeserializeOwned {
    const KIND: &'static str;
    fn key(&self) -> String;
    fn index(&self) -> Index;
}

/// What a record can be listed and pruned by, without being read.
#[derive(Clone, Default)]
pub struct Index {
    /// Lists are in the order of this time.
    pub at: u64,
    /// `None` while something may still happen to it.
    pub ended_at: Option<u64>,
    pub owner: String,
    /// These two are matched in any letter case.
    pub state: Option<String>,
    /// The id of the session or run that it is part of.
    pub parent: Option<String>,
    /// An id that a caller has chosen.
    pub reference: Option<String>,
}

/// Picks records by their [`Index`], the newest first. The default picks all.
#[derive(Clone, Default)]
pub struct Filter {
    pub key: Option<String>,
    pub owner: Option<String>,
    pub state: Option<String>,
    pub parent: Option<String>,
    pub reference: Option<String>,
    /// Only those that have not ended.
    pub live: bool,
    pub since: Option<u64>,
    pub before: Option<u64>,
    pub ended_before: Option<u64>,
    /// How many of the newest to leave out.
    pub skip: usize,
}

impl Filter {
    pub fn live() -> Self {
        Self { live: true, ..Self::default() }
    }

    pub fn before(time: u64) -> Self {
        Self { before: Some(time), ..Self::default() }
    }

    pub fn ended_before(time: u64) -> Self {
        Self { ended_before: Some(time), ..Self::default() }
    }

    pub fn parts_of(parent: &str) -> Self {
        Self { parent: Some(parent.into()), ..Self::default() }
    }

    /// As the table judges its rows, for a record that waits in memory.
    pub(in crate::store) fn picks(&self, key: &str, index: &Index) -> bool {
        let is = |wanted: &Option<String>, own: Option<&str>| wanted.is_none() || wanted.as_deref() == own;
        let is_in_any_case = |wanted: &Option<String>, own: &Option<String>| {
            wanted.as_ref().is_none_or(|wanted| own.as_ref().is_some_and(|own| own.eq_ignore_ascii_case(wanted)))
        };
        let conditions = [
            is(&self.key, Some(key)),
            is(&self.owner, Some(&index.owner)),
            is(&self.reference, index.reference.as_deref()),
            is_in_any_case(&self.state, &index.state),
            is_in_any_case(&self.parent, &index.parent),
            !self.live || index.ended_at.is_none(),
            self.since.is_none_or(|since| index.at >= since),
            self.before.is_none_or(|before| index.at < before),
            self.ended_before.is_none_or(|before| index.ended_at.is_some_and(|ended| ended < before)),
        ];
        !conditions.contains(&false)
    }
}

/// A record's kind and key.
pub(in crate::store) type Place = (&'static str, String);

#[derive(Clone)]
pub(in crate::store) struct Row {
    pub index: Index,
    pub json: Vec<u8>,
}

/// Changes that are written together or not at all. A place with no row is emptied.
#[derive(Default)]
pub struct Batch(pub(in crate::store) Vec<(Place, Option<Row>)>);

impl Batch {
    pub fn of<R: Record>(record: &R) -> Result<Self> {
        let mut batch = Self::default();
        batch.put(record)?;
        Ok(batch)
    }

    pub fn put<R: Record>(&mut self, record: &R) -> Result<()> {
        let json = serde_json::to_vec(record).map_err(Error::internal)?;
        self.0.push(((R::KIND, record.key()), Some(Row { index: record.index(), json })));
        Ok(())
    }

    pub fn removing<R: Record>(key: &str) -> Self {
        Self(vec![((R::KIND, key.into()), None)])
    }
}

pub(in crate::store) fn decode<R: Record>(json: &[u8]) -> Result<R> {
    serde_json::from_slice(json).map_err(|cause| Error::internal(format!("a stored {} is damaged: {cause}", R::KIND)))
}
