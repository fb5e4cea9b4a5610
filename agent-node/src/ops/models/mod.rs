//! The ops as a model's tools, for MCP and the planner.

mod arguments;
mod tokens;
mod tools;

pub use arguments::tidy_arguments;
pub use tokens::{start_of, tokens_in};
pub use tools::{MARKS, TARGETS, page_tools, result_outline, tool_name, tool_schema};
