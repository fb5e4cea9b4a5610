//! Files that sessions make and callers send. Each has a folder of its own, so that it keeps its real name.

use super::database::{Record, Store};
use crate::clock::Clock;
use agent_spi::results::Artifact;
use agent_spi::{ErrorCode, Result};
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use std::io::{BufRead, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::{fs, io, sync::Arc};

/// The folder of files that belong to no session.
pub const UPLOADS: &str = "uploads";
const MAX_NAME_BYTES: usize = 200;

#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct ArtifactRecord {
    pub artifact_id: String,
    pub owner: String,
    /// The id of the session that made it, or [`UPLOADS`].
    pub folder: String,
    pub name: String,
    pub bytes: u64,
    pub sha256: String,
    pub made_at: u64,
}

impl Record for ArtifactRecord {
    const KIND: &'static str = "artifact";
    fn key(&self) -> String {
        self.artifact_id.clone()
    }
}

#[derive(Clone)]
pub struct Artifacts {
    store: Store,
    clock: Clock,
    used: Arc<AtomicU64>,
    limit: u64,
}

/// A name that stays inside its folder, and keeps its ending when it is cut.
pub fn safe_name(name: &str) -> String {
    let last = name.rsplit(['/', '\\']).next().unwrap_or_default();
    let (stem, ending) = last.rsplit_once('.').filter(|(_, ending)| ending.len() <= 16).unwrap_or((last, ""));
    let short = format!("{}.{ending}", &stem[..stem.floor_char_boundary(MAX_NAME_BYTES)]);
    let options = sanitize_filename::Options { windows: true, truncate: true, replacement: "_" };
    let safe = sanitize_filename::sanitize_with_options(short.trim_end_matches('.'), options);
    if safe.is_empty() { "file".into() } else { safe }
}

impl Artifacts {
    pub fn open(store: Store, clock: Clock, limit_mb: u64) -> Result<Self> {
        let used = store.all::<ArtifactRecord>().map(|artifact| Ok(artifact?.bytes)).sum::<Result<u64>>()?;
        Ok(Self { store, clock, used: Arc::new(used.into()), limit: limit_mb << 20 })
    }

    pub fn path(&self, artifact: &ArtifactRecord) -> PathBuf {
        self.store.dir().join("artifacts").join(&artifact.folder).join(&artifact.artifact_id).join(&artifact.name)
    }

    pub fn node_id(&self) -> &agent_spi::NodeId {
        self.store.node_id()
    }

    pub fn get(&self, artifact_id: &str) -> Result<Option<ArtifactRecord>> {
        self.store.get(artifact_id)
    }

    /// The artifact as the protocol shows it.
    pub fn view(&self, artifact: &ArtifactRecord) -> Artifact {
        let media_type = mime_guess::from_path(&artifact.name).first_or_octet_stream();
        Artifact::default()
            .artifact_id(&artifact.artifact_id)
            .name(&artifact.name)
            .media_type(media_type.essence_str())
            .bytes(artifact.bytes)
            .sha256(&artifact.sha256)
            .path(self.path(artifact).to_string_lossy())
    }

    /// Fails unless `bytes` more would fit.
    pub fn check_room(&self, bytes: u64) -> Result<()> {
        if self.used.load(Relaxed) + bytes <= self.limit {
            return Ok(());
        }
        let message = format!(
            "the node's artifacts would pass [limits] max_artifacts_mb, {} MiB; raise it, or lower keep_days",
            self.limit >> 20
        );
        Err(ErrorCode::QuotaExceeded.because(message))
    }

    /// A file to write and then [`Self::adopt`]. It is on the artifacts' own disk, and swept up after a crash.
    pub fn draft(&self) -> Result<tempfile::NamedTempFile> {
        Ok(tempfile::NamedTempFile::new_in(self.store.scratch())?)
    }

    /// Moves a finished file in.
    pub fn adopt(&self, owner: &str, folder: &str, name: &str, file: &Path) -> Result<ArtifactRecord> {
        self.adopt_as(self.store.node_id().mint(), owner, folder, name, file)
    }

    /// As [`Self::adopt`], under a given id, in place of any earlier copy.
    pub fn adopt_as(
        &self,
        artifact_id: String,
        owner: &str,
        folder: &str,
        name: &str,
        file: &Path,
    ) -> Result<ArtifactRecord> {
        let (bytes, sha256) = measure(file)?;
        self.check_room(bytes)?;
        let replaced = self.store.get::<ArtifactRecord>(&artifact_id)?.map_or(0, |earlier| earlier.bytes);
        let artifact = ArtifactRecord {
            artifact_id,
            owner: owner.into(),
            folder: folder.into(),
            name: safe_name(name),
            bytes,
            sha256,
            made_at: self.clock.now(),
        };
        // The record comes first: a file without one would never be pruned.
        self.store.put(&artifact)?;
        self.used.fetch_add(bytes, Relaxed);
        self.used.fetch_sub(replaced, Relaxed);
        let path = self.path(&artifact);
        if let Some(folder) = path.parent() {
            fs::create_dir_all(folder)?;
        }
        fs::rename(file, path)?;
        Ok(artifact)
    }

    pub fn add(&self, owner: &str, folder: &str, name: &str, bytes: &[u8]) -> Result<ArtifactRecord> {
        let mut draft = self.draft()?;
        draft.write_all(bytes)?;
        self.adopt(owner, folder, name, draft.path())
    }

    pub fn append(&self, mut artifact: ArtifactRecord, bytes: &[u8]) -> Result<ArtifactRecord> {
        self.check_room(bytes.len() as u64)?;
        let path = self.path(&artifact);
        let mut file = fs::OpenOptions::new().append(true).open(&path)?;
        // A crash may have left a piece that was never answered.
        file.set_len(artifact.bytes)?;
        file.write_all(bytes)?;
        (artifact.bytes, artifact.sha256) = measure(&path)?;
        self.store.put(&artifact)?;
        self.used.fetch_add(bytes.len() as u64, Relaxed);
        Ok(artifact)
    }

    pub fn read(&self, artifact: &ArtifactRecord, offset: u64, most: u64) -> Result<Vec<u8>> {
        let gone = |cause| {
            ErrorCode::NotFound
                .because(format!("the file of artifact {} cannot be read: {cause}", artifact.artifact_id))
        };
        let mut file = fs::File::open(self.path(artifact)).map_err(gone)?;
        file.seek(SeekFrom::Start(offset))?;
        let mut bytes = vec![0; most.min(artifact.bytes.saturating_sub(offset)) as usize];
        file.read_exact(&mut bytes).map_err(gone)?;
        Ok(bytes)
    }

    pub fn prune(&self, before: u64) -> Result<()> {
        self.store.prune(|artifact: &ArtifactRecord| {
            if artifact.made_at < before {
                let path = self.path(artifact);
                let _ = fs::remove_file(&path);
                // Its own folder, and its session's once that is empty.
                for folder in path.ancestors().skip(1).take(2) {
                    let _ = fs::remove_dir(folder);
                }
                self.used.fetch_sub(artifact.bytes, Relaxed);
            }
            artifact.made_at < before
        })
    }
}

fn measure(file: &Path) -> io::Result<(u64, String)> {
    let mut reader = io::BufReader::with_capacity(1 << 16, fs::File::open(file)?);
    let (mut hash, mut bytes) = (Sha256::new(), 0);
    while let piece @ [_, ..] = reader.fill_buf()? {
        let length = piece.len();
        hash.update(piece);
        reader.consume(length);
        bytes += length as u64;
    }
    Ok((bytes, hex::encode(hash.finalize())))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_stay_in_their_folder_and_keep_their_ending() {
        let names = ["发票.csv", "../../x", r"C:\a\b.txt", "..", "", "a\nb", "README"].map(safe_name);
        assert_eq!(names, ["发票.csv", "x", "b.txt", "file", "file", "a_b", "README"]);
        assert_eq!(safe_name(&format!("{}.xlsx", "票".repeat(300))), format!("{}.xlsx", "票".repeat(66)));
    }

    #[test]
    fn pruning_frees_the_disk_and_the_quota() {
        let dir = tempfile::tempdir().unwrap();
        fs::create_dir(dir.path().join("scratch")).unwrap();
        let artifacts = Artifacts::open(Store::open(dir.path(), None).unwrap(), Clock::System, 1).unwrap();
        let old = artifacts.add("a", "s", "old.bin", &[0; 700_000]).unwrap();
        assert_eq!(artifacts.check_room(700_000).unwrap_err().code, ErrorCode::QuotaExceeded);
        artifacts.prune(old.made_at).unwrap();
        assert!(artifacts.path(&old).exists());
        artifacts.prune(old.made_at + 1).unwrap();
        artifacts.check_room(700_000).unwrap();
        assert_eq!(fs::read_dir(dir.path().join("artifacts")).unwrap().count(), 0);
    }
}
