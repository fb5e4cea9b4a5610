//! Which node takes a request from the agent's inbox. No I/O.
//!
//! The broker deals the inbox out among the nodes, and a request that is then passed on can be overtaken by the next.
//! So each node also reads the whole inbox, and takes from there what names its own sessions. The node that was dealt
//! such a request leaves it. Both decide by the roster's messages so far, which come on the same connection, and so agree.

use crate::fleet::MAX_NODES;
use crate::inbox::{is_likely_answer, is_veto, likely_owner_of};
use agent_spi::{NodeId, NodeRecord, Status};
use std::collections::HashMap;

/// The subscription identifier of the whole inbox, and of a node's share.
pub const WHOLE: usize = 1;
pub const SHARE: usize = 2;

#[derive(Default)]
pub struct Sharing {
    /// The nodes that are online, and whether each reads the whole inbox.
    online: HashMap<NodeId, bool>,
}

impl Sharing {
    pub fn hear(&mut self, node_id: &NodeId, record: Option<&NodeRecord>) {
        self.online.remove(node_id);
        if let Some(record) = record.filter(|record| record.status == Status::Online && self.online.len() < MAX_NODES) {
            self.online.insert(node_id.clone(), record.keeps_order);
        }
    }

    /// The node that takes this request from the whole inbox, if one does.
    fn reader_of(&self, bytes: &[u8]) -> Option<NodeId> {
        // A node alone is dealt everything. One that does not keep order passes on all that it is dealt.
        if self.online.len() < 2 || self.online.values().any(|keeps_order| !keeps_order) {
            return None;
        }
        // A person's word is passed on, since it then waits at the broker for a node that has just died.
        if is_likely_answer(bytes) || is_veto(bytes) {
            return None;
        }
        likely_owner_of(bytes).filter(|owner| self.online.contains_key(owner))
    }

    /// Whether node `own` takes a message that has come by these subscriptions.
    pub fn is_for(&self, own: &NodeId, subscriptions: &[usize], bytes: &[u8]) -> bool {
        let is_from_whole = subscriptions.contains(&WHOLE);
        match self.reader_of(bytes) {
            Some(reader) => is_from_whole && reader == *own,
            None => !is_from_whole || subscriptions.contains(&SHARE),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

        #[test]
        fn exactly_one_node_takes_a_request(
            keep_order in prop::collection::vec(prop::bool::weighted(0.8), 1..4),
            dealt in any::<prop::sample::Index>(),
            owner in 0usize..5,
            op in "click|session\\.freeze",
        ) {
            let id = |at: usize| format!("n{at}").parse::<NodeId>().unwrap();
            let mut sharing = Sharing::default();
            for (at, keeps_order) in keep_order.iter().enumerate() {
                let mut record = NodeRecord::new(id(at), vec![]).with_status(Status::Online);
                record.keeps_order = *keeps_order;
                sharing.hear(&id(at), Some(&record));
            }
            let request = serde_json::json!({"op": op, "sessionId": id(owner).mint()}).to_string();
            let takes = |at: usize, by: usize| sharing.is_for(&id(at), &[by], request.as_bytes());
            let readers: Vec<usize> = (0..keep_order.len()).filter(|at| keep_order[*at] && takes(*at, WHOLE)).collect();
            let dealt = dealt.index(keep_order.len());
            let dealt_takes = !keep_order[dealt] || takes(dealt, SHARE);
            prop_assert_eq!(readers.len() + usize::from(dealt_takes), 1);
            prop_assert!(readers.iter().all(|reader| *reader == owner));
        }
    }
}
