//! The browser's process, and the DevTools connection to it.

pub mod arguments;
pub mod connection;
pub mod events;
pub mod os;
pub mod process;
pub mod program;
