//! One run, from its turn to its end: the loop of a flow or a task, and what that writes.

pub mod delivering;
pub mod driver;
pub mod item_book;
pub mod plan;
pub mod repairing;
pub mod runner;
pub mod saving;
pub mod task;
