//! The page engine, and how it is called.

pub mod script;
