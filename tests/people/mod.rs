//! Gates, approvals, the console, notices and teaching.

mod approvals;
mod approved_steps;
pub mod console;
mod gates;
mod live_view;
pub mod notices;
pub mod person;
mod repair;
pub mod teaching;
