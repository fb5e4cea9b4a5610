//! A task: a run whose steps a model picks. The model only proposes them, and each passes the policy as the caller's own would.

mod completion;
mod model;
mod moves;
mod planner;
mod prompt;
mod turn;

pub(super) use completion::Heard;
pub use model::Model;
pub use moves::Move;
pub use planner::Planner;
pub use prompt::{Prompt, secrets_of};
