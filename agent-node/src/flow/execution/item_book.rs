//! Stores what becomes of a run's items, and keeps their ledgers in step. Each state is written before it can come true.

use crate::flow::expression::OF_EVERY_LINE;
use crate::flow::machine::{Gathering, ItemLine, ItemRef};
use crate::flow::recorder::RunServices;
use crate::policy::Caller;
use crate::sheets;
use crate::store::{Batch, Claim, EntryRecord, Filter, Holding, Index, Need, Record, Store, named};
use agent_spi::ops::{Params, WriteTable};
use agent_spi::results::{Artifact, ItemFailure, ItemState, LedgerEntry};
use agent_spi::{Error, ErrorCode, Object, Result};
use parking_lot::Mutex;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

const MAX_FAILURES: usize = 100;
const MAX_GATHERED_BYTES: usize = 64 << 20;
const CUT_OFF: &str = "the run was cut off in this item, before anything was submitted";
const CUT_OFF_LATE: &str = "the run was cut off in this item, after a step that submits had begun; look at the site";
const GONE: &str = "it is no longer among the loop's items";
const UNSETTLED: &str = "an earlier run may have submitted it; look at the site, and settle it with ledger.set";

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct ItemRecord {
    run_id: String,
    item: ItemRef,
    line: ItemLine,
    /// A retry has it from the run before, and has not come to it yet.
    is_inherited: bool,
    /// The run that has done it: this one, or one that it retries.
    done_in: Option<String>,
}

fn key_of(run_id: &str, item_id: &str) -> String {
    format!("{run_id}/{item_id}")
}

impl Record for ItemRecord {
    const KIND: &'static str = "item";
    fn key(&self) -> String {
        key_of(&self.run_id, &self.item.id)
    }
    fn index(&self) -> Index {
        // A list gives the highest first, and the items that went wrong are listed without reading the others.
        let at = u64::from(u32::MAX).saturating_sub(self.item.order);
        let has_gone_wrong = matches!(self.line.state, ItemState::Failed | ItemState::Unknown);
        Index {
            at,
            parent: Some(self.run_id.clone()),
            reference: has_gone_wrong.then(|| self.run_id.clone()),
            ..Index::default()
        }
    }
}

/// Gives a retry the items that must not be done again.
pub fn inherit_items(store: &Store, from: &str, to: &str) -> Result<()> {
    for earlier in store.list::<ItemRecord>(Filter::parts_of(from)) {
        let earlier = earlier?;
        let is_dealt_with = earlier.done_in.is_some() || earlier.line.state == ItemState::Unknown;
        if is_dealt_with && !earlier.item.is_redone {
            store.put(&ItemRecord { run_id: to.into(), is_inherited: true, ..earlier }, Need::Work)?;
        }
    }
    Ok(())
}

pub fn failures_of(store: &Store, run_id: &str) -> Result<Vec<ItemFailure>> {
    let gone_wrong = store.list::<ItemRecord>(Filter { reference: Some(run_id.into()), ..Filter::default() });
    let failure_of = |ItemRecord { item, line, .. }| {
        ItemFailure::default()
            .key(format!("{:.200}", item.label))
            .state(line.state)
            .error(format!("{:.600}", line.error))
    };
    gone_wrong.take(MAX_FAILURES).map(|stored| stored.map(failure_of)).collect()
}

pub fn remove_items(store: &Store, run_id: &str) -> Result<()> {
    store.prune::<ItemRecord>(Filter::parts_of(run_id))
}

fn line_of(state: ItemState, error: &str) -> ItemLine {
    ItemLine { state, error: error.into(), collected: Object::new() }
}

/// A collected value as a cell of the loop's own file.
fn cell_of(value: &Value) -> String {
    match value {
        Value::String(text) => text.clone(),
        Value::Null => String::new(),
        Value::Array(records) if records.iter().all(Value::is_object) => format!("{} records", records.len()),
        other => other.to_string(),
    }
}

/// An item that is not to be done now.
pub struct Passed {
    pub state: ItemState,
    /// The other run that has done it.
    pub done_in: Option<String>,
}

pub fn has_done(store: &Store, run_id: &str, item_id: &str) -> Result<bool> {
    Ok(store.get::<ItemRecord>(&key_of(run_id, item_id))?.is_some_and(|item| item.line.state == ItemState::Done))
}

pub struct ItemBook {
    services: Arc<RunServices>,
    run_id: String,
    caller: Caller,
    is_dry: bool,
    claims: Mutex<HashMap<String, Claim>>,
    /// The ids of the stored items, by the paths of their loops. They are read when the first loop ends.
    by_loop: Mutex<Option<HashMap<String, Vec<String>>>>,
}

impl ItemBook {
    pub fn new(services: Arc<RunServices>, run_id: String, caller: Caller, is_dry: bool) -> Self {
        Self { services, run_id, caller, is_dry, claims: Mutex::default(), by_loop: Mutex::default() }
    }

    fn ledger_of(&self, item: &ItemRef) -> Result<Option<Holding>> {
        item.ledger.as_ref().map(|name| Holding::ledger(self.caller.profile_owner(), name)).transpose()
    }

    fn record_of(&self, item: &ItemRef, line: ItemLine, done_in: Option<String>) -> ItemRecord {
        ItemRecord { run_id: self.run_id.clone(), item: item.clone(), line, is_inherited: false, done_in }
    }

    /// Writes an item's line and, if the item has the right to, its ledger's entry: both or neither.
    fn write(&self, item: &ItemRef, line: ItemLine, need: Need) -> Result<()> {
        let state = line.state;
        let mut batch =
            Batch::of(&self.record_of(item, line, (state == ItemState::Done).then(|| self.run_id.clone())))?;
        if let Some(ledger) = self.ledger_of(item)?.filter(|_| self.claims.lock().contains_key(&item.id)) {
            let entry = LedgerEntry::default().key(&item.key).state(state).run_id(self.run_id.clone());
            batch.put(&EntryRecord { ledger: ledger.tag(), entry: entry.at(self.services.clock.now()) })?;
        }
        self.services.store.write(batch, need)
    }

    pub fn claim(&self, item: &ItemRef) -> Result<()> {
        let Some(ledger) = self.ledger_of(item)? else { return Ok(()) };
        let RunServices { ledgers, holdings, fleet, .. } = &*self.services;
        if !ledgers.has(&ledger)
            && let Some(other) = fleet.others().iter().find(|node| node.holdings.contains(&ledger.tag()))
        {
            let message = format!("the ledger {:?} is on node {}; run the flow there", ledger.name, other.node_id);
            return Err(ErrorCode::Conflict.because(message));
        }
        if !self.is_dry {
            holdings.keep(&ledger)?;
            let claim = ledgers.claim(&ledger, &item.key)?;
            self.claims.lock().insert(item.id.clone(), claim);
        }
        Ok(())
    }

    /// `None` if the item is to be done now.
    pub fn begin(&self, item: &ItemRef) -> Result<Option<Passed>> {
        let store = &self.services.store;
        let earlier = store.get::<ItemRecord>(&key_of(&self.run_id, &item.id))?;
        if let Some(by_loop) = self.by_loop.lock().as_mut().filter(|_| earlier.is_none()) {
            by_loop.entry(item.of_loop.clone()).or_default().push(item.id.clone());
        }
        let earlier = earlier.filter(|_| !item.is_redone);
        if let Some(own) = earlier.as_ref().filter(|earlier| !earlier.is_inherited) {
            return Ok(Some(Passed { state: own.line.state, done_in: None }));
        }
        self.claim(item)?;
        let entry =
            self.ledger_of(item)?.map(|ledger| self.services.ledgers.entry(&ledger, &item.key)).transpose()?.flatten();
        let inherited = earlier
            .as_ref()
            .map(|earlier| if earlier.done_in.is_some() { ItemState::Done } else { ItemState::Unknown });
        // A person may have settled it since the run before, so the ledger has the last word.
        let (line, done_in) = match (entry.as_ref().map(|entry| entry.state).or(inherited), earlier) {
            (Some(ItemState::Done), Some(earlier)) => {
                (ItemLine { collected: earlier.line.collected, ..line_of(ItemState::Skipped, "") }, earlier.done_in)
            }
            (Some(ItemState::Done), None) => (line_of(ItemState::Skipped, ""), None),
            (Some(ItemState::Unknown), Some(earlier)) if item.ledger.is_none() => (earlier.line, None),
            (Some(ItemState::Unknown), _) => (line_of(ItemState::Unknown, UNSETTLED), None),
            _ => return self.write(item, line_of(ItemState::Failed, CUT_OFF), Need::Work).map(|()| None),
        };
        self.claims.lock().remove(&item.id);
        let state = line.state;
        store.put(&self.record_of(item, line, done_in.clone()), Need::Work)?;
        let by_ledger = entry.and_then(|entry| entry.run_id).filter(|_| state == ItemState::Skipped);
        Ok(Some(Passed { state, done_in: done_in.or(by_ledger) }))
    }

    /// Once this returns, not even a power cut can make a later run submit these items again.
    pub fn before_submit(&self, items: &[ItemRef]) -> Result<()> {
        for item in items {
            if item.ledger.is_some() && !self.claims.lock().contains_key(&item.id) {
                return Err(Error::internal("an item has lost its right to its ledger"));
            }
            self.write(item, line_of(ItemState::Unknown, CUT_OFF_LATE), Need::Work)?;
        }
        self.services.store.sync()
    }

    pub fn end(&self, item: &ItemRef, line: ItemLine, may_be_replayed: bool) -> Result<()> {
        let written = self.write(item, line, Need::Outcome);
        if !may_be_replayed {
            self.claims.lock().remove(&item.id);
        }
        written
    }

    fn stored_ids(&self, of_loop: &str) -> Result<Vec<String>> {
        let mut by_loop = self.by_loop.lock();
        if by_loop.is_none() {
            let mut found: HashMap<String, Vec<String>> = HashMap::new();
            for stored in self.services.store.list::<ItemRecord>(Filter::parts_of(&self.run_id)) {
                let item = stored?.item;
                found.entry(item.of_loop).or_default().push(item.id);
            }
            *by_loop = Some(found);
        }
        Ok(by_loop.as_ref().and_then(|by_loop| by_loop.get(of_loop)).cloned().unwrap_or_default())
    }

    /// The items that an earlier pass has begun, and that have left the loop's list since, as done rows do.
    pub fn vanished(&self, gathering: &Gathering) -> Result<Vec<ItemRef>> {
        let met: BTreeSet<_> = gathering.ids.iter().collect();
        let mut vanished = Vec::new();
        for id in self.stored_ids(&gathering.of_loop)?.iter().filter(|id| !met.contains(id)) {
            let stored = self.services.store.get::<ItemRecord>(&key_of(&self.run_id, id))?;
            vanished.extend(stored.map(|stored| stored.item).filter(|item| !item.is_redone));
        }
        Ok(vanished)
    }

    /// Ends an item that was to be done now, and has vanished.
    pub fn end_vanished(&self, item: &ItemRef) -> Result<ItemState> {
        self.end(item, line_of(ItemState::Failed, GONE), false).map(|()| ItemState::Failed)
    }

    /// The `records` and the `artifact` of a loop's result.
    pub fn report(&self, ids: &[String], headings: &[String], file: Object) -> Result<Value> {
        let mut records = Vec::new();
        let mut bytes = 0;
        for id in ids {
            let Some(ItemRecord { item, mut line, .. }) = self.services.store.get(&key_of(&self.run_id, id))? else {
                continue;
            };
            let mut record = Object::from_iter([
                ("key".into(), item.key.into()),
                ("state".into(), json!(line.state)),
                ("error".into(), line.error.into()),
            ]);
            record.extend(
                headings
                    .iter()
                    .map(|heading| (heading.clone(), line.collected.shift_remove(heading).unwrap_or("".into()))),
            );
            bytes += serde_json::to_vec(&record).map_or(0, |json| json.len());
            if bytes > MAX_GATHERED_BYTES {
                return Err(ErrorCode::TooLarge.because("a loop may collect 64 MiB"));
            }
            records.push(record);
        }
        let artifact = self.write_file(&records, headings, file)?;
        Ok(Object::from_iter([("records".into(), records.into()), ("artifact".into(), json!(artifact))]).into())
    }

    fn write_file(&self, records: &[Object], headings: &[String], mut file: Object) -> Result<Artifact> {
        file.insert("records".into(), json!([]));
        let WriteTable { format, file_name, .. } = WriteTable::parse(file)?;
        let headers: Vec<_> = OF_EVERY_LINE.map(String::from).into_iter().chain(headings.iter().cloned()).collect();
        let artifacts = &self.services.artifacts;
        let draft = artifacts.draft()?;
        let rows = || Ok(records.iter().map(|record| Ok(record.values().map(cell_of).collect())));
        sheets::write_table(draft.path(), format, None, &headers, rows)?;
        let name = named(&file_name.unwrap_or_default(), "", sheets::ending_of(format));
        Ok(artifacts.view(&artifacts.adopt(&self.caller.id, &self.run_id, &name, draft.path())?))
    }
}
