//! A browser that agents hire over MQTT, and that calls a person for the minutes that only a person can do.
//!
//! [`Node::start`] builds a node from [`Settings`] and any driver, and [`command_line`] is the whole program for a
//! driver. `examples/other_driver.rs` shows the first; `docs/architecture.md` is the map of this code.

mod audit;
mod blocking;
mod cli;
mod client;
mod clock;
mod console;
mod demo;
mod dispatch;
mod door;
mod fleet;
mod flow;
mod gate;
mod inbox;
mod locks;
mod notice;
mod ops;
mod os;
mod outbound;
mod policy;
mod presence;
mod request;
mod serve;
mod session;
pub mod settings;
mod sheets;
mod signals;
mod store;
mod teaching;
mod telemetry;

pub use cli::{MakeLauncher, command_line};
pub use serve::Node;
pub use settings::Settings;
