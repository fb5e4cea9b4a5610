//! The page engine, and how it is called.

pub mod answers;
pub mod calls;
pub mod refs;
pub mod remote;
pub mod reveal;
pub mod script;
