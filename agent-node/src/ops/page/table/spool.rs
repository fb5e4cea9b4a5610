//! Keeps what has been read on disk. The file's columns, their types and the proofs are known only after the last row.

use agent_spi::driver::TotalKind;
use agent_spi::{Error, Result};
use serde::{Deserialize, Serialize};
use std::io::{BufRead, BufReader, BufWriter, Write};
use tempfile::NamedTempFile;

#[derive(Debug, Clone, Serialize, Deserialize)]
pub enum Line {
    Row(Row),
    Total(TotalKind, Vec<String>),
    Note(String),
    /// The rows that follow were brought by scrolling.
    Scroll,
    PageEnd,
}

/// Its cells are redacted already.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Row {
    pub cells: Vec<String>,
    pub links: Vec<String>,
    /// A hash of the cells that the caller's `key` names, from before they were redacted.
    pub key: Option<u64>,
    /// It may read like another row without being one.
    pub is_redacted: bool,
}

/// Lines that can be gone through any number of times.
pub trait Lines {
    fn lines(&self) -> Result<impl Iterator<Item = Result<Line>>>;
}

#[cfg(test)]
impl Lines for Vec<Line> {
    fn lines(&self) -> Result<impl Iterator<Item = Result<Line>>> {
        Ok(self.iter().cloned().map(Ok))
    }
}

pub struct Spool {
    file: BufWriter<NamedTempFile>,
}

impl Spool {
    pub fn new(file: NamedTempFile) -> Self {
        Self { file: BufWriter::new(file) }
    }

    pub fn push(&mut self, line: &Line) -> Result<()> {
        serde_json::to_writer(&mut self.file, line).map_err(Error::internal)?;
        Ok(self.file.write_all(b"\n")?)
    }

    pub fn flush(&mut self) -> Result<()> {
        Ok(self.file.flush()?)
    }
}

impl Lines for Spool {
    /// Those that have been flushed.
    fn lines(&self) -> Result<impl Iterator<Item = Result<Line>>> {
        let texts = BufReader::new(self.file.get_ref().reopen()?).lines();
        Ok(texts.map(|text| serde_json::from_str(&text?).map_err(Error::internal)))
    }
}
