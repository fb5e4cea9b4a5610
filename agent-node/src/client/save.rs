//! Fetches an artifact into a folder.

use crate::{door::mqtt::Client, os, store::place, store::safe_name};
use agent_spi::results::{Artifact, FilePiece};
use anyhow::{Context, ensure};
use base64::prelude::*;
use serde_json::json;
use sha2::{Digest, Sha256};
use std::path::{Path, PathBuf};
use std::{fs, io::Write};

/// Fetches an artifact into `folder`, and checks it. Another file of its name is never overwritten.
pub async fn save(client: &Client, artifact: &Artifact, folder: &Path) -> anyhow::Result<PathBuf> {
    let name = safe_name(&artifact.name);
    fs::create_dir_all(folder)?;
    let long_folder = os::for_long_names(folder)?;
    let mut draft = os::new_file_in(&long_folder)?;
    let mut hash = Sha256::new();
    let mut next = Some(0);
    while let Some(offset) = next {
        let get = json!({"op": "artifact.get", "artifactId": artifact.artifact_id, "offset": offset});
        let piece: FilePiece = client.call(get).await?;
        let bytes = BASE64_STANDARD.decode(piece.base64)?;
        hash.update(&bytes);
        draft.write_all(&bytes)?;
        next = piece.next;
    }
    ensure!(artifact.sha256 == hex::encode(hash.finalize()), "{name} came damaged: its checksum differs");
    let placed = place(draft.into_temp_path(), &long_folder, &name, &artifact.sha256);
    let placed = placed.with_context(|| format!("{name} cannot be written into {}", folder.display()))?;
    Ok(folder.join(placed.path.file_name().unwrap_or_default()))
}
