use agent_spi::{NodeId, NodeRecord, Status};
use std::collections::BTreeMap;

/// The nodes that this process knows, and the handlers (`H`) of the agents that it hosts itself.
pub struct Directory<H> {
    nodes: BTreeMap<NodeId, NodeRecord>,
    handlers: BTreeMap<String, H>,
}

impl<H> Directory<H> {
    /// A directory of placeholders: a remembered node is offline, and its agents not addressable, until it is heard from.
    pub fn refill(remembered: Vec<NodeRecord>) -> Self {
        let placeholder = |record: NodeRecord| (record.node_id.clone(), record.with_status(Status::Offline));
        Self { nodes: remembered.into_iter().map(placeholder).collect(), handlers: BTreeMap::new() }
    }

    /// Registers the real handler of this node's agents, in place of their placeholder.
    pub fn register(&mut self, record: NodeRecord, handler: H)
    where
        H: Clone,
    {
        self.handlers.extend(record.agents.iter().map(|agent| (agent.agent_id.clone(), handler.clone())));
        self.update(record);
    }

    /// Takes in what a node has said of itself.
    pub fn update(&mut self, record: NodeRecord) {
        let status = record.status;
        self.nodes.insert(record.node_id.clone(), record.with_status(status));
    }

    pub fn forget(&mut self, node_id: &NodeId) {
        self.nodes.remove(node_id);
    }

    /// The handler of an agent that this process hosts. A placeholder has none.
    pub fn handler(&self, agent_id: &str) -> Option<&H> {
        self.handlers.get(agent_id)
    }

    pub fn node(&self, node_id: &NodeId) -> Option<&NodeRecord> {
        self.nodes.get(node_id)
    }

    pub fn nodes(&self) -> impl Iterator<Item = &NodeRecord> {
        self.nodes.values()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use agent_spi::Agent;

    #[test]
    fn a_remembered_agent_is_a_placeholder_until_it_registers() {
        let id: NodeId = "a".parse().unwrap();
        let record = NodeRecord::new(id.clone(), vec![Agent::new("bot", "ns", vec![])]).with_status(Status::Online);
        let mut directory = Directory::refill(vec![record.clone()]);
        assert_eq!(directory.handler("bot"), None);
        assert!(!directory.node(&id).unwrap().agents[0].addressable);

        directory.register(record.clone(), 7);
        assert_eq!(directory.handler("bot"), Some(&7));
        assert_eq!(directory.nodes().collect::<Vec<_>>(), [&record]);
    }
}
