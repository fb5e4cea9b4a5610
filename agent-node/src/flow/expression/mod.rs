//! What stands in `${…}`: MiniJinja expressions over a run's inputs, dates, kept results and items.

mod amounts;
mod dates;
mod engine;
mod operators;
mod records;
mod rewriting;
mod scope;
mod template;
mod values;

pub use dates::{dates_from, parse_day, today_in};
pub use engine::no_such_name;
pub use records::OF_EVERY_LINE;
pub use scope::Scope;
pub use template::{evaluate, fill, holds, is_whole_placeholder, text_from, uses_in};
pub use values::{Data, field_names, from_json, items_of, to_json, to_text};
