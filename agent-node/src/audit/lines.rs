//! The audit log's file. It holds whole lines only: those that the disk does not take wait in memory.

use file_rotate::{ContentLimit, FileRotate, compression::Compression, suffix::AppendCount};
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::{collections::VecDeque, fs};

const FILE_BYTES: usize = 16 << 20;
pub const OLD_FILES: usize = 9;
const MAX_WAITING_LINES: usize = 10_000;
/// More than the longest line.
const TAIL_BYTES: u64 = 1 << 20;

pub struct Lines {
    path: PathBuf,
    file: FileRotate<AppendCount>,
    waiting: VecDeque<String>,
    /// How many lines found no room, on the disk or in memory.
    lost: u64,
}

/// Cuts off a last line that has no end, and opens the file.
fn open_whole(path: &Path) -> io::Result<FileRotate<AppendCount>> {
    let mut file = fs::OpenOptions::new().read(true).write(true).create(true).truncate(false).open(path)?;
    let tail_start = file.metadata()?.len().saturating_sub(TAIL_BYTES);
    let mut tail = Vec::new();
    file.seek(SeekFrom::Start(tail_start))?;
    file.read_to_end(&mut tail)?;
    let whole = tail.iter().rposition(|byte| *byte == b'\n').map_or(0, |end| end + 1);
    file.set_len(tail_start + whole as u64)?;
    let limit = ContentLimit::BytesSurpassed(FILE_BYTES);
    Ok(FileRotate::new(path, AppendCount::new(OLD_FILES), limit, Compression::None, None))
}

impl Lines {
    pub fn open(path: PathBuf) -> io::Result<Self> {
        Ok(Self { file: open_whole(&path)?, path, waiting: VecDeque::new(), lost: 0 })
    }

    pub fn is_behind(&self) -> bool {
        !self.waiting.is_empty()
    }

    /// Fails if this is the first line that has to wait.
    pub fn add(&mut self, line: String) -> io::Result<()> {
        if self.waiting.len() == MAX_WAITING_LINES {
            self.lost += 1;
            return Ok(());
        }
        self.waiting.push_back(line + "\n");
        if self.waiting.len() == 1 { self.write_waiting() } else { Ok(()) }
    }

    /// Writes the lines that wait. Returns how many were lost meanwhile.
    pub fn catch_up(&mut self) -> io::Result<u64> {
        self.file = open_whole(&self.path)?;
        self.write_waiting()?;
        Ok(std::mem::take(&mut self.lost))
    }

    fn write_waiting(&mut self) -> io::Result<()> {
        while let Some(line) = self.waiting.front() {
            if let Err(cause) = self.file.write_all(line.as_bytes()) {
                self.file = open_whole(&self.path)?;
                return Err(cause);
            }
            self.waiting.pop_front();
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_torn_last_line_is_cut_off() {
        let dir = tempfile::tempdir().unwrap();
        let path = dir.path().join("log");
        fs::write(&path, "{\"one\":1}\n{\"tw").unwrap();
        Lines::open(path.clone()).unwrap().add("{}".into()).unwrap();
        assert_eq!(fs::read_to_string(path).unwrap(), "{\"one\":1}\n{}\n");
    }
}
