//! Whether a file's bytes are of the kind that a caller expects.

use agent_spi::Result;
use agent_spi::ops::FileKind;
use std::{fs::File, io::Read, path::Path};

/// A PDF may have this many bytes before its signature.
const START_BYTES: u64 = 1024;
const PAGE_TAGS: [&str; 6] = ["<!doctype html", "<html", "<head", "<body", "<form", "<script"];

pub fn is_of_kind(path: &Path, kind: FileKind) -> Result<bool> {
    let mut start = Vec::new();
    File::open(path)?.take(START_BYTES).read_to_end(&mut start)?;
    let (text, _, _) = encoding_rs::UTF_8.decode(&start);
    let text = text.trim_start().to_lowercase();
    let is_pdf = text.contains("%pdf-");
    let is_zip = start.starts_with(b"PK\x03\x04");
    // An archive's list of parts is at its end, so one that was cut short has none.
    let parts = if is_zip { zip::ZipArchive::new(File::open(path)?).ok() } else { None };
    let has_part = |name: &str| parts.as_ref().is_some_and(|parts| parts.index_for_name(name).is_some());
    Ok(match kind {
        FileKind::Pdf => is_pdf && !text.starts_with('<'),
        FileKind::Xlsx => has_part("xl/workbook.xml"),
        FileKind::Ofd => has_part("OFD.xml"),
        FileKind::Zip => parts.is_some(),
        FileKind::Xls => start.starts_with(b"\xd0\xcf\x11\xe0"),
        FileKind::Xml => text.starts_with('<') && !PAGE_TAGS.iter().any(|tag| text.contains(tag)),
        _ => !text.is_empty() && !text.starts_with(['<', '{']) && !text.contains('\0') && !is_pdf && !is_zip,
    })
}
