//! `ledger`, `ledger.set` and `ledger.forget`.

use super::lists::page_from;
use crate::store::{Holding, Ledgers, key_from};
use crate::{blocking, clock::Clock, ops::handles::Handles, request::Request};
use agent_spi::ops::{self, Settled};
use agent_spi::results::{ItemState, LedgerEntries, LedgerEntry, LedgerForgotten};
use agent_spi::{Error, ErrorCode, Result};

/// A caller who reads only the first page should seldom miss a key.
const DEFAULT_ENTRIES: usize = 10_000;

pub struct LedgerOps {
    ledgers: Ledgers,
    clock: Clock,
}

impl LedgerOps {
    pub fn new(ledgers: Ledgers, clock: Clock) -> Self {
        Self { ledgers, clock }
    }
}

fn ledger_of(request: &Request, name: &str) -> Result<Holding> {
    Holding::ledger(request.caller().profile_owner(), name)
}

fn state_from(word: &str) -> Result<ItemState> {
    let states = [ItemState::Done, ItemState::Failed, ItemState::Unknown];
    let state = states.into_iter().find(|state| word.eq_ignore_ascii_case(&state.to_string()));
    state.ok_or_else(|| ErrorCode::InvalidParams.because("state must be done, failed or unknown"))
}

impl Handles<ops::Ledger> for LedgerOps {
    async fn handle(&self, request: &Request, mut op: ops::Ledger) -> Result<LedgerEntries> {
        let state = op.state.as_deref().map(state_from).transpose()?;
        let entries = self.ledgers.entries(&ledger_of(request, &op.name)?, state, op.paging.offset.unwrap_or(0));
        op.paging.limit.get_or_insert(DEFAULT_ENTRIES);
        let page =
            tokio::task::spawn_blocking(move || page_from(entries, &op.paging)).await.map_err(Error::internal)??;
        Ok(LedgerEntries::default().entries(page.items).next(page.next))
    }
}

impl Handles<ops::LedgerSet> for LedgerOps {
    async fn handle(&self, request: &Request, op: ops::LedgerSet) -> Result<LedgerEntry> {
        let (ledger, key) = (ledger_of(request, &op.name)?, key_from(&op.key)?);
        let _claim = self.ledgers.claim(&ledger, &key)?;
        let earlier = self.ledgers.entry(&ledger, &key)?;
        let state = if op.state == Settled::Done { ItemState::Done } else { ItemState::Failed };
        // A key that was done by hand may be new. One that has failed can only be misspelt.
        if earlier.is_none() && state == ItemState::Failed {
            return Err(ErrorCode::NotFound.because(format!("the ledger {:?} has no key {key:.80?}", op.name)));
        }
        let entry = earlier.unwrap_or_default().key(key).state(state).at(self.clock.now());
        self.ledgers.put(&ledger, entry.clone())?;
        Ok(entry)
    }
}

impl Handles<ops::LedgerForget> for LedgerOps {
    async fn handle(&self, request: &Request, op: ops::LedgerForget) -> Result<LedgerForgotten> {
        let ledger = ledger_of(request, &op.name)?;
        if !self.ledgers.has(&ledger) {
            return Err(ErrorCode::NotFound.because(format!("there is no ledger {:?}", op.name)));
        }
        blocking::in_place(|| self.ledgers.forget(&ledger))?;
        Ok(LedgerForgotten::default().name(op.name).forgotten(true))
    }
}
