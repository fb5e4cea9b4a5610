//! Table files: reading them as people save them, and writing them with amounts and dates typed.

mod amounts;
mod dates;
mod reading;
mod typing;
mod workbooks;
mod writing;

pub use amounts::{Amount, DecimalMark};
pub use reading::{Choice, MAX_BYTES, Table, read_table};
pub use typing::Typing;
pub use writing::{file_name, write_table};
