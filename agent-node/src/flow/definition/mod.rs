//! A flow as it is written: its shape, reading it, and finding all its faults before it runs. No I/O.

mod checker;
mod faults;
mod keys;
mod names;
mod needs;
mod reading;
mod samples;
mod schema;
mod tree;

pub use checker::{Purpose, check};
pub use faults::Faults;
pub use needs::{input_names, ledgers_of, missing_inputs, profile_of};
pub use reading::{Library, read};
pub use schema::flow_schema;
pub use tree::{BlockId, Each, Flow, MAX_ITEMS, MAX_PARALLEL, MAX_ROUNDS, Node, Over, TOP, Work};
