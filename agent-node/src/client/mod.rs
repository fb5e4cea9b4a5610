//! What the commands and the demo share, as callers of a node with a person at the terminal.

pub mod describe;
pub mod flow_file;
pub mod inputs;
mod save;
pub mod show;

pub use save::save;
