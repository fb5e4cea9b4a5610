//! Stored flows, each with all its versions. They are encrypted, since steps hold what is typed.

use super::database::{Need, Store};
use super::holdings::{Holding, Holdings};
use super::key::Sealed;
use super::records::record::{Batch, Filter, Index, Record};
use agent_spi::results::StoredFlow;
use agent_spi::{ErrorCode, Object, Result, did_you_mean};
use parking_lot::Mutex;
use serde::{Deserialize, Serialize};
use std::sync::Arc;

const MAX_VERSIONS: u64 = 1000;

/// A flow's latest version, less its steps.
#[derive(Serialize, Deserialize)]
struct FlowRecord {
    holding: Holding,
    latest: StoredFlow,
}

impl Record for FlowRecord {
    const KIND: &'static str = "flow";
    fn key(&self) -> String {
        self.holding.tag()
    }
    fn index(&self) -> Index {
        Index { at: self.latest.stored_at, owner: self.holding.owner.clone(), ..Index::default() }
    }
}

#[derive(Serialize, Deserialize)]
struct VersionRecord {
    tag: String,
    about: StoredFlow,
    flow: Sealed,
}

fn key_of(tag: &str, version: u64) -> String {
    format!("{tag}/{version}")
}

impl Record for VersionRecord {
    const KIND: &'static str = "version";
    fn key(&self) -> String {
        key_of(&self.tag, self.about.version)
    }
    fn index(&self) -> Index {
        Index { at: self.about.version, parent: Some(self.tag.clone()), ..Index::default() }
    }
}

#[derive(Clone)]
pub struct StoredFlows {
    store: Store,
    holdings: Holdings,
    /// Held while a version's number is chosen.
    writing: Arc<Mutex<()>>,
}

impl StoredFlows {
    pub fn new(store: Store, holdings: Holdings) -> Self {
        Self { store, holdings, writing: Arc::default() }
    }

    /// The latest stored first.
    pub fn list(&self, owner: &str) -> impl Iterator<Item = Result<StoredFlow>> + use<> {
        self.store
            .list::<FlowRecord>(Filter { owner: Some(owner.into()), ..Filter::default() })
            .map(|stored| Ok(stored?.latest))
    }

    fn latest(&self, holding: &Holding) -> Result<StoredFlow> {
        let Some(stored) = self.store.get::<FlowRecord>(&holding.tag())? else {
            let names: Vec<_> = self.list(&holding.owner).flatten().map(|flow| flow.name).collect();
            let hint = did_you_mean(&holding.name, names.iter().map(String::as_str));
            let node = self.store.node_id();
            return Err(ErrorCode::NotFound.because(format!("node {node} has no stored flow {:?}{hint}", holding.name)));
        };
        Ok(stored.latest)
    }

    /// What is known of a version, and the flow itself.
    pub fn get(&self, holding: &Holding, version: Option<u64>) -> Result<(StoredFlow, Object)> {
        let latest = self.latest(holding)?.version;
        let stored: Option<VersionRecord> = self.store.get(&key_of(&holding.tag(), version.unwrap_or(latest)))?;
        let stored =
            stored.ok_or_else(|| ErrorCode::NotFound.because(format!("that flow has the versions 1 to {latest}")))?;
        Ok((stored.about, self.store.key().unseal(&stored.flow)?))
    }

    pub fn put(&self, holding: &Holding, flow: &Object, now: u64) -> Result<StoredFlow> {
        let _writing = crate::blocking::lock(&self.writing);
        let version = self.store.get::<FlowRecord>(&holding.tag())?.map_or(0, |stored| stored.latest.version) + 1;
        if version > MAX_VERSIONS {
            return Err(
                ErrorCode::TooLarge.because(format!("a flow may have {MAX_VERSIONS} versions; delete it first"))
            );
        }
        let description = flow.get("description").and_then(|text| text.as_str()).map(|text| format!("{text:.500}"));
        let about = StoredFlow::default().name(&holding.name).version(version).stored_at(now).description(description);
        let mut batch = Batch::of(&FlowRecord { holding: holding.clone(), latest: about.clone() })?;
        batch.put(&VersionRecord { tag: holding.tag(), about: about.clone(), flow: self.store.key().seal(flow)? })?;
        self.holdings.keep(holding)?;
        self.store.write(batch, Need::Work)?;
        Ok(about)
    }

    pub fn delete(&self, holding: &Holding) -> Result<()> {
        let _writing = crate::blocking::lock(&self.writing);
        self.latest(holding)?;
        self.store.remove::<FlowRecord>(&holding.tag(), Need::Decision)?;
        self.store.prune::<VersionRecord>(Filter::parts_of(&holding.tag()))?;
        self.holdings.forget(holding)
    }
}
