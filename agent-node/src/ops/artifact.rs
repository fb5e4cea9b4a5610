//! Finds a file for a caller.

use crate::policy::Caller;
use crate::store::{ArtifactRecord, Artifacts};
use agent_spi::{ErrorCode, Result};

/// An artifact that `caller` may use. Another caller's looks the same as none.
pub fn own_artifact(artifacts: &Artifacts, caller: &Caller, artifact_id: &str) -> Result<ArtifactRecord> {
    let found = artifacts.get(artifact_id)?.filter(|artifact| caller.uses(&artifact.owner));
    found.ok_or_else(|| {
        let node = artifacts.node_id();
        ErrorCode::NotFound
            .because(format!("node {node} has no artifact {artifact_id:.120}; they are kept for [limits] keep_days"))
    })
}
