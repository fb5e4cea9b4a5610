//! Files that sessions make and callers send. Each has a folder of its own, so that it keeps its real name.

use super::database::{Need, Store};
use super::hashes::{Growing, Measure};
use super::records::record::{Filter, Index, Record};
use crate::{clock::Clock, os};
use agent_spi::results::Artifact;
use agent_spi::{Error, ErrorCode, Result};
use regex::Regex;
use serde::{Deserialize, Serialize};
use std::collections::HashSet;
use std::io::{Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, LazyLock};
use std::{fs, io};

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
    fn index(&self) -> Index {
        Index { at: self.made_at, ended_at: Some(self.made_at), owner: self.owner.clone(), ..Index::default() }
    }
}

#[derive(Clone)]
pub struct Artifacts {
    store: Store,
    clock: Clock,
    used: Arc<AtomicU64>,
    limit: u64,
    growing: Arc<Growing>,
}

/// A name that stays inside its folder, and keeps its ending when it is cut. It is one that Windows takes, whichever
/// system this is, since files are delivered to shared folders.
pub fn safe_name(name: &str) -> String {
    let last = name.rsplit(['/', '\\']).next().unwrap_or_default();
    let (stem, ending) = last.rsplit_once('.').filter(|(_, ending)| ending.len() <= 16).unwrap_or((last, ""));
    let mark = if is_device_name(last) { "_" } else { "" };
    let short = format!("{mark}{}.{ending}", &stem[..stem.floor_char_boundary(MAX_NAME_BYTES)]);
    let options = sanitize_filename::Options { windows: true, truncate: true, replacement: "_" };
    let safe = sanitize_filename::sanitize_with_options(short.trim_end_matches('.'), options);
    if safe.is_empty() { "file".into() } else { safe }
}

/// Whether Windows takes the name for that of a device, as it does `aux.csv`.
fn is_device_name(name: &str) -> bool {
    static DEVICES: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(?i)^(con|prn|aux|nul|conin\$|conout\$|(com|lpt)[0-9¹²³]) *(\.|$)").expect("the pattern is fixed")
    });
    DEVICES.is_match(name)
}

/// A file's name from a caller's `stem`, in which a slash is a part of the name and not a folder.
pub fn named(stem: &str, mark: &str, ending: &str) -> String {
    let stem = stem.strip_suffix(ending).unwrap_or(stem).replace(['/', '\\'], "_");
    format!("{stem}{mark}{ending}")
}

impl Artifacts {
    pub fn open(store: Store, clock: Clock, limit_mb: u64) -> Result<Self> {
        let used =
            store.list::<ArtifactRecord>(Filter::default()).map(|artifact| Ok(artifact?.bytes)).sum::<Result<u64>>()?;
        Ok(Self { store, clock, used: Arc::new(used.into()), limit: limit_mb << 20, growing: Arc::default() })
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

    /// Fails unless `bytes` more would fit, in the quota and on the disk.
    pub fn check_room(&self, bytes: u64) -> Result<()> {
        self.check_quota(bytes)?;
        self.store.disk().check_room_for(bytes)
    }

    fn check_quota(&self, bytes: u64) -> Result<()> {
        if self.used.load(Relaxed) + bytes <= self.limit {
            return Ok(());
        }
        let message = format!(
            "the node's artifacts would pass [limits] max_artifacts_mb, {} MiB; raise it, lower keep_days, or use artifact.delete",
            self.limit >> 20
        );
        Err(ErrorCode::QuotaExceeded.because(message))
    }

    /// A file to write and then [`Self::adopt`]. It is on the artifacts' own disk, and swept up after a crash.
    pub fn draft(&self) -> Result<tempfile::NamedTempFile> {
        tempfile::NamedTempFile::new_in(self.store.scratch()).map_err(|cause| self.not_written(cause))
    }

    fn not_written(&self, cause: io::Error) -> Error {
        self.store.disk().fail(cause)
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
        let measure = Measure::of(file)?;
        let (bytes, sha256) = (measure.bytes, measure.sha256());
        self.check_quota(bytes)?;
        // The file already has its room.
        self.store.disk().check_room_for(0)?;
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
        self.store.put(&artifact, Need::Work)?;
        self.used.fetch_add(bytes, Relaxed);
        self.used.fetch_sub(replaced, Relaxed);
        let path = self.path(&artifact);
        if let Some(folder) = path.parent() {
            fs::create_dir_all(folder).map_err(|cause| self.not_written(cause))?;
        }
        os::rename(file, &path).map_err(|cause| self.not_written(cause))?;
        Ok(artifact)
    }

    pub fn add(&self, owner: &str, folder: &str, name: &str, bytes: &[u8]) -> Result<ArtifactRecord> {
        self.check_room(bytes.len() as u64)?;
        let mut draft = self.draft()?;
        draft.as_file_mut().write_all(bytes).map_err(|cause| self.not_written(cause))?;
        self.adopt(owner, folder, name, draft.path())
    }

    pub fn append(&self, mut artifact: ArtifactRecord, bytes: &[u8]) -> Result<ArtifactRecord> {
        self.check_room(bytes.len() as u64)?;
        let path = self.path(&artifact);
        let mut file = fs::OpenOptions::new().write(true).open(&path)?;
        // A crash may have left a piece that was never answered.
        file.set_len(artifact.bytes)?;
        file.seek(SeekFrom::End(0))?;
        let mut measure = self.growing.take(&artifact.sha256).map_or_else(|| Measure::of(&path), Ok)?;
        measure.add(bytes);
        (artifact.bytes, artifact.sha256) = (measure.bytes, measure.sha256());
        let written = file.write_all(bytes).map_err(|cause| self.not_written(cause));
        if let Err(error) = written.and_then(|()| self.store.put(&artifact, Need::Work)) {
            let _ = file.set_len(artifact.bytes - bytes.len() as u64);
            return Err(error);
        }
        self.growing.remember(measure);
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

    /// The file goes first, so this works on a full disk too.
    pub fn delete(&self, artifact: &ArtifactRecord) -> Result<()> {
        let path = self.path(artifact);
        if path.exists() {
            fs::remove_file(&path)?;
        }
        // Its own folder, and its session's once that is empty.
        for folder in path.ancestors().skip(1).take(2) {
            let _ = fs::remove_dir(folder);
        }
        self.store.remove::<ArtifactRecord>(&artifact.artifact_id, Need::Outcome)?;
        self.used.fetch_sub(artifact.bytes, Relaxed);
        Ok(())
    }

    /// A file that cannot be removed keeps its record, and holds up no other.
    pub fn prune(&self, before: u64, spared: &HashSet<String>) -> Result<()> {
        for artifact in self.store.list::<ArtifactRecord>(Filter::before(before)) {
            let artifact = artifact?;
            if !spared.contains(&artifact.artifact_id)
                && let Err(error) = self.delete(&artifact)
            {
                tracing::warn!(artifact = artifact.artifact_id, %error, "an old file could not be removed");
            }
        }
        Ok(())
    }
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
    fn a_name_that_windows_refuses_is_changed_as_little_as_may_be() {
        let names =
            ["aux.csv", "CON", "com¹ .tar.gz", "console.csv", "10:30 <a>?.pdf", "a.txt:b", "end. "].map(safe_name);
        assert_eq!(names, ["_aux.csv", "_CON", "_com¹ .tar.gz", "console.csv", "10_30 _a__.pdf", "a.txt_b", "end_"]);
    }

    #[test]
    fn a_file_put_in_pieces_has_the_hash_of_the_whole_across_a_restart() {
        let (store, _dir) = Store::temporary();
        let before = Artifacts::open(store.clone(), Clock::System, 1).unwrap();
        let begun = before.add("a", UPLOADS, "f", b"one ").unwrap();
        let grown = before.append(before.append(begun, b"two ").unwrap(), b"three ").unwrap();
        let after = Artifacts::open(store, Clock::System, 1).unwrap();
        let pieced = after.append(grown, b"four").unwrap();
        let whole = after.add("a", UPLOADS, "g", b"one two three four").unwrap();
        assert_eq!((pieced.bytes, pieced.sha256), (whole.bytes, whole.sha256));
    }

    #[test]
    fn a_file_that_cannot_be_removed_does_not_end_the_pruning() {
        let (store, _dir) = Store::temporary();
        let artifacts = Artifacts::open(store, Clock::System, 1).unwrap();
        let older = artifacts.add("a", "s", "older", b"1").unwrap();
        let stuck = artifacts.path(&artifacts.add("a", "s", "stuck", b"2").unwrap());
        fs::remove_file(&stuck).and_then(|()| fs::create_dir(&stuck)).unwrap();
        artifacts.prune(u64::MAX, &HashSet::new()).unwrap();
        assert!(!artifacts.path(&older).exists());
    }

    #[test]
    fn pruning_frees_the_disk_and_the_quota() {
        let (store, dir) = Store::temporary();
        let artifacts = Artifacts::open(store, Clock::System, 1).unwrap();
        let old = artifacts.add("a", "s", "old.bin", &[0; 700_000]).unwrap();
        assert_eq!(artifacts.check_room(700_000).unwrap_err().code, ErrorCode::QuotaExceeded);
        artifacts.prune(old.made_at, &HashSet::new()).unwrap();
        assert!(artifacts.path(&old).exists());
        artifacts.prune(old.made_at + 1, &HashSet::new()).unwrap();
        artifacts.check_room(700_000).unwrap();
        assert_eq!(fs::read_dir(dir.path().join("artifacts")).unwrap().count(), 0);
    }
}
