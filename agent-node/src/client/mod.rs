//! What the commands and the demo share, as callers of a node with a person at the terminal.

pub mod describe;
pub mod flow_file;
pub mod inputs;
mod interrupt;
mod save;
pub mod show;

pub use interrupt::interrupted;
pub use save::save;
