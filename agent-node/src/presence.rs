//! Tells commands on this machine that a node is running on a data folder, and where.

use serde::{Deserialize, Serialize};
use std::{fs::File, io::Write, path::Path};

const FILE: &str = "address.json";

#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Presence {
    pub node_id: agent_spi::NodeId,
    pub broker: url::Url,
    pub embedded: bool,
    pub topic_root: String,
    pub http_url: String,
    pub has_callers: bool,
}

impl Presence {
    /// It holds for as long as the returned file is open: the lock goes with the process, however that ends.
    pub fn declare(&self, data_dir: &Path) -> std::io::Result<File> {
        let mut file = File::create(data_dir.join(FILE))?;
        file.write_all(serde_json::json!(self).to_string().as_bytes())?;
        file.lock().map(|()| file)
    }

    pub fn find(data_dir: &Path) -> Option<Self> {
        let file = File::open(data_dir.join(FILE)).ok()?;
        file.try_lock_shared().err().and_then(|_| serde_json::from_reader(&file).ok())
    }
}
