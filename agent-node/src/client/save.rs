//! Fetches an artifact into a folder.

use crate::{door::mqtt::Client, os, store::place_for, store::safe_name};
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
    let mut draft = os::new_file_in(&os::for_long_names(folder)?)?;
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
    let path = place_for(folder, &name, &artifact.sha256)?;
    // A file that is there has the same bytes, and may be open in a program that lets nobody replace it.
    if !path.exists() {
        let (_, whole) = draft.keep()?;
        let moved = os::rename(&whole, &path).inspect_err(|_| drop(fs::remove_file(&whole)));
        moved.with_context(|| format!("{} cannot be written", path.display()))?;
    }
    Ok(path)
}
