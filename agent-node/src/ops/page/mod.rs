//! The ops that take a turn on a session's page. Each implements [`context::PageOp`], and [`Pages`] runs them all alike.

mod act;
mod context;
mod download;
mod export;
mod file_kinds;
mod for_flow;
mod human;
mod lessons;
mod look;
mod navigate;
mod probe;
mod redraws;
mod running;
mod step;
mod table;
mod teacher;
mod wait;

pub use context::PageServices;
pub use for_flow::ForFlow;
pub use probe::{Probe, Sight};
pub use running::runner::Pages;
pub use table::{RowSearch, Whereabouts};
pub use teacher::{Pointing, Teacher};
pub use wait::until_holds;
