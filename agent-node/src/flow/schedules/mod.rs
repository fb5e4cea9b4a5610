//! Schedules: stored flows that run at set times, each time once.

mod scheduler;
mod times;

pub use scheduler::Scheduler;
pub use times::coming_times;
