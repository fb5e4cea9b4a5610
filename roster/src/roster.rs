use agent_spi::NodeRecord;

#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum RosterError {
    #[error("the roster's store failed: {0}")]
    Store(#[from] sled::Error),
    #[error("the roster's record of {node:?} is damaged: {cause}")]
    Damaged { node: String, cause: serde_json::Error },
}

/// The stored records, keyed by node id. The database that holds them carries the format version.
#[derive(Clone)]
pub struct Roster {
    tree: sled::Tree,
}

impl Roster {
    pub fn open(db: &sled::Db) -> Result<Self, RosterError> {
        Ok(Self { tree: db.open_tree("roster")? })
    }

    pub fn load(&self) -> Result<Vec<NodeRecord>, RosterError> {
        let read = |entry: sled::Result<(sled::IVec, sled::IVec)>| {
            let (node, record) = entry?;
            decode(&String::from_utf8_lossy(&node), &record)
        };
        self.tree.iter().map(read).collect()
    }

    pub fn get(&self, node_id: &agent_spi::NodeId) -> Result<Option<NodeRecord>, RosterError> {
        let json = self.tree.get(node_id.as_str())?;
        json.map(|json| decode(node_id.as_str(), &json)).transpose()
    }

    /// Stores a record and flushes it, so that it outlives a killed process.
    pub fn store(&self, record: &NodeRecord) -> Result<(), RosterError> {
        let node = record.node_id.as_str();
        let json = serde_json::to_vec(record).map_err(|cause| RosterError::Damaged { node: node.into(), cause })?;
        self.tree.insert(node, json)?;
        self.tree.flush()?;
        Ok(())
    }

    pub fn forget(&self, node_id: &agent_spi::NodeId) -> Result<(), RosterError> {
        self.tree.remove(node_id.as_str())?;
        self.tree.flush()?;
        Ok(())
    }
}

fn decode(node: &str, json: &[u8]) -> Result<NodeRecord, RosterError> {
    serde_json::from_slice(json).map_err(|cause| RosterError::Damaged { node: node.into(), cause })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_node_has_one_record_and_damage_is_named() {
        let roster = Roster::open(&sled::Config::new().temporary(true).open().unwrap()).unwrap();
        let mut record = NodeRecord::new("a".parse().unwrap(), vec![]);
        roster.store(&record).unwrap();
        record.sessions = 2;
        roster.store(&record).unwrap();
        assert_eq!(roster.load().unwrap(), [record]);

        roster.tree.insert("b", "{").unwrap();
        assert!(roster.load().unwrap_err().to_string().contains(r#""b" is damaged"#));
    }
}
