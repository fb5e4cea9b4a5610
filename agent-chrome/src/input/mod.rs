//! Real input: what it is made of, and the one file that sends it.

pub mod keys;
pub mod pointer;
pub mod send;
