//! Runs: flows and model-driven tasks that go on by themselves, and pause at gates with no request held open.

mod compile;
mod inputs;
mod model;
mod performer;
mod planner;
mod record;
mod runner;
mod runs;
mod step;
mod task;

pub use compile::profile_of;
pub use inputs::names_in;
pub use model::Model;
pub use performer::Performer;
pub use record::RunRecord;
pub use runner::RunServices;
pub use runs::Runs;
