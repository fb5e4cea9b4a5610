//! Tells commands on this machine that a node is running on a data folder, and where.

use crate::os::PRESENCE_LOCK;
use serde::{Deserialize, Serialize};
use std::{fs, fs::File, path::Path};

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
        self.write(data_dir)?;
        let lock = File::options().write(true).create(true).truncate(false).open(data_dir.join(PRESENCE_LOCK))?;
        lock.lock().map(|()| lock)
    }

    /// Replaces what has been declared. The lock stays.
    pub fn write(&self, data_dir: &Path) -> std::io::Result<()> {
        fs::write(data_dir.join(FILE), serde_json::json!(self).to_string())
    }

    /// The link that signs the holder of `token` in to the console.
    pub fn console_link(&self, token: &str) -> String {
        let token: String = url::form_urlencoded::byte_serialize(token.as_bytes()).collect();
        format!("{}/?token={token}", self.http_url)
    }

    /// The node that is running on a data folder.
    pub fn find(data_dir: &Path) -> Option<Self> {
        let lock = File::open(data_dir.join(PRESENCE_LOCK)).ok()?;
        let is_held = lock.try_lock_shared().is_err();
        if is_held { serde_json::from_slice(&fs::read(data_dir.join(FILE)).ok()?).ok() } else { None }
    }
}
