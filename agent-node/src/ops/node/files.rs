//! `artifact.get`, `artifact.put` and `artifact.delete`.

use crate::ops::{artifact::own_artifact, handles::Handles};
use crate::store::{Artifacts, UPLOADS};
use crate::{notice::Outbox, policy::Caller, request::Request};
use agent_spi::results::{FileDeleted, FilePiece, OneFile};
use agent_spi::{Error, ErrorCode, Result, ops};
use base64::prelude::*;
use std::sync::Arc;

const PIECE_BYTES: usize = 512 << 10;

pub struct Files {
    artifacts: Artifacts,
    outbox: Arc<Outbox>,
    /// Files are appended to, and deleted, in the order in which that was asked for.
    changing: tokio::sync::Mutex<()>,
}

impl Files {
    pub fn new(artifacts: Artifacts, outbox: Arc<Outbox>) -> Self {
        Self { artifacts, outbox, changing: Default::default() }
    }
}

impl Handles<ops::ArtifactGet> for Files {
    async fn handle(&self, request: &Request, op: ops::ArtifactGet) -> Result<FilePiece> {
        let artifact = own_artifact(&self.artifacts, request.caller(), &op.artifact_id)?;
        let offset = op.offset.unwrap_or(0);
        if offset > artifact.bytes {
            let message = format!("offset {offset} is past the end: the file has {} bytes", artifact.bytes);
            return Err(ErrorCode::InvalidParams.because(message));
        }
        // Base64 and the envelope must fit the broker's packet too.
        let most = PIECE_BYTES.min(self.outbox.max_bytes() / 2);
        let bytes = self.artifacts.read(&artifact, offset, most as u64)?;
        let end = offset + bytes.len() as u64;
        Ok(FilePiece::default()
            .artifact(self.artifacts.view(&artifact))
            .base64(BASE64_STANDARD.encode(&bytes))
            .next((end < artifact.bytes).then_some(end)))
    }
}

impl Handles<ops::ArtifactPut> for Files {
    async fn handle(&self, request: &Request, op: ops::ArtifactPut) -> Result<OneFile> {
        let _in_order = self.changing.lock().await;
        let artifacts = self.artifacts.clone();
        let caller = request.caller().clone();
        tokio::task::spawn_blocking(move || put(&artifacts, &caller, op)).await.map_err(Error::internal)?
    }
}

impl Handles<ops::ArtifactDelete> for Files {
    async fn handle(&self, request: &Request, op: ops::ArtifactDelete) -> Result<FileDeleted> {
        let _in_order = self.changing.lock().await;
        let artifact = own_artifact(&self.artifacts, request.caller(), &op.artifact_id)?;
        let artifacts = self.artifacts.clone();
        tokio::task::spawn_blocking(move || artifacts.delete(&artifact)).await.map_err(Error::internal)??;
        Ok(FileDeleted::default().artifact_id(op.artifact_id).deleted(true))
    }
}

fn put(artifacts: &Artifacts, caller: &Caller, op: ops::ArtifactPut) -> Result<OneFile> {
    // The base64 command breaks its lines.
    let decoded = BASE64_STANDARD.decode(op.base64.replace(['\r', '\n'], ""));
    let bytes =
        decoded.map_err(|cause| ErrorCode::InvalidParams.because(format!("base64 is not standard base64: {cause}")))?;
    let artifact = match op.artifact_id {
        None => artifacts.add(&caller.id, UPLOADS, &op.name.unwrap_or_default(), &bytes)?,
        Some(id) => {
            let begun = own_artifact(artifacts, caller, &id)?;
            if begun.folder != UPLOADS {
                return Err(ErrorCode::InvalidParams.because("only a file made by artifact.put can be appended to"));
            }
            artifacts.append(begun, &bytes)?
        }
    };
    Ok(OneFile::default().artifact(artifacts.view(&artifact)))
}
