//! `demo`: a portal, a node, and an orchestrator that speaks only MQTT and narrates each message.

mod command;
mod portal;
mod stand_in;
mod story;

pub use command::{Options, run};
