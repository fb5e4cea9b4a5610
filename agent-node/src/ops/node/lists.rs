//! `sessions`, `gates`, `messages` and `blocked`. Each caller sees only what is its own.

use crate::policy::{Caller, Policy};
use crate::session::{Gates, Sessions};
use crate::{gate::GateRecord, notice::KeptRecord, ops::handles::Handles, request::Request, store::Store};
use agent_spi::results::{
    BlockedList, Gate, GateList, KeptMessage, List, ListPage, MessageList, SessionEntry, SessionList,
};
use agent_spi::{Result, ops, ops::Paging};
use serde::Serialize;
use std::sync::Arc;

const DEFAULT_PAGE_ITEMS: usize = 100;
/// A page ends early at this size, so that it fits a message.
const MAX_PAGE_BYTES: usize = 768 << 10;

/// One page of a list. It reads no further than it must.
pub fn page_of<T: Serialize>(items: impl IntoIterator<Item = Result<T>>, paging: &Paging) -> Result<ListPage<T>> {
    let offset = paging.offset.unwrap_or(0);
    let most = paging.limit.unwrap_or(DEFAULT_PAGE_ITEMS);
    let mut page = ListPage::new(Vec::new(), None);
    let mut bytes = 0;
    for (at, item) in items.into_iter().enumerate() {
        let item = item?;
        if at < offset {
            continue;
        }
        if page.items.len() == most || bytes >= MAX_PAGE_BYTES {
            page.next = Some(at);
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
    pub fn sessions(&self, caller: &Caller, filter: &ops::Sessions) -> Result<Vec<SessionEntry>> {
        let mut entries = self.sessions.list(caller)?;
        entries.retain(|entry| {
            passes(&filter.session_id, &entry.session_id) && passes(&filter.state, &entry.state.to_string())
        });
        Ok(entries)
    }

    /// The gates, the newest first.
    pub fn gates(&self, caller: &Caller, filter: &ops::Gates) -> Result<impl Iterator<Item = Gate> + use<'_>> {
        let wanted = |gate: &GateRecord| {
            let of_request = filter.request_id.is_none() || filter.request_id == gate.origin.request_id;
            of_request && passes(&filter.session_id, &gate.session_id) && passes(&filter.state, &gate.state.to_string())
        };
        let gates = match &filter.confirm_id {
            Some(id) => {
                Vec::from_iter(self.gates.find(id)?.filter(|gate| caller.oversees(&gate.owner) && wanted(gate)))
            }
            None => self.gates.list(caller, wanted)?,
        };
        Ok(gates.into_iter().map(|gate| self.gates.view(&gate)))
    }

    /// The kept messages, the newest first.
    pub fn messages<'a>(
        &self,
        caller: &'a Caller,
        filter: &'a ops::Messages,
    ) -> impl Iterator<Item = Result<KeptMessage>> + use<'a> {
        let wanted = |kept: &KeptRecord| {
            let of_request = filter.request_id.is_none() || filter.request_id == kept.message.headers.request_id;
            of_request && caller.uses(&kept.owner)
        };
        let newest_first = self.store.all::<KeptRecord>().rev();
        let own = newest_first.filter(move |kept| kept.as_ref().map_or(true, wanted));
        own.map(|kept| kept.map(KeptRecord::into_view))
    }
}

impl Handles<ops::Sessions> for Lists {
    async fn handle(&self, request: &Request, op: ops::Sessions) -> Result<SessionList> {
        let sessions = self.sessions(request.caller(), &op)?;
        page_of(sessions.into_iter().map(Ok), &op.paging).map(List::from_page)
    }
}

impl Handles<ops::Gates> for Lists {
    async fn handle(&self, request: &Request, op: ops::Gates) -> Result<GateList> {
        page_of(self.gates(request.caller(), &op)?.map(Ok), &op.paging).map(List::from_page)
    }
}

impl Handles<ops::Messages> for Lists {
    async fn handle(&self, request: &Request, op: ops::Messages) -> Result<MessageList> {
        page_of(self.messages(request.caller(), &op), &op.paging).map(List::from_page)
    }
}

impl Handles<ops::Blocked> for Lists {
    async fn handle(&self, request: &Request, op: ops::Blocked) -> Result<BlockedList> {
        let refused = self.policy.refused().seen_by(request.caller());
        page_of(refused.into_iter().map(Ok), &op.paging).map(List::from_page)
    }
}
