//! A2A 1.0: the agent card, and JSON-RPC over the same dispatch as the bus.

mod card;
mod content;
mod list;
mod record;
mod rpc;
mod send;
mod tasks;

pub use record::TaskRecord;
pub use rpc::routes;
pub use tasks::Tasks;
