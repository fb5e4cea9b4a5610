//! Where a file goes in a folder of the user's.

use super::hashes::Measure;
use std::io;
use std::path::{Path, PathBuf};

const MAX_COPIES: u32 = 10_000;

/// The first of `name`, `name (2)` and so on that is free, or holds the same bytes already.
pub fn place_for(folder: &Path, name: &str, sha256: &str) -> io::Result<PathBuf> {
    let (stem, ending) = name.rfind('.').map_or((name, ""), |dot| name.split_at(dot));
    for copy in 1..=MAX_COPIES {
        let path = folder.join(if copy == 1 { name.to_owned() } else { format!("{stem} ({copy}){ending}") });
        if !path.exists() || Measure::of(&path).is_ok_and(|measure| measure.sha256() == sha256) {
            return Ok(path);
        }
    }
    Err(io::Error::other("the folder has too many files of that name"))
}
