//! The limits on a table file, and the errors for one that cannot be read.

use agent_spi::{Error, ErrorCode};

/// The largest file, and the most text and cells that it may unpack to. The whole table goes into one reply.
pub const MAX_BYTES: usize = 16 << 20;
pub const MAX_CELLS: usize = 500_000;

pub fn invalid(why: impl std::fmt::Display) -> Error {
    ErrorCode::InvalidParams.because(format!("the file cannot be read as a table: {why}"))
}

pub fn too_large() -> Error {
    let message = format!("table.read takes at most {} MiB and {MAX_CELLS} cells; split the file", MAX_BYTES >> 20);
    ErrorCode::TooLarge.because(message)
}
