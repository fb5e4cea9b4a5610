//! Runs: flows and model-driven tasks that go on by themselves, and pause at gates with no request held open.

mod condition;
mod definition;
mod execution;
mod expression;
mod inputs;
mod live;
mod machine;
mod performer;
mod planning;
mod recipe;
mod record;
mod recorder;
mod reports;
mod runs;
mod schedules;
mod starting;
mod step;
mod stored;
mod table_rows;
mod timeline;

pub use definition::flow_schema;
pub use execution::repairing::earlier_picture;
pub use expression::today_in;
pub use inputs::{FlowInput, inputs_of};
pub use performer::Performer;
pub use planning::Model;
pub use recipe::{Wants, flow_of, input_names_of, opens_nothing};
pub use record::RunRecord;
pub use recorder::RunServices;
pub use runs::{Runs, remove_run};
pub use schedules::coming_times;
pub use timeline::{PICTURE_NAME, picture_of, timeline_of};
