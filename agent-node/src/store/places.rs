//! Where a file goes in a folder of the user's.

use super::hashes::Measure;
use crate::os;
use std::io;
use std::path::{Path, PathBuf};
use tempfile::TempPath;

const MAX_COPIES: u32 = 10_000;

pub struct Placed {
    pub path: PathBuf,
    pub is_new: bool,
}

/// Gives a draft in `folder` its name, and never replaces a file. The draft is dropped if the same bytes are there already.
pub fn place(draft: TempPath, folder: &Path, name: &str, sha256: &str) -> io::Result<Placed> {
    let path = path_for(folder, name, sha256)?;
    let is_new = !path.exists();
    if is_new {
        os::name_draft(draft, &path)?;
    }
    Ok(Placed { path, is_new })
}

/// The first of `name`, `name (2)` and so on that is free, or holds the same bytes already.
fn path_for(folder: &Path, name: &str, sha256: &str) -> io::Result<PathBuf> {
    let (stem, ending) = name.rfind('.').map_or((name, ""), |dot| name.split_at(dot));
    for copy in 1..=MAX_COPIES {
        let path = folder.join(if copy == 1 { name.to_owned() } else { format!("{stem} ({copy}){ending}") });
        if !path.exists() || Measure::of(&path).is_ok_and(|measure| measure.sha256() == sha256) {
            return Ok(path);
        }
    }
    Err(io::Error::other("the folder has too many files of that name"))
}
