//! `extract.table` and `extract.list`: read every page into a file, and say truthfully whether that is all of it.

mod collector;
mod extract;
mod jumping;
mod output;
mod pager;
mod proof;
mod redacting;
mod replay;
mod search;
mod spool;
mod total;
mod walk;
mod watcher;

pub use search::{RowSearch, Whereabouts};
