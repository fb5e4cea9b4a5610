//! Table files: reading them as people save them, and writing them with amounts and dates typed.

mod amounts;
mod dates;
mod limits;
mod reading;
mod typing;
mod workbooks;
mod writing;

pub use amounts::{Amount, DecimalMark};
pub use limits::MAX_BYTES;
pub use reading::{Choice, Table, read_table};
pub use typing::Typing;
pub use writing::{ending_of, write_table};
