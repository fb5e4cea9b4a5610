//! Decides which node a request belongs to. It sends nothing.

use super::needs::Needs;
use crate::inbox::{Hop, owner_of};
use crate::{fleet::Fleet, session::OwnRecord, store::ProfileName};
use agent_spi::ops::{HumanResume, Params};
use agent_spi::{AGENT_ID, Call, Envelope, Error, ErrorCode, NodeId, NodeRecord, Result, Status};
use sha2::{Digest, Sha256};
use std::sync::Arc;

pub enum Placement {
    Here,
    /// To the node that keeps the request's record.
    Ranked(NodeId),
    /// To the node that has what it names.
    Holder(NodeId),
    /// To a node with room, which this one must remember.
    Spill(NodeId),
}

fn has_room(record: &NodeRecord) -> bool {
    record.status == Status::Online && record.driver_present && record.sessions < record.max_sessions
}

/// The same node for the same key, whichever node asks; a node that joins or leaves moves only its own share.
fn first_ranked<'a>(nodes: impl Iterator<Item = &'a NodeRecord>, key: &str) -> Option<&'a NodeRecord> {
    nodes.max_by_key(|record| Sha256::digest(format!("{key}\n{}", record.node_id)))
}

fn undeliverable(message: String) -> Error {
    ErrorCode::Undeliverable.because(message)
}

fn hosts(record: &NodeRecord, agent: &str) -> bool {
    record.agents.iter().any(|own| own.agent_id == agent)
}

/// Where a request goes that names what `holder` has.
fn place_at_holder(what: &str, holder: &NodeRecord, hop: Hop) -> Result<Placement> {
    let id = &holder.node_id;
    if hop == Hop::Addressed {
        return Err(ErrorCode::Conflict.because(format!("that {what} is on node {id}; address that node, or none")));
    }
    if holder.status != Status::Online {
        return Err(undeliverable(format!(
            "that {what} is on node {id}, which is offline; wait for it, or have the operator forget the node"
        )));
    }
    Ok(Placement::Holder(id.clone()))
}

pub struct Router {
    fleet: Arc<Fleet>,
    own: Arc<OwnRecord>,
}

impl Router {
    pub fn new(fleet: Arc<Fleet>, own: Arc<OwnRecord>) -> Self {
        Self { fleet, own }
    }

    pub(super) fn is_online(&self, node_id: &NodeId) -> bool {
        self.fleet.is_online(node_id)
    }

    /// The other node that owns what the request names, or that the request asks for.
    pub(super) fn owner(&self, envelope: &Envelope, call: &Call, hop: Hop) -> Result<Option<NodeId>> {
        let agent = envelope.to_agent_id.as_deref().unwrap_or(AGENT_ID);
        if self.fleet.handler(agent).is_none() {
            return self.host_of(agent, hop).map(Some);
        }
        let owner = match (owner_of(call), &envelope.to_node_id) {
            (Some(owner), _) => owner,
            (None, Some(addressed)) => addressed.parse()?,
            (None, None) => return Ok(None),
        };
        if owner == *self.own.node_id() || hop == Hop::Last {
            return Ok(None);
        }
        match self.fleet.node(&owner) {
            // The broker keeps it for the node's return: a veto must not be lost.
            Some(record) if record.status == Status::Online || call.op == HumanResume::NAME => Ok(Some(owner)),
            Some(_) => {
                Err(undeliverable(format!("node {owner} is offline; try again when the roster shows it online")))
            }
            None => Err(undeliverable(format!("the roster has no node {owner}"))),
        }
    }

    fn host_of(&self, agent: &str, hop: Hop) -> Result<NodeId> {
        let host =
            self.fleet.nodes().into_iter().find(|record| record.status == Status::Online && hosts(record, agent));
        match host {
            Some(host) if hop != Hop::Last => Ok(host.node_id),
            _ => Err(undeliverable(format!(
                "no node that is online hosts the agent {agent:.100?}; this one hosts {AGENT_ID}"
            ))),
        }
    }

    /// Where a request goes that opens a session, or names something that lives on one node. `key` is the same for its repeats.
    pub(super) fn place(&self, needs: &Needs, key: Option<String>, hop: Hop) -> Result<Placement> {
        if hop == Hop::Last || (!needs.opens && needs.profile.is_none() && needs.holdings.is_empty()) {
            return Ok(Placement::Here);
        }
        let own = self.own.read(Status::Online);
        let mut others = self.fleet.others();
        others.retain(|record| hosts(record, AGENT_ID));
        let tag = needs.profile.as_ref().map(ProfileName::tag);
        // A login can be made again on another node, and a ledger cannot.
        let holdings = needs.holdings.iter().map(|holding| (holding.kind.as_str(), holding.tag()));
        for (what, tag) in holdings.chain(tag.clone().map(|tag| ("profile", tag))) {
            let has_it = |record: &&NodeRecord| {
                if what == "profile" { &record.profiles } else { &record.holdings }.contains(&tag)
            };
            if has_it(&&own) {
                return Ok(Placement::Here);
            }
            if let Some(holder) = others.iter().filter(has_it).min_by_key(|record| record.status != Status::Online) {
                return place_at_holder(what, holder, hop);
            }
        }
        if hop == Hop::Addressed || !(needs.opens || needs.makes) {
            return Ok(Placement::Here);
        }
        // Two first uses of one name must meet on one node. An owner's holdings go together, since they use each other.
        let of_holdings = needs.holdings.first().map(|holding| holding.owner.clone());
        if let Some(key) = of_holdings.or(tag).or(key).filter(|_| hop == Hop::Any)
            && let Some(keeper) = self.record_keeper(&key, &own, &others)?
        {
            return Ok(Placement::Ranked(keeper));
        }
        let with_room = others.iter().filter(|record| has_room(record));
        match with_room.max_by_key(|record| record.max_sessions - record.sessions) {
            Some(roomiest) if !has_room(&own) && needs.holdings.is_empty() => {
                Ok(Placement::Spill(roomiest.node_id.clone()))
            }
            _ => Ok(Placement::Here),
        }
    }

    /// The other node that keeps the record of requests with this key; `None` if it is this one.
    fn record_keeper(&self, key: &str, own: &NodeRecord, others: &[NodeRecord]) -> Result<Option<NodeId>> {
        let counts =
            |record: &&NodeRecord| record.status == Status::Online || self.fleet.grace_left(&record.node_id).is_some();
        let first = first_ranked(others.iter().filter(counts).chain([own]), key).unwrap_or(own);
        let id = &first.node_id;
        if first.status != Status::Online {
            let message = format!(
                "node {id} has just gone offline, and may have run this request; send it again after retryAfterMs"
            );
            return Err(undeliverable(message).retry_after(self.fleet.grace_left(id).unwrap_or_default()));
        }
        Ok(Some(id.clone()).filter(|id| *id != own.node_id))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

        #[test]
        fn a_node_that_leaves_moves_only_its_own_share(key in ".{1,12}", leaver in 0usize..4) {
            let nodes = ["a", "b", "c", "d"].map(|id| NodeRecord::new(id.parse().unwrap(), vec![]));
            let first = first_ranked(nodes.iter(), &key).unwrap();
            let rest = nodes.iter().rev().filter(|node| **node != nodes[leaver]);
            prop_assert!(*first == nodes[leaver] || first_ranked(rest, &key) == Some(first));
        }
    }
}
