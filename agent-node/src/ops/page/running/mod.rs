//! What is done around every page op, whichever it is.

pub mod answers;
pub mod approval;
pub mod attempt;
pub mod runner;
pub mod stall;
