//! Takes messages from every door, in order: routes each to its node, checks it, records it, runs it and replies.

mod dispatcher;
mod executor;
mod fleet_files;
mod fleet_lists;
mod forward;
mod incoming;
mod intake;
mod lines;
mod needs;
mod relay;
mod repeats;
mod routing;

pub use dispatcher::Dispatcher;
pub use executor::Executor;
pub use fleet_files::FleetFiles;
pub use fleet_lists::FleetLists;
pub use forward::Forwarder;
pub use intake::Intake;
pub use relay::Relay;
pub use repeats::{RepeatRecord, Repeats, cut_short};
pub use routing::Router;
