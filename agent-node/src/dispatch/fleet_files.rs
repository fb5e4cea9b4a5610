//! Copies here, under their own ids, the files of other nodes that an upload or a flow names.

use super::relay::{Asker, Relay};
use crate::store::{Artifacts, UPLOADS};
use crate::{fleet::Fleet, request::Request};
use agent_spi::results::FilePiece;
use agent_spi::{Error, NodeId, Result};
use base64::prelude::*;
use serde_json::json;
use std::{io::Write, sync::Arc, time::Duration};

const PIECE_LIMIT: Duration = Duration::from_secs(10);
const MAX_FILES: usize = 100;

pub struct FleetFiles {
    artifacts: Artifacts,
    fleet: Arc<Fleet>,
    relay: Arc<Relay>,
}

impl FleetFiles {
    pub fn new(artifacts: Artifacts, fleet: Arc<Fleet>, relay: Arc<Relay>) -> Self {
        Self { artifacts, fleet, relay }
    }

    pub(super) async fn copy_named(&self, request: &Request, asker: Asker<'_>) -> Result<()> {
        // An id may stand anywhere in a flow, even in JSON within a string, so its text is searched.
        let params = &request.call().params;
        let text =
            json!(["artifactIds", "steps", "flow", "inputs", "inputFiles"].map(|key| params.get(key))).to_string();
        let ids = text.split(['"', '\\']).filter_map(|word| Some((word, NodeId::owner_of(word)?)));
        let elsewhere: Vec<_> = ids
            .filter(|(_, owner)| owner != self.fleet.own_id() && self.fleet.is_online(owner))
            .take(MAX_FILES)
            .collect();
        for (artifact_id, owner) in elsewhere {
            self.copy(artifact_id, &owner, request, asker).await?;
        }
        Ok(())
    }

    /// An earlier copy must not stand in for a file that its owner no longer gives.
    fn drop_copy(&self, artifact_id: &str, request: &Request) -> Result<()> {
        let copy = self.artifacts.get(artifact_id)?.filter(|copy| request.caller().uses(&copy.owner));
        copy.map_or(Ok(()), |copy| self.artifacts.delete(&copy))
    }

    async fn copy(&self, artifact_id: &str, owner: &NodeId, request: &Request, asker: Asker<'_>) -> Result<()> {
        let mut draft = self.artifacts.draft()?;
        let mut offset = 0;
        loop {
            let get = json!({"op": "artifact.get", "artifactId": artifact_id, "offset": offset});
            let reply = self.relay.query(owner, asker, get, PIECE_LIMIT).await?;
            // What is no artifact of this caller's is left for the upload itself to refuse.
            let Ok(piece) = reply.read::<FilePiece>() else { return self.drop_copy(artifact_id, request) };
            self.artifacts.check_room(piece.artifact.bytes)?;
            draft.write_all(&BASE64_STANDARD.decode(piece.base64).map_err(Error::internal)?)?;
            let Some(next) = piece.next else {
                let (caller, name) = (&request.caller().id, &piece.artifact.name);
                return self.artifacts.adopt_as(artifact_id.into(), caller, UPLOADS, name, draft.path()).map(drop);
            };
            offset = next;
        }
    }
}
