//! The node as a service: its bus, its fleet, its disk and its releases.

mod brokers;
pub mod day;
mod disk;
mod faults;
pub mod fleet;
mod log;
mod order;
pub mod requests;
mod sent_once;
pub mod serving;
mod stored;
