//! `sessions`, `gates`, `messages` and `blocked`. Each caller sees only what is its own.

use crate::policy::{Caller, Policy};
use crate::session::{Gates, Sessions};
use crate::store::{Filter, Store};
use crate::{gate::GateRecord, notice::KeptRecord, ops::handles::Handles, request::Request};
use agent_spi::results::{
    BlockedList, Gate, GateList, KeptMessage, List, ListPage, MessageList, SessionEntry, SessionList,
};
use agent_spi::{Result, ops, ops::Paging};
use serde::Serialize;
use std::sync::Arc;

const DEFAULT_PAGE_ITEMS: usize = 100;
/// A page ends early at this size, so that it fits a message.
const MAX_PAGE_BYTES: usize = 768 << 10;

/// How many items must be known to make this page, and to say whether another follows.
pub fn items_needed(paging: &Paging) -> usize {
    paging.offset.unwrap_or(0).saturating_add(paging.limit.unwrap_or(DEFAULT_PAGE_ITEMS) + 1)
}

/// One page of a whole list.
pub fn page_of<T: Serialize>(items: impl IntoIterator<Item = Result<T>>, paging: &Paging) -> Result<ListPage<T>> {
    page_from(items.into_iter().skip(paging.offset.unwrap_or(0)), paging)
}

/// One page, of the items from its offset on. It reads no further than it must.
pub fn page_from<T: Serialize>(items: impl Iterator<Item = Result<T>>, paging: &Paging) -> Result<ListPage<T>> {
    let most = paging.limit.unwrap_or(DEFAULT_PAGE_ITEMS);
    let mut page = ListPage::new(Vec::new(), None);
    let mut bytes = 0;
    for item in items {
        let item = item?;
        if page.items.len() == most || bytes >= MAX_PAGE_BYTES {
            page.next = Some(paging.offset.unwrap_or(0) + page.items.len());
            break;
        }
        bytes += serde_json::to_vec(&item).map_or(0, |json| json.len());
        page.items.push(item);
    }
    Ok(page)
}

/// Whether `value` is what a filter, if there is one, asks for.
fn passes(filter: &Option<String>, value: &str) -> bool {
    filter.as_ref().is_none_or(|wanted| value.eq_ignore_ascii_case(wanted))
}

#[derive(Clone)]
pub struct Lists {
    sessions: Arc<Sessions>,
    gates: Arc<Gates>,
    store: Store,
    policy: Arc<Policy>,
}

impl Lists {
    pub fn new(sessions: Arc<Sessions>, gates: Arc<Gates>, store: Store, policy: Arc<Policy>) -> Self {
        Self { sessions, gates, store, policy }
    }

    /// The open and frozen sessions, the newest first.
    pub fn sessions(&self, caller: &Caller, op: &ops::Sessions) -> impl Iterator<Item = Result<SessionEntry>> {
        let is_wanted = |entry: &SessionEntry| {
            passes(&op.session_id, &entry.session_id) && passes(&op.state, &entry.state.to_string())
        };
        self.sessions.list(caller).filter(move |entry| entry.as_ref().map_or(true, is_wanted))
    }

    /// The gates, the newest first, less the first `skip`.
    pub fn gates(&self, caller: &Caller, op: &ops::Gates, skip: usize) -> impl Iterator<Item = Result<Gate>> {
        let filter = Filter {
            key: op.confirm_id.clone(),
            owner: caller.overseen_owner(),
            state: op.state.clone(),
            parent: op.session_id.clone(),
            reference: op.request_id.clone(),
            skip,
            ..Filter::default()
        };
        self.store.list::<GateRecord>(filter).map(|gate| Ok(self.gates.view(&gate?)))
    }

    /// The kept messages, the newest first, less the first `skip`.
    pub fn messages(
        &self,
        caller: &Caller,
        op: &ops::Messages,
        skip: usize,
    ) -> impl Iterator<Item = Result<KeptMessage>> {
        let filter = Filter { owner: caller.used_owner(), reference: op.request_id.clone(), skip, ..Filter::default() };
        self.store.list::<KeptRecord>(filter).map(|kept| kept?.into_view(&self.store))
    }
}

impl Handles<ops::Sessions> for Lists {
    async fn handle(&self, request: &Request, op: ops::Sessions) -> Result<SessionList> {
        page_of(self.sessions(request.caller(), &op), &op.paging).map(List::from_page)
    }
}

impl Handles<ops::Gates> for Lists {
    async fn handle(&self, request: &Request, op: ops::Gates) -> Result<GateList> {
        let gates = self.gates(request.caller(), &op, op.paging.offset.unwrap_or(0));
        page_from(gates, &op.paging).map(List::from_page)
    }
}

impl Handles<ops::Messages> for Lists {
    async fn handle(&self, request: &Request, op: ops::Messages) -> Result<MessageList> {
        let messages = self.messages(request.caller(), &op, op.paging.offset.unwrap_or(0));
        page_from(messages, &op.paging).map(List::from_page)
    }
}

impl Handles<ops::Blocked> for Lists {
    async fn handle(&self, request: &Request, op: ops::Blocked) -> Result<BlockedList> {
        let refused = self.policy.refused().seen_by(request.caller());
        page_of(refused.into_iter().map(Ok), &op.paging).map(List::from_page)
    }
}
