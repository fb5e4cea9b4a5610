//! MQTT: the node's link to the bus, the embedded broker, and an ordinary client.

mod abilities;
mod access;
mod announcer;
pub mod broker;
mod client;
mod in_flight;
mod link;
mod receiver;
mod sender;
mod sharing;

pub use abilities::{Abilities, NO_ORDER, largest_payload};
pub use access::{Access, Fault};
pub use announcer::Announcer;
pub use client::{Client, Heard, Identity};
pub use link::Link;
pub use receiver::Receiver;
pub use sender::Sender;
