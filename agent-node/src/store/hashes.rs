//! Hashes files, and goes on with the hash of one that grows.

use parking_lot::Mutex;
use sha2::{Digest, Sha256};
use std::io::{self, BufRead};
use std::{collections::VecDeque, fs, path::Path};

/// A file beyond this many, or from before a restart, is read once more.
const MAX_GROWING: usize = 1024;

/// The length and hash of a file so far.
#[derive(Default)]
pub struct Measure {
    pub bytes: u64,
    hash: Sha256,
}

impl Measure {
    pub fn of(file: &Path) -> io::Result<Self> {
        let mut reader = io::BufReader::with_capacity(1 << 16, fs::File::open(file)?);
        let mut measure = Self::default();
        while let piece @ [_, ..] = reader.fill_buf()? {
            let length = piece.len();
            measure.add(piece);
            reader.consume(length);
        }
        Ok(measure)
    }

    pub fn add(&mut self, piece: &[u8]) {
        self.hash.update(piece);
        self.bytes += piece.len() as u64;
    }

    pub fn sha256(&self) -> String {
        hex::encode(self.hash.clone().finalize())
    }
}

/// The files that were last appended to.
#[derive(Default)]
pub struct Growing(Mutex<VecDeque<Measure>>);

impl Growing {
    /// The measure of content with this hash, if it is remembered.
    pub fn take(&self, sha256: &str) -> Option<Measure> {
        let mut growing = self.0.lock();
        let at = growing.iter().position(|measure| measure.sha256() == sha256)?;
        growing.remove(at)
    }

    pub fn remember(&self, measure: Measure) {
        let mut growing = self.0.lock();
        growing.push_front(measure);
        growing.truncate(MAX_GROWING);
    }
}
