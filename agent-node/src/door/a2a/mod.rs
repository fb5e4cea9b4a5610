//! A2A 1.0: the agent card, and JSON-RPC over the same dispatch as the bus. A task only shows its request, run or gate:
//! whatever changes one of those is a request like any other.

mod answering;
mod card;
mod content;
mod files;
mod history;
mod list;
mod pushes;
mod record;
mod rpc;
mod send;
mod streams;
mod tasks;

pub use record::TaskRecord;
pub use rpc::routes;
pub use tasks::{TaskServices, Tasks};
