//! `extract.table`: reads every page of a table into a file, and says truthfully whether that is all of it.

mod collector;
mod extract;
mod pager;
mod redacting;
mod replay;
mod sheet;
mod total;
mod watcher;
