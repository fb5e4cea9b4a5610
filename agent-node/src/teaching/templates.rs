//! Writes the `${…}` of a flow.

use serde_json::{Value, json};

/// The start of the name of an input that stands for a value that was not kept.
pub const HIDDEN_PREFIX: &str = "hidden_";

pub fn hidden_input(number: impl std::fmt::Display) -> String {
    format!("${{{HIDDEN_PREFIX}{number}}}")
}

pub fn is_hidden_input(text: &str) -> bool {
    text.strip_prefix("${").is_some_and(|name| name.starts_with(HIDDEN_PREFIX))
}

pub fn literal(text: &str) -> String {
    text.replace("${", "$${")
}

/// Keeps a `${` that was typed, or that a page shows, from being read as an input.
pub fn make_literal(value: &mut Value) {
    match value {
        Value::String(text) => *text = literal(text),
        Value::Array(items) => items.iter_mut().for_each(make_literal),
        Value::Object(object) => object.values_mut().for_each(make_literal),
        _ => {}
    }
}

/// The cell under `heading`, in the row that a loop is at.
pub fn cell_of_row(heading: &str) -> String {
    let is_name = heading.chars().all(char::is_alphabetic);
    if is_name { format!("${{row.{heading}}}") } else { format!("${{row[{}]}}", json!(heading)) }
}
