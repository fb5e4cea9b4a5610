//! Whether what has been read is the whole table. Nothing here does I/O of its own.

mod evidence;
mod repeats;
mod sums;
#[cfg(test)]
mod tests;
mod verdict;

pub use evidence::{Ending, Evidence};
pub use repeats::find_repeat;
pub use sums::check_sums;
pub use verdict::{Demands, Verdict, explain, judge};
