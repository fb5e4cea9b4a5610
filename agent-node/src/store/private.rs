//! Small files that only the node's user may read.

use crate::os;
use anyhow::Context;
use std::{fs, io, io::Write, path::Path};

/// Replaces a file in one step, readable by its owner alone.
pub fn write_private(path: &Path, text: &str) -> anyhow::Result<()> {
    let write = || -> io::Result<()> {
        let draft = path.with_extension("new");
        os::create_private_file(&draft)?.write_all(text.as_bytes())?;
        os::rename(&draft, path)
    };
    write().with_context(|| format!("{} cannot be written", path.display()))
}

/// The random text in `path`, which is made the first time.
pub fn secret_file(path: &Path) -> anyhow::Result<String> {
    if !path.exists() {
        let random = format!("{}{}", uuid::Uuid::new_v4().simple(), uuid::Uuid::new_v4().simple());
        write_private(path, &random)?;
    }
    let text = fs::read_to_string(path).with_context(|| format!("{} cannot be read", path.display()))?;
    Ok(text.trim().to_owned())
}
