//! Gathers a list from every node.

use super::relay::{Asker, Relay};
use crate::ops::{Lists, items_needed, page_of};
use crate::{fleet::Fleet, request::Request};
use agent_spi::ops::{self, Paging};
use agent_spi::results::{GateList, List, ListPage, MessageList, SessionList};
use agent_spi::{NodeRecord, Result, Status};
use futures_util::future::join_all;
use serde_json::{Value, json};
use std::{cmp::Reverse, sync::Arc, time::Duration};

const ASK_LIMIT: Duration = Duration::from_secs(3);
/// How many entries each node is asked for. One that has more is named as missing.
const MAX_ENTRIES: usize = 1000;

pub struct FleetLists {
    lists: Lists,
    fleet: Arc<Fleet>,
    relay: Arc<Relay>,
}

impl FleetLists {
    pub fn new(lists: Lists, fleet: Arc<Fleet>, relay: Arc<Relay>) -> Self {
        Self { lists, fleet, relay }
    }

    pub(super) fn has_other_nodes(&self) -> bool {
        !self.fleet.others().is_empty()
    }

    pub(super) async fn gates(&self, request: &Request, asker: Asker<'_>, op: &ops::Gates) -> Result<GateList> {
        let own = self.lists.gates(request.caller(), op, 0);
        self.gather::<GateList>(request, asker, own, &op.paging, |gate| gate.opened_at).await
    }

    pub(super) async fn sessions(
        &self,
        request: &Request,
        asker: Asker<'_>,
        op: &ops::Sessions,
    ) -> Result<SessionList> {
        let own = self.lists.sessions(request.caller(), op);
        self.gather::<SessionList>(request, asker, own, &op.paging, |session| session.opened_at).await
    }

    pub(super) async fn messages(
        &self,
        request: &Request,
        asker: Asker<'_>,
        op: &ops::Messages,
    ) -> Result<MessageList> {
        let own = self.lists.messages(request.caller(), op, 0);
        self.gather::<MessageList>(request, asker, own, &op.paging, |kept| kept.message.timestamp).await
    }

    /// Adds the other nodes' entries to this node's `own`, and returns a page of them all, the newest first.
    pub(super) async fn gather<L: List>(
        &self,
        request: &Request,
        asker: Asker<'_>,
        own: impl Iterator<Item = Result<L::Item>>,
        paging: &Paging,
        time_of: fn(&L::Item) -> u64,
    ) -> Result<L> {
        let mut items = own.take(items_needed(paging)).collect::<Result<Vec<_>>>()?;
        let mut params = request.call().params.clone();
        params.retain(|key, _| !["fleet", "offset"].contains(&key.as_str()));
        params.insert("limit".into(), MAX_ENTRIES.into());
        let body = json!({"op": request.call().op, "parameters": params});
        let others = self.fleet.others();
        let pages = join_all(others.iter().map(|node| self.ask::<L>(node, asker, body.clone()))).await;

        let mut missing = Vec::new();
        for (node, page) in others.iter().zip(pages) {
            if page.as_ref().is_none_or(|page| page.next.is_some()) {
                missing.push(node.node_id.to_string());
            }
            items.extend(page.into_iter().flat_map(|page| page.items));
        }
        items.sort_by_key(|item| Reverse(time_of(item)));
        let mut page = page_of(items.into_iter().map(Ok), paging)?;
        page.missing_nodes = Some(missing);
        Ok(L::from_page(page))
    }

    async fn ask<L: List>(&self, node: &NodeRecord, asker: Asker<'_>, body: Value) -> Option<ListPage<L::Item>> {
        if node.status != Status::Online {
            return None;
        }
        let reply = self.relay.query(&node.node_id, asker, body, ASK_LIMIT).await.ok()?;
        reply.read::<L>().ok().map(L::into_page)
    }
}
