//! Files and folders: who may read them, and how they are named.

use std::os::unix::fs::{DirBuilderExt, OpenOptionsExt, PermissionsExt};
use std::path::{Path, PathBuf};
use std::{fs, io};
use tempfile::{NamedTempFile, TempPath};

/// The file in a data folder that a running node keeps locked.
pub const PRESENCE_LOCK: &str = "address.json";

/// A folder that is there already keeps its permissions.
pub fn create_private_folder(path: &Path) -> io::Result<()> {
    fs::DirBuilder::new().recursive(true).mode(0o700).create(path)
}

/// An empty file that only its owner may read.
pub fn create_private_file(path: &Path) -> io::Result<fs::File> {
    fs::OpenOptions::new().write(true).create(true).truncate(true).mode(0o600).open(path)
}

/// A temporary file with the permissions of any other new file of the user's.
pub fn new_file_in(folder: &Path) -> io::Result<NamedTempFile> {
    tempfile::Builder::new().permissions(PermissionsExt::from_mode(0o666)).tempfile_in(folder)
}

/// Moves a file or a folder. A file at `to` is replaced.
pub fn rename(from: &Path, to: &Path) -> io::Result<()> {
    fs::rename(from, to)
}

/// Moves a draft to `to`, unless a file is there.
pub fn name_draft(draft: TempPath, to: &Path) -> io::Result<()> {
    Ok(draft.persist_noclobber(to)?)
}

/// A spelling of `folder` under which any library can make a file with a long name.
pub fn for_long_names(folder: &Path) -> io::Result<PathBuf> {
    Ok(folder.into())
}

/// No path here has backslashes that TOML would take for escapes.
pub fn line_of_misread_path(_toml: &str) -> Option<usize> {
    None
}
