//! What is known of a browser. Its events keep this up to date, and everything else reads it.

pub mod failed_queries;
pub mod frame;
pub mod journal;
pub mod model;
pub mod tab;
pub mod tracker;
pub mod watch;
