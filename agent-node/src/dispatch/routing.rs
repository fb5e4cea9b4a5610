//! Decides which node a request belongs to. It sends nothing.

use crate::execute::op::{Control, Op, Runs};
use crate::store::profiles::ProfileName;
use crate::{node::Node, policy::Caller, request::Hop, run::flow};
use agent_roster::{NodeRecord, Status};
use agent_spi::ops::{HumanResume, Params};
use agent_spi::{AGENT_ID, Call, Envelope, Error, ErrorCode, NodeId, Result};
use sha2::{Digest, Sha256};
use std::time::Duration;

fn undeliverable(message: String) -> Error {
    ErrorCode::Undeliverable.because(message)
}

fn hosts(record: &NodeRecord, agent: &str) -> bool {
    record.agents.iter().any(|own| own.agent_id == agent)
}

/// The other node that owns what the request names, or that the request asks for.
pub fn owner(node: &Node, envelope: &Envelope, call: &Call, hop: Hop) -> Result<Option<NodeId>> {
    let agent = envelope.to_agent_id.as_deref().unwrap_or(AGENT_ID);
    if node.fleet.handler(agent).is_none() {
        let host = node
            .fleet
            .nodes()
            .into_iter()
            .find(|record| record.status == Status::Online && hosts(record, agent) && hop != Hop::Last);
        return host.map(|record| Some(record.node_id)).ok_or_else(|| {
            undeliverable(format!("no node that is online hosts the agent {agent:.100?}; this one hosts {AGENT_ID}"))
        });
    }
    let by_id = ["confirmId", "runId", "sessionId", "artifactId"]
        .into_iter()
        .find_map(|key| NodeId::owner_of(call.params.get(key)?.as_str()?));
    let owner = by_id.map(Ok).or_else(|| envelope.to_node_id.as_deref().map(str::parse)).transpose()?;
    let Some(owner) = owner.filter(|owner| *owner != node.id && hop != Hop::Last) else { return Ok(None) };
    match node.fleet.node(&owner) {
        // The broker keeps it for the node's return: a veto must not be lost.
        Some(record) if record.status == Status::Online || call.op == HumanResume::NAME => Ok(Some(owner)),
        Some(_) => Err(undeliverable(format!("node {owner} is offline; try again when the roster shows it online"))),
        None => Err(undeliverable(format!("the roster has no node {owner}"))),
    }
}

/// What a request needs of the node that takes it.
pub struct Needs {
    opens: bool,
    profile: Option<ProfileName>,
}

impl Needs {
    pub fn of(op: &Op, caller: &Caller) -> Self {
        let (opens, name, owner) = match op {
            Op::Control(Control::Open(op)) => (true, op.profile.clone(), None),
            Op::Runs(Runs::Run(op)) if op.session_id.is_none() => (true, flow::profile_of(op), None),
            Op::Runs(Runs::Task(op)) if op.session_id.is_none() => (true, op.profile.clone(), None),
            Op::Control(Control::ProfileForget(op)) => (false, Some(op.profile.clone()), op.owner.clone()),
            _ => (false, None, None),
        };
        Self {
            opens,
            profile: name.map(|name| ProfileName { owner: owner.unwrap_or(caller.profile_owner().into()), name }),
        }
    }
}

pub enum Placement {
    Here,
    /// To the node that keeps the request's record.
    Ranked(NodeId),
    /// To the node that has the profile.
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

/// Where a request goes that opens a session or names a profile. `key` is the same for its repeats.
pub fn place(node: &Node, needs: &Needs, key: Option<String>, hop: Hop) -> Result<Placement> {
    if hop == Hop::Last || (!needs.opens && needs.profile.is_none()) {
        return Ok(Placement::Here);
    }
    let own = node.record(Status::Online);
    let others: Vec<_> =
        node.fleet.nodes().into_iter().filter(|record| record.node_id != node.id && hosts(record, AGENT_ID)).collect();
    let tag = needs.profile.as_ref().map(ProfileName::tag);
    let mut holders: Vec<_> = [&own]
        .into_iter()
        .chain(&others)
        .filter(|record| tag.as_ref().is_some_and(|tag| record.profiles.contains(tag)))
        .collect();
    holders.sort_by_key(|record| record.status != Status::Online);
    if let Some(NodeRecord { node_id, status, .. }) = holders.first() {
        return match hop {
            _ if *node_id == node.id => Ok(Placement::Here),
            Hop::Addressed => {
                Err(ErrorCode::Conflict
                    .because(format!("that profile is on node {node_id}; address that node, or none")))
            }
            _ if *status == Status::Online => Ok(Placement::Holder(node_id.clone())),
            _ => Err(undeliverable(format!(
                "that profile is on node {node_id}, which is offline; wait for it, or have the operator forget the node"
            ))),
        };
    }
    if hop == Hop::Addressed || !needs.opens {
        return Ok(Placement::Here);
    }
    // Two first uses of one profile must meet on one node.
    let key = tag.or(key);
    let ranked = others
        .iter()
        .filter(|record| record.status == Status::Online || node.fleet.grace_left(&record.node_id).is_some());
    match key.as_ref().filter(|_| hop == Hop::Any).and_then(|key| first_ranked(ranked.chain([&own]), key)) {
        Some(first) if first.status != Status::Online => {
            let message = format!(
                "node {} has just gone offline, and may have run this request; send it again after retryAfterMs",
                first.node_id
            );
            return Err(
                undeliverable(message).retry_after(node.fleet.grace_left(&first.node_id).unwrap_or(Duration::ZERO))
            );
        }
        Some(first) if first.node_id != node.id => return Ok(Placement::Ranked(first.node_id.clone())),
        _ => {}
    }
    let roomiest =
        others.iter().filter(|record| has_room(record)).max_by_key(|record| record.max_sessions - record.sessions);
    Ok(roomiest.filter(|_| !has_room(&own)).map_or(Placement::Here, |record| Placement::Spill(record.node_id.clone())))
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
