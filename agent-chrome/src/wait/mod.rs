//! Waiting for a page. Every wait has a bound.

pub mod active_page;
pub mod changes;
pub mod settling;
pub mod unfinished;
