//! A flow's run as a state machine, with no I/O: answers go in, and orders and notes come out.
//!
//! A [`worker::Worker`] takes one list of steps to its end: the flow's own, or those of one item. It waits for one task at
//! a time. A worker in a loop holds the workers of the items that are running, so they form a tree.

mod advancing;
mod items;
mod login;
mod loops;
mod orders;
mod repair;
mod rows;
mod steering;
mod steps;
mod whole;
mod worker;

pub use advancing::{failure_as_result, is_final};
pub use orders::{Answer, Gathering, ItemLine, ItemRef, Label, Note, Order, Task, WorkerId};
pub use repair::{aim_anew, naming_keys};
pub use whole::{Machine, State};
