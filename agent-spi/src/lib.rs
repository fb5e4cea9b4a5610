//! The contract of agent-node: what a request and a reply look like, the ops with their typed results, and the traits that a browser
//! driver implements. It needs no runtime, browser, broker or database.

pub mod browser;
pub mod driver;
mod envelope;
mod error;
mod flatten;
mod json;
mod names;
pub mod ops;
mod reply;
pub mod results;
mod roster;
mod schema;
mod target;

pub use envelope::{Envelope, MAX_DEPTH, MAX_REQUEST_BYTES, Message};
pub use error::{Error, ErrorCode, Result};
pub use flatten::Call;
pub use json::Object;
pub use names::{AGENT_ID, NAMESPACE, NodeId, Topics, did_you_mean};
pub use reply::{Reply, Route};
pub use roster::{Agent, NodeRecord, Status};
pub use target::{Hints, Target};
