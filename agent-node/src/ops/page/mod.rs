//! The ops that take a turn on a session's page. Each implements [`context::PageOp`], and [`Pages`] runs them all alike.

mod act;
mod answers;
mod approval;
mod attempt;
mod context;
mod download;
mod export;
mod file_kinds;
mod human;
mod look;
mod navigate;
mod runner;
mod stall;
mod step;
mod table;
mod wait;

pub use context::PageServices;
pub use runner::Pages;
pub use wait::until_holds;
