//! Runs: flows and model-driven tasks that go on by themselves, and pause at gates with no request held open.

mod condition;
mod definition;
mod delivering;
mod driver;
mod expression;
mod item_book;
mod live;
mod machine;
mod model;
mod performer;
mod plan;
mod planner;
mod recipe;
mod record;
mod recorder;
mod records;
mod reports;
mod runner;
mod runs;
mod schedules;
mod starting;
mod step;
mod stored;
mod task;
mod timeline;

pub use definition::flow_schema;
pub use model::Model;
pub use performer::Performer;
pub use recipe::{Wants, flow_of, input_names_of, inputs_without_default};
pub use record::RunRecord;
pub use recorder::RunServices;
pub use runs::{Runs, remove_run};
pub use schedules::coming_times;
pub use timeline::{PICTURE_NAME, picture_of, timeline_of};
